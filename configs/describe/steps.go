package describe

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/block"
	"nigari/configs/inherit"
	"nigari/configs/internal/contents"
	"nigari/configs/internal/literal"
	"nigari/configs/internal/source"
	"nigari/configs/steps"
)

// step is one thing that happens to a name between the caller and the innermost base.
type step struct {
	Kind stepKind `json:"kind"`

	// Module is where the step is written. It is empty for the described module itself.
	Module string `json:"module,omitempty"`

	// Name is what that module calls the variable. For an argument it is the argument's name.
	Name string `json:"name"`

	// Call is set if the step hands the variable to a call that it is not inherited through.
	Call string `json:"call,omitempty"`

	// Path is that of an at block.
	Path string `json:"path,omitempty"`

	Source string `json:"source,omitempty"`

	// Type is that of a declaration, unless it is "any" or the type that the name is listed with.
	Type string `json:"type,omitempty"`

	Message string  `json:"message,omitempty"`
	Role    role    `json:"role,omitempty"`
	Locals  []local `json:"locals,omitempty"`
	Through []local `json:"through,omitempty"` // what it reads through the outputs of calls
	Origin  origin  `json:"origin,omitzero"`

	expr hcl.Expression // what Source is the text of, if that is an expression

	// nullFrom says whose null a default replaces: that of a default or a transforming argument above it, or else the caller's.
	nullFrom stepKind

	// secret stands for what Source and Type hide. Two folders are compared by it, and it is never written.
	secret string
}

// stepKind has a value for each [steps.Kind], and for what else a trace shows. The values are part of the JSON.
type stepKind string

const (
	mergeStep          stepKind = "merge"
	notNullStep        stepKind = "not_null"
	requiredStep       stepKind = "required"
	elementDefaultStep stepKind = "element_default"
	defaultStep        stepKind = "default"
	atStep             stepKind = "at"
	typeStep           stepKind = "type"
	ruleStep           stepKind = "rule"
	transformStep      stepKind = "transform"
	renameStep         stepKind = "rename"
	declarationStep    stepKind = "declaration"
	fixedStep          stepKind = "fixed"
	leftOutStep        stepKind = "left_out"
	countStep          stepKind = "count"
	forEachStep        stepKind = "for_each"
	enabledStep        stepKind = "enabled"
	argumentsStep      stepKind = "arguments"

	ignoreChangesStep       stepKind = "ignore_changes"
	preventDestroyStep      stepKind = "prevent_destroy"
	createBeforeDestroyStep stepKind = "create_before_destroy"
)

// place is a module on a name's way down.
type place struct {
	*source.Module

	// path is the module's address from the described one, such as module.a.module.b.
	path string

	// secret is true if the value that is being followed is a secret in this module or in one above.
	secret bool
}

func (p place) into(call string) place {
	return place{p.Called[call].Callee, below(p.path, call), p.secret}
}

// traceFrom returns the steps of a variable whose own type is listed beside them, and the variables that they lead through.
func (d *describer) traceFrom(p place, v *inherit.Variable, a arrival) ([]step, []contents.Part) {
	d.reached = nil
	found, listed := d.trace(nil, p, v, a), typeText(v.Type, v.TypeDefaults, p.secret)
	for i, s := range found {
		if s.Type == listed || s.Type == "any" {
			found[i].Type = ""
		}
	}
	return found, d.reached
}

// hiddenDefaults returns a secret variable's type with the optional() defaults that its listing hides, if it has any.
func hiddenDefaults(v *inherit.Variable, secret bool) string {
	if !secret || v.TypeDefaults == nil {
		return ""
	}
	return literal.Line.Type(v.Type, v.TypeDefaults)
}

// trace appends a variable's steps: its own, those of the layers that it is
// inherited from, and those of any module that an argument hands it to. A wrapper
// that is written by hand thus has the same rules as one that inherits.
func (d *describer) trace(found []step, p place, v *inherit.Variable, a arrival) []step {
	p.secret = p.secret || p.IsSecret(v)
	d.reached = append(d.reached, contents.Part{Module: p.path, Name: v.Name})
	if v.Base == nil {
		found = append(found, step{
			Kind: declarationStep, Module: p.path, Name: v.Name, Origin: originOf(v.DeclRange),
			Type: typeText(v.Type, v.TypeDefaults, p.secret), secret: hiddenDefaults(v, p.secret),
		})
		if attr := p.Declaration(v)["nullable"]; attr != nil && !v.Nullable {
			found = append(found, step{Kind: notNullStep, Module: p.path, Name: v.Name, Origin: originOf(attr.Range)})
		}
	}
	for _, s := range v.Layer().Own() {
		described := d.step(p, v, s)
		described.nullFrom = a.nullFrom
		described.Role = a.pass(s)
		found = append(found, described)
	}
	if v.Base != nil {
		if v.CurrentName() != v.Base.CurrentName() {
			cause := v.Call.Prefix
			if v.Refinement.Name.IsSet() {
				cause = v.Refinement.Name
			}
			found = append(found, step{Kind: renameStep, Module: p.path, Name: v.Name, Source: v.Base.CurrentName(), Origin: originOf(cause.Range)})
		}
		found = d.trace(found, p.into(v.Call.Name), v.Base, a)
	}
	for _, arg := range d.readersOf(p.Module, v.Name).arguments {
		name, transformed := p.Carried(arg.Attribute)
		if name != v.Name || arg.inherited() != nil {
			continue
		}
		target := arg.call.Callee.Variables[arg.Name]
		handed := arrival{null: v.Nullable || transformed, nullFrom: a.nullFrom}
		if transformed {
			handed.nullFrom = transformStep
			handing := d.expression(place{p.Module, p.path, p.secret || arg.call.Callee.IsSecret(target)}, transformStep, arg.Name, arg.Expr)
			handing.Call = arg.call.String()
			found = append(found, handing)
		} else if arg.Name != v.Name {
			found = append(found, step{Kind: renameStep, Module: p.path, Name: v.Name, Call: arg.call.String(), Source: arg.Name, Origin: originOf(arg.Range)})
		}
		found = d.trace(found, p.into(arg.call.Name), target, handed)
	}
	for _, call := range d.readersOf(p.Module, v.Name).spreads {
		found = append(found, d.from(p, call))
	}
	return found
}

// step describes one of the steps that package steps has for a layer.
func (d *describer) step(p place, v *inherit.Variable, s steps.Step) step {
	plain := step{Module: p.path, Name: v.Name, Origin: originOf(s.Range)}
	switch s.Kind {
	case steps.Merge:
		plain.Kind = mergeStep
	case steps.NotNull:
		plain.Kind = notNullStep
	case steps.Required:
		plain.Kind = requiredStep
	case steps.Narrow:
		plain.Kind, plain.Source, plain.secret = typeStep, typeText(v.Type, v.TypeDefaults, p.secret), hiddenDefaults(v, p.secret)
	case steps.ElementDefault:
		return d.expression(p, elementDefaultStep, v.Name, s.Default.Expr)
	case steps.At:
		described := d.expression(p, atStep, v.Name, s.Default.Expr)
		described.Path = s.Path.String()
		return described
	case steps.Transform:
		return d.expression(p, transformStep, v.Base.Name, s.Expr)
	case steps.Rule:
		return d.rule(p, v.Name, s.Rule)
	case steps.Default:
		// A secret constant is compared by its value, so that it is the same in a nested block as in a declaration.
		if s.Default.IsComputed() || s.Default.Expr != nil && !p.secret {
			return d.expression(p, defaultStep, v.Name, s.Default.Expr)
		}
		plain.Kind, plain.Source = defaultStep, literal.Listing.Value(literal.AsWritten(s.Default.Constant, v.Type))
		if p.secret {
			plain.Source, plain.secret = hidden, plain.Source
		}
		if s.Default.Expr != nil {
			plain.Origin = originOf(s.Default.Expr.Range())
		} else if attr := p.Declaration(v)["default"]; attr != nil {
			plain.Origin = originOf(attr.Range)
		}
	}
	return plain
}

// ifNullLabel is what people read for a default that takes the place of null.
func (s step) ifNullLabel() string {
	return map[stepKind]string{"": "if null", defaultStep: "if the default is null", transformStep: "if the result is null"}[s.nullFrom]
}

// atLabel is what people read for the step of an at block.
func (s step) atLabel() string {
	return "default at " + literal.Quote(s.Path)
}

// expression describes a step that gives or changes the value.
func (d *describer) expression(p place, kind stepKind, name string, expr hcl.Expression) step {
	s := step{Kind: kind, Module: p.path, Name: name, Source: sourceText(expr, p.secret, d.files), Origin: originOf(expr.Range()), expr: expr}
	if s.Source != hidden {
		s.Locals = d.locals(p, expr)
	}
	return s
}

// rule describes a validation rule. If it reads a secret, its strings and locals are hidden.
func (d *describer) rule(p place, name string, rule block.Rule) step {
	s := d.expression(place{p.Module, p.path, false}, ruleStep, name, rule.Condition)
	s.Message, s.Origin = sourceText(rule.ErrorMessage, false, d.files), originOf(rule.DeclRange)
	isSecret := func(name string) bool { return p.Variables[name] != nil && p.IsSecret(p.Variables[name]) }
	if p.secret || slices.ContainsFunc(p.Reads(rule.Condition), isSecret) {
		s.Source, s.Locals = withoutStrings(s.Source, rule.Condition), nil
	}
	return s
}

// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"cmp"
	"slices"

	"nigari/configs/block"
	"nigari/configs/inherit"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/lang"
	"github.com/opentofu/opentofu/internal/lang/marks"
)

// These are aliases, so that upstream's files can have fields of these types without a new import.
type (
	inheritedVariable = inherit.Variable
	inheritingCall    = inherit.Call
)

// Interface returns the module as nigari/configs/inherit sees it. The
// first call builds that, and must not run concurrently with another.
func (m *Module) Interface() *inherit.Module {
	if m.Inheritance != nil {
		return m.Inheritance.Interface
	}
	view := &inherit.Module{
		Variables: map[string]*inherit.Variable{},
		Outputs:   map[string]*inherit.Output{},
		Locals:    m.locals().Locals,
	}
	for name, v := range m.Variables {
		view.Variables[name] = &inherit.Variable{
			Name: name, Description: v.Description, Deprecated: v.Deprecated,
			Type: v.ConstraintType, TypeDefaults: v.TypeDefaults, Default: v.Default,
			Sensitive: v.Sensitive, Ephemeral: v.Ephemeral, Nullable: v.Nullable, DeclRange: v.DeclRange,
		}
		for _, rule := range v.Validations {
			if rule.Condition != nil && rule.ErrorMessage != nil {
				view.Variables[name].Rules = append(view.Variables[name].Rules, block.Rule{Condition: rule.Condition, ErrorMessage: rule.ErrorMessage, DeclRange: rule.DeclRange})
			}
		}
	}
	for name, o := range m.Outputs {
		view.Outputs[name] = &inherit.Output{
			Name: name, Description: o.Description, Deprecated: o.Deprecated,
			Sensitive: o.Sensitive, Ephemeral: o.Ephemeral, DeclRange: o.DeclRange,
		}
	}
	m.Inheritance = &Inheritance{Interface: view, bases: map[*inherit.Call]*Module{}}
	return view
}

// locals returns a view of the module that has nothing but its locals.
func (m *Module) locals() *inherit.Module {
	if m.Inheritance != nil {
		return m.Inheritance.Interface
	}
	view := &inherit.Module{Locals: map[string]hcl.Expression{}}
	for name, l := range m.Locals {
		view.Locals[name] = l.Expr
	}
	return view
}

// inheritedVariable copies the whole of the innermost base's variable, because
// several of its fields have no usable zero value. The base's rules stay there.
func (m *Module) inheritedVariable(v *inherit.Variable) *Variable {
	declared := v
	for ; declared.Base != nil; declared = declared.Base {
		m = m.Inheritance.bases[declared.Call]
	}
	result := *m.Variables[declared.Name]
	result.Name, result.Description, result.Deprecated = v.Name, v.Description, v.Deprecated
	result.Default, result.Sensitive = v.Default, v.Sensitive
	result.Validations, result.Inherited, result.Nullable = nil, v, v.Nullable
	if v.Layer().IsRefined() {
		result.Type, result.ConstraintType, result.TypeDefaults = v.Type.WithoutOptionalAttributesDeep(), v.Type, v.TypeDefaults
		switch {
		case v.Type.IsPrimitiveType():
			result.ParsingMode = VariableParseLiteral
		case v.Type != cty.DynamicPseudoType || v.Layer().TakesCollections():
			result.ParsingMode = VariableParseHCL
		}
	}
	return &result
}

// decodeAddedRules decodes the validation blocks of an inherited variable's nested block.
func (v *Variable) decodeAddedRules() hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, validation := range v.Inherited.Refinement.Validations {
		rule, moreDiags := decodeVariableValidationBlock(v.Name, validation, false)
		v.Validations, diags = append(v.Validations, rule), diags.Extend(moreDiags)
	}
	return diags
}

// ComputedDefaultReferences returns what an inherited variable's defaults read.
// The variable may be nil.
func (v *Variable) ComputedDefaultReferences() []*addrs.Reference {
	if v == nil || v.Inherited == nil {
		return nil
	}
	var refs []*addrs.Reference
	for _, expr := range v.Inherited.Refinement.Computed() {
		more, _ := lang.ReferencesInExpr(addrs.ParseRef, expr)
		refs = append(refs, more...)
	}
	return refs
}

// RevealedDefault is a computed default of a lower layer that a variable reads as super.
type RevealedDefault struct {
	Calls addrs.Module // from the variable's module to the default's
	Refs  []*addrs.Reference
}

// RevealedDefaults returns those of a variable that refer to anything. The variable may be nil.
func (v *Variable) RevealedDefaults() []RevealedDefault {
	if v == nil || v.Inherited == nil {
		return nil
	}
	var revealed []RevealedDefault
	var calls addrs.Module
	layer := v.Inherited.Layer()
	for _, step := range layer.Revealed() {
		for ; layer != step.Layer; layer = layer.Below {
			calls = append(calls, layer.Call.Name)
		}
		if refs, _ := lang.ReferencesInExpr(addrs.ParseRef, step.Default.WithSuper(cty.DynamicVal)); len(refs) > 0 {
			revealed = append(revealed, RevealedDefault{slices.Clip(calls), refs})
		}
	}
	return revealed
}

func inheritedOutput(o *inherit.Output, root bool) *Output {
	return &Output{
		Name: o.Name, Description: o.Description, Deprecated: o.Deprecated,
		Sensitive: o.Sensitive, Ephemeral: o.Ephemeral, DeclRange: o.DeclRange,
		Expr: o.Expression(root, InheritanceMarks{}),
	}
}

// InheritanceMarks implements nigari/configs/steps.Marks.
type InheritanceMarks struct{}

func (InheritanceMarks) MarkSensitive(v cty.Value) cty.Value  { return v.Mark(marks.Sensitive) }
func (InheritanceMarks) HasSensitive(v cty.Value) bool        { return marks.Contains(v, marks.Sensitive) }
func (InheritanceMarks) HasEphemeral(v cty.Value) bool        { return marks.Contains(v, marks.Ephemeral) }
func (InheritanceMarks) DropDeprecated(v cty.Value) cty.Value { return marks.RemoveDeepDeprecated(v) }

// HintUndeclared returns what inheritance has to say of a variable that the
// module reads and lacks, or else the given hint.
func (m *Module) HintUndeclared(name, otherwise string) string {
	if len(m.InheritingCalls()) == 0 {
		return otherwise
	}
	return cmp.Or(m.Interface().HintUndeclared(name), otherwise)
}

package collapse

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/block"
	"nigari/configs/inherit"
	"nigari/configs/internal/source"
	"nigari/configs/report"
	"nigari/configs/steps"
	"nigari/lang"
)

// compare decides, for each copy, whether it can go and what of it has to remain.
func (w *wrapper) compare() {
	early := w.readBeforeInstalling()
	for _, c := range w.copies {
		c.kept = cmp.Or(uneditable(w.Declarations(c.kind, c.name)), w.ruledOut(c))
		if c.kind == "output" {
			c.kept = cmp.Or(c.kept, w.compareOutput(c))
		} else {
			c.kept = cmp.Or(c.kept, early[c.name], w.compareVariable(c))
		}
	}
}

// ruledOut says why an inherits block that is there already cannot take a copy over. Its lists stay as they are.
func (w *wrapper) ruledOut(c *copied) string {
	b := w.call.Inherits
	if b == nil {
		return ""
	}
	selection := &b.Variables
	if c.kind == "output" {
		selection = &b.Outputs
	}
	if !selection.Selects(c.baseName) {
		_, fix := selection.WhyNot(c.baseName, b.DeclRange)
		return fmt.Sprintf("the inherits block leaves it out: %s, and run this again", fix)
	}
	if o := w.Outputs[b.OutputName(c.baseName)]; c.kind == "output" && o != nil && o.Base != nil {
		return fmt.Sprintf("the base's is inherited already, as %q", o.Name)
	}
	return ""
}

// readBeforeInstalling says, for each variable that is needed before the base is there, what needs it.
func (w *wrapper) readBeforeInstalling() map[string]string {
	early := map[string]string{}
	add := func(what string, exprs ...hcl.Expression) {
		for _, expr := range exprs {
			for _, name := range w.Reads(expr) {
				early[name] = fmt.Sprintf("the %s at %s reads it before the base is installed", what, report.Place(expr.Range()))
			}
		}
	}
	for _, b := range w.Blocks {
		attributes, _ := b.Body.JustAttributes()
		for _, name := range []string{"source", "version"} {
			if b.Type == "module" && attributes[name] != nil {
				add("module "+name, attributes[name].Expr)
			}
		}
		if b.Type == "terraform" {
			add("terraform block", expressionsIn(b.Body)...)
		}
	}
	return early
}

// expressionsIn needs no schema: in JSON syntax, a nested block reads as an attribute.
func expressionsIn(body hcl.Body) []hcl.Expression {
	var found []hcl.Expression
	attributes, _ := body.JustAttributes()
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		found = append(found, attributes[name].Expr)
	}
	if native, ok := body.(*hclsyntax.Body); ok {
		for _, nested := range native.Blocks {
			found = append(found, expressionsIn(nested.Body)...)
		}
	}
	return found
}

// differs moves one of the copy's arguments to the nested block.
func (c *copied) differs(setting, own, base string) {
	c.settings, c.drifts = append(c.settings, setting), append(c.drifts, drift{setting, own, base})
}

// documentation is what variables and outputs both state.
type documentation struct {
	description, deprecated string
	sensitive, ephemeral    bool
}

func ofVariable(v *inherit.Variable) documentation {
	return documentation{v.Description, v.Deprecated, v.Sensitive, v.Ephemeral}
}

func ofOutput(o *inherit.Output) documentation {
	return documentation{o.Description, o.Deprecated, o.Sensitive, o.Ephemeral}
}

// compareDocumentation returns why the copy must be kept, or "". So do the other compare methods.
func (c *copied) compareDocumentation(own, base documentation) string {
	switch {
	case base.sensitive && !own.sensitive:
		return "the base's is sensitive and this one is not"
	case base.deprecated != "" && own.deprecated == "":
		return "the base's is deprecated and this one is not"
	case base.ephemeral != own.ephemeral:
		return "only one of this and the base's is ephemeral"
	}
	quote := func(text string) string { return source.Value(cty.StringVal(text)) }
	if own.description != "" && !sameProse(own.description, base.description) {
		c.differs("description", quote(own.description), quote(base.description))
	}
	if own.deprecated != base.deprecated {
		c.differs("deprecated", quote(own.deprecated), quote(base.deprecated))
	}
	if own.sensitive != base.sensitive {
		c.differs("sensitive", "true", "false")
	}
	return ""
}

// sameProse ignores line ends, which a heredoc takes from its file.
func sameProse(a, b string) bool {
	return strings.ReplaceAll(a, "\r\n", "\n") == strings.ReplaceAll(b, "\r\n", "\n")
}

func (w *wrapper) compareOutput(c *copied) string {
	own, base := w.Outputs[c.name], w.call.Callee.Outputs[c.baseName]
	body, _ := w.Declarations("output", c.name)[0].Body.(*hclsyntax.Body)
	switch {
	case own.Ephemeral:
		return "it is ephemeral"
	case w.call.Enabled != nil:
		return "it fails while the call is disabled, where an inherited output is null"
	case w.Attributes("output", c.name)["depends_on"] != nil:
		return "it has depends_on"
	case body != nil && len(body.Blocks) > 0:
		return "it has a precondition"
	}
	return c.compareDocumentation(ofOutput(own), ofOutput(base))
}

func (w *wrapper) compareVariable(c *copied) string {
	own, base := w.Variables[c.name], w.call.Callee.Variables[c.baseName]
	for _, step := range base.Layer().Steps {
		if step.Kind == steps.Merge || step.Kind == steps.ElementDefault || step.Default.IsComputed() {
			return fmt.Sprintf("the base merges or computes it, at %s, which would show through", report.Place(step.Range))
		}
	}
	switch {
	case w.IsConst(own) != w.call.Callee.IsConst(base):
		return "only one of this and the base's is const"
	case own.Nullable && !base.Nullable:
		return "it accepts null, and the base's has nullable = false"
	}
	if kept := cmp.Or(w.compareType(c, own, base), c.compareDocumentation(ofVariable(own), ofVariable(base))); kept != "" {
		return kept
	}
	if own.Nullable != base.Nullable {
		c.differs("nullable", "false", "true")
	}
	c.compareDefault(own, base)
	w.compareRules(c, own, base)
	return ""
}

func (w *wrapper) compareType(c *copied, own, base *inherit.Variable) string {
	ownType, baseType := typeexpr.TypeString(own.Type), typeexpr.TypeString(base.Type)
	switch {
	case sameType(own, base):
		if own.Type == cty.DynamicPseudoType && (w.Declaration(own)["type"] == nil) != (w.call.Callee.Declaration(base)["type"] == nil) {
			return "only one of this and the base's says type = any, which decides how -var reads a value"
		}
	case base.Type.HasDynamicTypes() && lang.Narrows(own.Type, base.Type):
		c.differs("type", ownType, baseType)
	case ownType == baseType:
		return "its optional() attributes or their defaults differ from the base's"
	default:
		ownType, baseType = source.Shorten(ownType, baseType, 40)
		return fmt.Sprintf("its type is %s, and the base's is %s", ownType, baseType)
	}
	return ""
}

func sameType(a, b *inherit.Variable) bool {
	return a.Type.Equals(b.Type) && sameDefaults(a.TypeDefaults, b.TypeDefaults)
}

func sameDefaults(a, b *typeexpr.Defaults) bool {
	a, b = cmp.Or(a, &typeexpr.Defaults{}), cmp.Or(b, &typeexpr.Defaults{})
	return maps.EqualFunc(a.DefaultValues, b.DefaultValues, cty.Value.RawEquals) && maps.EqualFunc(a.Children, b.Children, sameDefaults)
}

func (c *copied) compareDefault(own, base *inherit.Variable) {
	show := func(v *inherit.Variable) string {
		switch {
		case v.Required():
			return "required"
		case own.Secret():
			return source.Hidden
		}
		return source.Value(v.Default)
	}
	switch {
	case own.Required() && base.Required():
	case own.Required():
		c.required, c.drifts = true, append(c.drifts, drift{"default", show(own), show(base)})
	case base.Required() || !equalUnder(own, base.Default):
		c.differs("default", show(own), show(base))
	}
}

// equalUnder reports whether a value, once it has the variable's type, is the variable's default.
func equalUnder(v *inherit.Variable, val cty.Value) bool {
	p := v.Layer().Preview(steps.Input{Value: val})
	return p.Err == nil && p.Effective.RawEquals(v.Default) && val.IsNull() == v.Default.IsNull()
}

// compareRules drops a rule only if the base is sure to check the same thing on the same value.
func (w *wrapper) compareRules(c *copied, own, base *inherit.Variable) {
	inBase := map[string]bool{}
	for _, step := range base.Layer().Steps {
		if step.Kind == steps.Transform {
			break
		}
		if step.Kind == steps.Rule && (step.Layer == base.Layer() || readsOnlyItself(step)) && alwaysReached(w.call.Callee, base, step.Layer) {
			inBase[w.ruleKey(step.Rule, step.Layer.Name)] = true
		}
	}
	for _, rule := range own.Rules {
		note := ""
		switch {
		case !inBase[w.ruleKey(rule, own.Name)]:
		case !alwaysThere(w.call):
			note = ", as the base's does not run without an instance"
		case c.transformed || slices.Contains(c.settings, "type") || !w.seesTheSame(rule, own.Name):
			note = ", as the base's may see other values"
		default:
			continue
		}
		c.rules = append(c.rules, rule.DeclRange)
		text := source.OneLine(w.text(rule.Condition.Range()))
		if own.Secret() || inherit.CallsSensitive(rule.Condition) {
			text = source.Hidden
		}
		c.drifts = append(c.drifts, drift{what: "own rule" + note, own: text})
	}
}

func (w *wrapper) ruleKey(rule block.Rule, variable string) string {
	return source.Normal(w.text(rule.Condition.Range()), variable) + "\n" + source.Normal(w.text(rule.ErrorMessage.Range()), variable)
}

func readsOnlyItself(step steps.Step) bool {
	return !slices.ContainsFunc(references(step.Rule), func(t hcl.Traversal) bool { return source.Named("var", t) != step.Layer.Name })
}

func references(rule block.Rule) []hcl.Traversal {
	return slices.Concat(rule.Condition.Variables(), rule.ErrorMessage.Variables())
}

// seesTheSame reports whether all else that a rule reads has the same value in the base.
func (w *wrapper) seesTheSame(rule block.Rule, variable string) bool {
	return !slices.ContainsFunc(references(rule), func(t hcl.Traversal) bool {
		name := source.Named("var", t)
		if name == variable {
			return false
		}
		argument, own, base := w.call.Arguments[name], w.Variables[name], w.call.Callee.Variables[name]
		if argument == nil || own == nil {
			return true
		}
		carried, transformed := w.Carried(argument)
		return carried != name || transformed || !sameType(own, base) || (own.Nullable && !base.Nullable) || base.Layer().IsRefined()
	})
}

func alwaysThere(c *source.Call) bool {
	return c.Count == nil && c.ForEach == nil && c.Enabled == nil
}

// alwaysReached reports whether each call from a variable down to one of its layers has one instance.
func alwaysReached(m *source.Module, v *inherit.Variable, layer *steps.Layer) bool {
	for _, call := range v.Layer().CallsTo(layer) {
		if !alwaysThere(m.Called[call.Name]) {
			return false
		}
		m = m.Called[call.Name].Callee
	}
	return true
}

package collapse

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/inherit"
	"nigari/configs/internal/literal"
	"nigari/configs/internal/source"
	"nigari/configs/report"
	"nigari/configs/steps"
	"nigari/lang"
)

// compare decides, for each copy, whether it can go and what of it has to remain.
func (w *wrapper) compare() {
	early := w.readBeforeInstalling()
	for _, c := range w.copies {
		c.kept = cmp.Or(w.uneditable(w.Declarations(c.kind, c.name)), w.ruledOut(c), w.uncovers(c))
		if c.kind == "output" {
			c.kept = cmp.Or(c.kept, w.compareOutput(c))
		} else {
			c.kept = cmp.Or(c.kept, early[c.name], w.compareVariable(c))
		}
	}
}

// ruledOut says how the call's own inherits or arguments block keeps a copy from being
// inherited, or is "". The command does not change what those blocks say.
func (w *wrapper) ruledOut(c *copied) string {
	if w.call.From != nil && c.kind == "variable" {
		return "a call with an arguments block inherits no variables"
	}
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
func (w *wrapper) compareDocumentation(c *copied, own, base documentation) string {
	switch {
	case base.sensitive && !own.sensitive:
		return "the base's is sensitive and this one is not"
	case base.deprecated != "" && own.deprecated == "":
		return "the base's is deprecated and this one is not"
	case base.ephemeral != own.ephemeral:
		return "only one of this and the base's is ephemeral"
	}
	if own.description != "" && !sameProse(own.description, base.description) {
		if c.losesDescription = w.baseDescriptions && base.description != ""; !c.losesDescription {
			c.differs("description", literal.Quote(own.description), literal.Quote(base.description))
		}
	}
	if own.deprecated != base.deprecated {
		c.differs("deprecated", literal.Quote(own.deprecated), literal.Quote(base.deprecated))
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
	return w.compareDocumentation(c, ofOutput(own), ofOutput(base))
}

func (w *wrapper) compareVariable(c *copied) string {
	own, base := w.Variables[c.name], w.call.Callee.Variables[c.baseName]
	for _, step := range base.Layer().Steps {
		if showsThrough(step) {
			return fmt.Sprintf("the base merges or computes it, at %s, so an inherited variable would behave differently", report.Place(step.Range))
		}
	}
	if w.IsConst(own) != w.call.Callee.IsConst(base) {
		return "only one of this and the base's is const"
	}
	if kept := cmp.Or(w.compareType(c, own, base), w.compareDocumentation(c, ofVariable(own), ofVariable(base))); kept != "" {
		return kept
	}
	switch {
	case own.Nullable && !base.Nullable:
		if kept := w.compareNull(c, own, base); kept != "" {
			return kept
		}
	case !own.Nullable && base.Nullable:
		c.differs("nullable", "false", "true")
		fallthrough
	default:
		c.compareDefault(own, base, w.IsSecret(own))
	}
	w.compareRules(c, own, base)
	return ""
}

// showsThrough reports whether a step of the base would treat an inherited variable
// differently from a copy. A copy hands down a whole value, with its own default in it.
func showsThrough(step steps.Step) bool {
	switch step.Kind {
	case steps.Merge, steps.ElementDefault, steps.At:
		return true
	case steps.Default:
		return step.Default.IsComputed()
	case steps.NotNull, steps.Required, steps.Narrow, steps.Rule, steps.Transform:
	}
	return false
}

func (w *wrapper) compareType(c *copied, own, base *inherit.Variable) string {
	ownType, baseType := literal.Line.Type(own.Type, nil), literal.Line.Type(base.Type, nil)
	switch {
	case sameType(own, base):
		if own.Type == cty.DynamicPseudoType && (w.Declaration(own)["type"] == nil) != (w.call.Callee.Declaration(base)["type"] == nil) {
			return "only one of this and the base's says type = any, which decides how -var reads a value"
		}
	case base.Type.HasDynamicTypes() && lang.Narrows(own.Type, base.Type):
		c.differs("type", ownType, baseType)
	case own.Type.WithoutOptionalAttributesDeep().Equals(base.Type.WithoutOptionalAttributesDeep()):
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

func (c *copied) compareDefault(own, base *inherit.Variable, secret bool) {
	show := func(v *inherit.Variable) string {
		switch {
		case v.Required():
			return "required"
		case secret:
			return source.Hidden
		}
		return literal.Line.Value(v.Default)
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

package expand

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"nigari/configs/expand/term"
	"nigari/configs/inherit"
	"nigari/configs/steps"
	"nigari/configs/tree"
	"nigari/lang"
)

// declaration is what a variable block in plain HCL makes of a caller's value.
//
// Its default stands for "not set": a wrapper above, which cannot leave an
// argument out, passes that.
type declaration struct {
	ty          cty.Type
	defaults    *typeexpr.Defaults
	hasFullType bool // ty and defaults are the variable's own, and not loosened as in [variable.inputType]

	fallback cty.Value // the block's default, or cty.NilVal if the variable is required
	nullable bool

	// nullIsUnset is true if the block lets null through, and the generated locals take it to mean "not set".
	nullIsUnset bool

	// These are the arguments as the source writes them, or "" if they have to be written from their values.
	fallbackText, typeText, descriptionText string

	constant bool // it has const = true
	static   bool // it is read before any module is installed, or by a provider's for_each
}

// unset is the default of a variable for which leaving it out, null, and every
// value of its type all have different results.
var unset = cty.StringVal("(not set)")

func (d declaration) required() bool { return d.fallback.Type() == cty.NilType }

func (d declaration) usesUnset() bool {
	return !d.required() && d.fallback.RawEquals(unset) && d.ty == cty.DynamicPseudoType && !d.hasFullType
}

// takesNullAsUnset reports whether passing null is as good as leaving the variable out.
func (d declaration) takesNullAsUnset() bool {
	return !d.nullable || !d.required() && d.fallback.IsNull()
}

// lower returns the declaration of the variable that this one is handed to.
func (v *variable) lower() declaration {
	if v.below != nil {
		return v.below.declared
	}
	return v.u.e.declarationOf(v.u.Children[v.Call.Name], v.Base)
}

// declarationOf returns the declaration of a variable that a module declares itself.
func (e *expansion) declarationOf(module *tree.Module, base *inherit.Variable) declaration {
	d := declaration{ty: base.Type, defaults: base.TypeDefaults, hasFullType: true, fallback: base.Default, nullable: base.Nullable}
	blocks := e.declarations(module, "variable", base.Name)
	written := func(name string) string {
		attr := argument(blocks, name)
		if attr == nil || len(blocks) > 1 || e.file(module, attr.Range.Filename).IsJSON() {
			return ""
		}
		return e.file(module, attr.Range.Filename).Verbatim(attr.Expr)
	}
	d.fallbackText, d.descriptionText = written("default"), written("description")
	if d.typeText = written("type"); slices.Contains([]string{"list", "map"}, d.typeText) || d.typeText == "" && argument(blocks, "type") != nil {
		d.typeText = term.TypeConstraint(d.ty, d.defaults)
	}
	if attr := argument(blocks, "const"); attr != nil {
		val, _ := attr.Expr.Value(nil)
		d.constant = val.RawEquals(cty.True) || val.RawEquals(cty.StringVal("true"))
	}
	d.static = d.constant || e.readsStatically(module)["var."+base.Name]
	return d
}

// declare chooses the variable's block.
func (v *variable) declare() {
	lower, l := v.lower(), v.layer
	d := declaration{fallback: lower.fallback, fallbackText: lower.fallbackText, nullable: lower.nullable, constant: lower.constant}
	d.static = lower.static || v.u.e.readsStatically(v.u.Module)["var."+v.Name]
	own, element, merges := l.Find(steps.Default), l.Find(steps.ElementDefault), l.Find(steps.Merge) != nil
	dropsNull := l.DropsNull()
	if own != nil {
		d.fallback, d.fallbackText, d.nullable = own.Default.Constant, "", true
		if f := v.u.file(own.Range.Filename); !f.IsJSON() {
			d.fallbackText = f.Verbatim(own.Default.Expr)
		}
	}

	usesUnset := own == nil && lower.usesUnset()
	atsTouchLowerDefault := own == nil && !lower.required() && !v.atsLeaveAlone(d.fallback)
	switch {
	case v.Required() || own == nil && lower.required():
		d.fallback, d.nullable, usesUnset = cty.NilVal, d.nullable && v.Nullable && !dropsNull, false
	case merges || own != nil && own.Default.IsComputed() || element != nil && !v.leavesAlone(element, d.fallback) || atsTouchLowerDefault:
		if dropsNull || own == nil && lower.takesNullAsUnset() {
			d.fallback, d.nullIsUnset, usesUnset = term.Null.Constant, true, false
		} else {
			d.fallback, usesUnset = unset, true
		}
		d.fallbackText, d.nullable = "", true
	case dropsNull && d.fallback.IsNull():
		d.nullIsUnset = true
	case dropsNull:
		d.nullable = false
	}

	d.ty, d.defaults, d.hasFullType = v.inputType()
	if usesUnset || !d.required() && !fits(d.fallback, d.ty, d.defaults) {
		d.ty, d.defaults, d.hasFullType = cty.DynamicPseudoType, nil, false
	}
	if own == nil && lower.hasFullType && !d.hasFullType {
		d.fallbackText = "" // As written it relies on optional() defaults that this type lacks.
	}
	if d.hasFullType && lower.hasFullType && l.Find(steps.Narrow) == nil {
		d.typeText = lower.typeText
	}
	if !v.Refinement.Description.IsSet() {
		d.descriptionText = lower.descriptionText
	}
	v.declared = d
	v.joinNames()
}

// leavesAlone reports whether an element default changes nothing in a variable's default.
func (v *variable) leavesAlone(element *steps.Step, val cty.Value) bool {
	if val.IsNull() || val.CanIterateElements() && val.LengthInt() == 0 {
		return true
	}
	return !element.Default.IsComputed() && !val.RawEquals(unset) &&
		term.Literal(lang.OverlayElements(v.Type, element.Default.Constant, val)) == term.Literal(val)
}

// fits reports whether a variable block with the given type would accept a value.
func fits(val cty.Value, ty cty.Type, defaults *typeexpr.Defaults) bool {
	_, err := converted(val, ty, defaults)
	return err == nil
}

func converted(val cty.Value, ty cty.Type, defaults *typeexpr.Defaults) (cty.Value, error) {
	if defaults != nil {
		val = defaults.Apply(val)
	}
	return convert.Convert(val, ty)
}

func (u *unit) variableBlocks() []string {
	var blocks []string
	for _, v := range u.variables {
		blocks = append(append(blocks, v.block()), v.otherBlocks()...)
		addSwitch := func(name, purpose string) {
			if name != "" {
				description := term.Quote("Set by a wrapper of this module, " + purpose + ".")
				blocks = append(blocks, block("variable "+term.Quote(name), "description = "+description, "type = bool", "default = false", "nullable = false"))
			}
		}
		addSwitch(v.mergeSwitch, "to lay "+v.Name+" over its default instead of replacing that")
		addSwitch(v.skipSwitch, "if the elements of "+v.Name+" have their defaults already")
	}
	return blocks
}

// block returns the variable block.
func (v *variable) block() string {
	d := v.declared
	var lines settings
	description := v.Description
	if sentence := v.defaultSentence(); sentence != "" {
		description, d.descriptionText = withSentence(description, sentence), ""
	}
	if v.Name != v.CurrentName() {
		description, d.descriptionText = withSentence(description, nowNamed("variable", v.CurrentName())), ""
	}
	if d.required() && len(v.Previous) > 0 { // A caller may set another name instead. The rule of joinNames requires one.
		d = d.withMarker()
		description, d.descriptionText = withSentence(description, "Required."), ""
	} else if v.movesDefault() {
		d = d.withMarker()
	}
	lines.add(description != "", "description", d.descriptionText, func() string { return quoteProse(description) })
	lines = append(lines, v.settingsOf(d)...)

	notes := v.u.commentsOn(v.Call, "variable", v.Base.Names()...)
	if own := v.layer.Find(steps.Default); own != nil && own.Default.IsComputed() {
		notes = append(notes, comment("Null stands for a computed default, which the locals of this module supply."))
	}
	if d.ty == cty.DynamicPseudoType && v.Type != d.ty {
		notes = append(notes, comment("The value is held to its type, "+v.Type.FriendlyNameForConstraint()+", once the defaults are in it."))
	}
	return commented(notes, block("variable "+term.Quote(v.Name), append(lines, v.rules...)...))
}

// settingsOf returns all arguments but the description, for the block of one of the variable's names.
func (v *variable) settingsOf(d declaration) settings {
	var lines settings
	typed := d.ty != cty.DynamicPseudoType || d.typeText != "" || !d.hasFullType || v.layer.TakesCollections()
	lines.add(typed, "type", d.typeText, func() string { return term.TypeConstraint(d.ty, d.defaults) })
	lines.add(!d.required(), "default", d.fallbackText, func() string { return term.Literal(term.AsWritten(d.fallback, d.ty)) })
	lines.add(!d.nullable, "nullable", "false", nil)
	lines.add(d.constant, "const", "true", nil)
	lines.flags(v.Sensitive, v.Ephemeral, v.Deprecated)
	return lines
}

// settings are the lines of a generated block.
type settings []string

// add appends an argument if it is wanted. Its expression is written or, if that is "", what write returns.
func (s *settings) add(wanted bool, name, written string, write func() string) {
	if wanted && written == "" {
		written = write()
	}
	if wanted {
		*s = append(*s, name+" = "+written)
	}
}

func (s *settings) flags(sensitive, ephemeral bool, deprecated string) {
	s.add(sensitive, "sensitive", "true", nil)
	s.add(ephemeral, "ephemeral", "true", nil)
	s.add(deprecated != "", "deprecated", "", func() string { return quoteProse(deprecated) })
}

// quoteProse quotes a description or a message. It is the same whether or not its heredoc was saved with CRLF.
func quoteProse(text string) string { return term.Quote(strings.ReplaceAll(text, "\r\n", "\n")) }

// commented puts comment lines above a block.
func commented(comments []string, block string) string {
	for _, line := range slices.Backward(comments) {
		block = line + "\n" + block
	}
	return block
}

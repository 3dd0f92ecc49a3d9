package expand

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"nigari/configs/expand/internal/editor"
	"nigari/configs/expand/term"
	"nigari/configs/inherit"
	"nigari/configs/internal/traverse"
)

// A variable with previous names gets a block for each name. A local picks the one that is set, and stands
// wherever var.name would. A rule in the main block refuses two at once:
//
//	variable "size"     { default = 1, validation {…} }
//	variable "old_size" { default = "(not set)" }
//	size_given = [var.size, var.old_size][var.old_size != "(not set)" ? 1 : 0]
//
// Only the description of a previous name's block says that it is deprecated. Many releases of Terraform refuse
// the argument deprecated, so it would break the very callers that the name is kept for. On an output it would
// also warn whoever reads the whole call.

// marker returns the default that tells that a name is not set. It is null unless null is a value of its own.
func (d declaration) marker() cty.Value {
	if d.takesNullAsUnset() {
		return term.Null.Constant
	}
	return unset
}

// markerFitsType reports whether a block with that default can have the declaration's type.
func (d declaration) markerFitsType() bool {
	return d.takesNullAsUnset() || d.ty == cty.String || d.ty == cty.DynamicPseudoType
}

// mayArriveRaw reports whether a value can come through a block that does not convert it to the declaration's type.
func (v *variable) mayArriveRaw() bool {
	return len(v.Previous) > 0 && !v.declared.markerFitsType()
}

// movesDefault reports whether the main block gives its default to the local and takes the marker, so that the rule can tell a caller
// who writes the default from one who writes nothing. The block keeps its default if it would lose its type, or the default a mark.
func (v *variable) movesDefault() bool {
	d := v.declared
	return len(v.Previous) > 0 && d.hasOwnDefault() && d.ty.IsPrimitiveType() && d.markerFitsType() && !v.Sensitive && !v.Ephemeral
}

// hasOwnDefault reports whether the default is a value, and no marker.
func (d declaration) hasOwnDefault() bool {
	return !d.required() && !d.usesUnset() && !d.fallback.IsNull()
}

// defaultText returns the default, converted to the declaration's type.
func (d declaration) defaultText() string {
	fallback, _ := converted(d.fallback, d.ty, d.defaults)
	return term.Literal(fallback)
}

// isSet returns a condition that says whether a value differs from a marker. It takes an unknown value as set, and so is always known.
func isSet(value string, marker cty.Value) string {
	return term.Succeeds("[0][" + value + " == " + term.Literal(marker) + " ? 1 : 0]")
}

// joinNames writes the local and the rule, once the variable is declared.
func (v *variable) joinNames() {
	if len(v.Previous) == 0 {
		return
	}
	d, own := v.declared, "var."+v.Name
	values, index := []string{own}, ""
	counted := []string{own + " != " + term.Literal(d.marker())}
	if d.hasOwnDefault() && !v.movesDefault() {
		// The block keeps its true default. If a caller sets just that, the value of another name counts.
		counted[0] = "jsonencode(" + own + ") != jsonencode(" + d.defaultText() + ")"
	}
	for i, name := range v.OtherNames() {
		values = append(values, "var."+name)
		index += fmt.Sprintf("%s ? %d : ", isSet("var."+name, d.marker()), i+1)
		counted = append(counted, "var."+name+" != "+term.Literal(d.marker()))
	}
	switch {
	case v.movesDefault():
		index += fmt.Sprintf("%s ? 0 : %d", isSet(own, d.marker()), len(values))
		values = append(values, d.defaultText())
	case v.Name != v.CurrentName() && d.takesNullAsUnset() && !d.hasOwnDefault():
		// A null has a type, and may be sensitive. Wrappers pass it under the current name, which is the first of the others.
		index += isSet(own, d.marker()) + " ? 0 : 1"
	default:
		index += "0"
	}
	v.joined = v.u.local(v.Name+"_named", "["+strings.Join(values, ", ")+"]["+index+"]",
		"What is given for "+v.CurrentName()+", under any of its names.")

	limit, message := " <= 1", "The names %s belong to one variable. Set it once, as %s."
	if d.required() {
		limit, message = " == 1", "The names %s belong to one variable, which is required. Set it once, as %s."
	}
	v.rules = append(v.rules, "\n"+block("validation",
		"condition = ("+strings.Join(counted, " ? 1 : 0) + (")+" ? 1 : 0)"+limit,
		"error_message = "+term.Quote(fmt.Sprintf(message, strings.Join(v.Names(), " and "), v.CurrentName()))))
}

// withMarker returns the declaration of a block whose default tells that it is not set.
func (d declaration) withMarker() declaration {
	marked := d
	marked.fallback, marked.fallbackText, marked.nullable = d.marker(), "", true
	if !d.markerFitsType() {
		// Without a type, -var takes its text as a string, as it does for a number or a bool.
		marked.ty, marked.defaults, marked.typeText, marked.hasFullType = cty.DynamicPseudoType, nil, "", d.ty.IsPrimitiveType()
	}
	return marked
}

// nowNamed returns the description of the block for a previous name.
func nowNamed(noun, current string) string {
	return "Deprecated: this " + noun + " is now named " + current + "."
}

// otherBlocks returns the blocks for the variable's other names.
func (v *variable) otherBlocks() []string {
	var blocks []string
	for _, name := range v.OtherNames() {
		description := nowNamed("variable", v.CurrentName())
		if name == v.CurrentName() {
			description = withSentence(v.Description, "Its type and default are those of "+v.Name+".")
		}
		lines := append(settings{"description = " + quoteProse(description)}, v.settingsOf(v.declared.withMarker())...)
		blocks = append(blocks, block("variable "+term.Quote(name), lines...))
	}
	return blocks
}

// argumentFor returns the argument of a variable that from may set. values is the object with one instance's arguments.
// Whichever name from uses, the call passes the current one.
func (s *spread) argumentFor(v *inherit.Variable, values string) editor.Argument {
	if len(v.Previous) == 0 {
		return editor.Argument{Name: v.Name, Value: values + "." + v.Name}
	}
	var quoted []string
	for _, name := range v.Names() {
		quoted = append(quoted, term.Quote(name))
	}
	all := values
	if unset, optional := s.unsetAs[v.Name]; optional {
		all = "merge({ " + term.Key(v.CurrentName()) + " = " + unset + " }, " + values + ")"
	}
	message := fmt.Sprintf("The arguments of module.%s set %s under two names. Set it once.", s.call, v.CurrentName())
	return editor.Argument{Name: v.CurrentName(), Value: fmt.Sprintf(`[
# The value under whichever name of this variable is set. This fails if two are.
for names in [[for name in [%s] : name if %s]] : [
%s[concat(names, [%s])[0]],
[for set in [[for name in names : name if %s]] : tobool(%s) if length(set) > 1],
][0]
][0]`, strings.Join(quoted, ", "), term.Holds("contains(keys("+values+"), name)"), all, quoted[0],
		term.Holds(values+"[name] != null"), term.Quote(message))}
}

// previousOutputs returns the blocks for the previous names of an output, whose own block is current.
func previousOutputs(o *inherit.Output, current *output) []*output {
	var blocks []*output
	for _, p := range o.Previous {
		description := nowNamed("output", o.Name)
		blocks = append(blocks, &output{name: p.Name, description: description, value: current.value, more: slices.Clone(current.more)})
	}
	return blocks
}

// named returns the inherited variable that a caller or a test may know by a name, or nil.
func (u *unit) named(name string) *variable {
	if v := u.Accepting(name); v != nil {
		return u.byName[v.Name]
	}
	return nil
}

// rewriteExpected makes a test's expect_failures name each variable by its main block, which has the rules.
func (u *unit) rewriteExpected(e editor.Expression) []editor.Edit {
	var edits []editor.Edit
	for _, traversal := range e.Node.Variables() {
		name := traverse.NameAfter("var", traversal)
		if v := u.named(name); v != nil && v.Name != name {
			edits = append(edits, editor.Replace(traversal[:2].SourceRange(), "var."+v.Name))
		}
	}
	return edits
}

// commentsOn returns the comments of the nested block of a kind that has any of some names.
func (u *unit) commentsOn(c *inherit.Call, kind string, names ...string) []string {
	var comments []string
	for _, name := range names {
		comments = append(comments, u.comments[c][[2]string{kind, name}]...)
	}
	return comments
}

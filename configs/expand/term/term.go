// Package term writes plain HCL that does what package lang does to values:
//
//	Overlay(map(string), { Env = "dev" }, var.tags)  // merge({ Env = "dev" }, var.tags)
//
// Much of what it writes avoids the obvious form, which is not exact. A
// conditional unifies the types of its branches and takes the marks of both, ==
// takes the marks of every leaf, and try and can go unknown if one leaf is.
package term

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"nigari/configs/internal/literal"
	"nigari/lang"
)

// Term is an expression, with what is known of its value.
type Term struct {
	Text string
	Shape

	// Type is the declared type that the value has been converted to, or cty.NilType.
	Type cty.Type

	reference bool // it is short and cheap enough to repeat
	mayFail   bool // it is a reference that may be an error, so it must be read only where it is needed
	open      bool // it needs parentheses to be an operand
	guarded   bool // it evaluates nothing that may fail, unless it is the branch that is chosen
	uniform   bool // it is an object whose attributes have one type, so tomap converts it
	inSeries  bool // see [Term.InSeries]
}

// Shape is what the source of an expression tells of its value.
type Shape struct {
	Constant   cty.Value        // cty.NilVal unless the whole value is known
	Attributes map[string]Shape // nil unless it is an object or map with just these keys
	NotNull    bool
	Flat       bool // it is sure not to be an object or map, so nothing merges with it
}

// IsConstant reports whether the whole value is known.
func (s Shape) IsConstant() bool { return s.Constant.Type() != cty.NilType }

// IsNull reports whether the value is sure to be null.
func (s Shape) IsNull() bool { return s.IsConstant() && s.Constant.IsNull() }

// Completes reports whether the value is sure to have every attribute that a type requires.
func (s Shape) Completes(ty cty.Type) bool {
	switch {
	case s.IsNull() || lang.Partial(ty).Equals(ty):
		return true
	case s.IsConstant():
		_, err := convert.Convert(s.Constant, ty)
		return err == nil
	case s.Attributes == nil:
		return false
	case ty.IsMapType():
		return !slices.ContainsFunc(slices.Collect(maps.Values(s.Attributes)), func(entry Shape) bool { return !entry.Completes(ty.ElementType()) })
	case !ty.IsObjectType():
		return false
	}
	for name, attrTy := range ty.AttributeTypes() {
		if attr, stated := s.Attributes[name]; stated && !attr.Completes(attrTy) || !stated && !ty.AttributeOptional(name) {
			return false
		}
	}
	return true
}

// ShapeOf returns the shape of a constant.
func ShapeOf(val cty.Value) Shape {
	s := Shape{Constant: val, NotNull: !val.IsNull(), Flat: true}
	if ty := val.Type(); s.NotNull && (ty.IsObjectType() || ty.IsMapType()) {
		s.Flat, s.Attributes = false, map[string]Shape{}
		for key, part := range val.AsValueMap() {
			s.Attributes[key] = ShapeOf(part)
		}
	}
	return s
}

// Null is the constant null.
var Null = Constant(cty.NullVal(cty.DynamicPseudoType))

// Constant returns a literal.
func Constant(val cty.Value) Term {
	return Term{Text: Literal(val), Shape: ShapeOf(val)}
}

// Reference returns a term such as var.name, which is repeated wherever it is needed.
func Reference(text string, shape Shape) Term {
	return Term{Text: text, Shape: shape, reference: true}
}

// Fallible is [Reference] for one that may fail, and is read only where its value is needed.
func Fallible(text string, shape Shape) Term {
	return Term{Text: text, Shape: shape, reference: true, mayFail: true}
}

// Expression returns a term for any other text, which must be fit to be an operand.
func Expression(text string, shape Shape) Term {
	return Term{Text: text, Shape: shape}
}

// Operand returns the text, in parentheses if an operator could split it.
func (t Term) Operand() string {
	if t.open {
		return "(" + t.Text + ")"
	}
	return t.Text
}

// Given returns the term for use where it is known not to be null.
func (t Term) Given() Term {
	t.NotNull = true
	return t
}

// InSeries returns the term as one of many that are each made from the one before. [Writer.Let] does not
// indent such a term, since the indentation would grow with the square of their number.
func (t Term) InSeries() Term {
	t.inSeries = true
	return t
}

// attribute returns the term for one attribute of an object that is sure to have it.
func (t Term) attribute(name string) Term {
	shape := t.Attributes[name]
	if shape.IsConstant() {
		return Constant(shape.Constant)
	}
	step := "[" + Quote(name) + "]"
	if literal.IsName(name) {
		step = "." + name
	}
	part := Term{Text: t.Text + step, Shape: shape, reference: true, mayFail: t.mayFail}
	if t.Type.IsObjectType() && t.Type.HasAttribute(name) {
		part.Type = t.Type.AttributeType(name)
	}
	return part
}

// Holds returns an expression without the sensitive mark that it has as a whole. A condition
// needs that, or it would pass on the marks of what it looked at.
func Holds(condition string) string {
	return "nonsensitive(sensitive(" + condition + "))"
}

// Succeeds returns a condition that says whether an expression has a value. It
// is known even if that value is not, which can(expression) would not be.
func Succeeds(expression string) string {
	return "can(length([" + expression + "]))"
}

// These are the roles of the two values that a merge reads, and of its result. They become part of the names of locals.
const (
	Under  = "under"
	Given  = "given"
	Merged = "merged"
)

// Writer builds the terms of one variable.
type Writer struct {
	// Local declares a local value, and returns the reference to it. role is what was passed to [Writer.Let]:
	// [Under], [Given], [Merged], or "" for the value on its way down.
	Local func(role, text string) string

	// TooDeep is set once a merge under "any" has had to stop at [MaxDepth].
	TooDeep bool

	// TooManyLevels is set once a merge has had to stop at [MaxLevels]. The terms are then wrong.
	TooManyLevels bool

	// Reserved are the names that the terms given to this writer start their references with.
	// No for expression that it writes declares one of them.
	Reserved []string

	bound      []string // the names that enclosing for expressions declare
	level      int      // how many merges enclose what is being written
	conditions int      // how many conditions enclose what is being written
}

// Let gives body a term with the value of t that it can repeat. That is t if it is a reference or a constant,
// a new local if nothing encloses it, and else the name in a for expression over one value.
func (w *Writer) Let(hint string, t Term, body func(Term) Term) Term {
	if t.reference || t.IsConstant() {
		return body(t)
	}
	named := Term{Shape: t.Shape, Type: t.Type, uniform: t.uniform, reference: true}
	if w.conditions == 0 && len(w.bound) == 0 {
		named.Text = w.Local(hint, t.Text)
		return body(named)
	}
	named.Text = w.bind(hint)
	defer w.unbind()
	result := body(named)
	if result.Text == named.Text {
		return t
	}
	switch head := fmt.Sprintf("%s in [%s]", named.Text, t.Text); {
	case result.IsConstant():
	case t.inSeries:
		result.Text = "[for " + head + " : " + result.Text + "][0]"
	default:
		result.Text = loop("[", head, result.Text, "][0]")
	}
	result.reference, result.open, result.guarded = false, false, false
	return result
}

// bind declares a name for a for expression, until unbind.
func (w *Writer) bind(hint string) string {
	if hint == "" {
		hint = Given
	}
	name := w.fresh(hint)
	w.bound = append(w.bound, name)
	return name
}

// fresh returns a name that hides no other.
func (w *Writer) fresh(hint string) string {
	name := hint
	for n := 2; slices.Contains(w.bound, name) || slices.Contains(w.Reserved, name); n++ {
		name = fmt.Sprint(hint, n)
	}
	return name
}

func (w *Writer) unbind() { w.bound = w.bound[:len(w.bound)-1] }

// Lazily writes a term that puts no part of itself in a local, since a local is
// evaluated whether or not it is needed.
func (w *Writer) Lazily(write func() Term) Term {
	w.conditions++
	defer func() { w.conditions-- }()
	return write()
}

// Choose is a conditional that leaves the type and marks of each branch alone.
func (w *Writer) Choose(condition string, ifTrue, ifFalse func() Term) Term {
	yes, no := w.Lazily(ifTrue), w.Lazily(ifFalse)
	shape := Shape{NotNull: yes.NotNull && no.NotNull}
	if yes.Text == no.Text {
		yes.NotNull = shape.NotNull
		return yes
	}
	first, second := no.Text, yes.Text
	if no.needsGuard() {
		first = condition + " ? null : " + no.Operand()
	}
	if yes.needsGuard() {
		second = condition + " ? " + yes.Operand() + " : null"
	}
	return Term{Text: literal.Code.Enclose("[", "]", first, second) + "[" + condition + " ? 1 : 0]", Shape: shape}
}

func (t Term) needsGuard() bool {
	return !t.IsConstant() && !t.guarded && (!t.reference || t.mayFail)
}

// UnlessNull is change(t), or t if that is null.
func (w *Writer) UnlessNull(t Term, change func(Term) Term) Term {
	switch {
	case t.IsNull():
		return t
	case t.NotNull:
		return change(t)
	}
	return w.Let("", t, func(t Term) Term {
		return w.Choose(t.isNull(), Just(t), func() Term { return change(t.Given()) })
	})
}

// Just makes a branch of a term that is written already.
func Just(t Term) func() Term {
	return func() Term { return t }
}

func (t Term) isNull() string { return Holds(t.Text + " == null") }

const lineWidth = 80

// loop writes a for expression between the brackets start and end.
func loop(start, head, body, end string) string {
	if text := head + " : " + body; len(text) <= lineWidth && !strings.Contains(text, "\n") {
		return start + "for " + text + end
	}
	return start + "\nfor " + head + " : " + body + "\n" + end
}

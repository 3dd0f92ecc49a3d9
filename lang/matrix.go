package lang

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
)

const maxCombinations = 1_000_000

// Matrix returns matrix(dimensions). isSecret reports whether a value is
// sensitive or ephemeral, and so must stay out of errors.
//
// The result is an object, as that of a for expression is. A map would need one
// type for all values, which can hold at apply and not yet at plan.
func Matrix(isSecret func(cty.Value) bool) function.Function {
	return function.New(&function.Spec{
		Description: "`matrix` returns every combination of the given dimensions, as a map that `for_each` accepts. It needs the `matrix_function` experiment.",
		Params: []function.Parameter{{
			Name: "dimensions", Description: "A map or object of named lists, sets or maps.",
			Type: cty.DynamicPseudoType, AllowUnknown: true, AllowDynamicType: true, AllowMarked: true,
		}},
		Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			m := &matrix{isSecret: isSecret, marks: cty.ValueMarks{}}
			result, err := m.build(args[0])
			if err != nil {
				return cty.NilVal, function.NewArgError(0, err)
			}
			return result.WithMarks(m.marks), nil
		},
	})
}

type matrix struct {
	isSecret   func(cty.Value) bool
	dimensions []dimension
	marks      cty.ValueMarks // of everything that the keys are made from
	unknown    bool
}

type dimension struct {
	name, title string // title is how errors call it
	labels      []string
	values      []cty.Value
	open        bool // its labels are not all known
}

// take unmarks something that the keys are made from.
func (m *matrix) take(val cty.Value) cty.Value {
	val, marks := val.Unmark()
	maps.Copy(m.marks, marks)
	return val
}

func (m *matrix) hasSecret() bool {
	return m.isSecret(cty.True.WithMarks(m.marks))
}

func (m *matrix) build(given cty.Value) (cty.Value, error) {
	switch given = m.take(given); {
	case !CanOverlay(given.Type()):
		return cty.NilVal, fmt.Errorf(`must be a map or object of named dimensions, such as { zone = ["a", "b"] }, and not a %s`, given.Type().FriendlyName())
	case !given.IsKnown():
		return cty.DynamicVal, nil
	case given.LengthInt() == 0:
		return cty.NilVal, fmt.Errorf(`there is no dimension; give at least one, such as { zone = ["a", "b"] }`)
	}
	secretNames := m.hasSecret()
	for name, val := range given.Elements() { // in order of name
		d := dimension{name: name.AsString(), title: fmt.Sprintf("dimension %q", name.AsString())}
		if secretNames {
			d.title = fmt.Sprintf("dimension number %d", len(m.dimensions)+1)
		}
		if err := m.read(&d, m.take(val)); err != nil {
			return cty.NilVal, fmt.Errorf("%s %w", d.title, err)
		}
		m.dimensions, m.unknown = append(m.dimensions, d), m.unknown || d.open
	}

	switch {
	case slices.ContainsFunc(m.dimensions, func(d dimension) bool { return !d.open && d.labels == nil }):
		return cty.EmptyObjectVal, nil
	case m.unknown:
		return cty.DynamicVal, nil
	}
	count := 1
	for _, d := range m.dimensions {
		if count *= len(d.labels); count > maxCombinations {
			return cty.NilVal, m.tooMany()
		}
	}
	return m.combine(count)
}

// read fills in a dimension. Its errors continue a sentence.
func (m *matrix) read(d *dimension, val cty.Value) error {
	ty := val.Type()
	switch {
	case val.IsNull():
		return fmt.Errorf("is null; for no combinations, use an empty list")
	case ty != cty.DynamicPseudoType && !val.CanIterateElements():
		return fmt.Errorf("is a %s, not a list, set or map; for one value, put it in brackets", ty.FriendlyName())
	case !val.IsKnown():
		d.open = true
		if ty.IsListType() || ty.IsSetType() {
			return checkLabel(cty.UnknownVal(ty.ElementType()))
		}
		return nil
	case CanOverlay(ty):
		for key, element := range val.Elements() {
			d.labels, d.values = append(d.labels, key.AsString()), append(d.values, element)
		}
		return nil
	}

	seen := map[string]cty.Type{}
	for _, element := range val.Elements() {
		bare := m.take(element)
		if err := checkLabel(bare); err != nil {
			return err
		}
		if !bare.IsKnown() {
			d.open = true
			continue
		}
		text, _ := convert.Convert(bare, cty.String) // Every primitive converts.
		label := text.AsString()
		if other, repeat := seen[label]; !repeat {
			seen[label], d.labels, d.values = bare.Type(), append(d.labels, label), append(d.values, element)
		} else if other != bare.Type() {
			return fmt.Errorf("has a %s and a %s that give one key%s; make all its elements one type", other.FriendlyName(), bare.Type().FriendlyName(), m.quote(label))
		}
	}
	return nil
}

func checkLabel(element cty.Value) error {
	switch ty := element.Type(); {
	case element.IsNull():
		return fmt.Errorf("has a null element, which gives no key; remove it, for example with compact()")
	case !ty.IsPrimitiveType() && ty != cty.DynamicPseudoType:
		return fmt.Errorf("has an element of type %s, which gives no key; use a map, such as { for item in list : item.name => item }", ty.FriendlyName())
	}
	return nil
}

// quote returns text for an error, unless that may be made from a secret.
func (m *matrix) quote(text string) string {
	if m.hasSecret() {
		return ""
	}
	return fmt.Sprintf(", %q", text)
}

func (m *matrix) tooMany() error {
	var sizes []string
	for _, d := range m.dimensions {
		sizes = append(sizes, fmt.Sprintf("%s has %d", d.title, len(d.labels)))
	}
	if m.hasSecret() {
		sizes = []string{"their sizes are sensitive"}
	}
	return fmt.Errorf("the dimensions give more than the limit of 1,000,000 combinations (%s); make one smaller", strings.Join(sizes, ", "))
}

func (m *matrix) combine(count int) (cty.Value, error) {
	result := make(map[string]cty.Value, count)
	parts, values := make([]string, len(m.dimensions)), make(map[string]cty.Value, len(m.dimensions))
	for n := range count {
		for i, d := range m.dimensions {
			pick := n % len(d.labels)
			parts[i], values[d.name], n = d.name+"="+d.labels[pick], d.values[pick], n/len(d.labels)
		}
		key := cty.NormalizeString(strings.Join(parts, ","))
		if _, taken := result[key]; taken {
			return cty.NilVal, m.collision(key)
		}
		result[key] = cty.ObjectVal(values)
	}
	return cty.ObjectVal(result), nil
}

// collision blames the dimensions with a label that looks like the start of another.
func (m *matrix) collision(key string) error {
	var titles []string
	for _, d := range m.dimensions {
		if slices.ContainsFunc(d.labels, func(label string) bool { return strings.Contains(label, ",") }) {
			titles = append(titles, d.title)
		}
	}
	return fmt.Errorf("two different combinations have one key%s, because of a comma in a label of %s; use a map with plain keys there",
		m.quote(key), strings.Join(titles, " and "))
}

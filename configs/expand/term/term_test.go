package term

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// TestCommonFormsStayShort pins the text that people read most often.
func TestCommonFormsStayShort(t *testing.T) {
	variable := func(ty cty.Type, notNull bool) Term {
		v := Reference("var.x", Shape{NotNull: notNull})
		v.Type = ty
		return v
	}
	tags, dev := cty.Map(cty.String), Constant(valueOf(t, `{ Env = "dev" }`))
	for name, test := range map[string]struct {
		write func(*Writer) Term
		want  string
	}{
		"a map that is not null": {
			func(w *Writer) Term { return w.Overlay(tags, dev, variable(tags, true)) },
			`merge({ Env = "dev" }, var.x)`,
		},
		"a map that may be null": {
			func(w *Writer) Term { return w.Overlay(tags, dev, variable(tags, false)) },
			`merge({ Env = "dev" }, can(keys(var.x)) ? var.x : {})`,
		},
		"a constant in place of null": {
			func(w *Writer) Term {
				return w.Fallback(cty.String, Constant(cty.NumberIntVal(1)), variable(cty.String, false))
			},
			`var.x != null ? var.x : "1"`,
		},
		"a computed value in place of null": {
			func(w *Writer) Term {
				return w.Fallback(cty.String, Reference("local.y", Shape{}), variable(cty.String, false))
			},
			`(var.x != null ? [var.x] : [local.y])[0]`,
		},
		"a default that is never needed": {
			func(w *Writer) Term {
				return w.Fallback(cty.String, Reference("local.y", Shape{}), variable(cty.String, true))
			},
			`var.x`,
		},
		"two constants": {
			func(w *Writer) Term { return w.Overlay(tags, dev, Constant(valueOf(t, `{ Team = "web" }`))) },
			`{ Env = "dev", Team = "web" }`,
		},
		"a choice between equals": {
			func(w *Writer) Term { return w.Choose("var.c", Just(dev), Just(dev)) },
			`{ Env = "dev" }`,
		},
	} {
		if m := newModule(); test.write(&m.Writer).Text != test.want || len(m.locals) > 0 {
			t.Errorf("%s: got %s with the locals %q, want %s", name, test.write(&m.Writer).Text, m.locals, test.want)
		}
	}
}

func TestDefaultIsEvaluatedOnlyIfNeeded(t *testing.T) {
	for constraint, given := range map[string]string{"string": `"a"`, "list(string)": `["a"]`, "any": `{ a = 1 }`} {
		m := newModule()
		ty, _ := typeOf(t, constraint)
		result := m.Fallback(ty, Expression(`tonumber("fails")`, Shape{}), Reference("x", Shape{}))
		if got := m.evaluate(t, result, map[string]cty.Value{"x": valueOf(t, given)}); show(got) != given {
			t.Errorf("%s: got %s", constraint, show(got))
		}
	}
}

func TestMergeUnderAnyStopsAtItsDepth(t *testing.T) {
	for under, want := range map[string]bool{"computed": true, "{ a = { b = { c = { d = { e = {} } } } } }": false} {
		m, underTerm := newModule(), Reference(under, Shape{})
		if strings.HasPrefix(under, "{") {
			underTerm = Constant(valueOf(t, under))
		}
		if m.Overlay(cty.DynamicPseudoType, underTerm, Reference("x", Shape{})); m.TooDeep != want {
			t.Errorf("%s: TooDeep is %t", under, m.TooDeep)
		}
	}
}

func TestTypedValuesReadBackWithTheirType(t *testing.T) {
	for _, test := range [][2]string{
		{"string", "null"}, {"number", "1.5"}, {"bool", "true"}, {"string", `"$${a} %%{b} \"c\"\n"`},
		{"list(string)", "[]"}, {"list(string)", "null"}, {"set(number)", "[2, 1]"}, {"map(bool)", "{}"},
		{"map(list(string))", `{ "a b" = [], "for" = ["x"] }`},
		{"object({ a = list(number), b = tuple([string, bool]) })", "null"},
		{"list(object({ a = optional(set(string)) }))", "[{}]"},
	} {
		ty, _ := typeOf(t, test[0])
		want, err := convert.Convert(valueOf(t, test[1]), ty)
		if err != nil {
			t.Fatal(err)
		}
		if got := valueOf(t, Typed(want)); !got.RawEquals(want) {
			t.Errorf("%s reads back as %#v, want %#v", Typed(want), got, want)
		}
	}
}

func TestConvertGivesWhatAVariableBlockDoes(t *testing.T) {
	const disk = `object({ size = optional(number, 1), tags = optional(map(string), {}), key = optional(object({ id = optional(string, "k") })) })`
	for _, test := range []struct {
		constraint, value string
		exact             bool // Convert can do it
	}{
		{"any", "[1]", true},
		{"string", "1", true},
		{"list(string)", "[]", true},
		{"list(string)", "sensitive(null)", true},
		{"set(number)", `["1", 1]`, true},
		{"map(string)", `{ a = 1, b = sensitive(true) }`, true},
		{disk, "null", false},
		{disk, `{ size = "2", extra = 1 }`, false},
		{disk, `sensitive({ size = null, key = {} })`, false},
		{"list(" + disk + ")", "[]", false},
		{"list(" + disk + ")", `[{ tags = { a = 1 } }, null]`, false},
		{"map(" + disk + ")", `{ a = {}, b = { size = sensitive(3) } }`, false},
		{"set(list(string))", "[[1], []]", false},
		{"tuple([string, " + disk + "])", "[1, {}]", false},
		{"tuple([string, " + disk + "])", "null", false},
	} {
		ty, defaults := typeOf(t, test.constraint)
		given := valueOf(t, test.value)
		want := given
		if defaults != nil {
			want = defaults.Apply(given)
		}
		want, err := convert.Convert(want, ty)
		if err != nil {
			t.Fatal(err)
		}
		m, x := newModule(), Reference("x", Shape{})
		if _, exact := m.Convert(ty, x); exact != test.exact {
			t.Errorf("%s: Convert reports %t", test.constraint, exact)
		}
		result, ok := m.ConvertAnyType(ty, defaults, x)
		if got := m.evaluate(t, result, map[string]cty.Value{"x": given}); !ok || !got.RawEquals(want) {
			t.Errorf("%s as %s:\n got %#v\nwant %#v", test.value, test.constraint, got, want)
		}
	}
	ty, _ := typeOf(t, "object({ a = list(object({ b = any })) })")
	if _, ok := newModule().ConvertAnyType(ty, nil, Reference("x", Shape{})); ok {
		t.Error("a list with any in it was converted")
	}
}

func TestShapeCompletesAType(t *testing.T) {
	const disk = "object({ size = number, kind = optional(string) })"
	stating := func(name string, part Shape) Shape { return Shape{Attributes: map[string]Shape{name: part}} }
	for _, test := range []struct {
		constraint string
		shape      Shape
		want       bool
	}{
		{"map(string)", Shape{}, true},
		{disk, Null.Shape, true},
		{disk, Shape{}, false},
		{disk, ShapeOf(valueOf(t, "{ size = 1 }")), true},
		{disk, ShapeOf(valueOf(t, `{ kind = "a" }`)), false},
		{disk, stating("size", Shape{}), true},
		{disk, stating("kind", Shape{}), false},
		{"map(" + disk + ")", stating("a", stating("size", Shape{})), true},
		{"map(" + disk + ")", stating("a", Shape{}), false},
		{"list(" + disk + ")", stating("a", Shape{}), false},
	} {
		if ty, _ := typeOf(t, test.constraint); test.shape.Completes(ty) != test.want {
			t.Errorf("%+v completes %s: want %t", test.shape, test.constraint, test.want)
		}
	}
}

// TestTextGrowsInStepWithTheType merges types that are 4 and 16 levels deep. Each level may add a step to the references below it.
func TestTextGrowsInStepWithTheType(t *testing.T) {
	for _, level := range []string{"object({ a = optional(TYPE) })", "object({ a = TYPE })", "map(TYPE)", "map(object({ a = TYPE }))"} {
		size := func(depth int) int {
			constraint := "string"
			for range depth {
				constraint = strings.Replace(level, "TYPE", constraint, 1)
			}
			ty, _ := typeOf(t, "map("+constraint+")")
			m := newModule()
			result := m.OverlayEntries(ty, Reference("element", Shape{}), Reference("under", Shape{}), Reference("over", Shape{}))
			return len(result.Text + strings.Join(m.locals, ""))
		}
		if small, large := size(4), size(16); large > 6*small {
			t.Errorf("%s: %d bytes for 4 levels, and %d for 16", level, small, large)
		}
	}
}

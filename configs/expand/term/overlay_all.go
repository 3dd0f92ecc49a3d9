package term

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"nigari/internal/sorted"
	"nigari/lang"
)

// The functions here write [lang.OverlayAll], for a number of values that only a plan may know. At each level they
// group the values by key, and find the run at the end of each group: the maps that nothing later replaces.
// So the text grows with the depth alone. The given expressions stand outside every name that it declares.
//
// A for expression and concat take the mark that a collection has as a whole, and leave its elements' marks alone.
// That puts each mark where package lang does.

// MaxOpenDepth is how many levels of maps [Merger] merges where nothing says how many there are.
const MaxOpenDepth = 8

// open is the depth of values that may be nested without end.
const open = -1

// Merger writes merges of any number of values.
//
// Its methods take an outline of each value, which is a type that the value is sure to fit. An outline only
// has to be right about where there may be maps: any other type can stand for a value that is sure to be none.
type Merger struct {
	// TooDeep is set once a merge has had to stop at [MaxOpenDepth]. The plain HCL fails for values that go deeper.
	TooDeep bool
}

// DeepMerge is [lang.DeepMerge]. list is the argument that ends with three dots, or "".
func (m *Merger) DeepMerge(arguments []string, list string, outlines []cty.Type) string {
	depth := meetingDepth(outlines)
	if depth == 0 || depth == 1 {
		if list != "" {
			arguments = append(slices.Clip(arguments), list+"...")
		}
		return "merge(" + strings.Join(slices.Concat([]string{"{}"}, arguments), ", ") + ")"
	}
	// merge skips a null, and refuses a list.
	const given = "merge({}, map)"
	var entries []string
	if len(arguments) > 0 {
		entries = append(entries, entriesOf("["+strings.Join(arguments, ", ")+"]", given, ""))
	}
	if list != "" { // Each element takes the mark of the list, which a null must not pass on.
		entries = append(entries, entriesOf(list, given, " if "+isGiven("map")))
	}
	all := entries[0]
	if len(entries) > 1 {
		all = "concat(\n" + strings.Join(entries, ",\n") + ",\n)"
	}
	return byKey("# This is deepmerge: the values of each key are merged if the last ones are maps, and else the last one wins.\n",
		all, m.pick(spot{ty: cty.DynamicPseudoType, atKey: true, depth: depth, anyLevels: 1}.below()))
}

// Arguments merges a list of objects, none of them null, as an arguments block with merge = true does.
// types has the type of each variable. Each attribute takes the mark of its own object, and the result has none.
func (m *Merger) Arguments(objects string, types map[string]cty.Type, outlines []cty.Type) string {
	entries := fmt.Sprintf("concat([], [\nfor object in %s : [for name in %s : [name, object[name]]]\n]...)", objects, Holds("keys(object)"))
	return byKey("# The values of each name, merged by the type of its variable. A null is not given.\n",
		entries, m.byAttribute(types, func(name string) spot { return spot{depth: meetingDepth(outlinesAt(outlines, name))} }))
}

// spot is a place in a value at which several values meet.
type spot struct {
	ty        cty.Type
	atKey     bool // it is a key of a map, where a null wins
	depth     int  // at how many levels, from here down, two maps may meet; or open
	anyLevels int  // how many levels of "any" lie above it
}

func (s spot) below() spot {
	if s.depth != open {
		s.depth--
	}
	return s
}

// pick writes the result for one key, from the list named values.
func (m *Merger) pick(at spot) string {
	switch combines := lang.CanOverlay(at.ty) && at.depth != 0; {
	case !combines && at.atKey:
		return "values[length(values) - 1]"
	case !combines: // The condition is true, and has the marks of the nulls that are passed over.
		return "[\nfor last in [max(0, [for i, value in values : i if " + isGiven("value") + "]...)] :\n" +
			"alltrue([for i, value in values : value == null if i > last]) ? values[last] : null\n][0]"
	}
	start := "min(length(values) - 1, max(0, [for i, value in values : i + 1 if !" + mayBeMap("value") + "]...))"
	asMap := "map"
	if !at.atKey {
		// The run starts with the first map after the last value of another kind, and holds nulls too.
		// If that other value is unknown and may be null, so is the start.
		start = "[\nfor other in [max(-1, [for i, value in values : i if " + isGiven("value") + " && !" + mayBeMap("value") + "]...)] :\n" +
			"concat([\nfor i, value in values : i if i > (other > 0 && " + Holds("values[max(other, 0)] == null") + " ? 0 : other) && " +
			mayBeMap("value") + "\n], [max(other, 0)])[0]\n][0]"
		asMap = "[map, map == null ? {} : {}][" + mayBeMap("map") + " ? 0 : 1]"
	}
	// If the later maps are empty, the first value of the run keeps its type.
	return fmt.Sprintf("[\nfor run in [slice(values, %s, length(values))] : concat([\nfor later in [%s] : %s if length(later) > 0\n], [run[0]])[0]\n][0]",
		start, entriesOf("slice(run, 1, length(run))", asMap, ""), m.mergeRun(at))
}

// mergeRun writes the merge of the map run[0] and the entries named later.
func (m *Merger) mergeRun(at spot) string {
	const entries = "concat([for key, value in run[0] : [key, value]], later)"
	inner := at.below()
	if at.ty.IsObjectType() {
		inner.atKey = false
		return byKey("", entries, m.byAttribute(at.ty.AttributeTypes(), func(string) spot { return inner }))
	}
	if at.ty == cty.DynamicPseudoType {
		if at.depth == open && at.anyLevels == MaxOpenDepth {
			m.TooDeep = true
			return fmt.Sprintf(`tobool("This merge was expanded for %d levels of maps, and the values have more.")`, MaxOpenDepth)
		}
		inner.anyLevels++
	}
	inner.ty, _ = lang.HasElements(at.ty)
	inner.atKey = true
	return byKey("", entries, m.pick(inner))
}

// byAttribute is pick for the attributes of an object. Those that are merged alike share one branch.
func (m *Merger) byAttribute(types map[string]cty.Type, spotOf func(name string) spot) string {
	replaced := m.pick(spot{ty: cty.String})
	var texts []string
	names := map[string][]string{}
	for _, name := range sorted.Keys(types) {
		at := spotOf(name)
		at.ty = types[name]
		if text := m.pick(at); text != replaced {
			if names[text] == nil {
				texts = append(texts, text)
			}
			names[text] = append(names[text], Quote(name))
		}
	}
	if len(texts) == 0 {
		return replaced
	}
	branches := "concat(\n"
	for _, text := range texts {
		branches += "[for _ in setintersection([key], [" + strings.Join(names[text], ", ") + "]) : " + text + "],\n"
	}
	return branches + "[" + replaced + "],\n)[0]"
}

// entriesOf writes the pairs of key and value in a list of maps. asMap reads one of those, which is named map.
func entriesOf(list, asMap, condition string) string {
	return "concat([], [for map in " + list + " : [for key, value in " + asMap + " : [key, value]]" + condition + "]...)"
}

// byKey writes an object with the keys among some entries. Each has the given value, which reads key and values.
func byKey(comment, entries, value string) string {
	return "{\n" + comment + "for key, values in {\nfor entry in " + entries + " : entry[0] => entry[1]...\n} : key => " + value + "\n}"
}

// These conditions are known and unmarked, whatever the value is. An unknown value meets them if it may turn out to.

func isGiven(value string) string  { return Succeeds("[0][" + value + " == null ? 1 : 0]") }
func mayBeMap(value string) string { return Succeeds("keys(" + value + ")") }

// meetingDepth returns at how many levels two of the values with these outlines may both have a map, or open.
func meetingDepth(outlines []cty.Type) int {
	maps, dynamic := 0, 0
	var anyKey []cty.Type
	atKey := map[string][]cty.Type{}
	for _, ty := range outlines {
		switch {
		case ty.IsObjectType():
			for name, attr := range ty.AttributeTypes() {
				atKey[name] = append(atKey[name], attr)
			}
		case ty.IsMapType():
			anyKey = append(anyKey, ty.ElementType())
		case ty == cty.DynamicPseudoType:
			anyKey, dynamic = append(anyKey, ty), dynamic+1
		default:
			continue
		}
		maps++
	}
	switch {
	case maps < 2:
		return 0
	case dynamic > 1:
		return open
	}
	deepest := meetingDepth(anyKey)
	for _, parts := range atKey {
		if depth := meetingDepth(append(parts, anyKey...)); deepest != open && (depth == open || depth > deepest) {
			deepest = depth
		}
	}
	if deepest == open {
		return open
	}
	return deepest + 1
}

// outlinesAt returns the outlines of the parts that some values may have at a key.
func outlinesAt(outlines []cty.Type, key string) []cty.Type {
	var parts []cty.Type
	for _, ty := range outlines {
		if part, ok := OutlineAt(ty, key); ok {
			parts = append(parts, part)
		}
	}
	return parts
}

// OutlineAt returns the outline of a value's part at a key, and whether the value may have one.
func OutlineAt(outline cty.Type, key string) (cty.Type, bool) {
	switch {
	case outline.IsObjectType() && outline.HasAttribute(key):
		return outline.AttributeType(key), true
	case outline.IsMapType():
		return outline.ElementType(), true
	}
	return cty.DynamicPseudoType, outline == cty.DynamicPseudoType
}

package expand

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/expand/internal/editor"
	"nigari/configs/expand/term"
	"nigari/internal/sorted"
)

// matrix replaces a call of matrix with nested for expressions that give the same keys.
func (c functionCall) matrix() []editor.Edit {
	args := c.arguments(1)
	if args == nil {
		return nil
	}
	dimensions, ok := itemsOf(c.Args[0])
	if !ok || len(dimensions) == 0 {
		return c.replace(c.anyMatrix(args[0]))
	}

	var loops, keys, values []string
	for i, name := range sorted.Keys(dimensions) {
		hint := name
		if !hclsyntax.ValidIdentifier(name) {
			hint = unique(fmt.Sprint("dimension", i), func(hint string) bool { return dimensions[hint] != nil })
		}
		label, items := c.fresh(hint+"_label"), c.fresh(hint+"_values")
		labelled := c.labelled(c.write(dimensions[name]), c.u.shape(c.Part(dimensions[name])))
		loops = append(loops, fmt.Sprintf("[\nfor %s, %s in %s : ", label, items, labelled))
		keys = append(keys, strings.TrimSuffix(term.Quote(name + "=")[1:], `"`)+"${"+label+"}")
		values = append(values, term.Key(name)+" = "+items+"[0]")
	}
	comments := c.CommentsOutside(slices.Collect(maps.Values(dimensions)))
	return c.replace("{\n" + commented(comments, fmt.Sprintf(
		"for %[1]s in flatten(%[2]s{\nkey = \"%[3]s\"\nvalue = { %[4]s }\n}%[5]s) : %[1]s.key => %[1]s.value\n}",
		c.fresh("combination"), strings.Join(loops, ""), strings.Join(keys, ","), strings.Join(values, ", "), strings.Repeat("\n]", len(loops)))))
}

// labelled groups a dimension's elements by their labels, so that repeats collapse.
func (c functionCall) labelled(dimension string, shape term.Shape) string {
	key, item := c.fresh("k"), c.fresh("v")
	switch {
	case shape.Flat:
		return fmt.Sprintf("{ for %[1]s in %[2]s : %[1]s => %[1]s... }", item, dimension)
	case shape.Attributes != nil:
		return fmt.Sprintf("{ for %[1]s, %[2]s in %[3]s : %[1]s => [%[2]s] }", key, item, dimension)
	}
	// A map's labels are its keys, and a list's its elements.
	return fmt.Sprintf("{ for %[1]s, %[2]s in %[3]s : [%[2]s, %[1]s][can(keys(%[3]s)) ? 1 : 0] => %[2]s... }", key, item, dimension)
}

// anyMatrix is for dimensions whose names are not in the source. setproduct wants two lists at least.
// The values are read from a copy without the marks of the dimensions, which belong on the result as a whole.
func (c functionCall) anyMatrix(dimensions string) string {
	return fmt.Sprintf(`[
for dimensions in [{ for name, dimension in merge({}, %s) : name => %s }] : [
for unmarked in [{ for name, dimension in %s : name => %s }] : {
for labels in setproduct([""], [for dimension in dimensions : keys(dimension)]...) :
join(",", [for i, name in keys(dimensions) : "${name}=${labels[i + 1]}"]) => {
for i, name in keys(unmarked) : name => unmarked[name][%s][0]
}
}
][0]
][0]`, dimensions, c.labelled("dimension", term.Shape{}), term.Holds("dimensions"), term.Holds("dimension"), term.Holds("labels[i + 1]"))
}

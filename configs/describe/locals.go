package describe

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/internal/contents"
	"nigari/configs/internal/literal"
	"nigari/configs/internal/traverse"
)

// local is a local that a step reads. Without it, merge(var.tags, local.enforced)
// would not say which tags are enforced.
type local struct {
	Name   string `json:"name"`
	Source string `json:"source"`
	Origin origin `json:"origin,omitzero"`

	part contents.Part // which one it is, if it was not read from a file
}

// locals returns the locals behind an expression, by name.
func (d *describer) locals(p place, expr hcl.Expression) []local {
	var found []local
	seen := map[string]bool{}
	for queue := expr.Variables(); len(queue) > 0; queue = queue[1:] {
		name := traverse.NameAfter("local", queue[0])
		if p.Locals[name] == nil {
			continue
		}
		whole := contents.Part{Module: p.path, Name: "local." + name}
		name, part := partOf(name, p.Locals[name], queue[0][2:])
		if seen[name] {
			continue
		}
		seen[name] = true
		text := sourceText(part, d.secrets.Touches(part.Range()), d.files)
		if found = append(found, local{"local." + name, text, originOf(part.Range()), whole}); text != hidden {
			queue = append(queue, part.Variables()...)
		}
	}
	slices.SortFunc(found, func(a, b local) int { return strings.Compare(a.Name, b.Name) })
	return found
}

// partOf narrows a local to the part that is read, so that local.db.name does not
// bring the password that stands beside it.
func partOf(name string, expr hcl.Expression, path hcl.Traversal) (string, hcl.Expression) {
	if len(path) == 0 {
		return name, expr
	}
	key := traverse.Name(path[0])
	items, _ := hcl.ExprMap(expr)
	for _, item := range slices.Backward(items) {
		if val, _ := item.Key.Value(nil); !val.IsKnown() {
			break // It may be this key, and would then win.
		} else if val.RawEquals(cty.StringVal(key)) && literal.IsName(key) {
			return partOf(name+"."+key, item.Value, path[1:])
		}
	}
	return name, expr
}

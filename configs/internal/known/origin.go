package known

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/internal/source"
	"nigari/configs/internal/traverse"
)

// originFinder looks for origins in one expression. It is asked once for each key
// of the value, so it keeps what it has worked out about the expression's parts.
type originFinder struct {
	scope
	values  map[hcl.Range]*Value
	objects map[hcl.Range]map[string]hcl.KeyValuePair // the items of each object that is written out
}

func (s *originFinder) eval(part hcl.Expression) *Value {
	if s.values[part.Range()] == nil {
		s.values[part.Range()] = s.scope.eval(part)
	}
	return s.values[part.Range()]
}

// items returns the items of an object that is written out, by key, and none for any other expression.
func (s *originFinder) items(part hcl.Expression) map[string]hcl.KeyValuePair {
	if s.objects[part.Range()] == nil {
		byKey := map[string]hcl.KeyValuePair{}
		items, _ := hcl.ExprMap(part)
		for _, item := range items {
			if key, isKnown := keyText(s.scope.eval(item.Key).Value); isKnown {
				byKey[key] = item
			}
		}
		s.objects[part.Range()] = byKey
	}
	return s.objects[part.Range()]
}

// origin returns where the part of an expression's value at a path is written. It
// follows the path through whatever only picks or combines values, up to the object
// that has the last key. For anything else, the place is that of the expression.
func (s *originFinder) origin(expr hcl.Expression, path []string) Place {
	if s.values == nil {
		s.values, s.objects = map[hcl.Range]*Value{}, map[hcl.Range]map[string]hcl.KeyValuePair{}
	}
	if s.in != nil && len(s.items(expr)) == 0 { // In a constant, a JSON string is no template.
		expr = source.Unwrapped(expr)
	}
	if len(path) > 0 {
		if item, found := s.items(expr)[path[0]]; found && len(path) == 1 {
			return Place{Range: item.Key.Range()}
		} else if found {
			return s.origin(item.Value, path[1:])
		}
	}
	if items, diags := hcl.ExprList(expr); !diags.HasErrors() && len(path) > 0 {
		if i, err := strconv.Atoi(path[0]); err == nil && i >= 0 && i < len(items) {
			return s.origin(items[i], path[1:])
		}
	}
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		if s.in != nil {
			return s.originOfReference(e.Traversal, path)
		}
	case *hclsyntax.RelativeTraversalExpr:
		return s.origin(e.Source, slices.Concat(keysOf(e.Traversal), path))
	case *hclsyntax.IndexExpr:
		if key, isKnown := keyText(s.eval(e.Key).Value); isKnown {
			return s.origin(e.Collection, slices.Concat([]string{key}, path))
		}
	case *hclsyntax.ConditionalExpr:
		if condition, _ := s.eval(e.Condition).Unmark(); condition.RawEquals(cty.True) {
			return s.origin(e.TrueResult, path)
		} else if condition.RawEquals(cty.False) {
			return s.origin(e.FalseResult, path)
		}
	case *hclsyntax.ForExpr: // { for k, v in x : k => … } keeps the keys of x.
		if e.KeyExpr == nil {
			break
		}
		if key := source.Bare(e.KeyExpr); len(path) > 0 && len(key) == 1 && key.RootName() == e.KeyVar {
			value := source.Bare(e.ValExpr)
			if keepsValues := len(value) == 1 && value.RootName() == e.ValVar && !e.Group; keepsValues || len(path) == 1 {
				return s.origin(e.CollExpr, path)
			}
		}
	case *hclsyntax.FunctionCallExpr:
		if place, found := s.originInCall(e, path); found {
			return place
		}
	}
	return Place{Range: expr.Range()}
}

func keysOf(traversal hcl.Traversal) []string {
	keys := make([]string, len(traversal))
	for i, step := range traversal {
		if index, isIndex := step.(hcl.TraverseIndex); isIndex {
			keys[i], _ = keyText(index.Key)
		} else {
			keys[i] = traverse.Name(step)
		}
	}
	return keys
}

func (s scope) originOfReference(traversal hcl.Traversal, path []string) Place {
	_, reads := s.bind([]hcl.Traversal{traversal})
	named := min(2, len(traversal))
	if reads[0] == s.super {
		named = 1
	}
	return reads[0].origin(slices.Concat(keysOf(traversal[named:]), path))
}

func (s *originFinder) originInCall(call *hclsyntax.FunctionCallExpr, path []string) (Place, bool) {
	switch name := strings.TrimPrefix(call.Name, "core::"); {
	case len(call.Args) == 0:
	case (name == "merge" || name == "deepmerge") && len(path) > 0:
		decisive := path // The last argument that has this much of the path gives the part.
		if name == "merge" {
			decisive = path[:1]
		}
		for i, argument := range slices.Backward(call.Args) {
			v := s.eval(argument)
			if call.ExpandFinal && i == len(call.Args)-1 {
				if index, found := lastWith(v, decisive, true); found {
					return v.origin(slices.Concat([]string{index}, path)), true
				}
			} else if _, has := partAt(v.Value, decisive); has {
				return v.origin(path), true
			}
		}
	case name == "lookup" && len(call.Args) > 1:
		key, isKnown := keyText(s.eval(call.Args[1]).Value)
		if _, has := partAt(s.eval(call.Args[0]).Value, []string{key}); isKnown && has {
			return s.origin(call.Args[0], slices.Concat([]string{key}, path)), true
		} else if isKnown {
			return s.origin(call.Args[len(call.Args)-1], path), true
		}
	case slices.Contains([]string{"try", "coalesce", "coalescelist", "tomap", "tolist", "toset", "sensitive", "nonsensitive"}, name):
		// Each of these returns the first argument that is good for anything.
		for _, argument := range call.Args {
			v := s.eval(argument)
			bare, _ := v.Unmark()
			empty := bare.IsNull() || bare.RawEquals(cty.StringVal("")) ||
				(name == "coalescelist" && bare.IsKnown() && bare.CanIterateElements() && bare.LengthInt() == 0)
			if !v.failed && (!empty || !strings.HasPrefix(name, "coalesce")) {
				return v.origin(path), true
			}
		}
	}
	return Place{}, false
}

// lastWith returns the index of the last object in a list that has a part at a path. A null part counts only with orNull.
func lastWith(list *Value, path []string, orNull bool) (index string, found bool) {
	bare, _ := list.Unmark()
	if ty := bare.Type(); (!ty.IsListType() && !ty.IsTupleType()) || !bare.IsKnown() || bare.IsNull() {
		return "", false
	}
	for i, object := range slices.Backward(bare.AsValueSlice()) {
		if part, has := partAt(object, path); has && (orNull || !part.IsNull()) {
			return strconv.Itoa(i), true
		}
	}
	return "", false
}

// originInLast is for the from of an arguments block: an object, or a list of them in which the last wins.
func originInLast(from *Value, path []string) Place {
	if index, found := lastWith(from, path[:1], true); found {
		return from.origin(slices.Concat([]string{index}, path))
	}
	return from.origin(path)
}

// originInMerged is originInLast for a block with merge = true. merged is the value of the variable that the path starts with.
func originInMerged(from *Value, merged cty.Value, path []string) Place {
	part, _ := partAt(merged, path[1:])
	if index, found := lastWith(from, path, part.IsNull()); found {
		return from.origin(slices.Concat([]string{index}, path))
	}
	return originInLast(from, path)
}

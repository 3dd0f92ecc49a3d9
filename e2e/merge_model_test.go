package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// This file is a model of docs/deepmerge.md and of merge = true in docs/arguments.md. It shares no code with the product.

type mergeKind int

const (
	mergeNull mergeKind = iota
	mergeString
	mergeList
	mergeMap
	mergeObject // only a type is one; a value with keys is a mergeMap
	mergeAny
)

// mergeKeys are the keys of every map and the attributes of every object. They are few, so that values meet.
var mergeKeys = []string{"a", "for", "key"}

// mergeType is a type constraint. A map has its element's type under each key.
type mergeType struct {
	kind  mergeKind
	parts map[string]mergeType
}

func (t mergeType) part(key string) mergeType {
	if t.kind == mergeAny {
		return t
	}
	return t.parts[key]
}

func (t mergeType) String() string {
	switch t.kind {
	case mergeMap:
		return fmt.Sprintf("map(%s)", t.parts["a"])
	case mergeObject:
		return fmt.Sprintf(`object({ a = optional(%s), for = optional(%s), key = optional(%s) })`, t.parts["a"], t.parts["for"], t.parts["key"])
	case mergeList:
		return "list(string)"
	case mergeAny:
		return "any"
	default:
		return "string"
	}
}

// mergeValue is a value as it is written. A list has one element, which is text.
type mergeValue struct {
	kind            mergeKind
	text            string
	parts           map[string]mergeValue
	secret, unknown bool
}

func (v mergeValue) String() string {
	text := `"` + v.text + `"`
	if v.unknown {
		text = `"${terraform_data.later.id}-` + v.text + `"`
	}
	switch v.kind {
	case mergeNull:
		text = "null"
	case mergeList:
		text = "[" + text + "]"
	case mergeMap:
		var items []string
		for _, key := range slices.Sorted(maps.Keys(v.parts)) {
			items = append(items, fmt.Sprintf("%q = %s", key, v.parts[key]))
		}
		text = "{ " + strings.Join(items, ", ") + " }"
	default:
	}
	if v.secret {
		return "sensitive(" + text + ")"
	}
	return text
}

// laidOn returns what comes of laying v on under. At a key of a map a null wins, and elsewhere it is not given.
func (v mergeValue) laidOn(under mergeValue, ty mergeType, atKey bool) mergeValue {
	if v.kind == mergeNull && !atKey {
		under.secret = under.secret || v.secret
		return under
	}
	if v.kind != mergeMap || under.kind != mergeMap {
		return v
	}
	result := mergeValue{kind: mergeMap, parts: maps.Clone(under.parts), secret: v.secret || under.secret}
	for key, part := range v.parts {
		if below, both := under.parts[key]; both {
			part = part.laidOn(below, ty.part(key), ty.kind != mergeObject)
		}
		result.parts[key] = part
	}
	return result
}

// addTo lists the leaves of a value as a plan has them, once it has its type.
func (v mergeValue) addTo(leaves map[string]string, path string, ty mergeType, secret bool) {
	secret = secret || v.secret
	switch v.kind {
	case mergeNull:
		leaves[path] = "null"
	case mergeMap:
		leaves[path] = "map"
		for _, key := range mergeKeys {
			if part, has := v.parts[key]; has || ty.kind == mergeObject {
				part.addTo(leaves, path+"."+key, ty.part(key), secret)
			}
		}
	case mergeList:
		mergeValue{kind: mergeString, text: v.text, unknown: v.unknown}.addTo(leaves, path+".0", ty, secret)
	default:
		leaves[path] = mergeLeaf(v.text, v.unknown, secret)
	}
}

func mergeLeaf(text string, unknown, secret bool) string {
	if unknown {
		text = "unknown"
	}
	if secret {
		return text + ", sensitive"
	}
	return text
}

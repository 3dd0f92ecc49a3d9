// Package sorted gives maps the fixed order that diagnostics and documents need.
package sorted

import (
	"maps"
	"slices"
)

// Keys returns the keys of m in order.
func Keys[V any](m map[string]V) []string {
	return slices.Sorted(maps.Keys(m))
}

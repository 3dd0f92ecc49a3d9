// Package codec turns a provider's schema into bytes and back, and keeps its equal parts once.
//
// A large schema repeats a few thousand distinct blocks and attributes hundreds of thousands
// of times. Here each distinct value that a pointer leads to, and each distinct cty.Type, is
// one numbered part, which others name by its number. So decoding is quick, and its result small.
//
// The package works by reflection, so a field that the schema's types gain is kept too. It
// takes trees of booleans, signed integers, strings, cty.Type, structs with exported fields,
// pointers, slices, and maps with strings as keys. Encode refuses anything else.
//
// The bytes are the number of parts, each part as a string, and the value itself. A number is
// a varint. A string is its length and its bytes. A slice or map is its length plus one, and
// its elements. A pointer or type is its part's number, counted from one. Zero stands for nil.
package codec

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// version changes with the format.
const version = 1

var ctyType = reflect.TypeFor[cty.Type]()

// Layout describes how values of a type are encoded. Bytes decode only to a type with the same layout.
func Layout(t reflect.Type) string {
	var text strings.Builder
	seen := map[reflect.Type]bool{ctyType: true}
	var describe func(reflect.Type)
	describe = func(t reflect.Type) {
		fmt.Fprintf(&text, " %s:%s", t, t.Kind())
		if seen[t] {
			return
		}
		seen[t] = true
		if kind := t.Kind(); kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map {
			describe(t.Elem())
		} else if kind == reflect.Struct {
			for field := range t.Fields() {
				text.WriteString(" ." + field.Name)
				describe(field.Type)
			}
			text.WriteString(" end")
		}
	}
	describe(t)
	return fmt.Sprint(version, text.String())
}

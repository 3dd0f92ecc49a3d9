package codec

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

type encoder struct {
	// pending is the value so far. A part is built at its end, and then gives way to its number.
	pending []byte

	parts   []byte
	count   int
	numbers map[reflect.Type]map[string]int // of the parts, by their type and their bytes
	err     error
}

// Encode returns bytes from which Decode makes an equal value.
func Encode[Value any](value Value) ([]byte, error) {
	e := encoder{numbers: map[reflect.Type]map[string]int{}}
	e.value(reflect.ValueOf(&value).Elem())
	return slices.Concat(binary.AppendVarint(nil, int64(e.count)), e.parts, e.pending), e.err
}

func (e *encoder) number(n int) { e.pending = binary.AppendVarint(e.pending, int64(n)) }

func (e *encoder) flag(set bool) {
	if set {
		e.number(1)
	} else {
		e.number(0)
	}
}

func (e *encoder) text(s string) {
	e.number(len(s))
	e.pending = append(e.pending, s...)
}

func (e *encoder) value(v reflect.Value) {
	switch kind := v.Kind(); {
	case !v.CanInterface():
		e.err = fmt.Errorf("cannot encode an unexported field of type %s", v.Type())
	case kind == reflect.Bool:
		e.flag(v.Bool())
	case v.CanInt():
		e.pending = binary.AppendVarint(e.pending, v.Int())
	case kind == reflect.String:
		e.text(v.String())
	case kind == reflect.Struct && v.Type() == ctyType:
		ty, _ := reflect.TypeAssert[cty.Type](v)
		e.typ(ty)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			e.value(v.Field(i))
		}
	case (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && v.IsNil():
		e.number(0)
	case kind == reflect.Pointer:
		start := len(e.pending)
		e.value(v.Elem())
		e.endPart(start, v.Type())
	case kind == reflect.Slice:
		e.number(v.Len() + 1)
		for i := range v.Len() {
			e.value(v.Index(i))
		}
	case kind == reflect.Map && v.Type().Key().Kind() == reflect.String:
		e.elements(v)
	default:
		e.err = fmt.Errorf("cannot encode a value of type %s", v.Type())
	}
}

// elements writes a map in the order of its keys, so that equal maps have equal bytes.
func (e *encoder) elements(v reflect.Value) {
	e.number(v.Len() + 1)
	if v.Len() == 0 {
		return
	}
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	for _, key := range keys {
		e.text(key.String())
		e.value(v.MapIndex(key))
	}
}

// endPart replaces the pending bytes from start on with the number of the part that has them.
func (e *encoder) endPart(start int, t reflect.Type) {
	part := e.pending[start:]
	number, known := e.numbers[t][string(part)]
	if !known {
		if e.numbers[t] == nil {
			e.numbers[t] = map[string]int{}
		}
		e.count++
		number, e.numbers[t][string(part)] = e.count, e.count
		e.parts = append(binary.AppendVarint(e.parts, int64(len(part))), part...)
	}
	e.pending = e.pending[:start]
	e.number(number)
}

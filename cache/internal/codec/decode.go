package codec

import (
	"encoding/binary"
	"errors"
	"reflect"
)

var errMalformed = errors.New("the encoded schema is malformed")

type decoder struct {
	// data and text are the same bytes. Decoded strings are slices of text, and take no memory of their own.
	data []byte
	text string

	at    int // the next byte to read
	parts []part

	// visible is how many parts the bytes being read may name. A part names only
	// those before it, so malformed bytes cannot make a cycle.
	visible int
	failed  bool

	// size is about how many bytes of memory all that was read would take, if no part were shared.
	size int64
}

type part struct {
	start, end int
	value      reflect.Value // set when the part is first needed
	size       int64         // what it adds to the decoder's size at each use
}

// Decode reverses Encode. Pointers to equal values become one pointer.
// It also returns a low estimate of the bytes of memory that the value would take without that sharing.
func Decode[Value any](data []byte) (_ Value, unshared int64, _ error) {
	d := decoder{data: data, text: string(data)}
	d.parts = make([]part, d.length())
	for i := range d.parts {
		size := d.length()
		d.parts[i] = part{start: d.at, end: d.at + size}
		d.at += size
	}
	d.visible = len(d.parts)
	if value := read[Value](&d); !d.failed && d.at == len(data) {
		return value, d.size, nil
	}
	var none Value
	return none, 0, errMalformed
}

func read[Value any](d *decoder) (value Value) {
	d.value(reflect.ValueOf(&value).Elem())
	return value
}

// number reads zero once anything has failed, which ends each loop and descent.
func (d *decoder) number() int64 {
	n, size := binary.Varint(d.data[d.at:])
	if d.failed = d.failed || size <= 0; d.failed {
		return 0
	}
	d.at += size
	return n
}

// within returns n if it is between zero and most.
func (d *decoder) within(n int64, most int) int {
	if n < 0 || n > int64(most) {
		d.failed = true
		return 0
	}
	return int(n)
}

// length reads a count of things that follow, each of which takes a byte or more.
func (d *decoder) length() int {
	n := d.number()
	return d.within(n, len(d.data)-d.at)
}

func (d *decoder) string() string {
	size := d.length()
	d.at += size
	d.size += int64(size)
	return d.text[d.at-size : d.at]
}

// value fills v, which is zero.
func (d *decoder) value(v reflect.Value) {
	switch kind := v.Kind(); {
	case !v.CanSet():
		d.failed = true
	case kind == reflect.Bool:
		v.SetBool(d.number() != 0)
	case v.CanInt():
		v.SetInt(d.number())
	case kind == reflect.String:
		v.SetString(d.string())
	case kind == reflect.Pointer || kind == reflect.Struct && v.Type() == ctyType:
		d.part(v)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			d.value(v.Field(i))
		}
	case kind == reflect.Slice || kind == reflect.Map:
		if n := d.number(); n != 0 {
			d.elements(v, d.within(n-1, len(d.data)-d.at))
		}
	default:
		d.failed = true
	}
}

func (d *decoder) elements(v reflect.Value, count int) {
	if v.Kind() == reflect.Slice {
		d.size += int64(count) * int64(v.Type().Elem().Size())
		v.Set(reflect.MakeSlice(v.Type(), count, count))
		for i := range count {
			d.value(v.Index(i))
		}
		return
	}
	d.size += mapSize(count, v.Type().Elem())
	v.Set(reflect.MakeMapWithSize(v.Type(), count))
	if count == 0 {
		return
	}
	key, element := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
	for range count {
		element.SetZero()
		d.value(key)
		d.value(element)
		v.SetMapIndex(key, element)
	}
}

// mapSize is the least memory of a map with strings as keys. Go gives it a header, and slots in groups of eight.
func mapSize(count int, element reflect.Type) int64 {
	const header, key, group = 48, 16, 8
	return header + int64((count+group-1)/group*group)*int64(key+element.Size())
}

// part fills a pointer or a cty.Type with the part whose number comes next.
func (d *decoder) part(v reflect.Value) {
	number := d.within(d.number(), d.visible)
	if number == 0 {
		return
	}
	p := &d.parts[number-1]
	if !p.value.IsValid() {
		at, visible, size := d.at, d.visible, d.size
		d.at, d.visible, d.size = p.start, number-1, 0
		if v.Type() == ctyType {
			p.value = reflect.ValueOf(d.typ())
		} else {
			p.value = reflect.New(v.Type().Elem())
			d.size += int64(v.Type().Elem().Size())
			d.value(p.value.Elem())
		}
		d.failed = d.failed || d.at != p.end
		p.size = d.size
		d.at, d.visible, d.size = at, visible, size
	}
	d.size += p.size
	if d.failed = d.failed || p.value.Type() != v.Type(); !d.failed {
		v.Set(p.value)
	}
}

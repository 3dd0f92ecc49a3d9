package codec

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

type block struct {
	Text   string
	Number int64
	Flag   bool
	Type   cty.Type
	List   []cty.Type
	Blocks map[string]*block
	Errors []error
}

func generated(r *rand.Rand, depth int) *block {
	types := []cty.Type{
		cty.NilType, cty.String, cty.DynamicPseudoType, cty.Set(cty.Number), cty.Tuple([]cty.Type{cty.Bool, cty.List(cty.EmptyObject)}),
		cty.ObjectWithOptionalAttrs(map[string]cty.Type{"a": cty.String, "b": cty.Map(cty.Bool)}, []string{"b"}),
	}
	b := &block{
		Text:   []string{"", "a", "caché\x00\xff"}[r.IntN(3)],
		Number: []int64{0, -1, 1 << 62}[r.IntN(3)],
		Flag:   r.IntN(2) == 0,
		Type:   types[r.IntN(len(types))],
		List:   [][]cty.Type{nil, {}, types}[r.IntN(3)],
	}
	if r.IntN(4) > 0 {
		b.Blocks = map[string]*block{}
		for i := range r.IntN(depth + 1) {
			b.Blocks[fmt.Sprint("b", i)] = generated(r, depth-1)
		}
		if r.IntN(4) == 0 {
			b.Blocks["nil"] = nil
		}
	}
	return b
}

func roundTrip(t *testing.T, want *block) (*block, []byte) {
	t.Helper()
	data, err := Encode(want)
	if err != nil {
		t.Fatal(err)
	}
	got, _, err := Decode[*block](data)
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %#v and %v, want %#v", got, err, want)
	}
	return got, data
}

func TestDecodeReversesEncode(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 4))
	for range 500 {
		roundTrip(t, generated(r, 4))
	}
}

func TestEqualPartsAreKeptOnce(t *testing.T) {
	var tree func(depth int) *block
	tree = func(depth int) *block {
		if depth == 0 {
			return &block{Type: cty.String}
		}
		return &block{Blocks: map[string]*block{"left": tree(depth - 1), "right": tree(depth - 1)}}
	}
	got, data := roundTrip(t, tree(10))
	if got.Blocks["left"] != got.Blocks["right"] || len(data) > 400 {
		t.Errorf("a tree of 11 distinct blocks takes %d bytes, or does not share them", len(data))
	}
	least := 2047 * int64(reflect.TypeFor[block]().Size())
	if _, unshared, _ := Decode[*block](data); unshared < least || unshared > 3*least {
		t.Errorf("2,047 blocks are said to take %d bytes", unshared)
	}
}

func TestEncodeRefusesWhatItWouldLose(t *testing.T) {
	refused := func(_ []byte, err error) bool { return err != nil }
	for name, ok := range map[string]bool{
		"an interface":        refused(Encode(block{Errors: []error{errors.New("lost")}})),
		"an unexported field": refused(Encode(struct{ hidden int }{1})),
		"a float":             refused(Encode(1.5)),
		"numbers as keys":     refused(Encode(map[int]bool{1: true})),
		"a capsule type":      refused(Encode(cty.Capsule("c", reflect.TypeFor[int]()))),
	} {
		if !ok {
			t.Errorf("%s was encoded", name)
		}
	}
}

func TestMalformedBytesNeitherPanicNorHang(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 4))
	for range 100 {
		_, data := roundTrip(t, generated(r, 3))
		for size := range data {
			if _, _, err := Decode[*block](data[:size]); err == nil {
				t.Fatalf("%d of %d bytes decode", size, len(data))
			}
		}
		for range 20 {
			data[r.IntN(len(data))] = byte(r.Uint32())
			_, _, _ = Decode[*block](data)
		}
	}
}

func TestLayoutShowsAChangeDeepInAType(t *testing.T) {
	before := func() string {
		type inner struct{ A, B bool }
		return Layout(reflect.TypeFor[map[string][]*inner]())
	}()
	type inner struct{ B, A bool }
	if after := Layout(reflect.TypeFor[map[string][]*inner]()); after == before {
		t.Errorf("both are %s", after)
	}
}

package quick

import (
	"hash/maphash"
	"math/big"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// members are the elements of a list, tuple or set, without repeats and without marks.
type members struct {
	inOrder []cty.Value
	byHash  map[uint64][]cty.Value
	marks   cty.ValueMarks // from every depth
}

// membersOf returns nil for any other value, and for one with an unknown part.
func membersOf(val cty.Value) *members {
	val, marks := val.UnmarkDeep()
	if ty := val.Type(); !ty.IsListType() && !ty.IsTupleType() && !ty.IsSetType() || val.IsNull() || !val.IsWhollyKnown() {
		return nil
	}
	all := &members{byHash: map[uint64][]cty.Value{}, marks: marks}
	for _, member := range val.Elements() {
		hash := hashOf(member)
		if !slices.ContainsFunc(all.byHash[hash], func(other cty.Value) bool { return other.Equals(member).True() }) {
			all.inOrder, all.byHash[hash] = append(all.inOrder, member), append(all.byHash[hash], member)
		}
	}
	return all
}

var seed = maphash.MakeSeed()

// hashOf is the same for known values that are equal. cty's own hash is not: it
// tells 0 from -0. It also keeps only ten digits of a number, and is far slower.
func hashOf(val cty.Value) uint64 {
	var hash uint64
	switch ty := val.Type(); {
	case val.IsNull():
	case ty == cty.String:
		hash = maphash.String(seed, val.AsString())
	case ty == cty.Bool:
		hash = maphash.Comparable(seed, val.True())
	case ty == cty.Number:
		hash = maphash.String(seed, digits(val.AsBigFloat()))
	case ty.IsSetType():
		for _, member := range val.Elements() {
			hash = max(hash, hashOf(member)) // The order must not matter.
		}
	case val.CanIterateElements():
		for key, part := range val.Elements() {
			if key.Type() == cty.String {
				hash ^= hashOf(key)
			}
			hash = maphash.Comparable(seed, [2]uint64{hash, hashOf(part)})
		}
	}
	return hash
}

// digits is the text by which cty compares numbers.
func digits(number *big.Float) string {
	if whole, accuracy := number.Int(nil); accuracy == big.Exact {
		return whole.String()
	}
	return number.Text('f', -1)
}

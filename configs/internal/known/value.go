package known

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// Value is a value with what it was made from. Any mark on it means that it is secret.
type Value struct {
	cty.Value

	// origin returns where the part at a path of keys is written.
	origin func(path []string) Place

	reads  []*Value // all that it was made from
	needs  []*Value // those of them that make it unknown
	gaps   []Gap    // its own reasons for being unknown
	failed bool     // its expression has errors

	// references are those of its expression, and context gives them their values.
	references []hcl.Traversal
	context    *hcl.EvalContext

	callsSensitive bool // its expression does

	// isPart is true of each.value, and of what from gives one variable. Only a part of what they read is in them.
	isPart bool

	rootVariable string // its name, if it is a variable of the root module

	// holdsSecrets is true of a collection with parts that go into secrets, and carry no mark.
	holdsSecrets bool

	past *history // filled by history
}

// Place is where a value is written: in a file, or else in an option or the environment.
type Place struct {
	Range   hcl.Range
	Outside string // such as -var or TF_VAR_tags
}

// Gap is a reason for which a value is not known.
type Gap struct {
	Range hcl.Range
	Text  string
}

func always(place Place) func([]string) Place {
	return func([]string) Place { return place }
}

func constant(val cty.Value, at hcl.Range) *Value {
	return &Value{Value: val, origin: always(Place{Range: at})}
}

func unknown(at hcl.Range, why string) *Value {
	v := constant(cty.DynamicVal, at)
	v.gaps = []Gap{{at, why}}
	return v
}

// derived returns a value that is made from another alone, and is written where that one is.
func derived(val cty.Value, from *Value) *Value {
	v := &Value{Value: val, origin: from.origin, reads: []*Value{from}}
	if !val.IsWhollyKnown() {
		v.needs = v.reads
	}
	return v
}

func (v *Value) isKnown() bool {
	return len(v.needs)+len(v.gaps) == 0
}

// madeFrom records what a value has read, if all of that can leave it unknown.
func (v *Value) madeFrom(reads []*Value) *Value {
	if v.reads = reads; !v.IsWhollyKnown() {
		v.needs = slices.DeleteFunc(slices.Clone(reads), (*Value).isKnown)
	}
	return v
}

// history is what holds of a value and of all that it was made from.
type history struct {
	gaps []Gap

	// rootVariables says of each root variable among those whether it goes into a secret on the way.
	rootVariables map[string]bool

	holdsSecrets bool
}

// history works out each value's history once, since all instances of a call may read one large value.
func (v *Value) history() *history {
	if v.past != nil {
		return v.past
	}
	h := &history{gaps: slices.Clone(v.gaps), rootVariables: map[string]bool{}, holdsSecrets: v.holdsSecrets}
	isSecret := v.IsMarked() || v.callsSensitive
	if v.rootVariable != "" {
		h.rootVariables[v.rootVariable] = isSecret
	}
	for _, read := range v.reads {
		h.holdsSecrets = h.holdsSecrets || read.history().holdsSecrets
		for name, inSecret := range read.history().rootVariables {
			h.rootVariables[name] = h.rootVariables[name] || inSecret || isSecret
		}
	}
	listed := map[Gap]bool{}
	for _, needed := range v.needs {
		for _, gap := range needed.history().gaps {
			if !listed[gap] {
				listed[gap], h.gaps = true, append(h.gaps, gap)
			}
		}
	}
	v.past = h
	return h
}

// Gaps returns the reasons for which the value, or a part of it, is not known.
func (v *Value) Gaps() []Gap {
	gaps := v.history().gaps
	if explained := slices.DeleteFunc(slices.Clone(gaps), func(gap Gap) bool { return gap.Text == unexplained }); len(explained) > 0 {
		return explained
	}
	return gaps
}

// RootVariables returns the names of the root module's variables that the value was made
// from. Each maps to whether it goes into a secret on the way.
func (v *Value) RootVariables() map[string]bool {
	return v.history().rootVariables
}

// Origin returns where the value as a whole is written.
func (v *Value) Origin() Place {
	return v.origin(nil)
}

// Leaf is a part of a value that is shown whole.
type Leaf struct {
	Path  cty.Path // of keys and indexes; empty if the leaf is the whole value
	Value cty.Value
	Place Place
}

// Leaves takes maps and objects apart, at any depth. It takes a list apart only
// to show the rest of it, where some element is secret or unknown.
func (v *Value) Leaves() []Leaf {
	var leaves []Leaf
	var visit func(val cty.Value, path cty.Path, keys []string)
	visit = func(val cty.Value, path cty.Path, keys []string) {
		ty := val.Type()
		opens := ty.IsMapType() || ty.IsObjectType() || ((ty.IsListType() || ty.IsTupleType()) && (val.ContainsMarked() || !val.IsWhollyKnown()))
		if !opens || val.IsMarked() || !val.IsKnown() || val.IsNull() || val.LengthInt() == 0 {
			leaves = append(leaves, Leaf{path, val, v.origin(keys)})
			return
		}
		for it := val.ElementIterator(); it.Next(); {
			key, element := it.Element()
			text, _ := keyText(key)
			visit(element, path.Index(key), append(slices.Clip(keys), text))
		}
	}
	visit(v.Value, nil, nil)
	return leaves
}

// keyText writes a key or an index as a step of a path, if it is known.
func keyText(key cty.Value) (string, bool) {
	switch key, _ = key.Unmark(); {
	case !key.IsKnown() || key.IsNull():
		return "", false
	case key.Type() == cty.Number:
		return key.AsBigFloat().Text('f', -1), true
	case key.Type() == cty.String:
		return key.AsString(), true
	}
	return "", false
}

// partAt returns the part of a value at a path, without marks, and whether there is one or may be.
func partAt(val cty.Value, path []string) (cty.Value, bool) {
	for _, key := range path {
		val, _ = val.Unmark()
		index, notIndex := strconv.Atoi(key)
		switch ty := val.Type(); {
		case !val.IsKnown():
			return cty.DynamicVal, true
		case val.IsNull():
			return val, false
		case ty.IsObjectType() && ty.HasAttribute(key):
			val = val.GetAttr(key)
		case ty.IsMapType() && val.HasIndex(cty.StringVal(key)).True():
			val = val.Index(cty.StringVal(key))
		case (ty.IsListType() || ty.IsTupleType()) && notIndex == nil && index >= 0 && index < val.LengthInt():
			val = val.Index(cty.NumberIntVal(int64(index)))
		default:
			return val, false
		}
	}
	val, _ = val.Unmark()
	return val, true
}

package contents

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/internal/literal"
	"nigari/configs/internal/traverse"
)

// address is that of an object in state, or of many alike. Its last hop is the
// resource, unless it is the address of a call.
type address []hop

// hop is a call or resource in an address, such as module.a[0] or aws_vpc.this.
type hop struct {
	name string
	key  string // as written in an address, or empty

	// origin is the old block that gave the key. It is nil for a key that a moved block gave.
	origin *Instances

	// named lists, for one of the two keys below, the keys that it does not stand for.
	named []string

	// several is true if the block has other instances than this.
	several bool

	// always is true if an implied move gave the key to a block that had neither count nor enabled.
	always bool
}

// These stand for all the keys of a block that no moved block names.
const (
	otherIndexes = "[*]"
	otherKeys    = `["*"*]`
)

func (h hop) isCall() bool {
	return strings.HasPrefix(h.name, "module.")
}

func (h hop) isOther() bool {
	return h.key == otherIndexes || h.key == otherKeys
}

// isAlways reports whether the old block had its one instance for every caller.
func (h hop) isAlways() bool {
	return h.always || h.origin != nil && h.origin.By == ""
}

// among returns those of some keys that the hop stands for.
func (h hop) among(keys []string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
		return h.isOther() && slices.Contains(h.named, key) || !h.isOther() && key != h.key
	})
}

func (a address) String() string {
	var text string
	for _, h := range a {
		text = join(text, h.name+h.key)
	}
	return text
}

// block returns the address without keys, which is that of a block in the configuration.
func (a address) block() string {
	var text string
	for _, h := range a {
		text = join(text, h.name)
	}
	return text
}

func (a address) module() address { return a[:len(a)-1] }
func (a address) last() hop       { return a[len(a)-1] }

// calls returns the hops of a module's address, without keys.
func calls(module string) address {
	var a address
	for words := strings.Split(module, "."); len(words) >= 2; words = words[2:] {
		a = append(a, hop{name: words[0] + "." + words[1]})
	}
	return a
}

// addressIn returns the address in an argument of a moved or removed block, or
// nil if it has no such argument. That of a data source has a hop named data.TYPE.NAME.
func addressIn(b *hcl.Block, argument string) address {
	content, _, _ := b.Body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: argument}}})
	if content.Attributes[argument] == nil {
		return nil
	}
	traversal, diags := hcl.AbsTraversalForExpr(content.Attributes[argument].Expr)
	if diags.HasErrors() {
		return nil
	}
	return addressOf(traversal)
}

func addressOf(traversal hcl.Traversal) address {
	var a address
	name := traversal.RootName()
	for _, step := range traversal[1:] {
		if index, ok := step.(hcl.TraverseIndex); ok && len(a) > 0 {
			a[len(a)-1].key = "[" + literal.Line.Value(index.Key) + "]"
			continue
		}
		if name = join(name, traverse.Name(step)); strings.Count(strings.TrimPrefix(name, "data."), ".") == 1 {
			a, name = append(a, hop{name: name}), ""
		}
	}
	return a
}

// statement is a moved block, or a removed block, which has no to.
type statement struct {
	in       *site
	module   address // that of the module which holds it
	from, to address

	destroys  bool // It is a removed block with destroy = true.
	suggested bool // It is not in the configuration yet.
}

func statementsOf(s *site) []*statement {
	var all []*statement
	for _, b := range s.Blocks {
		if b.Type != "moved" && b.Type != "removed" {
			continue
		}
		st := &statement{in: s, module: calls(s.address), from: addressIn(b, "from"), to: addressIn(b, "to")}
		if destroy := bodyOf(b).lifecycle()["destroy"]; destroy != nil {
			val, _ := destroy.Value(nil)
			st.destroys = val.RawEquals(cty.True)
		}
		if len(st.from) > 0 {
			all = append(all, st)
		}
	}
	return all
}

// part is the statement's name among the parts of its module.
func (s *statement) part() Part {
	return Part{s.in.address, map[bool]string{true: "removed ", false: "moved "}[s.to == nil] + s.from.String()}
}

// isWhole reports whether the statement is about all instances of a resource or call.
func (s *statement) isWhole() bool {
	return s.from.last().key == "" && (s.to == nil || s.to.last().key == "")
}

// startsWith reports whether an address is at or below one end of the statement.
func (s *statement) startsWith(a, end address) bool {
	if len(a) < len(s.module)+len(end) {
		return false
	}
	for i, h := range s.module {
		if a[i].name != h.name {
			return false
		}
	}
	for i, h := range end {
		anyKey := s.to == nil || i == len(end)-1 && s.isWhole()
		if actual := a[len(s.module)+i]; actual.name != h.name || actual.key != h.key && !anyKey {
			return false
		}
	}
	return true
}

// move returns where a moved block takes an address that starts with its from.
func (s *statement) move(a address) address {
	start, end := len(s.module), len(s.module)+len(s.from)
	to := slices.Clone(s.to)
	for i := 0; i < min(len(to), len(s.from)) && to[i].name == s.from[i].name && to[i].key == s.from[i].key; i++ {
		to[i] = a[start+i]
	}
	if s.isWhole() {
		to[len(to)-1] = a[end-1]
		to[len(to)-1].name = s.to.last().name
	}
	return slices.Concat(a[:start], to, a[end:])
}

// mentions reports whether an end of the moved block is the given resource or call
// instance, or a resource directly in that instance. OpenTofu then implies no move for it.
func (s *statement) mentions(a address) bool {
	return s.to != nil && slices.ContainsFunc([]address{s.from, s.to}, func(end address) bool {
		switch {
		case end.last().isCall():
		case a.last().isCall():
			end = end.module()
		default:
			end = append(slices.Clone(end.module()), hop{name: end.last().name, key: a.last().key})
		}
		return len(a) == len(s.module)+len(end) && s.startsWith(a, end)
	})
}

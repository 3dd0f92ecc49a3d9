package moves

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/inherit"
)

// Block is a moved block, with the addresses as they are written in its module.
type Block struct {
	From, To string
}

// Layer is a module of the configuration, as [Carried] reads it.
type Layer interface {
	// Child returns the module that a call leads to, or nil.
	Child(call string) Layer

	// Calls returns the calls that have an inherits block.
	Calls() []*inherit.Call

	// Moved returns the moved blocks that are written in the module.
	Moved() []Block

	// Keys returns the kind of key that TYPE.NAME or module.NAME has, and whether the module declares it.
	Keys(object string) (KeyKind, bool)
}

// Carried restates those of a wrapper's moved blocks that start inside a base whose call has moved since:
//
//	module.base.aws_sqs_queue.old -> module.base.aws_sqs_queue.new   # written
//	module.base                   -> module.sqs                      # written
//	module.sqs.aws_sqs_queue.old  -> module.sqs.aws_sqs_queue.new    # carried
//
// An object is adopted into the call as it is now, where the written block would miss it.
// A block is not carried if its from is in use again, or if another block leads away from there.
func Carried(wrapper Layer) []Block {
	c := carrier{parsed: map[string][]route{}}
	var carried []route
	var blocks []Block
	for _, r := range c.restated(wrapper) {
		if r.mayBeDeclared(wrapper) {
			continue
		}
		next := map[string]string{}
		for _, other := range slices.Concat(c.along(wrapper, r.from), carried) {
			next[other.from.String()] = other.to.String()
		}
		block := Block{r.from.String(), r.to.String()}
		end := block.To
		for n := 0; n < len(next) && end != block.From && next[end] != ""; n++ {
			end = next[end]
		}
		if next[block.From] == "" && end != block.From {
			carried, blocks = append(carried, r), append(blocks, block)
		}
	}
	return blocks
}

// Withheld restates the blocks that [Carried] leaves out only because each moves one instance, such
// as aws_sqs_queue.this[1], which may be in use again. Only a plan shows whether it is.
// It skips a block if a written one starts at the restated address.
func Withheld(wrapper Layer) []Block {
	c := carrier{parsed: map[string][]route{}}
	var blocks []Block
	for _, r := range c.restated(wrapper) {
		startsThere := func(other route) bool { return slices.Equal(other.from, r.from) }
		if !r.isWhole() && r.mayBeDeclared(wrapper) && !slices.ContainsFunc(c.along(wrapper, r.from), startsThere) {
			blocks = append(blocks, Block{r.from.String(), r.to.String()})
		}
	}
	return blocks
}

// endpoint is an end of a moved block. Unlike in a [Path], each name is whole: module.a or aws_vpc.this.
type endpoint []Step

func parseEndpoint(address string) endpoint {
	traversal, _ := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
	var e endpoint
	var name string
	for _, step := range traversal {
		text := string(step.SourceRange().SliceBytes([]byte(address)))
		if _, isKey := step.(hcl.TraverseIndex); isKey && len(e) > 0 {
			e[len(e)-1].Key = text
		} else if name = strings.TrimPrefix(name+text, "."); strings.Contains(strings.TrimPrefix(name, "data."), ".") {
			e, name = append(e, Step{Name: name}), ""
		}
	}
	return e
}

func (e endpoint) String() string {
	parts := make([]string, len(e))
	for i, step := range e {
		parts[i] = step.Name + step.Key
	}
	return strings.Join(parts, ".")
}

// childAt returns the module that a step leads to, or nil.
func childAt(l Layer, step Step) Layer {
	if call, isCall := strings.CutPrefix(step.Name, "module."); isCall {
		return l.Child(call)
	}
	return nil
}

// route is a parsed [Block].
type route struct {
	from, to endpoint
}

// isWhole reports whether the block is about all instances of a resource or call.
func (r route) isWhole() bool {
	return r.from[len(r.from)-1].Key == "" && r.to[len(r.to)-1].Key == ""
}

// move returns where the block takes an address, and false if it does not act on it.
func (r route) move(e endpoint) (endpoint, bool) {
	last := len(r.from) - 1
	if len(e) <= last || !slices.Equal(e[:last], r.from[:last]) || e[last].Name != r.from[last].Name {
		return nil, false
	}
	moved := slices.Concat(r.to, e[last+1:])
	if r.isWhole() {
		moved[len(r.to)-1].Key = e[last].Key
	}
	return moved, r.isWhole() || e[last].Key == r.from[last].Key
}

// mayBeDeclared reports whether the configuration may have an instance that the block leads away from.
func (r route) mayBeDeclared(l Layer) bool {
	last := r.from[len(r.from)-1]
	for _, step := range r.from[:len(r.from)-1] {
		if l = childAt(l, step); l == nil {
			return false
		}
	}
	kind, declared := l.Keys(last.Name)
	return declared && (r.isWhole() || kind == last.keyKind())
}

type carrier struct {
	parsed map[string][]route // by the address of their module
}

// restated returns the wrapper's blocks that start inside a base whose call has moved since, with the calls as they are now.
func (c carrier) restated(wrapper Layer) []route {
	if len(wrapper.Calls()) == 0 {
		return nil
	}
	var routes []route
	for _, written := range c.routes(wrapper, nil) {
		if from := c.today(wrapper, written.from); !slices.Equal(from, written.from) {
			routes = append(routes, route{from, c.today(wrapper, written.to)})
		}
	}
	return routes
}

// routes returns the blocks of the module at an address. Their ends start at the wrapper.
func (c carrier) routes(l Layer, at endpoint) []route {
	routes, known := c.parsed[at.String()]
	if !known {
		for _, b := range l.Moved() {
			if from, to := parseEndpoint(b.From), parseEndpoint(b.To); len(from) > 0 && len(to) > 0 {
				routes = append(routes, route{slices.Concat(at, from), slices.Concat(at, to)})
			}
		}
		c.parsed[at.String()] = routes
	}
	return routes
}

// along returns the blocks of the wrapper, and of each module on the way to an address.
func (c carrier) along(l Layer, e endpoint) []route {
	var all []route
	for i := 0; l != nil && i < len(e); i++ {
		all, l = append(all, c.routes(l, e[:i])...), childAt(l, e[i])
	}
	return all
}

// today returns an address inside a base, with the calls that lead to that base now. It returns any other as it is.
func (c carrier) today(wrapper Layer, e endpoint) endpoint {
	for n := len(e) - 1; n > 0; n-- {
		if calls := c.follow(wrapper, e[:n]); allInherit(wrapper, calls) {
			return slices.Concat(calls, e[n:])
		}
	}
	return e
}

// follow takes a module's address through the moved blocks. As in OpenTofu, what is inside a call moves before the call.
func (c carrier) follow(wrapper Layer, e endpoint) endpoint {
	used := map[string]bool{}
	for {
		var first route
		for _, r := range c.along(wrapper, e) {
			if _, acts := r.move(e); acts && len(r.from) > len(first.from) && !used[r.from.String()] {
				first = r
			}
		}
		if first.from == nil {
			return e
		}
		used[first.from.String()] = true
		e, _ = first.move(e)
	}
}

func allInherit(l Layer, calls endpoint) bool {
	for _, step := range calls {
		if !slices.ContainsFunc(l.Calls(), func(c *inherit.Call) bool { return c.String() == step.Name }) {
			return false
		}
		if l = childAt(l, step); l == nil {
			return false
		}
	}
	return true
}

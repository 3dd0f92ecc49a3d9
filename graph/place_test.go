package graph

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomGraph makes an acyclic graph of one module. Rules come last, and may read any other node.
func randomGraph(r *rand.Rand) []Node {
	var nodes []Node
	pick := func(most, below int) (needs []int) {
		for range r.IntN(most + 1) {
			needs = append(needs, r.IntN(below))
		}
		return needs
	}
	variables := 2 + r.IntN(4)
	for i := range variables {
		nodes = append(nodes, Node{Kind: Variable})
		if i > 0 && r.IntN(6) == 0 { // a computed default
			nodes[i].WaitsFor = pick(1, i)
		}
	}
	for range 2 + r.IntN(10) {
		kind := []Kind{Value, Value, Read, Resource, Resource, Provider}[r.IntN(6)]
		nodes = append(nodes, Node{Kind: kind, WaitsFor: pick(2, len(nodes))})
	}
	objects := len(nodes)
	for range 1 + r.IntN(5) {
		variable, reads := r.IntN(variables), pick(2, objects)
		nodes = append(nodes, Node{Kind: Rule, Variable: variable, Own: reads == nil, WaitsFor: append(reads, variable)})
	}
	return nodes
}

func (e edges) reaches(from, to int) bool {
	return Path(e[from], func(n int) []int { return e[n] }, func(n int) bool { return n == to }) != nil
}

func (e edges) hasCycle() bool {
	for n := range e {
		if e.reaches(n, n) {
			return true
		}
	}
	return false
}

func placed(nodes []Node, coverage Coverage) edges {
	result := edges(Place(nodes, coverage))
	for i, node := range nodes {
		result[i] = slices.Concat(result[i], node.WaitsFor)
	}
	return result
}

// reads is the slow way to tell whether a rule reads a variable.
func reads(nodes []Node, rule, variable int) bool {
	return slices.Contains(Reach([]int{rule}, func(n int) []int {
		if kind := nodes[n].Kind; kind == Resource || kind == Provider {
			return nil
		}
		return nodes[n].WaitsFor
	}), variable)
}

// demands has an edge for each pair of an object with an effect and a rule
// that reads one of the variables that the object uses.
func demands(nodes []Node) edges {
	needs, result := edgesOf(nodes), make(edges, len(nodes))
	for i, node := range nodes {
		if node.Kind != Resource && node.Kind != Provider && node.Kind != Read {
			continue
		}
		for rule := range nodes {
			for v := range nodes {
				if nodes[rule].Kind == Rule && nodes[v].Kind == Variable && needs.reaches(i, v) && reads(nodes, rule, v) {
					result[i] = append(result[i], rule)
				}
			}
		}
	}
	return result
}

// stockGraph puts each rule in front of its variable's users, as stock does.
func stockGraph(nodes []Node) edges {
	stock := edgesOf(nodes)
	for _, node := range nodes {
		if node.Kind == Rule {
			stock[node.Variable] = append(stock[node.Variable], slices.DeleteFunc(slices.Clone(node.WaitsFor), func(n int) bool { return n == node.Variable })...)
		}
	}
	return stock
}

func TestPlaceProperties(t *testing.T) {
	var waits, exemptions, refusals, acceptedByStock int
	for seed := range uint64(5000) {
		nodes := randomGraph(rand.New(rand.NewPCG(seed, 4)))
		needs, got, declared, stock := edgesOf(nodes), placed(nodes, Readers), placed(nodes, Declared), stockGraph(nodes)
		fail := func(format string, a, b int) {
			t.Fatalf("seed %d: %s\n%+v\n%v", seed, fmt.Sprintf(format, a, b), nodes, got)
		}
		if got.hasCycle() || declared.hasCycle() {
			t.Fatalf("seed %d: a cycle in %v or %v", seed, got, declared)
		}

		demanded, ideal := demands(nodes), edgesOf(nodes)
		for i := range ideal {
			ideal[i] = append(ideal[i], demanded[i]...)
		}
		for object, rules := range demanded {
			for _, rule := range rules {
				switch {
				case got.reaches(object, rule):
					waits++
				case ideal.reaches(rule, object):
					exemptions++
				default:
					fail("%d does not wait for rule %d, and would not wait for itself", object, rule)
				}
			}
		}

		refused, stockAccepts := Refusals(nodes), !stock.hasCycle()
		refusals += len(refused)
		if stockAccepts {
			acceptedByStock++
		}
		for rule, node := range nodes {
			if node.Kind != Rule {
				continue
			}
			mustRefuse := false
			for n, other := range nodes {
				uses := other.Kind != Rule && needs.reaches(n, node.Variable)
				mustRefuse = mustRefuse || (other.Kind == Resource && uses && needs.reaches(rule, n))
				if uses && (node.Own || (stockAccepts && other.Kind == Resource)) && !declared.reaches(n, rule) {
					fail("%d uses a variable before its rule %d", n, rule)
				}
				if stockAccepts && other.Kind == Resource && declared.reaches(rule, n) && !stock.reaches(rule, n) {
					fail("rule %d orders resource %d, which it does not on stock", rule, n)
				}
			}
			if isRefused := slices.ContainsFunc(refused, func(r Refusal) bool { return r.Rule == rule }); isRefused != mustRefuse || (isRefused && stockAccepts) {
				fail("rule %d on variable %d is refused wrongly, or wrongly not", rule, node.Variable)
			}
		}
	}
	if min(waits, exemptions, refusals, acceptedByStock) < 500 {
		t.Errorf("too few of one case: %d waits, %d exemptions, %d refusals, %d accepted by stock", waits, exemptions, refusals, acceptedByStock)
	}
}

func TestRulesStayInTheirModule(t *testing.T) {
	nodes := []Node{
		0: {Kind: Variable},
		1: {Kind: Resource, WaitsFor: []int{0}},
		2: {Kind: Variable, Module: "child.", WaitsFor: []int{0}},
		3: {Kind: Variable, Module: "child."},
		4: {Kind: Rule, Module: "child.", Variable: 3, WaitsFor: []int{2, 3}},
		5: {Kind: Resource, Module: "child.", WaitsFor: []int{2}},
	}
	if got := placed(nodes, Readers); got.reaches(1, 4) || !got.reaches(5, 4) {
		t.Errorf("only the child's resource must wait for the child's rule: %v", got)
	}
}

func TestReplacementWaitsUnlessTheRuleNeedsIt(t *testing.T) {
	nodes := []Node{
		0: {Kind: Resource}, // destroys what 4 creates anew
		1: {Kind: Resource}, // gives the variable its value
		2: {Kind: Variable, WaitsFor: []int{1}},
		3: {Kind: Rule, Variable: 2, Own: true, WaitsFor: []int{2}},
		4: {Kind: Resource, WaitsFor: []int{0, 2, 5}, Replaces: []int{0}},
		5: {Kind: Resource},
	}
	if got := placed(nodes, Readers); !got.reaches(0, 3) || got.reaches(0, 5) {
		t.Errorf("the destroy step must wait for the rule alone: %v", got)
	}
	nodes[1].WaitsFor = []int{0}
	if got := placed(nodes, Readers); got.hasCycle() || !got.reaches(4, 3) {
		t.Errorf("only the create step can wait: %v", got)
	}
}

// denseGraph has size variables and as many resources. Each rule reads the next
// variable, and a local made of them all, so each resource must wait for each rule.
func denseGraph(size int) []Node {
	nodes := make([]Node, 3*size+1)
	for i := range size {
		nodes[i] = Node{Kind: Variable}
		nodes[size+i] = Node{Kind: Resource, WaitsFor: []int{i}}
		nodes[2*size+i] = Node{Kind: Rule, Variable: i, WaitsFor: []int{i, (i + 1) % size, 3 * size}}
		nodes[3*size].WaitsFor = append(nodes[3*size].WaitsFor, i)
	}
	return nodes
}

func TestEdgesStayLinear(t *testing.T) {
	const size = 1000
	nodes := denseGraph(size)
	if count := len(slices.Concat(Place(nodes, Readers)...)); count > 10*size || !placed(nodes, Readers).reaches(size, 2*size+size/2) {
		t.Errorf("%d edges for %d variables", count, size)
	}
}

func BenchmarkPlace(b *testing.B) {
	for _, size := range []int{1_000, 10_000} {
		nodes := denseGraph(size)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				Refusals(nodes)
				Place(nodes, Readers)
			}
		})
	}
}

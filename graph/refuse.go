package graph

// Refusal is a rule that reads a managed resource made from the rule's own
// variable. The resource would have to exist before its input was checked.
type Refusal struct {
	Rule, Resource int
}

// Refusals returns one for each such rule.
func Refusals(nodes []Node) []Refusal {
	// On stock a variable waits for its rules. Each refusal lies on a cycle of
	// that graph, so where stock accepts it there is nothing to search.
	stock := edgesOf(nodes)
	for i, node := range nodes {
		if node.Kind == Rule {
			stock[node.Variable] = append(stock[node.Variable], i)
		}
	}
	component, cyclic := stock.components()
	needs := make(edges, len(nodes))
	var resources []int
	for i, node := range nodes {
		for _, need := range node.WaitsFor {
			if component[need] == component[i] {
				needs[i] = append(needs[i], need)
			}
		}
		if node.Kind == Resource && cyclic[component[i]] {
			resources = append(resources, i)
		}
	}

	users := needs.reversed()
	var refusals []Refusal
	refused := map[int]bool{}
	for _, resource := range resources {
		uses := map[int]bool{}
		for _, n := range Reach([]int{resource}, func(n int) []int { return needs[n] }) {
			uses[n] = true
		}
		for _, n := range Reach([]int{resource}, func(n int) []int { return users[n] }) {
			if nodes[n].Kind == Rule && uses[nodes[n].Variable] && !refused[n] {
				refused[n] = true
				refusals = append(refusals, Refusal{n, resource})
			}
		}
	}
	return refusals
}

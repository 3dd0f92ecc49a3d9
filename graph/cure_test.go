package graph

import "testing"

func TestAccepts(t *testing.T) {
	variable := Node{Kind: Variable}
	on := func(kind Kind, needs ...int) Node { return Node{Kind: kind, WaitsFor: needs} }
	rule := func(variable int, reads ...int) Node {
		return Node{Kind: Rule, Variable: variable, WaitsFor: append(reads, variable)}
	}
	for name, c := range map[string]struct {
		nodes []Node
		want  bool
	}{
		"empty":                                {nil, true},
		"rules that read each other":           {[]Node{variable, variable, rule(0, 1), rule(1, 0)}, true},
		"a local made from the variable":       {[]Node{variable, on(Value, 0), rule(0, 1)}, true},
		"a data source made from it":           {[]Node{variable, on(Read, 0), rule(0, 1)}, true},
		"a resource made from another":         {[]Node{variable, variable, on(Resource, 1), rule(0, 2)}, true},
		"a resource made from it":              {[]Node{variable, on(Resource, 0), rule(0, 1)}, false},
		"that resource, through locals":        {[]Node{variable, on(Value, 0), on(Resource, 1), on(Value, 2), rule(0, 3)}, false},
		"a cycle through the variable's value": {[]Node{on(Variable, 1), on(Value, 0), rule(0, 1)}, false},
		"a cycle that no rule is on":           {[]Node{variable, variable, rule(0, 1), rule(1, 0), on(Value, 5), on(Value, 4)}, false},
	} {
		if got := Accepts(c.nodes); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

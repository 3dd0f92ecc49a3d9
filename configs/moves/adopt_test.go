package moves

import (
	"slices"
	"testing"

	"nigari/configs/inherit"
)

// chainSite is a layer of a chain in which each call is named "base", and only
// the innermost module may declare the object.
type chainSite struct {
	below    int
	declared bool
}

func (s chainSite) Child(call string) Site {
	if call != "base" || s.below == 0 {
		return nil
	}
	return chainSite{s.below - 1, s.declared}
}

func (s chainSite) Calls() []*inherit.Call { return []*inherit.Call{{Name: "base"}}[:min(s.below, 1)] }
func (s chainSite) Declares() bool         { return s.below == 0 && s.declared }

func TestHomesInALongChain(t *testing.T) {
	const depth = 40
	asked := 0
	unnamed := func([]Hop) bool { asked++; return false }
	halfway := slices.Repeat([]string{"base"}, depth/2)

	homes := Homes(chainSite{depth, true}, halfway, unnamed)
	if len(homes) != 1 || len(homes[0]) != depth || !Adopts(homes[0]) {
		t.Errorf("declared at the bottom: %v", homes)
	}
	if homes := Homes(chainSite{depth / 2, true}, halfway, unnamed); len(homes) != 1 || Adopts(homes[0]) {
		t.Errorf("declared where it is: %v", homes)
	}
	if homes := Homes(chainSite{depth, false}, halfway, unnamed); homes != nil || asked > depth*depth {
		t.Errorf("declared nowhere: %v after %d questions", homes, asked)
	}
}

package graph

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestPath(t *testing.T) {
	edges := map[string][]string{"a": {"b", "d"}, "b": {"c", "a"}, "c": {"e"}, "d": {"e"}}
	for goal, want := range map[string][]string{"a": {"a"}, "e": {"a", "d", "e"}, "z": nil} {
		got := Path([]string{"a"}, func(n string) []string { return edges[n] }, func(n string) bool { return n == goal })
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("to %s:\n%s", goal, diff)
		}
	}
}

package block

import "testing"

func TestMatches(t *testing.T) {
	for pattern, want := range map[string]bool{
		"abab": true, "*": true, "**": true, "ab*": true, "*ab": true, "a*b": true, "*b*b": true, "abab*": true, "ab*ab": true,
		"": false, "ab": false, "aba*ab": false, "*a": false, "a?ab": false, "[a]bab": false, "*b*b*b": false,
	} {
		if got := matches(pattern, "abab"); got != want {
			t.Errorf("%q: got %t", pattern, got)
		}
	}
}

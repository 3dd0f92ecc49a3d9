// Package suggest finds the name that a user probably meant.
package suggest

import (
	"fmt"

	"github.com/agext/levenshtein"
)

// Nearest returns the candidate closest to given, or "" if none is within a
// few edits. Of two that are equally close, the first wins.
func Nearest(given string, candidates []string) string {
	best, bound := "", min(max(len(given)/3, 2), 4)+1
	for _, candidate := range candidates {
		if gap := len(given) - len(candidate); max(gap, -gap) >= bound {
			continue
		}
		if distance := levenshtein.Distance(given, candidate, nil); distance < bound {
			best, bound = candidate, distance
		}
	}
	return best
}

// Sentence returns ` Did you mean "name"?` for the nearest candidate, or "".
func Sentence(given string, candidates []string) string {
	if name := Nearest(given, candidates); name != "" {
		return fmt.Sprintf(" Did you mean %q?", name)
	}
	return ""
}

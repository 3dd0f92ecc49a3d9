package describe

import (
	"slices"

	"nigari/internal/suggest"
)

// shortName is the length up to which any two names are only a few edits apart.
const shortName = 4

// removal says that a variable or output is gone. It names the new one that seems to take
// its place: the only one with the same description, or else one that is spelt much alike.
func removal[T interface{ description() string }](name string, before, after map[string]T) string {
	var added, describedAlike []string
	for other, e := range after {
		if _, existed := before[other]; existed {
			continue
		}
		if added = append(added, other); e.description() != "" && e.description() == before[name].description() {
			describedAlike = append(describedAlike, other)
		}
	}
	slices.Sort(added)
	successor := suggest.Nearest(name, added)
	switch {
	case len(describedAlike) == 1:
		successor = describedAlike[0]
	case successor == "" || len(name) <= shortName:
		return "removed"
	}
	return "removed, and perhaps renamed to " + successor
}

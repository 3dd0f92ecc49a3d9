package collapse

import (
	"os"
	"slices"
	"strings"

	"nigari/configs/tree"
	"nigari/configs/twin"
)

// hidesAFile reports whether another file would be read if this one were deleted.
func hidesAFile(name string) bool {
	hidden := twin.HiddenBy(name)
	if stem, ok := strings.CutSuffix(name, ".tofu"); ok {
		hidden = []string{stem + ".tf"}
	}
	return slices.ContainsFunc(hidden, func(name string) bool {
		_, err := os.Lstat(name)
		return err == nil
	})
}

// hasTwins reports whether "tofu expand -beside" has generated plain HCL for any of the wrapper's files.
func (w *wrapper) hasTwins() bool {
	return slices.ContainsFunc(w.Files, func(f tree.File) bool { return twin.IsSource(f.Name) && hidesAFile(f.Name) })
}

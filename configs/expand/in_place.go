package expand

import (
	"fmt"
	"path/filepath"
	"slices"

	"nigari/configs/internal/write"
	"nigari/internal/sorted"
)

// writeInPlace replaces the sources with plain HCL.
func (e *expansion) writeInPlace() (status int, said string, err error) {
	copies, err := e.copyOf(slices.DeleteFunc(slices.Clone(e.units), func(u *unit) bool { return !u.isCopy() }))
	if err != nil {
		return 1, "", err
	}
	change, err := e.newChange(e.top, copies)
	if err != nil {
		return 1, "", err
	}
	for _, u := range e.units {
		u.addTo(copies.Files)
		if !u.isRoot && !u.isCopy() && len(u.locals) > 0 {
			e.warn(u.Calls[0].DeclRange, "Wrapper may have other users",
				"Whatever calls %s works as before. But a wrapper that inherits from it, and that this configuration does not reach, would no longer see its defaults through super or merge. "+
					"If there is one, restore the sources, and expand a root module that calls them all.", u.Dir)
		}
	}
	if len(copies.Files) == 0 {
		return 0, "Nothing to rewrite: no module uses an experiment.\n", nil
	}
	var names []string
	for _, name := range sorted.Keys(copies.Files) {
		change.Write[filepath.Join(e.top, name)] = write.File(copies.Files[name])
		names = append(names, relative(e.root.at, name))
	}
	return 0, fmt.Sprintf("Wrote:%s\n\nRun \"tofu init\" before the next plan.\n", list(names)), change.Apply()
}

package expand

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/expand/folder"
	"nigari/configs/internal/write"
	"nigari/configs/twin"
	"nigari/internal/sorted"
)

// writeInPlace replaces the sources with plain HCL.
func (e *expansion) writeInPlace() (status int, said string, err error) {
	units := e.writtenUnits()
	copies, err := e.copyOf(slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return !u.isCopy() }))
	if err != nil {
		return 1, "", err
	}
	change, err := e.newChange(e.top, copies)
	if err != nil {
		return 1, "", err
	}
	for _, u := range units {
		if u.isCopy() {
			continue
		}
		u.addTo(copies.Files)
		if err := u.removeSources(change); err != nil {
			return 1, "", err
		}
		if !u.isRoot && len(u.locals) > 0 {
			e.warn(u.Calls[0].DeclRange, "Wrapper may have other users",
				"Whatever calls %s works as before. But another wrapper may inherit from it, outside this configuration. That wrapper "+
					"would no longer see its defaults through super or merge.\n\n"+
					"If there is such a wrapper, restore the sources, and expand them all together with -recursive.", u.Dir)
		}
	}
	for place, file := range copies.Files {
		change.Write[filepath.Join(e.top, place)] = write.File(file)
	}
	change.Delete = slices.DeleteFunc(change.Delete, func(name string) bool {
		_, replaced := change.Write[name]
		return replaced
	})
	switch {
	case e.diags.HasErrors():
		return 1, "", nil
	case len(change.Write) == 0:
		return 0, "Nothing to rewrite: no module uses an experiment.\n", nil
	}
	return 0, summary(change) + "\nRun \"tofu init\" before the next plan.\n", change.Apply()
}

// removeSources adds to a change the deletion of the unit's .nigari.hcl files, and of the copies that -beside made for them.
func (u *unit) removeSources(change *write.Change) error {
	e := u.e
	for _, name := range sorted.Keys(u.plain) {
		if info, err := os.Lstat(name); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			e.general(hcl.DiagWarning, "Link is replaced by a file", name+" is a symbolic link, and becomes a file with the expanded text. "+
				"The file that it leads to stays as it is, and later changes there no longer reach this module.")
		}
		if source := u.realPath(name); twin.IsSource(source) {
			old, err := e.readTwin(change, source, source)
			if err != nil {
				return err
			}
			if header, _ := twin.Read(old); header.Edited {
				e.keepCopy(change, twin.Of(source), "Make the change again")
			}
			change.Delete = append(change.Delete, source)
		}
	}
	if !hasSources(u.real) {
		return nil
	}
	dir := filepath.Join(u.real, copiesFolder)
	if len(e.listed(dir)) == 0 {
		return nil
	}
	update, err := folder.CompareCheckout(dir, nil)
	if err != nil {
		return err
	}
	for _, name := range update.Abandoned {
		e.keepCopy(change, filepath.Join(dir, name), "Make the change again")
		update.Delete = append(update.Delete, name)
	}
	u.refuseCallsOfCopies(dir)
	update.AddTo(change, dir)
	return nil
}

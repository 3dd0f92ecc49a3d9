package expand

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"nigari/configs/expand/folder"
	"nigari/configs/internal/write"
	"nigari/configs/tree"
	"nigari/configs/twin"
	"nigari/internal/sorted"
)

// writeBeside writes the twins of the modules in some folders, and of the local modules that they reach.
//
// Each module is expanded alone, as if nothing called it, so its twins are the same wherever the command runs.
// A wrapper that needs more of its base than the base's own twins give gets a copy of that base.
func (e *expansion) writeBeside(dirs []string) (status int, said string, err error) {
	change, reached := write.NewChange(), map[string]string{}
	o := &orphans{texts: map[string][]byte{}, searched: map[string]bool{}}
	for ; len(dirs) > 0; dirs = dirs[1:] {
		real, err := write.Real(dirs[0])
		if err != nil {
			return 1, "", err
		} else if reached[real] != "" {
			continue
		}
		reached[real] = dirs[0]
		m := e.loadWithoutOrphans(dirs[0], o)
		if m == nil {
			continue
		}
		if err := e.addModule(change, m, o); err != nil {
			return 1, "", err
		}
		for _, name := range sorted.Keys(m.Children) {
			if m.Children[name].Local {
				dirs = append(dirs, m.Children[name].Dir)
			}
		}
	}
	if e.diags.HasErrors() {
		return 1, "", nil
	}
	e.warnOfUnreached(reached)

	switch outdated := slices.Sorted(slices.Values(shownAll(append(sorted.Keys(change.Write), change.Delete...)))); {
	case len(outdated) == 0:
		return 0, "The twins are up to date.\n", nil
	case e.check:
		return 2, fmt.Sprintf("These are out of date:%s\n\nRun this command without -check to update them.\n", list(outdated)), nil
	}
	return 0, summary(change), change.Apply()
}

// addModule adds to a change all that one module's own folder needs.
func (e *expansion) addModule(change *write.Change, m *tree.Module, o *orphans) error {
	dropFiles(m, o.texts)
	if err := e.deleteOrphans(change, m, o); err != nil || e.diags.HasErrors() {
		return err
	}
	if err := e.expand(m.Dir, m); err != nil || e.diags.HasErrors() {
		return err
	}
	units := e.writtenUnits()
	copied, u := units[:len(units)-1], units[len(units)-1]
	if err := errors.Join(u.dependOnSources(change), u.addTwins(change)); err != nil {
		return err
	}
	if !slices.ContainsFunc(sorted.Keys(u.plain), write.IsConfiguration) {
		return nil // A module without sources may have left Nigari, and its copies are then its own.
	}

	copies, err := e.copyOf(copied)
	if err != nil {
		return err
	}
	dir, want := filepath.Join(u.real, copiesFolder), folder.Tree{}
	for place, file := range copies.Files {
		want[relative(path.Join(u.at, copiesFolder), place)] = file
	}
	for name, file := range u.added {
		want[relative(copiesFolder, name)] = file
	}
	for place, mode := range copies.FolderModes {
		change.FolderModes[filepath.Join(e.top, place)] = mode
	}
	return u.updateCopies(change, dir, want)
}

// dropFiles takes some files out of a module and the local ones below it.
func dropFiles(m *tree.Module, names map[string][]byte) {
	if len(names) == 0 {
		return
	}
	m.Files = slices.DeleteFunc(m.Files, func(f tree.File) bool { return names[f.Name] != nil })
	for _, child := range m.Children {
		dropFiles(child, names)
	}
}

// updateCopies adds to a change what makes the unit's folder of copies hold the wanted files.
func (u *unit) updateCopies(change *write.Change, dir string, want folder.Tree) error {
	e := u.e
	if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
		if len(want) > 0 {
			e.canUpdate(u.Dir, &folder.Change{Foreign: []string{copiesFolder}}, "Move it away.")
		}
		return nil
	}
	u.refuseCallsOfCopies(dir)
	update, err := folder.CompareCheckout(dir, want)
	if err != nil || !e.canUpdate(write.Shown(dir), update, "Move them away.") {
		return err
	}
	update.AddTo(change, dir)
	for _, name := range update.Edited {
		e.keepCopy(change, filepath.Join(dir, name), "Make the change in the module that it comes from")
	}
	if !e.check {
		e.warnOfAbandoned(write.Shown(dir), update)
	}
	return nil
}

// refuseCallsOfCopies refuses a hand-written call of a module that this command generated in a folder, and is about to delete.
func (u *unit) refuseCallsOfCopies(dir string) {
	e := u.e
	for _, name := range sorted.Keys(u.Children) {
		if real, _ := write.Real(u.Children[name].Dir); u.Children[name].Local && e.listed(dir)[relative(dir, real)] {
			e.refuse(u.declarations("module", name)[0].DefRange, "Source calls a generated copy",
				"This call leads into %s, which this command replaces. Call the original, or move the copy elsewhere.", write.Shown(dir))
		}
	}
}

// summary says what a change does to the sources' folders. It gives a folder of copies as one line.
func summary(change *write.Change) string {
	var kept, wrote []string
	for _, name := range shownAll(sorted.Keys(change.Write)) {
		if twin.IsSource(name) {
			kept = append(kept, name)
		} else {
			wrote = append(wrote, name)
		}
	}
	var paragraphs []string
	add := func(heading string, names []string) {
		for i, name := range names {
			if before, _, isCopy := strings.Cut("/"+name, "/"+copiesFolder+"/"); isCopy {
				names[i] = "files in " + (before + "/" + copiesFolder)[1:]
			}
		}
		if len(names) > 0 {
			paragraphs = append(paragraphs, heading+list(slices.Compact(names))+"\n")
		}
	}
	add("Renamed to sources, which are the files to edit from now on:", kept)
	add("Wrote:", wrote)
	add("Deleted:", shownAll(change.Delete))
	return strings.Join(paragraphs, "\n")
}

func shownAll(names []string) []string {
	shown := make([]string, len(names))
	for i, name := range names {
		shown[i] = filepath.ToSlash(write.Shown(name))
	}
	return shown
}

package expand

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/expand/folder"
	"nigari/configs/internal/write"
	"nigari/internal/sorted"
)

// writeOut writes the whole tree to the folder that -out names, or compares it with that folder.
func (e *expansion) writeOut() (status int, said string, err error) {
	out, err := write.Real(e.out)
	if err != nil {
		return 1, "", err
	}
	if dir := e.overlapping(out); dir != "" {
		e.general(hcl.DiagError, "Output folder overlaps the sources", fmt.Sprintf(
			"Writing to %s would put files in the module at %s, which this command reads. "+
				"Choose a folder outside every source folder, or write beside the sources with -beside.", e.out, dir))
		return 1, "", nil
	}
	copies, err := e.copyOf(e.writtenUnits())
	if err != nil {
		return 1, "", err
	}
	change, err := e.newChange(out, copies)
	if err != nil || !e.keep(e.repair(append(sorted.Keys(change.FolderModes), out)...)) {
		return 1, "", err
	}
	update, err := folder.Compare(out, copies.Files)
	if err == nil && len(update.Foreign) > 0 && e.keep(e.repair(out)) { // Another run may have written those since.
		update, err = folder.Compare(out, copies.Files)
	}
	switch {
	case err != nil || e.diags.HasErrors() || !e.canUpdate(e.out, update, "Move them away, or choose another folder."):
		return 1, "", err
	case e.check && len(update.Paths()) > 0:
		return 2, fmt.Sprintf("%s is out of date in:%s\n", e.out, list(update.Paths())), nil
	case e.check:
		return 0, e.out + " is up to date.\n", nil
	}
	update.AddTo(change, out)
	if err := folder.ApplyIn(out, change); err != nil {
		return 1, "", err
	}
	e.narrowFolders(out, change.FolderModes)
	e.warnOfState(out, update.Delete)
	if len(update.Edited) > 0 {
		e.general(hcl.DiagWarning, "Edits in the output were replaced", fmt.Sprintf(
			"These files in %s had changed since this command wrote them:%s\n\nMake such changes in the sources.", e.out, list(update.Edited)))
	}
	e.warnOfAbandoned(e.out, update)
	if e.recursive {
		return 0, fmt.Sprintf("Expanded. The modules are in %s\n", filepath.Join(e.out, e.homePlace)), nil
	}
	return 0, fmt.Sprintf("Expanded. The root module is in %s\n", filepath.Join(e.out, e.homePlace)), nil
}

// overlapping returns a folder that this command reads, and that writing to out would put files in. It returns "" if there is none.
func (e *expansion) overlapping(out string) string {
	read := map[string]string{e.home: "."}
	for _, u := range e.units {
		read[u.real] = u.Dir
	}
	places := []string{"."}
	for _, u := range e.writtenUnits() {
		places = append(places, u.at)
	}
	for _, place := range places {
		for dir := filepath.Join(out, place); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if read[dir] != "" {
				return read[dir]
			}
		}
	}
	return ""
}

// newChange returns an empty change that depends on the sources, and that gives the folders below top the modes of the copied ones.
func (e *expansion) newChange(top string, copies *folder.Copier) (*write.Change, error) {
	change := write.NewChange()
	for at, mode := range copies.FolderModes {
		change.FolderModes[filepath.Join(top, at)] = mode
	}
	for _, u := range e.units {
		if u.from != nil {
			continue
		}
		if err := u.dependOnSources(change); err != nil {
			return nil, err
		}
		for dir := u.real; write.Contains(e.top, dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if info, err := os.Stat(dir); err == nil {
				change.FolderModes[filepath.Join(top, relative(e.top, dir))] = info.Mode().Perm()
			}
		}
	}
	return change, nil
}

// canUpdate refuses an update of a folder that would touch files that this command did not write.
func (e *expansion) canUpdate(dir string, update *folder.Change, advice string) bool {
	switch {
	case update.Damaged != "":
		e.general(hcl.DiagError, "List of written files is damaged", fmt.Sprintf(
			"%s should list the files that an earlier run wrote, and is no such list. "+
				"Restore it, or delete it with those files, but not with any state there. Nothing was written.", filepath.Join(dir, update.Damaged)))
	case len(update.Foreign) > 0:
		e.general(hcl.DiagError, "File in the way", fmt.Sprintf(
			"This command did not write these in %s, and will not replace them:%s\n\n%s Nothing was written.", dir, list(update.Foreign), advice))
	default:
		return true
	}
	return false
}

// narrowFolders takes from each folder in the output the permissions that its source lacks. It adds none, since
// the user may have closed a folder that holds state. The output folder itself is the user's.
func (e *expansion) narrowFolders(out string, modes map[string]fs.FileMode) {
	for dir, mode := range modes {
		info, err := os.Lstat(dir)
		if surplus := 0o077 &^ mode; err == nil && info.IsDir() && dir != out && info.Mode()&surplus != 0 {
			if err := os.Chmod(dir, info.Mode()&^surplus); err != nil {
				e.general(hcl.DiagWarning, "Folder is more open than its source", fmt.Sprintf("Its mode should be %o: %s.", mode, err))
			}
		}
	}
}

// warnOfState finds state in a folder of the output that was the root module's before.
func (e *expansion) warnOfState(out string, deleted []string) {
	for _, name := range deleted {
		dir := path.Dir(name)
		if write.IsConfiguration(name) && dir != e.homePlace && exists(filepath.Join(out, dir, "terraform.tfstate")) {
			e.general(hcl.DiagWarning, "State is left behind", fmt.Sprintf(
				"%s holds state, and the root module is now in %s. Move the state there before the next plan, or that plan creates everything again.",
				filepath.Join(e.out, dir), filepath.Join(e.out, e.homePlace)))
		}
	}
}

func (e *expansion) warnOfAbandoned(dir string, update *folder.Change) {
	if len(update.Abandoned) > 0 {
		e.general(hcl.DiagWarning, "Stale files were kept", fmt.Sprintf(
			"These files in %s are no longer part of the module, but have changed since this command wrote them:%s\n\nDelete them unless you need them.",
			dir, list(update.Abandoned)))
	}
}

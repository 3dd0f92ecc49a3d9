package write

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nigari/internal/sorted"
)

// stage writes all that the steps need, so that a full disk does no harm.
func (c *Change) stage(s *staging) (journal, error) {
	var j journal
	if err := c.checkExpected(); err != nil {
		return j, err
	}
	if _, err := s.empty(); err != nil {
		return j, err
	}
	err := errors.Join(create(s.path(ignorePath), File{Bytes: []byte("*\n"), Mode: 0o600}),
		s.home.Mkdir(newFolder, 0o700), s.home.Mkdir(oldFolder, 0o700))
	if err != nil {
		return j, err
	}
	places, guards := c.places(s.home.Name()), map[string]bool{}
	modules := moduleFinder{s, map[string]bool{}}
	for number, place := range sorted.Keys(places) {
		t := step{Number: number}
		t.Path, _ = filepath.Rel(s.home.Name(), place) // Both are absolute.
		if err := c.stageStep(s, &t, places[place]); err != nil {
			return j, err
		}
		j.Steps = append(j.Steps, t)
		if dir, found := modules.reading(t.Path); found {
			guards[filepath.Join(dir, guardName)] = true
		}
	}
	slices.SortStableFunc(j.Steps, func(a, b step) int { return a.turn() - b.turn() })
	j.Guards = sorted.Keys(guards)
	for _, guard := range j.Guards {
		if exists(s.path(guard)) {
			return j, strayGuardError(s.path(guard))
		}
	}
	return j, s.writeJournal(j)
}

// moduleFinder finds the modules to guard.
type moduleFinder struct {
	*staging
	isModule map[string]bool // by folder
}

// reading returns the folder of the module that a path in the home folder is part of.
// For a file that is no configuration, such as a template, that is the nearest module above it.
func (f moduleFinder) reading(name string) (string, bool) {
	if IsConfiguration(name) {
		return filepath.Dir(name), true
	}
	for dir := name; dir != "."; {
		dir = filepath.Dir(dir)
		if _, known := f.isModule[dir]; !known {
			f.isModule[dir] = IsModule(f.path(dir))
		}
		if f.isModule[dir] {
			return dir, true
		}
	}
	return "", false
}

// turn orders the steps so that a file's text is at its new name before its old name is replaced or deleted.
func (t step) turn() int {
	switch {
	case t.Old == "":
		return 0
	case t.New != "":
		return 1
	}
	return 2
}

// places returns the path of each step, with the files to write at or below it. A folder that is new, or that loses
// all its files, is one step. So nobody sees it empty, which for a module would mean that all its objects are gone.
func (c *Change) places(home string) map[string][]string {
	places, needed, deleted := map[string][]string{}, map[string]bool{}, map[string]bool{}
	for _, name := range sorted.Keys(c.Write) {
		place := name
		for filepath.Dir(place) != home && !isFolder(filepath.Dir(place)) {
			place = filepath.Dir(place)
		}
		places[place] = append(places[place], name)
		for dir := filepath.Dir(place); !needed[dir]; dir = filepath.Dir(dir) {
			needed[dir] = true
		}
	}
	for _, name := range c.Delete {
		deleted[name] = true
	}
	for _, dir := range slices.Backward(withFoldersAbove(c.Delete)) {
		if deleted[dir] || needed[dir] || dir == home || !Contains(home, dir) {
			continue
		}
		entries, err := os.ReadDir(dir)
		deleted[dir] = err == nil && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
			return !deleted[filepath.Join(dir, entry.Name())]
		})
	}
	for name, gone := range deleted {
		replaced := slices.ContainsFunc(withFoldersAbove([]string{name}), func(dir string) bool { return places[dir] != nil })
		if gone && !deleted[filepath.Dir(name)] && !replaced {
			places[name] = nil
		}
	}
	return places
}

func (c *Change) stageStep(s *staging, t *step, files []string) (err error) {
	place, staged := s.path(t.Path), s.path(t.newPath())
	if err := c.checkInTheWay(place, files); err != nil {
		return err
	}
	for _, name := range files {
		below, _ := filepath.Rel(place, name) // Both are absolute.
		if below != "." {
			if err := c.createFolder(filepath.Dir(filepath.Join(staged, below)), filepath.Dir(name)); err != nil {
				return err
			}
		}
		if err := create(filepath.Join(staged, below), c.Write[name]); err != nil {
			return err
		}
	}
	if t.New, err = contentOf(staged); err != nil {
		return err
	}
	if t.Old, err = contentOf(place); err != nil || !t.isOneRename() {
		return err
	}
	if target, isLink := strings.CutPrefix(t.Old, "link "); isLink {
		return os.Symlink(target, s.path(t.oldPath()))
	}
	info, err := os.Stat(place)
	if err != nil {
		return err
	}
	return create(s.path(t.oldPath()), File{Source: place, Mode: info.Mode().Perm()})
}

// checkInTheWay returns an error if a step would take away a file that the change neither replaces nor deletes.
func (c *Change) checkInTheWay(place string, files []string) error {
	if len(files) == 0 || !exists(place) || files[0] == place && !isFolder(place) {
		return nil
	}
	return filepath.WalkDir(place, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !slices.Contains(c.Delete, name) {
			return fmt.Errorf("%s is in the way of %s", Shown(name), Shown(files[0]))
		}
		return err
	})
}

// createFolder makes a staged folder and those above it, with the permissions of the folders that they will become.
func (c *Change) createFolder(staged, final string) error {
	if exists(staged) {
		return nil
	}
	if err := c.createFolder(filepath.Dir(staged), filepath.Dir(final)); err != nil {
		return err
	}
	if err := os.Mkdir(staged, 0o755); err != nil {
		return err
	}
	if mode, given := c.FolderModes[final]; given {
		return os.Chmod(staged, mode|0o700) // A later run has to write there.
	}
	return nil
}

// create writes a new file, with its mode whatever the umask is.
func create(name string, content File) error {
	beforeEachEffect()
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if content.Bytes == nil && content.Source != "" {
		err = copyInto(file, content.Source)
	} else if _, err = file.Write(content.Bytes); err == nil {
		err = file.Sync() // This may become the only copy of a source, so a power cut must not empty it.
	}
	return errors.Join(err, file.Close(), os.Chmod(name, content.Mode))
}

func copyInto(file *os.File, source string) error {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, from)
	return errors.Join(err, from.Close())
}

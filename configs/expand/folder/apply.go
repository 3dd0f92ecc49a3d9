package folder

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"nigari/internal/sorted"
)

// Apply makes the whole change or, if it returns an error, none of it.
//
// Every new file is written in full before any old one is touched, so a full disk
// does no harm. From then on there are only renames, each of which can be undone.
func (c *Change) Apply(dir string) (err error) {
	var undo []func() error
	var staging string
	defer func() {
		if err != nil {
			for _, step := range slices.Backward(undo) {
				if undoErr := step(); undoErr != nil {
					err = fmt.Errorf("%w; then %w; the old files are in %s", err, undoErr, staging)
					return
				}
			}
		}
	}()
	var mkdir func(name string) error
	mkdir = func(name string) error {
		if _, err := os.Stat(name); !os.IsNotExist(err) {
			return err
		}
		if err := errors.Join(mkdir(filepath.Dir(name)), os.Mkdir(name, 0o755)); err != nil {
			return err
		}
		undo = append(undo, func() error { return os.Remove(name) })
		return nil
	}
	rename := func(from, to string) error {
		err := os.Rename(from, to)
		if err == nil {
			undo = append(undo, func() error { return os.Rename(to, from) })
		}
		return err
	}

	if len(c.Write)+len(c.Delete) == 0 {
		return nil
	}
	if err := mkdir(dir); err != nil {
		return err
	}
	if staging, err = os.MkdirTemp(c.commonFolder(dir), ".tofu-expand-"); err != nil {
		return err
	}
	undo = append(undo, func() error { return os.RemoveAll(staging) })
	staged := func(kind string, i int) string { return filepath.Join(staging, fmt.Sprint(kind, i)) }

	names := sorted.Keys(c.Write)
	for i, name := range names {
		if err := os.WriteFile(staged("new", i), c.Write[name].Bytes, c.Write[name].Mode); err != nil {
			return err
		}
	}
	for i, name := range c.Delete {
		if err := rename(filepath.Join(dir, name), staged("stale", i)); err != nil {
			return err
		}
	}
	for i, name := range names {
		target := filepath.Join(dir, name)
		if err := mkdir(filepath.Dir(target)); err != nil {
			return err
		}
		if err := rename(target, staged("old", i)); err != nil && !os.IsNotExist(err) {
			return err
		}
		if err := rename(staged("new", i), target); err != nil {
			return err
		}
	}

	undo = nil
	for _, name := range c.Delete {
		// This stops at the first folder that still holds something.
		for name = filepath.Dir(name); name != "." && isEmptied(filepath.Join(dir, name)); {
			name = filepath.Dir(name)
		}
	}
	return os.RemoveAll(staging)
}

func isEmptied(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && len(entries) == 0 && os.Remove(dir) == nil
}

// commonFolder returns the deepest folder that exists and holds all of the change.
// One further up may be on another disk, or not be the user's.
func (c *Change) commonFolder(dir string) string {
	var dirs []string
	for _, name := range c.Paths() {
		dirs = append(dirs, filepath.Dir(filepath.Join(dir, name)))
	}
	common := Common(dirs)
	for info, err := os.Stat(common); common != dir && (err != nil || !info.IsDir()); info, err = os.Stat(common) {
		common = filepath.Dir(common)
	}
	return common
}

// Common returns the deepest folder that holds all of some absolute paths.
func Common(dirs []string) string {
	common := dirs[0]
	for _, dir := range dirs {
		for !Contains(common, dir) && filepath.Dir(common) != common {
			common = filepath.Dir(common)
		}
	}
	return common
}

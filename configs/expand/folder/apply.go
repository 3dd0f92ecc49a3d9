package folder

import (
	"os"
	"path/filepath"

	"nigari/configs/internal/write"
)

// Apply makes the whole change in a folder or, if it returns an error, none of it. It creates the folder if need be.
func (c *Change) Apply(dir string) error {
	dir, err := Real(dir)
	if err != nil {
		return err
	}
	change := write.NewChange()
	c.AddTo(change, dir)
	return ApplyIn(dir, change)
}

// AddTo makes this change in a folder a part of a larger one.
func (c *Change) AddTo(change *write.Change, dir string) {
	for name, file := range c.Write {
		change.Write[filepath.Join(dir, name)] = write.File(file)
	}
	for _, name := range c.Delete {
		change.Delete = append(change.Delete, filepath.Join(dir, name))
	}
	for name, digest := range c.compared {
		change.Expect[filepath.Join(dir, name)] = digest
	}
}

// ApplyIn makes a change to the files of one folder. It creates that first, so that nothing is staged
// in the folder above, which other users may share.
func ApplyIn(dir string, change *write.Change) error {
	if len(change.Write)+len(change.Delete) == 0 {
		return nil
	}
	var created []string
	for missing := dir; ; missing = filepath.Dir(missing) {
		if _, err := os.Lstat(missing); !os.IsNotExist(err) || filepath.Dir(missing) == missing {
			break
		}
		created = append(created, missing)
	}
	err := os.MkdirAll(dir, 0o755)
	if mode, given := change.FolderModes[dir]; given && err == nil && len(created) > 0 {
		err = os.Chmod(dir, mode|0o700)
	}
	if err == nil {
		err = change.Apply()
	}
	if err != nil {
		for _, name := range created {
			_ = os.Remove(name) // This fails for one that another run has written to, and that should stay.
		}
	}
	return err
}

// Common returns the deepest folder that holds all of some absolute paths.
func Common(dirs []string) string { return write.Common(dirs) }

// Contains reports whether one absolute path is another, or above it.
func Contains(outer, inner string) bool { return write.Contains(outer, inner) }

// Real returns an absolute path without links, of which the end need not exist.
func Real(name string) (string, error) { return write.Real(name) }

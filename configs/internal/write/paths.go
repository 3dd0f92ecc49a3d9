package write

import (
	"fmt"
	"os"
	"path/filepath"

	"nigari/internal/sorted"
)

// Contains reports whether one absolute path is another, or above it.
func Contains(outer, inner string) bool {
	rel, err := filepath.Rel(outer, inner)
	return err == nil && filepath.IsLocal(rel)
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

// Real returns an absolute path without links, of which the end need not exist.
func Real(name string) (string, error) {
	real, err := filepath.EvalSymlinks(name)
	if os.IsNotExist(err) && filepath.Dir(name) != name {
		parent, err := Real(filepath.Dir(filepath.Clean(name)))
		return filepath.Join(parent, filepath.Base(name)), err
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	if filepath.IsAbs(real) {
		return real, nil
	}
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	return filepath.Join(here, real), err
}

// withFoldersAbove returns some absolute paths and every folder above them, in order.
func withFoldersAbove(dirs []string) []string {
	found := map[string]bool{}
	for _, dir := range dirs {
		for ; !found[dir]; dir = filepath.Dir(dir) {
			found[dir] = true
		}
	}
	return sorted.Keys(found)
}

// Shown returns an absolute path as a message gives it, which is from the working directory.
func Shown(name string) string {
	here, _ := Real(".") // Without it, the path stays absolute.
	if rel, err := filepath.Rel(here, name); err == nil {
		return rel
	}
	return name
}

func isFolder(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && info.IsDir()
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

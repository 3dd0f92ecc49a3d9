package cache

import (
	"fmt"
	"iter"
	"os"
	"path/filepath"
)

// userStore returns the store in the user's cache folder, and makes it if need be.
// It refuses one in a working directory, because a repository could supply its entries.
func userStore(workingDirs []string) (store, error) {
	base, err := os.UserCacheDir()
	if err != nil {
		return store{}, err
	}
	if !filepath.IsAbs(base) {
		return store{}, fmt.Errorf("the cache folder %s is not an absolute path", base)
	}
	s := store{dir: filepath.Join(base, "nigari", "providers"), limit: sizeLimit}
	for _, workingDir := range workingDirs {
		info, err := os.Stat(workingDir)
		if err != nil {
			return store{}, err
		}
		if passesThrough(s.dir, info) {
			return store{}, fmt.Errorf("the cache folder %s is in the working directory", s.dir)
		}
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return store{}, err
	}
	root, err := s.open()
	if err != nil {
		return store{}, err
	}
	return s, root.Close()
}

// passesThrough reports whether a path, or the target of a symbolic link in it, is in a
// folder. The end of the path need not exist.
func passesThrough(path string, folder os.FileInfo) bool {
	for written := range upwards(path) {
		resolved, err := filepath.EvalSymlinks(written)
		if err != nil {
			continue
		}
		for parent := range upwards(resolved) {
			if info, err := os.Stat(parent); err == nil && os.SameFile(info, folder) {
				return true
			}
		}
	}
	return false
}

// upwards yields a path, and then each folder above it.
func upwards(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(path) && path != filepath.Dir(path) {
			path = filepath.Dir(path)
		}
	}
}

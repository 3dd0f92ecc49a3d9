package write

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

const (
	stagingName = ".tofu-writing"

	// guardName is a configuration file's name, so that every engine reads the guard and refuses it.
	guardName = "tofu-unfinished-write.tf"
	guardText = `half_written "This module is half written. To repair it, run tofu expand or tofu collapse again." {}

# One of those commands of Nigari is changing this folder, or was stopped while it did. A plan of the module could
# destroy objects, so this file makes every plan fail. The next run repairs the folder, and removes this file.
`
)

var (
	lockPath    = filepath.Join(stagingName, "lock")
	journalPath = filepath.Join(stagingName, "journal")

	// temporaryName also matches the staging folders of release 0.2.0, which a kill may have left.
	temporaryName = regexp.MustCompile(`^(\.tofu-writing|tofu-unfinished-write\.tf|\.(tofu-expand|collapse)-\d+)$`)
)

// IsTemporary reports whether a file or folder of this name belongs to a change that is under way, and must not be copied.
func IsTemporary(name string) bool { return temporaryName.MatchString(name) }

// patience is how long a run waits for another before it gives up.
var patience = 10 * time.Second

// beforeEachEffect is called before anything on the disk changes. Tests stop the run there.
var beforeEachEffect = func() {}

// staging is a staging folder whose lock this process holds.
type staging struct {
	// home is the folder that holds the staging folder and all the files that change. Renames go through it,
	// so that no journal, whoever wrote it, can reach a file outside.
	home *os.Root
	lock *os.File
}

// lockStaging creates or takes over the staging folder in a folder, once no other run holds it.
func lockStaging(dir string) (*staging, error) {
	home, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	s := &staging{home: home}
	for start := time.Now(); time.Since(start) < patience; time.Sleep(5 * time.Millisecond) {
		if locked, err := s.tryToLock(); err != nil {
			return nil, errors.Join(fmt.Errorf("cannot work in %s: %w", Shown(dir), err), home.Close())
		} else if locked {
			return s, nil
		}
	}
	return nil, errors.Join(fmt.Errorf("another run of tofu expand or tofu collapse is still writing in %s", dir), home.Close())
}

func (s *staging) tryToLock() (bool, error) {
	beforeEachEffect()
	if err := s.home.Mkdir(stagingName, 0o700); err != nil && !os.IsExist(err) {
		return false, err
	}
	if info, err := s.home.Lstat(stagingName); err == nil && !info.IsDir() {
		return false, fmt.Errorf("%s is in the way, and is no folder", stagingName)
	}
	beforeEachEffect()
	lock, err := s.home.OpenFile(lockPath, os.O_RDWR|os.O_CREATE, 0o600)
	if os.IsNotExist(err) { // The run that held the folder has just removed it.
		return false, nil
	} else if err != nil {
		return false, err
	}
	locked, err := tryLock(lock)
	opened, _ := lock.Stat()
	named, _ := s.home.Stat(lockPath)
	if !locked || !os.SameFile(opened, named) { // A lock on a file that its last holder has removed keeps nobody out.
		return false, errors.Join(err, lock.Close())
	}
	s.lock = lock
	return true, nil
}

// path returns the absolute form of a path in the home folder.
func (s *staging) path(name string) string { return filepath.Join(s.home.Name(), name) }

func (s *staging) rename(from, to string) error {
	beforeEachEffect()
	return s.home.Rename(from, to)
}

// empty removes all but the lock, and reports whether there was anything.
// The journal goes first, since it must not be read without the files that it describes.
func (s *staging) empty() (bool, error) {
	entries, err := os.ReadDir(s.path(stagingName))
	if err != nil {
		return false, err
	}
	beforeEachEffect()
	if err := s.home.RemoveAll(journalPath); err != nil {
		return false, err
	}
	for _, entry := range slices.Backward(entries) { // .gitignore goes last.
		if name := filepath.Join(stagingName, entry.Name()); name != lockPath {
			beforeEachEffect()
			if err := s.home.RemoveAll(name); err != nil {
				return false, err
			}
		}
	}
	return len(entries) > 1, nil
}

// unlock lets the next run in, and removes the staging folder unless that still has a journal.
func (s *staging) unlock() {
	// None of these failures does harm: what stays is removed by the next run, which may be in the folder already.
	if !exists(s.path(journalPath)) {
		_, _ = s.empty()
		beforeEachEffect()
		_ = s.home.Remove(lockPath)
	}
	_ = s.lock.Close()
	beforeEachEffect()
	_ = s.home.Remove(stagingName)
	_ = s.home.Close()
}

// stagingsAbove returns the folders, among some and those above them, that have a staging folder.
// Above them only this user's own count, since anyone can put a journal in a shared folder such as /tmp.
func stagingsAbove(dirs []string) []string {
	return slices.DeleteFunc(withFoldersAbove(dirs), func(dir string) bool {
		info, err := os.Lstat(filepath.Join(dir, stagingName))
		return err != nil || !info.IsDir() || !isOwn(info) && !slices.Contains(dirs, dir)
	})
}

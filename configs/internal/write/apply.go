package write

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nigari/internal/sorted"
)

// Apply makes the whole change or, if it returns an error, none of it.
// Only if undoing fails too does the error say that the files are half written.
func (c *Change) Apply() error {
	if len(c.Write)+len(c.Delete) == 0 {
		return nil
	}
	s, err := c.lock()
	if err != nil {
		return err
	}
	j, err := c.stage(s)
	if err == nil {
		err = s.run(j)
	}
	s.unlock()
	return err
}

// home returns the deepest folder that exists and holds the whole change. One further up may be on another disk, or not be the user's.
func (c *Change) home() string {
	var dirs []string
	for _, name := range c.paths() {
		dirs = append(dirs, filepath.Dir(name))
	}
	home := Common(dirs)
	for !isFolder(home) && filepath.Dir(home) != home {
		home = filepath.Dir(home)
	}
	return home
}

// lock returns the change's staging folder, at a time when no other run is writing a file that the change reads or writes.
// Each run makes its own staging folder before it looks for others, so of two that overlap at least one gives way.
func (c *Change) lock() (*staging, error) {
	var dirs []string
	for _, name := range append(c.paths(), sorted.Keys(c.Expect)...) {
		dirs = append(dirs, filepath.Dir(name))
	}
	for start := time.Now(); time.Since(start) < patience; {
		home := c.home()
		s, err := lockStaging(home)
		if err != nil {
			return nil, err
		}
		others := slices.DeleteFunc(stagingsAbove(dirs), func(dir string) bool { return dir == home })
		if exists(s.path(journalPath)) { // A run was killed after this one had loaded its files.
			others = append(others, home)
		}
		if len(others) == 0 {
			return s, nil
		}
		s.unlock()
		for _, other := range others {
			if said, err := recoverIn(other); err != nil {
				return nil, err
			} else if said != "" {
				return nil, fmt.Errorf("another run was stopped while it wrote in %s. %s", other, strings.TrimSuffix(said, "."))
			}
		}
	}
	return nil, errors.New("other runs of tofu expand or tofu collapse keep writing to the same folders")
}

// run takes the steps of a staged change behind its guards, and takes them back if one fails.
func (s *staging) run(j journal) error {
	err := s.guardAndTake(j)
	if err == nil {
		if err = s.close(j); err == nil {
			return nil
		}
	} else if _, undoErr := s.recover(j); undoErr == nil {
		return err
	}
	return &halfWrittenError{fmt.Sprintf("%s. Correct that and run the command again, which repairs the files", err)}
}

func (s *staging) guardAndTake(j journal) error {
	for _, guard := range j.Guards {
		beforeEachEffect()
		if err := s.home.WriteFile(guard, []byte(guardText), 0o644); err != nil {
			return err
		}
	}
	for _, t := range j.Steps {
		if err := s.take(t); err != nil {
			return err
		}
	}
	return nil
}

package write

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

var (
	newFolder  = filepath.Join(stagingName, "new")
	oldFolder  = filepath.Join(stagingName, "old")
	draftPath  = filepath.Join(stagingName, "journal.draft")
	ignorePath = filepath.Join(stagingName, ".gitignore")
)

// journal is all that a later run needs to finish or undo a change. It is written once, before the first step.
// Which steps have been taken shows in which staged files are still there. Its paths are relative to the home folder.
type journal struct {
	Guards []string
	Steps  []step
}

// step puts something new at a path, takes something old away from it, or both.
type step struct {
	Path string

	// Old and New are the contents before and after, as [contentOf] gives them.
	Old, New string

	// Number names the step's files in the staging folder.
	Number int
}

func (t step) newPath() string { return filepath.Join(newFolder, fmt.Sprint(t.Number)) }

func (t step) oldPath() string { return filepath.Join(oldFolder, fmt.Sprint(t.Number)) }

// isOneRename is true if a file takes another's place, so that the path never names nothing. The old one is then
// staged as a copy. In any other step the old file or folder is moved to the staging folder.
func (t step) isOneRename() bool {
	return t.Old != "" && t.New != "" && !strings.HasPrefix(t.Old, folderPrefix) && !strings.HasPrefix(t.New, folderPrefix)
}

const folderPrefix = "folder "

// contentOf returns a short text that differs for any two files, links or whole folders. It is "" if nothing is there.
func contentOf(name string) (string, error) {
	info, err := os.Lstat(name)
	switch {
	case isAbsent(err):
		return "", nil
	case err != nil:
		return "", err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(name)
		return "link " + target, err
	case !info.IsDir():
		digest, err := DigestOf(name)
		return "file " + digest, err
	}
	entries, err := os.ReadDir(name)
	var listing []byte
	for _, entry := range entries {
		content, err := contentOf(filepath.Join(name, entry.Name()))
		if err != nil {
			return "", err
		}
		listing = fmt.Appendf(listing, "%q %q\n", entry.Name(), content)
	}
	return folderPrefix + Digest(listing), err
}

// isTaken reports whether a step is complete, and has not been taken back.
func (s *staging) isTaken(t step) bool {
	return (t.New == "" || !exists(s.path(t.newPath()))) && (t.Old == "" || exists(s.path(t.oldPath())))
}

// isHalfTaken reports whether a file or folder has made way for one of the other kind, which is not there yet.
func (s *staging) isHalfTaken(t step) bool {
	return !t.isOneRename() && exists(s.path(t.newPath())) && exists(s.path(t.oldPath()))
}

func (s *staging) take(t step) error {
	if t.Old != "" && !t.isOneRename() && !s.isHalfTaken(t) {
		if err := s.rename(t.Path, t.oldPath()); err != nil {
			return err
		}
	}
	if t.New == "" {
		return nil
	}
	return s.rename(t.newPath(), t.Path)
}

func (s *staging) takeBack(t step) error {
	if t.New != "" && !t.isOneRename() && !s.isHalfTaken(t) {
		if err := s.rename(t.Path, t.newPath()); err != nil {
			return err
		}
	}
	if t.Old == "" {
		return nil
	}
	return s.rename(t.oldPath(), t.Path)
}

// writeJournal uses gob, which keeps a path that is not UTF-8 as it is.
func (s *staging) writeJournal(j journal) error {
	var text bytes.Buffer
	if err := gob.NewEncoder(&text).Encode(j); err != nil {
		return err
	}
	if err := create(s.path(draftPath), File{Bytes: text.Bytes(), Mode: 0o600}); err != nil {
		return err
	}
	return s.rename(draftPath, journalPath)
}

func (s *staging) readJournal() (journal, error) {
	var j journal
	text, err := s.home.ReadFile(journalPath)
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(text)).Decode(&j)
	}
	return j, err
}

// close ends a change whose steps are all taken, or all taken back.
func (s *staging) close(j journal) error {
	for _, guard := range j.Guards {
		beforeEachEffect()
		if filepath.Base(guard) != guardName {
			return fmt.Errorf("the journal in %s is damaged", Shown(s.path(stagingName)))
		}
		if err := s.home.Remove(guard); err != nil && !isAbsent(err) {
			return err
		}
	}
	_, err := s.empty()
	return err
}

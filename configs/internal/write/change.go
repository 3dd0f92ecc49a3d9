// Package write changes a user's files, for every command that does: all of them or none, even if the process is killed.
//
//	root, diags := write.Load(host)  // first finishes or undoes what a killed run left
//	change := write.NewChange()
//	change.DependOn(root)            // the change is refused if these files differ by the time it is made
//	change.Write["/repo/main.tf"] = write.File{Bytes: text, Mode: 0o644}
//	err := change.Apply()
//
// Apply works in a staging folder, .tofu-writing, in the deepest folder that holds the whole change:
//
//  1. It locks the staging folder, and waits for any other run whose staging folder is above one of its files.
//  2. It checks that the files that the change was computed from are as they were.
//  3. It stages each new file, a copy of each file that will be replaced, and a journal that lists the steps.
//  4. It puts a guard in each module that will change. A guard is a .tf file that no engine accepts, because no order
//     of steps makes every half-written module plan correctly.
//  5. It takes the steps, each of which is a rename: first it adds, then it replaces, and then it deletes.
//  6. It removes the guards, the journal and the staging folder.
//
// The operating system drops the lock of a killed run, so whoever gets the lock and finds a journal recovers from it.
package write

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"nigari/configs/tree"
	"nigari/configs/twin"
	"nigari/internal/sorted"
)

// File is the content of a file that is to be written.
type File struct {
	Bytes []byte
	Mode  fs.FileMode

	// Source is the path of a file to copy, without holding it in memory, if Bytes is nil.
	Source string
}

// Change is a set of files to write and delete. Its paths are absolute, and have no links but at their ends.
type Change struct {
	Write  map[string]File
	Delete []string // A folder goes with its last file.

	// FolderModes are the permissions of folders that have to be created. Others get the usual ones.
	FolderModes map[string]fs.FileMode

	// Expect has the [Digest] that each of these files must still have when the change is made, or "" if it must be absent.
	Expect map[string]string

	// loaded has the names of each module's files, by its folder. A configuration file that is not among them is new.
	loaded map[string]map[string]bool
}

// NewChange returns a change that does nothing yet.
func NewChange() *Change {
	return &Change{
		Write: map[string]File{}, FolderModes: map[string]fs.FileMode{},
		Expect: map[string]string{}, loaded: map[string]map[string]bool{},
	}
}

// DependOn records that the change was computed from a module, and from those that it reaches by local paths.
func (c *Change) DependOn(m *tree.Module) error {
	dir, err := Real(m.Dir)
	if err != nil || c.loaded[dir] != nil {
		return err
	}
	c.loaded[dir] = map[string]bool{}
	for _, file := range m.Files {
		name := filepath.Base(file.Name)
		c.Expect[filepath.Join(dir, name)], c.loaded[dir][withoutEngine(name)] = Digest(file.Bytes), true
	}
	for _, child := range m.Children {
		if child.Local {
			if err := c.DependOn(child); err != nil {
				return err
			}
		}
	}
	return nil
}

var configurationName = regexp.MustCompile(`^[^.].*\.((tf|tofu)(\.json)?|nigari\.hcl)$`)

// IsConfiguration reports whether Nigari or stock reads a file of this path as part of a module.
func IsConfiguration(name string) bool { return configurationName.MatchString(filepath.Base(name)) }

// IsModule reports whether a folder holds a configuration file.
func IsModule(dir string) bool {
	entries, _ := os.ReadDir(dir) // A folder that cannot be read is no module to any engine.
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return !entry.IsDir() && IsConfiguration(entry.Name()) })
}

// withoutEngine returns one name for the files that hide each other, such as main.tf, main.tofu and main.nigari.hcl.
func withoutEngine(name string) string {
	name, isJSON := strings.CutSuffix(name, ".json")
	return fmt.Sprint(twin.SourceFor(name), isJSON)
}

// ChangedError says that a file is no longer as the command read it.
func ChangedError(name string) error {
	return fmt.Errorf("%s changed while this command ran, perhaps through another run of it", Shown(name))
}

// checkExpected returns an error if a file is no longer what the change was computed from.
func (c *Change) checkExpected() error {
	for _, name := range sorted.Keys(c.Expect) {
		if now, err := DigestOf(name); err != nil {
			return err
		} else if now != c.Expect[name] {
			return ChangedError(name)
		}
	}
	for dir, loaded := range c.loaded {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			name := filepath.Join(dir, entry.Name())
			if !entry.IsDir() && IsConfiguration(name) && !loaded[withoutEngine(entry.Name())] && c.Expect[name] == "" {
				return ChangedError(name)
			}
		}
	}
	return nil
}

// paths returns all that is written or deleted, in order.
func (c *Change) paths() []string {
	return slices.Sorted(slices.Values(append(sorted.Keys(c.Write), c.Delete...)))
}

// Digest returns the SHA-256 of a text, in hexadecimal.
func Digest(text []byte) string { return fmt.Sprintf("%x", sha256.Sum256(text)) }

// DigestOf returns the [Digest] of a file, or "" if there is no file at that path. It follows links.
func DigestOf(name string) (string, error) {
	info, err := os.Stat(name)
	if isAbsent(err) || err == nil && !info.Mode().IsRegular() {
		return "", nil
	}
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return fmt.Sprintf("%x", sum.Sum(nil)), errors.Join(err, file.Close())
}

// isAbsent reports whether an error says that nothing is at a path, also because a file is where a folder would have to be.
func isAbsent(err error) bool { return os.IsNotExist(err) || errors.Is(err, syscall.ENOTDIR) }

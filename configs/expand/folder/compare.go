package folder

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"nigari/internal/sorted"
)

// manifestName is the file that lists what was written to a folder, which is how
// a later run tells its own files from other people's.
const manifestName = ".tofu-expand.json"

type manifest struct {
	Files map[string]string `json:"files"` // SHA-256 by path
}

func digest(text []byte) string { return fmt.Sprintf("%x", sha256.Sum256(text)) }

// Change is what it takes to bring a folder up to date.
type Change struct {
	Write  Tree
	Delete []string

	Damaged   string   // the list of an earlier run's files, if it cannot be read
	Foreign   []string // in the way, and not written by an earlier run
	Edited    []string // written by an earlier run, changed since, and in Write
	Abandoned []string // the same, but no longer wanted: these stay
}

// Paths returns all that would be written or deleted, in order.
func (c *Change) Paths() []string {
	return slices.Sorted(slices.Values(append(sorted.Keys(c.Write), c.Delete...)))
}

// Compare returns the change that makes dir hold the tree, and a list of its files.
func Compare(dir string, want Tree) (*Change, error) {
	var old manifest
	oldList, err := os.ReadFile(filepath.Join(dir, manifestName))
	if err == nil && (json.Unmarshal(oldList, &old) != nil || old.Files == nil) {
		return &Change{Damaged: manifestName}, nil
	} else if err != nil && !os.IsNotExist(err) {
		return nil, err
	}

	c, list := &Change{Write: Tree{}}, manifest{map[string]string{}}
	for _, name := range sorted.Keys(old.Files) {
		if _, wanted := want[name]; wanted || !filepath.IsLocal(name) {
			continue
		}
		switch have, obstacle, err := c.read(dir, name); {
		case err != nil:
			return nil, err
		case have == nil || obstacle != "":
		case digest(have.Bytes) == old.Files[name]:
			c.Delete = append(c.Delete, name)
		default:
			c.Abandoned = append(c.Abandoned, name)
		}
	}
	for _, name := range sorted.Keys(want) {
		file := want[name]
		list.Files[name] = digest(file.Bytes)
		switch have, obstacle, err := c.read(dir, name); {
		case err != nil:
			return nil, err
		case obstacle != "":
			c.Foreign = append(c.Foreign, obstacle)
		case have == nil:
			c.Write[name] = file
		case old.Files[name] == "":
			c.Foreign = append(c.Foreign, name)
		case !bytes.Equal(have.Bytes, file.Bytes) || have.Mode&0o100 != file.Mode&0o100:
			c.Write[name] = file
			if digest(have.Bytes) != old.Files[name] {
				c.Edited = append(c.Edited, name)
			}
		}
	}
	c.Foreign = slices.Compact(c.Foreign)
	newList, err := json.MarshalIndent(list, "", "  ")
	if newList = append(newList, '\n'); !bytes.Equal(newList, oldList) {
		c.Write[manifestName] = File{Bytes: newList, Mode: 0o644}
	}
	return c, err
}

// read returns the file at a path, or nil. The obstacle is a link on the way, or
// anything else that is not the file or folder it should be.
func (c *Change) read(dir, name string) (file *File, obstacle string, err error) {
	var way []string
	for step := path.Clean(name); step != "."; step = path.Dir(step) {
		way = append(way, step)
	}
	var info fs.FileInfo
	for i, step := range slices.Backward(way) {
		switch info, err = os.Lstat(filepath.Join(dir, step)); {
		case os.IsNotExist(err) || i > 0 && slices.Contains(c.Delete, step):
			return nil, "", nil
		case err != nil:
			return nil, "", err
		case i > 0 && !info.IsDir() || i == 0 && !info.Mode().IsRegular():
			return nil, step, nil
		}
	}
	text, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return nil, "", err
	}
	return &File{Bytes: text, Mode: info.Mode().Perm()}, "", nil
}

package folder

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"nigari/configs/internal/write"
	"nigari/configs/twin"
	"nigari/internal/sorted"
)

// Change is what it takes to bring a folder up to date.
type Change struct {
	Write  Tree
	Delete []string

	// Damaged is the name of the list of an earlier run's files, if that cannot be read. The change is then empty.
	Damaged string

	// Foreign are the paths that are in the way of the change, and that no earlier run wrote.
	Foreign []string

	// Edited are the files in Write that an earlier run wrote, and that someone has changed since.
	Edited []string

	// Abandoned are the files that someone has changed, and that are no longer wanted. They stay.
	Abandoned []string

	// compared has the digest of each file that the change goes by, or "" for one that was absent.
	compared map[string]string
}

// Paths returns all that would be written or deleted, in order.
func (c *Change) Paths() []string {
	return slices.Sorted(slices.Values(append(sorted.Keys(c.Write), c.Delete...)))
}

// Compare returns the change that makes dir hold the tree, and a list of its files.
func Compare(dir string, want Tree) (*Change, error) {
	return (&comparison{dir: dir}).run(want)
}

// CompareCheckout is [Compare] for a folder that is kept in version control. A file that differs only in the ends
// of its lines is up to date there, and a folder that needs no files needs no list.
func CompareCheckout(dir string, want Tree) (*Change, error) {
	return (&comparison{dir: dir, isCheckout: true}).run(want)
}

type comparison struct {
	Change
	dir        string
	isCheckout bool
	deleted    map[string]bool
}

func (c *comparison) run(want Tree) (*Change, error) {
	c.Write, c.compared, c.deleted = Tree{}, map[string]string{manifestName: ""}, map[string]bool{}
	oldList, err := os.ReadFile(filepath.Join(c.dir, manifestName))
	written := parseManifest(oldList)
	switch {
	case err == nil && written == nil:
		return &Change{Damaged: manifestName}, nil
	case err == nil:
		c.compared[manifestName] = write.Digest(oldList)
	case !os.IsNotExist(err):
		return nil, err
	}

	for _, name := range sorted.Keys(written) {
		if _, wanted := want[name]; !wanted && filepath.IsLocal(name) {
			if err := c.compareStale(name, written[name]); err != nil {
				return nil, err
			}
		}
	}
	digests := map[string]string{}
	for _, name := range sorted.Keys(want) {
		if digests[name], err = c.digest(want[name]); err != nil {
			return nil, err
		}
		if err := c.compareWanted(name, want[name], digests[name], cmp.Or(written[name], written[asIn020(name)])); err != nil {
			return nil, err
		}
	}
	c.Foreign = slices.Compact(c.Foreign)

	switch {
	case c.isCheckout && len(want) == 0 && written != nil:
		c.Delete = append(c.Delete, manifestName)
	case c.isCheckout && len(want) == 0:
	case written == nil || !maps.Equal(written, digests):
		c.Write[manifestName] = File{Bytes: formatManifest(digests), Mode: 0o644}
	}
	return &c.Change, nil
}

func (c *comparison) compareStale(name, written string) error {
	info, _, err := c.find(name)
	if err != nil || info == nil {
		return err
	}
	have, err := c.digestAt(name)
	if have == written {
		c.Delete, c.deleted[name] = append(c.Delete, name), true
	} else {
		c.Abandoned = append(c.Abandoned, name)
	}
	return errors.Join(err, c.goBy(name, have))
}

func (c *comparison) compareWanted(name string, file File, wanted, written string) error {
	switch info, obstacle, err := c.find(name); {
	case err != nil:
		return err
	case obstacle != "":
		c.Foreign = append(c.Foreign, obstacle)
	case info == nil:
		c.Write[name], c.compared[name] = file, ""
	case written == "":
		c.Foreign = append(c.Foreign, name)
	default:
		have, err := c.digestAt(name)
		if err != nil || have == wanted && info.Mode()&0o100 == file.Mode&0o100 {
			return err
		}
		if c.Write[name] = file; have != written && have != wanted {
			c.Edited = append(c.Edited, name)
		}
		return c.goBy(name, have)
	}
	return nil
}

// goBy records the exact content of a file that the change replaces or deletes.
func (c *comparison) goBy(name, digest string) (err error) {
	if c.isCheckout {
		digest, err = write.DigestOf(filepath.Join(c.dir, name))
	}
	c.compared[name] = digest
	return err
}

func (c *comparison) digestAt(name string) (string, error) {
	return c.digest(File{Source: filepath.Join(c.dir, name)})
}

// largestText is the size above which a file is taken to be no text, so that the ends of its lines count.
const largestText = 16 << 20

func (c *comparison) digest(file File) (string, error) {
	text := file.Bytes
	if text == nil && file.Source != "" {
		info, err := os.Stat(file.Source)
		if err != nil {
			return "", err
		}
		if !c.isCheckout || info.Size() > largestText {
			return write.DigestOf(file.Source)
		}
		if text, err = os.ReadFile(file.Source); err != nil {
			return "", err
		}
	}
	if c.isCheckout && len(text) <= largestText && !bytes.Contains(text, []byte{0}) {
		text = twin.Normal(text)
	}
	return write.Digest(text), nil
}

// find returns the file at a path, or nil if the change leaves nothing there. The obstacle is a link on
// the way, or anything else that is not the file or folder that it should be.
func (c *comparison) find(name string) (info fs.FileInfo, obstacle string, err error) {
	var way []string
	for step := path.Clean(name); step != "."; step = path.Dir(step) {
		way = append(way, step)
	}
	for i, step := range slices.Backward(way) {
		switch info, err = os.Lstat(filepath.Join(c.dir, step)); {
		case os.IsNotExist(err) || i > 0 && c.deleted[step]:
			return nil, "", nil
		case err != nil:
			return nil, "", err
		case i == 0 && info.IsDir() && c.isEmptied(step):
			return nil, "", nil
		case i > 0 && !info.IsDir() || i == 0 && !info.Mode().IsRegular():
			return nil, step, nil
		}
	}
	return info, "", nil
}

// isEmptied reports whether the change deletes every file in and below a folder.
func (c *comparison) isEmptied(dir string) bool {
	entries, err := os.ReadDir(filepath.Join(c.dir, dir))
	return err == nil && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		name := path.Join(dir, entry.Name())
		return !c.deleted[name] && (!entry.IsDir() || !c.isEmptied(name))
	})
}

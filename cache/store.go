package cache

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"time"
)

const (
	// sizeLimit is the most that all entries take together, in bytes.
	sizeLimit = 256 << 20

	// leastSize is what a small entry counts for, so that sizeLimit also bounds their number.
	leastSize = 64 << 10
)

// store is a folder with one file for each entry. A file holds its content, and then a
// digest of its name and content, so that damage shows. It is written under another name
// and renamed, so processes that share a store need no lock.
type store struct {
	dir   string
	limit int64
}

type entryKind string

const (
	checksumEntry entryKind = "checksum"
	schemaEntry   entryKind = "schema"
)

// entryName names the entry for a key. The key itself is not kept, since it may hold secrets.
func entryName(kind entryKind, key ...string) string {
	return fmt.Sprintf("%s-%x", kind, sha256.Sum256(fmt.Appendf(nil, "%q", key)))
}

// ownFile matches the names of entries, and of those that a killed process left half written.
var ownFile = regexp.MustCompile(`^(checksum|schema)-[0-9a-f]{64}(\.\w+)?$`)

func digest(name string, content []byte) []byte {
	sum := sha256.New()
	sum.Write([]byte(name))
	sum.Write(content)
	return sum.Sum(nil)
}

// open checks the folder after opening it, so that it cannot be swapped for another in between.
func (s store) open() (*os.Root, error) {
	root, err := os.OpenRoot(s.dir)
	if err != nil {
		return nil, err
	}
	if info, err := root.Stat("."); err != nil || !isPrivate(info) {
		_ = root.Close()
		return nil, fmt.Errorf("the cache folder %s must belong to this user, and be closed to all others (mode 700)", s.dir)
	}
	return root, nil
}

var errDamaged = errors.New("the entry is damaged")

// read returns an entry's content, and marks the entry as used.
func (s store) read(name string) ([]byte, error) {
	root, err := s.open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	file, err := root.OpenFile(name, readFlags, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || !isPrivate(info) || info.Size() < sha256.Size || info.Size() > s.limit {
		return nil, errDamaged
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, err
	}
	content, sum := data[:len(data)-sha256.Size], data[len(data)-sha256.Size:]
	if !bytes.Equal(sum, digest(name, content)) {
		return nil, errDamaged
	}
	_ = root.Chtimes(name, time.Time{}, time.Now()) // A store that is read-only still serves.
	return content, nil
}

func (s store) write(name string, content []byte) error {
	root, err := s.open()
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	draft := name + "." + rand.Text()
	if err = root.WriteFile(draft, slices.Concat(content, digest(name, content)), 0o600); err == nil {
		err = root.Rename(draft, name)
	}
	if err != nil {
		_ = root.Remove(draft)
		return err
	}
	s.trim(root)
	return nil
}

// trim removes the entries that were used longest ago, until the rest are within the limit.
// It ignores errors, because another process may be removing the same ones.
func (s store) trim(root *os.Root) {
	entries, _ := fs.ReadDir(root.FS(), ".")
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && ownFile.MatchString(entry.Name()) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, file := range files {
		if total += max(file.Size(), leastSize); total > s.limit {
			_ = root.Remove(file.Name())
		}
	}
}

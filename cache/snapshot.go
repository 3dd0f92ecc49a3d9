package cache

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// stamp is what the file system says about one name in a package. A program can set a
// file's modification time, but the kernel sets its change time, at each write and at
// each change of the other fields.
type stamp struct {
	name              string
	device, inode     uint64
	size              int64
	modified, changed time.Time
}

// snapshot has a stamp for each folder and file in a package, in the order of their names.
// A symbolic link has the stamp of the file that it leads to, which is what gets hashed.
// A link that is replaced shows in the stamp of its folder too.
type snapshot []stamp

func takeSnapshot(dir string) (snapshot, error) {
	var files snapshot
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		file, err := stampOf(path, entry.IsDir())
		if err != nil {
			return err
		}
		file.name, err = filepath.Rel(dir, path)
		files = append(files, file)
		return err
	})
	return files, err
}

// String is the same for two snapshots only if all their stamps are.
func (s snapshot) String() string {
	var text strings.Builder
	for _, f := range s {
		fmt.Fprintf(&text, "%q %d %d %d %d %d\n", f.name, f.device, f.inode, f.size, f.modified.UnixNano(), f.changed.UnixNano())
	}
	return text.String()
}

// A file system's clock moves in ticks, and two writes in one tick leave the same times.
// These margins are well above a tick: that of a kernel is 10 ms at most, and some file
// systems keep whole seconds.
const (
	fineMargin   = 250 * time.Millisecond
	coarseMargin = 3 * time.Second
)

// changedNear reports whether a file could change after now, and still keep its stamp.
func (s snapshot) changedNear(now time.Time) bool {
	return slices.ContainsFunc(s, func(f stamp) bool {
		limit := now.Add(-fineMargin)
		if f.changed.Nanosecond() == 0 {
			limit = now.Add(-coarseMargin)
		}
		return f.changed.After(limit) || f.modified.After(limit)
	})
}

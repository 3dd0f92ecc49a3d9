//go:build linux || darwin || freebsd

package cache

import (
	"fmt"
	"io/fs"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// readFlags open a file for reading. With them a named pipe in its place does not block.
const readFlags = os.O_RDONLY | unix.O_NONBLOCK

// stampOf opens the file, as hashing it would. That proves that it can still be read,
// and makes a network file system ask its server for the times.
func stampOf(path string, isFolder bool) (stamp, error) {
	if info, err := os.Stat(path); err != nil {
		return stamp{}, err
	} else if !isFolder && !info.Mode().IsRegular() {
		return stamp{}, fmt.Errorf("%s is not a regular file", path)
	}
	fd, err := unix.Open(path, readFlags|unix.O_CLOEXEC, 0)
	if err != nil {
		return stamp{}, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	defer func() { _ = unix.Close(fd) }()

	var system unix.Statfs_t
	if err := unix.Fstatfs(fd, &system); err != nil || !keepsChangeTimes(&system) {
		return stamp{}, fmt.Errorf("%s is on a file system that is not known to keep change times", path)
	}
	var file unix.Stat_t
	err = unix.Fstat(fd, &file)
	return stamp{
		device:   widen(file.Dev),
		inode:    file.Ino,
		size:     file.Size,
		modified: time.Unix(file.Mtim.Unix()),
		changed:  time.Unix(file.Ctim.Unix()),
	}, err
}

// widen converts a field whose type depends on the platform.
func widen[N int32 | uint32 | int64 | uint64](n N) uint64 { return uint64(n) }

// isPrivate reports whether a file is this user's, and closed to all others.
func isPrivate(info fs.FileInfo) bool {
	return int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() && info.Mode().Perm()&0o077 == 0
}

//go:build darwin || freebsd

package cache

import (
	"slices"

	"golang.org/x/sys/unix"
)

// keepsChangeTimes is true of the file systems on which a program cannot choose a file's
// change time. FAT and many FUSE file systems report the modification time in its place.
func keepsChangeTimes(system *unix.Statfs_t) bool {
	return slices.Contains([]string{"apfs", "hfs", "ufs", "zfs", "tmpfs", "nfs"}, unix.ByteSliceToString(system.Fstypename[:]))
}

package cache

import "golang.org/x/sys/unix"

// zfsMagic is the number of ZFS, which is not part of the kernel and so has no name in its headers.
const zfsMagic = 0x2fc12fc1

// keepsChangeTimes is true of the file systems on which a program cannot choose a file's
// change time. FAT and many FUSE file systems report the modification time in its place.
func keepsChangeTimes(system *unix.Statfs_t) bool {
	switch uint32(widen(system.Type)) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, zfsMagic,
		unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, unix.NFS_SUPER_MAGIC:
		return true
	}
	return false
}

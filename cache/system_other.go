//go:build !(linux || darwin || freebsd)

package cache

import (
	"errors"
	"io/fs"
	"os"
)

const readFlags = os.O_RDONLY

// stampOf always fails, so that nothing is remembered on this platform.
func stampOf(string, bool) (stamp, error) {
	return stamp{}, errors.New("the change times of files cannot be relied on on this platform")
}

func isPrivate(fs.FileInfo) bool { return false }

// Package cache is the opt-in provider cache. It remembers two things that are slow to
// get from a large provider: the checksum of its package, and its schema.
//
//	pkg := cache.Lookup(packageDir, workingDirs, hashFolder)
//	if pkg != nil && slices.Contains(lockedChecksums, pkg.Checksum) {
//		schema, found := cache.LoadSchema[Schema](pkg, name)
//	}
//
// Nothing here fails. Whatever cannot be read, written or trusted is logged and counts as
// absent, and the caller then does what it would do without a cache.
package cache

import (
	"errors"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// switchVariable is the environment variable that switches the cache on.
const switchVariable = "NIGARI_PROVIDER_CACHE"

// Package is a provider's unpacked package, whose checksum is known.
type Package struct {
	Checksum string

	dir   string   // the package's folder, with no symbolic link in its path
	files snapshot // what the folder held when it had that checksum
	store store
}

// Lookup returns the package in dir with its checksum, which is either remembered, or
// comes from hash and is remembered from now on. The cache is never kept in one of workingDirs.
//
// The result is nil if the cache is off or cannot vouch for the package.
func Lookup(dir string, workingDirs []string, hash func(dir string) (string, error)) *Package {
	if on, _ := strconv.ParseBool(os.Getenv(switchVariable)); !on {
		return nil
	}
	pkg, err := lookup(dir, workingDirs, hash, time.Now())
	if err != nil {
		log.Printf("[WARN] provider cache: not used for %s: %s", dir, err)
	}
	return pkg
}

var (
	errTooRecent = errors.New("a file changed too recently for its times to show another change, or has a time in the future")
	errChanged   = errors.New("the package changed while it was in use")
)

func lookup(dir string, workingDirs []string, hash func(string) (string, error), now time.Time) (*Package, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	pkg := &Package{dir: dir}
	if pkg.files, err = takeSnapshot(dir); err != nil {
		return nil, err
	}
	if pkg.files.changedNear(now) {
		return nil, errTooRecent
	}
	if pkg.store, err = userStore(workingDirs); err != nil {
		return nil, err
	}

	entry := entryName(checksumEntry, pkg.files.String())
	if sum, err := pkg.store.read(entry); err == nil {
		log.Printf("[INFO] provider cache: remembered the checksum of %s", dir)
		pkg.Checksum = string(sum)
		return pkg, nil
	}
	log.Printf("[INFO] provider cache: hashing %s", dir)
	if pkg.Checksum, err = hash(dir); err != nil {
		return nil, err
	}
	if err := pkg.checkUnchanged(); err != nil {
		return nil, err
	}
	if err := pkg.store.write(entry, []byte(pkg.Checksum)); err != nil {
		log.Printf("[WARN] provider cache: cannot keep the checksum of %s: %s", dir, err)
	}
	return pkg, nil
}

// checkUnchanged returns an error unless the files are still those that the checksum is of.
func (p *Package) checkUnchanged() error {
	files, err := takeSnapshot(p.dir)
	if err == nil && files.String() != p.files.String() {
		return errChanged
	}
	return err
}

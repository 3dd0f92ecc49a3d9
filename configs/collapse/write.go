package collapse

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
)

// writeAll changes all of the files or none. It first writes both versions of
// each beside it, so that going on and going back are only renames, which do
// not fail for lack of space.
func writeAll(files []rewritten) hcl.Diagnostics {
	stage, err := os.MkdirTemp(".", ".collapse-")
	if err != nil {
		return unwritten(err)
	}
	staged := func(f rewritten, version string) string { return filepath.Join(stage, filepath.Base(f.name)+version) }
	for _, f := range files {
		if err := prepare(f, staged(f, ".old"), staged(f, ".new")); err != nil {
			return unwritten(errors.Join(err, os.RemoveAll(stage)))
		}
	}
	for i, f := range files {
		if f.isDeleted() {
			err = os.Remove(f.name)
		} else {
			err = os.Rename(staged(f, ".new"), f.name)
		}
		if err == nil {
			continue
		}
		for _, done := range files[:i] {
			if undoErr := os.Rename(staged(done, ".old"), done.name); undoErr != nil {
				return failure("Some files are changed", fmt.Sprintf("Writing failed (%s), and so did going back (%s). Restore the files from the .old ones in %s.", err, undoErr, stage))
			}
		}
		return unwritten(errors.Join(err, os.RemoveAll(stage)))
	}
	if err := os.RemoveAll(stage); err != nil {
		return hcl.Diagnostics{{Severity: hcl.DiagWarning, Summary: "Cannot clean up", Detail: fmt.Sprintf("The files are written, but %s is left over: %s. Delete it.", stage, err)}}
	}
	return nil
}

func unwritten(err error) hcl.Diagnostics {
	return failure("Cannot write the files", fmt.Sprintf("No file was changed: %s.", err))
}

func prepare(f rewritten, old, fresh string) error {
	info, err := os.Stat(f.name)
	if err != nil {
		return err
	}
	mode := info.Mode().Perm()
	if mode&0o200 == 0 {
		return fmt.Errorf("%s is read-only. Make it writable, and run the command again", f.name)
	}
	// Chmod restores what the umask took away.
	return errors.Join(os.WriteFile(old, []byte(f.source), mode), os.WriteFile(fresh, f.bytes(), mode), os.Chmod(old, mode), os.Chmod(fresh, mode))
}

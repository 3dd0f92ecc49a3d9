package main

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// editsFile is the one file in a patch's folder that is not copied into the tree.
const editsFile = "edits.patch"

// patch is one commit on top of upstream, which is kept as a folder:
//
//	patches/add-a-command/edits.patch              its message, and its edits to upstream's files
//	patches/add-a-command/internal/command/new.go  a file that it adds
type patch struct {
	name  string             // the folder below patches/
	edits string             // a mail as "git format-patch" writes it, less the new files
	files map[string]newFile // by their path in the tree
}

type newFile struct {
	mode fs.FileMode // 0o644 or 0o755, the two that git knows
	text string
}

func (p *project) readPatch(name string) (patch, error) {
	folder := os.DirFS(p.path("patches", name))
	edits, err := fs.ReadFile(folder, editsFile)
	if err != nil {
		return patch{}, fmt.Errorf("%s lists %s: restore patches/%[2]s/%s or delete the line: %w", seriesFile, name, editsFile, err)
	}
	files := map[string]newFile{}
	err = fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path == editsFile {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if !info.Mode().IsRegular() {
			return fmt.Errorf("patches/%s/%s is not an ordinary file: replace it with one, or delete it", name, path)
		}
		mode := fs.FileMode(0o644)
		if info.Mode()&0o100 != 0 {
			mode = 0o755
		}
		text, err := fs.ReadFile(folder, path)
		files[path] = newFile{mode, string(text)}
		return err
	})
	return patch{name, string(edits), files}, err
}

// writePatch creates the patch's folder.
func (p *project) writePatch(each patch) error {
	files := maps.Clone(each.files)
	files[editsFile] = newFile{0o644, each.edits}
	for name, file := range files {
		path := p.path("patches", each.name, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(file.text), file.mode); err != nil {
			return err
		}
	}
	return nil
}

// mail joins a patch's folder into one input for "git am". Git then holds the
// new files too, and keeps them while somebody mends a patch that did not apply.
func (p *project) mail(each patch) (string, error) {
	mail := strings.TrimSuffix(each.edits, "\n") + "\n"
	for _, path := range slices.Sorted(maps.Keys(each.files)) {
		cmd := p.gitCommand("diff", "--no-index", "--binary", "--", "/dev/null", path)
		cmd.Dir = p.path("patches", each.name)
		diff, err := output(cmd)
		if diff == "" { // The exit status is 1 for a difference as for a failure.
			return "", fmt.Errorf("reading patches/%s/%s: %w", each.name, path, err)
		}
		mail += diff
	}
	return mail, nil
}

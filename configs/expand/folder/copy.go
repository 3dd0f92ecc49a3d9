// Package folder reads a module's folder, and writes a tree of files all at once.
package folder

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// File is one file of a [Tree].
type File struct {
	Bytes []byte
	Mode  fs.FileMode

	Source string // where a copied file really is, with links followed
}

// Tree holds files by their paths, which have slashes and stay inside it.
type Tree map[string]File

// Copy adds what a folder holds, at a path in the tree, but for state, plans and
// the folders of tools. It follows links, and leaves out the folders that skip
// names by their real paths.
func (t Tree) Copy(dir, at string, skip func(dir string) bool) error {
	return t.copy([]string{dir}, at, skip)
}

func (t Tree) copy(above []string, at string, skip func(string) bool) error {
	dir := above[len(above)-1]
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if isLeftOut(entry.Name()) {
			continue
		}
		name, target := filepath.Join(dir, entry.Name()), path.Join(at, entry.Name())
		info, err := os.Stat(name)
		switch {
		case os.IsNotExist(err): // A link to nothing, such as an editor's lock.
		case err != nil:
			return err
		case info.IsDir():
			if name, err = filepath.EvalSymlinks(name); err != nil {
				return err
			}
			if skip(name) {
				continue
			}
			if slices.ContainsFunc(above, func(dir string) bool { return Contains(name, dir) }) {
				return fmt.Errorf("%s links to a folder that holds it", filepath.Join(dir, entry.Name()))
			}
			if err := t.copy(append(above, name), target, skip); err != nil {
				return err
			}
		case info.Mode().IsRegular():
			text, err := os.ReadFile(name)
			if err != nil {
				return err
			}
			if name, err = filepath.EvalSymlinks(name); err != nil {
				return err
			}
			if !isStateOrPlan(text) {
				t[target] = File{Bytes: text, Mode: info.Mode().Perm(), Source: name}
			}
		}
	}
	return nil
}

func isLeftOut(name string) bool {
	return slices.Contains([]string{".terraform", ".terraform.d", ".terragrunt-cache", ".git", ".hg", ".svn", "crash.log", manifestName}, name) ||
		strings.Contains(name+".", ".tfstate.") || strings.HasSuffix(name, ".tfplan")
}

// isStateOrPlan goes by content, since -out and -state take any name, and both hold secrets.
func isStateOrPlan(text []byte) bool {
	if bytes.HasPrefix(text, []byte("PK")) {
		archive, err := zip.NewReader(bytes.NewReader(text), int64(len(text)))
		return err == nil && slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == "tfplan" })
	}
	var keys struct {
		Version    json.RawMessage `json:"terraform_version"`
		Lineage    json.RawMessage `json:"lineage"`
		Format     json.RawMessage `json:"format_version"`
		Encryption json.RawMessage `json:"encryption_version"`
	}
	return json.Unmarshal(text, &keys) == nil && (keys.Encryption != nil || keys.Version != nil && (keys.Lineage != nil || keys.Format != nil))
}

// Contains reports whether one absolute path is another, or above it.
func Contains(outer, inner string) bool {
	rel, err := filepath.Rel(outer, inner)
	return err == nil && filepath.IsLocal(rel)
}

// Real returns an absolute path without links, of which the end need not exist.
func Real(name string) (string, error) {
	real, err := filepath.EvalSymlinks(name)
	if os.IsNotExist(err) && filepath.Dir(name) != name {
		parent, err := Real(filepath.Dir(filepath.Clean(name)))
		return filepath.Join(parent, filepath.Base(name)), err
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	if filepath.IsAbs(real) {
		return real, nil
	}
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	return filepath.Join(here, real), err
}

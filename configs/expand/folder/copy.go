// Package folder copies modules' folders into a tree of files, and brings an output folder up to date with such a tree.
//
// The output folder keeps a list of the files that were written to it, .tofu-expand.json. So for a tree of
// main.tf alone, [Compare] replaces main.tf, deletes an old.tf that the list has, and leaves terraform.tfstate alone.
package folder

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"nigari/configs/internal/write"
)

// File is one file of a [Tree].
type File struct {
	Bytes []byte
	Mode  fs.FileMode

	// Source is where a copied file really is, with links followed. If Bytes is nil, the content is read from there.
	Source string
}

// Tree holds files by their paths, which have slashes and stay inside it.
type Tree map[string]File

// Copy adds what a folder holds, at a path in the tree, but for state, plans and
// the folders of tools. It follows links, and leaves out the folders that skip
// names by their real paths. It reads each file into memory, which a [Copier] does not.
func (t Tree) Copy(dir, at string, skip func(dir string) bool) (err error) {
	c := NewCopier()
	if err := c.Copy(dir, at, func(_, real string, isFolder bool) bool { return isFolder && skip(real) }); err != nil {
		return err
	}
	for name, file := range c.Files {
		if file.Bytes, err = os.ReadFile(file.Source); err != nil {
			return err
		}
		t[name] = file
	}
	return nil
}

// Copier collects files to copy, without their content, and the permissions of their folders.
type Copier struct {
	Files       Tree
	FolderModes map[string]fs.FileMode
}

// NewCopier returns a copier without files.
func NewCopier() *Copier { return &Copier{Tree{}, map[string]fs.FileMode{}} }

// Skip chooses what to leave out, by its path in the copied folder and its path with links followed.
type Skip func(name, real string, isFolder bool) bool

// Copy adds what a folder holds, at a path in the tree, but for state, plans and the folders of tools. It follows links.
func (c *Copier) Copy(dir, at string, skip Skip) error {
	return c.copy([]string{dir}, at, ".", skip)
}

// copy adds the last of the real folders in way, whose path in the first is below.
func (c *Copier) copy(way []string, at, below string, skip Skip) error {
	dir := way[len(way)-1]
	info, err := os.Stat(dir)
	if err != nil {
		return err
	}
	c.FolderModes[path.Join(at, below)] = info.Mode().Perm()
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if isLeftOut(entry.Name()) {
			continue
		}
		name, real := path.Join(below, entry.Name()), filepath.Join(dir, entry.Name())
		info, err := os.Stat(real)
		if err == nil && entry.Type() != 0 {
			real, err = filepath.EvalSymlinks(real)
		}
		switch {
		case os.IsNotExist(err): // A link to nothing, such as an editor's lock.
		case err != nil:
			return err
		case skip(name, real, info.IsDir()):
		case info.IsDir() && slices.ContainsFunc(way, func(above string) bool { return Contains(real, above) }):
			return fmt.Errorf("%s links to a folder that holds it", filepath.Join(dir, entry.Name()))
		case info.IsDir():
			if err := c.copy(append(way, real), at, name, skip); err != nil {
				return err
			}
		case info.Mode().IsRegular():
			if secret, err := isStateOrPlan(real); err != nil {
				return err
			} else if !secret {
				c.Files[path.Join(at, name)] = File{Mode: info.Mode().Perm(), Source: real}
			}
		}
	}
	return nil
}

func isLeftOut(name string) bool {
	return slices.Contains([]string{".terraform", ".terraform.d", ".terragrunt-cache", ".git", ".hg", ".svn", "crash.log", manifestName}, name) ||
		strings.Contains(name+".", ".tfstate.") || strings.HasSuffix(name, ".tfplan") || write.IsTemporary(name)
}

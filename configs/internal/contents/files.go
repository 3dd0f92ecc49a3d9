package contents

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/internal/traverse"
)

// A module's files have a part in its plan too, as the text of a template does. So
// a path that an expression spells out brings what is there into its fingerprint.

// writtenFiles are the arguments that name a file which a provider writes. It may be
// there after an apply, and hold a secret.
var writtenFiles = []string{"filename", "output_path"}

// attribute writes the value of an attribute with write.
func (p *printer) attribute(name string, expr hclsyntax.Expression, write func(hclsyntax.Expression)) {
	outer := p.skipFiles
	p.skipFiles = slices.Contains(writtenFiles, name)
	write(expr)
	p.skipFiles = outer
}

func (p *printer) call(e *hclsyntax.FunctionCallExpr) {
	name, outer := strings.TrimPrefix(e.Name, "core::"), p.skipFiles
	if readsFile := strings.HasPrefix(name, "file") || name == "templatefile"; readsFile && len(e.Args) > 0 {
		p.skipFiles = false
		// A relative path starts at the working directory, which is the top module's if that is a root.
		if path, ok := constantString(e.Args[0]); ok && filepath.IsLocal(path) {
			p.file(p.top.Dir, path)
		}
		if name == "fileset" && len(e.Args) == 2 && isModulePath(e.Args[0]) {
			pattern, _ := constantString(e.Args[1])
			if i := strings.IndexAny(pattern, "*?[{"); i >= 0 {
				pattern = pattern[:i]
			}
			p.file(p.at.Dir, pattern[:strings.LastIndexByte(pattern, '/')+1])
			p.skipFiles = true
		}
	}
	if name == "lookup" && len(e.Args) > 1 {
		key, _ := constantString(e.Args[1])
		p.useAttribute(key)
	}
	p.operation(name+map[bool]string{true: "..."}[e.ExpandFinal], e.Args...)
	p.skipFiles = outer
}

// modulePath writes a template that starts with "${path.module}/", and reports
// whether it is one. Its parts are text and expressions in turn, with text at both ends.
func (p *printer) modulePath(parts []hclsyntax.Expression) bool {
	start, _ := parts[0].Value(nil)
	rest, _ := parts[2].Value(nil)
	if start.AsString() != "" || !isModulePath(parts[1]) {
		return false
	}
	p.write("path.module", p.at.localSource())
	p.node("template", parts[2:]...)
	path := rest.AsString()
	if len(parts) > 3 { // The rest is computed, so any file in the folder may be meant.
		path = path[:strings.LastIndexByte(path, '/')+1]
	}
	p.file(p.at.Dir, path)
	return true
}

func isModulePath(expr hclsyntax.Expression) bool {
	return traverse.NameAfter("path", referenceIn(expr)) == "module"
}

// localSource is what the value of path.module depends on. For a remote module that is the call's address alone.
func (s *site) localSource() string {
	if s.Local {
		return s.Source
	}
	return ""
}

// file writes the content of a file, or of all files in a folder.
func (p *printer) file(dir, relative string) {
	path := filepath.Join(dir, relative)
	info, err := os.Stat(path)
	toDir, _ := filepath.Rel(path, dir)
	switch {
	case p.skipFiles:
	case p.hiding != public && !p.withSecrets:
		p.secret = true
	case err != nil:
		p.write("no file")
	case info.IsDir() && (!p.withSecrets || filepath.IsLocal(toDir)):
		// Any file of a folder may be a secret, and the module's own folder holds much that no plan reads.
		p.files = true
	default:
		if p.fileHashes[path].hash == "" {
			p.fileHashes[path] = hashFiles(path)
		}
		p.write(p.fileHashes[path].hash)
		p.crlf += p.fileHashes[path].crlf
	}
}

// fileHash takes CRLF for LF, and counts the files that have it.
type fileHash struct {
	hash string
	crlf int
}

func hashFiles(top string) fileHash {
	var all []byte
	crlf := 0
	top, _ = filepath.EvalSymlinks(top)
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, _ error) error {
		if path != top && strings.HasPrefix(entry.Name(), ".") && entry.IsDir() {
			return filepath.SkipDir
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			content, _ := os.ReadFile(path) // What cannot be read counts as empty.
			plain := bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
			if len(plain) < len(content) {
				crlf++
			}
			all = fmt.Appendf(all, "%q %s\n", filepath.ToSlash(strings.TrimPrefix(path, top)), hashOf(plain))
		}
		return nil
	})
	return fileHash{hashOf(all), crlf}
}

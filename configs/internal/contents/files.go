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
	"github.com/zclconf/go-cty/cty"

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
		if path, diags := e.Args[0].Value(nil); !diags.HasErrors() && path.Type() == cty.String && path.IsKnown() && !path.IsNull() {
			if filepath.IsLocal(path.AsString()) {
				p.file(p.top.Dir, path.AsString())
			}
		}
	}
	p.operation(name+map[bool]string{true: "..."}[e.ExpandFinal], e.Args...)
	p.skipFiles = outer
}

// modulePath writes a template that starts with "${path.module}/", and reports
// whether it is one. Its parts are text and expressions in turn, with text at both ends.
func (p *printer) modulePath(parts []hclsyntax.Expression) bool {
	start, _ := parts[0].Value(nil)
	rest, _ := parts[2].Value(nil)
	if start.AsString() != "" || traverse.NameAfter("path", referenceIn(parts[1])) != "module" {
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
		p.gaps.secret = true
	case err != nil:
		p.write("no file")
	case info.IsDir() && (!p.withSecrets || filepath.IsLocal(toDir)):
		// Any file of a folder may be a secret, and the module's own folder holds much that no plan reads.
		p.gaps.files = true
	default:
		if p.fileHashes[path] == "" {
			p.fileHashes[path] = hashFiles(path)
		}
		p.write(p.fileHashes[path])
	}
}

// hashFiles takes CRLF for LF, since git may check out either.
func hashFiles(top string) string {
	var all []byte
	top, _ = filepath.EvalSymlinks(top)
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, _ error) error {
		if path != top && strings.HasPrefix(entry.Name(), ".") && entry.IsDir() {
			return filepath.SkipDir
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			content, _ := os.ReadFile(path) // What cannot be read counts as empty.
			all = fmt.Appendf(all, "%q %s\n", filepath.ToSlash(strings.TrimPrefix(path, top)), hashOf(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))))
		}
		return nil
	})
	return hashOf(all)
}

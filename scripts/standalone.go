package main

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const standaloneDir = "dist/standalone"

// linkedFolders hold our packages that the binary imports.
var linkedFolders = []string{"cache", "configs", "experiments", "graph", "internal", "lang", "version"}

// movedFolder is their place in a self-contained tree.
const movedFolder = "internal/nigari"

var movedImports = strings.NewReplacer(`"nigari/`, `"`+upstreamModule+"/"+movedFolder+"/")

// standalone writes a series that needs nothing but upstream's tree. It makes
// the series in a plain copy of that tree, and so proves that it applies and builds.
func (p *project) standalone() error {
	s, err := p.readSeries()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "nigari-standalone")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	plain := &project{root: dir, upstream: p.upstream, log: io.Discard}
	if err := plain.createTree(); err != nil {
		return err
	}
	if err := p.copyPackages(plain.path(treeDir, movedFolder)); err != nil {
		return err
	}
	if err := plain.gitEach([]string{"add", "--all", "--force"}, []string{"commit", "--quiet", "--message", "Add Nigari's packages"}); err != nil {
		return err
	}
	for _, each := range s {
		mail, err := p.mail(each)
		if err != nil {
			return err
		}
		am := plain.gitCommand(amArgs()...)
		am.Stdin = strings.NewReader(movedImports.Replace(mail))
		if _, err := output(am); err != nil {
			return errors.Join(errors.New("patches/"+each.name+` does not apply. Run "make apply" to mend it`), err)
		}
	}
	p.say("Checking that the series builds in a plain tree. This takes a few minutes.")
	if err := stream(goCommand(plain.path(treeDir), "off", "build", "-o", os.DevNull, "./cmd/tofu")); err != nil {
		return err
	}
	if err := os.RemoveAll(p.path(standaloneDir)); err != nil {
		return err
	}
	if _, err := plain.git("format-patch", "--zero-commit", "--no-signature", "--output-directory", p.path(standaloneDir), upstreamTag); err != nil {
		return err
	}
	p.say("Wrote " + standaloneDir + `. Apply it to OpenTofu ` + p.upstream.Version + ` with "git am".`)
	return nil
}

// copyPackages copies our packages below dir, with their imports moved.
func (p *project) copyPackages(dir string) error {
	for _, folder := range linkedFolders {
		if err := os.CopyFS(filepath.Join(dir, folder), os.DirFS(p.path(folder))); err != nil {
			return err
		}
	}
	return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		source, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return os.WriteFile(path, []byte(movedImports.Replace(string(source))), 0o644)
	})
}

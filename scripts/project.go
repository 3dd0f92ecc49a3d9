package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
)

const upstreamModule = "github.com/opentofu/opentofu"

// treeDir is where the patched copy of upstream lives, relative to the project.
const treeDir = ".build/opentofu"

// project is a checkout of Nigari with the upstream release that it pins.
type project struct {
	root     string
	upstream release
	log      io.Writer
}

func openProject() (*project, error) {
	root, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	upstream, err := download(root, upstreamModule)
	return &project{root, upstream, os.Stderr}, err
}

func (p *project) path(elem ...string) string {
	return filepath.Join(p.root, filepath.Join(elem...))
}

func (p *project) say(message string) {
	_, _ = fmt.Fprintln(p.log, message)
}

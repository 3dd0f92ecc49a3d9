package main

import (
	"encoding/json"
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

// release is a version of OpenTofu in the Go module cache.
type release struct {
	Version string
	Dir     string
}

func openProject() (*project, error) {
	root, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	p := &project{root: root, log: os.Stderr}
	out, err := output(goCommand(root, "off", "mod", "download", "-json", upstreamModule))
	if err != nil {
		return nil, fmt.Errorf("downloading OpenTofu: %w\n%s", err, out)
	}
	return p, json.Unmarshal([]byte(out), &p.upstream)
}

func (p *project) path(elem ...string) string {
	return filepath.Join(p.root, filepath.Join(elem...))
}

func (p *project) say(message string) {
	_, _ = fmt.Fprintln(p.log, message)
}

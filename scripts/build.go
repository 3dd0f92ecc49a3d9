package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
)

// workspaceFile joins the patched tree and our packages. The go tool finds it
// from inside the tree, so no patch has to touch upstream's go.mod.
const workspaceFile = ".build/go.work"

// linkModule requires our module on the tree's behalf. Ours cannot be a member
// of the workspace itself: it contains the tree, and "go run FILE" there, which
// upstream's tests use, would take the file for ours.
const linkModule = "module link\n\ngo %s\n\nrequire nigari v0.0.0\n"

// writeWorkspace repeats upstream's godebug settings, because Go ignores a
// go.mod's in a workspace.
func (p *project) writeWorkspace() error {
	mod, err := readGoMod(p.path(treeDir))
	if err != nil {
		return err
	}
	work := fmt.Appendf(nil, "go %s\n\nuse ./link\nuse ./opentofu\n\nreplace nigari => ../\n\n", mod.Go)
	for _, setting := range mod.GoDebug {
		work = fmt.Appendf(work, "godebug %s=%s\n", setting.Key, setting.Value)
	}
	return errors.Join(
		os.MkdirAll(p.path(".build", "link"), 0o755),
		os.WriteFile(p.path(workspaceFile), work, 0o644),
		os.WriteFile(p.path(".build", "link", "go.mod"), fmt.Appendf(nil, linkModule, mod.Go), 0o644),
	)
}

// goInTree prepares the go tool to run in the patched tree.
func (p *project) goInTree(args ...string) *exec.Cmd {
	return goCommand(p.path(treeDir), p.path(workspaceFile), args...)
}

func (p *project) build() error {
	if err := p.apply(); err != nil {
		return err
	}
	return p.compilePatched(p.binary("tofu"), host)
}

func (p *project) compilePatched(binary string, t platform) error {
	return p.compile(binary, t, p.path(treeDir), p.path(workspaceFile))
}

// adversary compiles the tests' binary, which visits a graph's vertices in an order that is meant to find a missing edge.
func (p *project) adversary() error {
	if err := p.apply(); err != nil {
		return err
	}
	return p.compile(p.binary("tofu-adversary"), host, p.path(treeDir), p.path(workspaceFile), "-tags=adversary")
}

// stock compiles the release where the module cache has it, as its own main module.
func (p *project) stock() error {
	return p.compile(p.binary("tofu-stock"), host, p.upstream.Dir, "off")
}

func (p *project) compile(binary string, t platform, dir, work string, flags ...string) error {
	if !exists(binary) {
		p.say("Compiling " + binary + ". With an empty Go cache this downloads OpenTofu's dependencies and takes about five minutes.")
	}
	args := slices.Concat([]string{"build"}, flags, []string{"-ldflags=-X " + upstreamModule + "/version.dev=no", "-o", binary, "./cmd/tofu"})
	return stream(t.target(goCommand(dir, work, args...)))
}

func (p *project) binary(name string) string {
	return p.path("bin", host.executable(name))
}

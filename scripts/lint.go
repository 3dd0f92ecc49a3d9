package main

import (
	"os/exec"
	"path/filepath"
)

// The linter is installed by version and not through go.mod, where its
// dependencies could move a version in the binary.
const (
	linterPackage = "github.com/golangci/golangci-lint/v2/cmd/golangci-lint"
	linterVersion = "v2.13.2"
)

// driversModule has a go.mod of its own for the same reason.
const driversModule = "e2e/drivers"

// lint checks the series, our packages, and the lines that the series adds.
func (p *project) lint() error {
	if err := p.applyExported(); err != nil {
		return err
	}
	files, err := p.changedFiles("AM", "*.go")
	if err != nil {
		return err
	}
	patched := packagesOf(files)

	tools := p.path(".build", "tools")
	install := goCommand(p.root, "off", "install", linterPackage+"@"+linterVersion)
	install.Env = append(install.Env, "GOBIN="+tools)
	linter := func(dir, work string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(tools, "golangci-lint"), append([]string{"run", "--config", p.path(".golangci.yml")}, args...)...)
		cmd.Dir = dir
		cmd.Env = append(cmd.Environ(), "GOWORK="+work)
		return cmd
	}

	p.say("Linting. The first run compiles the linter and takes several minutes.")
	for _, cmd := range []*exec.Cmd{
		goCommand(p.root, "off", "vet", "./..."),
		goCommand(p.path(driversModule), "off", "vet", "./..."),
		p.goInTree(append([]string{"vet", "-tags=adversary"}, patched...)...),
		install,
		linter(p.root, "off", "./..."),
		linter(p.path(driversModule), "off", "./..."),
		linter(p.path(treeDir), p.path(workspaceFile), append([]string{"--build-tags=adversary", "--new-from-rev", upstreamTag}, patched...)...),
	} {
		if err := stream(cmd); err != nil {
			return err
		}
	}
	return nil
}

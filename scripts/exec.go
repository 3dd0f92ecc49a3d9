package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// goCommand prepares the go tool to run in dir with the given GOWORK.
func goCommand(dir, work string, args ...string) *exec.Cmd {
	cmd := exec.Command("go", args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOWORK="+work)
	return cmd
}

// gitCommand prepares git to run in the patched tree. The user's own settings
// stay out, so that everyone exports the same bytes.
func (p *project) gitCommand(args ...string) *exec.Cmd {
	cmd := exec.Command("git", args...)
	cmd.Dir = p.path(treeDir)
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	cmd.Env = append(cmd.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_DIR=.git", "GIT_WORK_TREE=.")
	return cmd
}

// git runs git in the patched tree and returns its trimmed output.
func (p *project) git(args ...string) (string, error) {
	out, err := output(p.gitCommand(args...))
	return strings.TrimSpace(out), err
}

// gitEach runs git commands in order, up to the first that fails.
func (p *project) gitEach(commands ...[]string) error {
	for _, args := range commands {
		if _, err := p.git(args...); err != nil {
			return err
		}
	}
	return nil
}

// output returns what cmd prints. An error includes its standard error.
func output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s %s: %w\n%s", cmd.Args[0], cmd.Args[1], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(out), err
}

// stream runs cmd with its output on ours.
func stream(cmd *exec.Cmd) error {
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s %s: %w", cmd.Args[0], cmd.Args[1], err)
	}
	return nil
}

//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

// subject is a binary on a workload.
type subject struct {
	binary string
	workload
}

// cost is that of a whole process, as the median of several runs.
type cost struct {
	seconds   float64 // user plus system
	megabytes float64 // at the peak
}

// meter runs each subject the same number of times, however many rows need it.
type meter struct {
	runs    int
	samples map[[2]string][]cost
}

// sample takes the subjects in turn, round after round, so that a machine whose
// speed drifts weighs on both sides of a row.
func (m *meter) sample(subjects []subject) error {
	for round := range m.runs {
		for _, s := range subjects {
			if len(m.samples[s.key()]) > round {
				continue
			}
			fmt.Fprintf(os.Stderr, "Run %d of %d: %s on %s\n", round+1, m.runs, filepath.Base(s.binary), s.name)
			c, err := s.runOnce()
			if err != nil {
				return err
			}
			m.samples[s.key()] = append(m.samples[s.key()], c)
		}
	}
	return nil
}

func (s subject) key() [2]string {
	return [2]string{s.binary, s.name}
}

// measure samples the subject, unless that is done.
func (m *meter) measure(s subject) (cost, error) {
	if err := m.sample([]subject{s}); err != nil {
		return cost{}, err
	}
	var seconds, megabytes []float64
	for _, c := range m.samples[s.key()] {
		seconds, megabytes = append(seconds, c.seconds), append(megabytes, c.megabytes)
	}
	return cost{median(seconds), median(megabytes)}, nil
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

func (w workload) write(dir string) error {
	for name, text := range w.files() {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			return err
		}
	}
	return nil
}

// runOnce starts from the workload's files alone, in a folder of its own.
func (s subject) runOnce() (cost, error) {
	dir, err := os.MkdirTemp("", "nigari-bench")
	if err != nil {
		return cost{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := s.write(dir); err != nil {
		return cost{}, err
	}

	expanded := dir + "-expanded" // which has to be outside the sources
	defer func() { _ = os.RemoveAll(expanded) }()

	install := []string{"get"}
	if s.mirror != "" {
		install = []string{"init", "-plugin-dir=" + s.mirror}
	}
	commands := [][]string{install}
	if s.applied {
		commands = append(commands, []string{"apply"})
	}
	settings, home := offlineSettings, dir+"-home"
	defer func() { _ = os.RemoveAll(home) }()
	if s.cached {
		commands, settings = append(commands, strings.Fields(s.command)), slices.Concat(settings, cacheSettings(home))
	}
	var cmd *exec.Cmd
	for _, args := range append(commands, strings.Fields(s.command)) {
		cmd = exec.Command(s.binary, args...)
		cmd.Dir = dir
		cmd.Env = append([]string{"HOME=" + dir, "TF_CLI_CONFIG_FILE=" + os.DevNull, "TF_CLI_ARGS_apply=-auto-approve", "TF_CLI_ARGS_expand=-out=" + expanded, "CHECKPOINT_DISABLE=1"}, settings...)
		if out, err := cmd.CombinedOutput(); err != nil {
			return cost{}, fmt.Errorf("%s on %s: %w\n%s", cmd, s.name, err, out)
		}
	}
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // which counts bytes
		peak /= 1024
	}
	return cost{(cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), peak}, nil
}

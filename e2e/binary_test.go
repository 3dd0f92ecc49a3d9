package e2e

import (
	"bytes"
	"debug/buildinfo"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var root, _ = filepath.Abs("..")

var (
	nigari = filepath.Join(root, "bin", "tofu")
	stock  = filepath.Join(root, "bin", "tofu-stock")

	// adversary is Nigari with a walk that visits one vertex at a time, in the order that NIGARI_ORDER picks.
	adversary = filepath.Join(root, "bin", "tofu-adversary")
)

// isolated keeps the user's settings and the network out of a run.
var isolated = []string{"TF_CLI_CONFIG_FILE=" + os.DevNull, "TF_CLI_ARGS=-no-color", "TF_IN_AUTOMATION=1"}

// run returns the standard output of a binary, and whether it succeeded.
func run(t *testing.T, binary, dir string, args ...string) ([]byte, bool) {
	t.Helper()
	out, _, ok := runWith(t, nil, binary, dir, args...)
	return out, ok
}

// runWith is run with more environment variables, and with the standard error. A crash fails the test.
func runWith(t *testing.T, env []string, binary, dir string, args ...string) (stdout, stderr []byte, ok bool) {
	t.Helper()
	var complaints bytes.Buffer
	cmd := exec.Command(binary, args...)
	// These runs are so short that the collector's first rounds would be much of their cost.
	cmd.Env = slices.Concat([]string{"HOME=" + dir, "PATH=" + os.Getenv("PATH"), "GOGC=400"}, isolated, env)
	cmd.Dir, cmd.Stderr = dir, &complaints
	out, err := cmd.Output()
	if exit := (*exec.ExitError)(nil); err != nil && (!errors.As(err, &exit) || exit.ExitCode() != 1) {
		t.Fatalf("%s %v: %v\n%s%s", binary, args, err, out, &complaints)
	}
	return out, complaints.Bytes(), err == nil
}

func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	writeInto(t, dir, files)
	return dir
}

func writeInto(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestBinaryHasStocksDependenciesAndSettings(t *testing.T) {
	ours, err := buildinfo.ReadFile(nigari)
	if err != nil {
		t.Fatal(err)
	}
	theirs, err := buildinfo.ReadFile(stock)
	if err != nil {
		t.Fatal(err)
	}
	deps := slices.DeleteFunc(ours.Deps, func(m *debug.Module) bool { return m.Path == "nigari" })
	if diff := cmp.Diff(theirs.Deps, deps); diff != "" || len(deps) < 100 {
		t.Errorf("%d dependencies, which differ from stock's:\n%s", len(deps), diff)
	}
	if diff := cmp.Diff(theirs.Settings, ours.Settings); diff != "" {
		t.Errorf("build settings differ from stock's:\n%s", diff)
	}
}

package e2e

import (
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
)

// isolated keeps the user's settings and the network out of a run.
var isolated = []string{"TF_CLI_CONFIG_FILE=" + os.DevNull, "TF_CLI_ARGS=-no-color", "TF_IN_AUTOMATION=1"}

// run returns the standard output of a binary, and whether it succeeded.
func run(t *testing.T, binary, dir string, args ...string) ([]byte, bool) {
	t.Helper()
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Env = dir, append([]string{"HOME=" + dir, "PATH=" + os.Getenv("PATH")}, isolated...)
	out, err := cmd.Output()
	if exit := (*exec.ExitError)(nil); err != nil && (!errors.As(err, &exit) || exit.ExitCode() != 1) {
		t.Fatalf("%s %v: %v\n%s", binary, args, err, out)
	}
	return out, err == nil
}

func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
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

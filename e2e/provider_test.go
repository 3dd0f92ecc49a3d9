package e2e

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

const providerSource = "registry.test/acme/test"

// mirror is a filesystem mirror for the provider in ./provider. All tests share it.
var mirror string

func TestMain(m *testing.M) {
	var err error
	if mirror, err = os.MkdirTemp("", "mirror"); err != nil {
		log.Fatal(err)
	}
	m.Run()
	if err := os.RemoveAll(mirror); err != nil {
		log.Fatal(err)
	}
}

// builtProvider builds the provider when a test first needs it, and returns its folder in the mirror.
var builtProvider = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(mirror, providerSource, "1.0.0", runtime.GOOS+"_"+runtime.GOARCH)
	build := exec.Command("go", "build", "-ldflags=-s", "-o", filepath.Join(dir, "terraform-provider-test"), ".")
	build.Dir, build.Env = filepath.Join(root, "e2e", "provider"), append(os.Environ(), "GOWORK=off")
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the test provider: %w\n%s", err, out)
	}
	return dir, nil
})

// provider lets "tofu init" install the test provider. OpenTofu looks in this
// folder of $HOME by itself, so the CLI configuration stays free for "registry".
func provider(ts *testscript.TestScript, _ []string) {
	_, err := builtProvider()
	ts.Check(err)
	settings := filepath.Join(ts.Getenv("HOME"), ".terraform.d")
	ts.Check(os.MkdirAll(settings, 0o755))
	ts.Check(os.Symlink(mirror, filepath.Join(settings, "plugins")))
}

func TestProvider(t *testing.T) {
	t.Parallel()
	runScripts(t, "testdata")
}

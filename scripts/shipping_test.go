package main

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const patchedOutput = "patched graph\nsecond\nthird\nfourth\nlast\n"

func shippingFixture(t *testing.T) fixture {
	return releasesFixture(t, map[string]string{"v1.0.0": madeUpMain})
}

func (f fixture) run(dir, name string, args ...string) {
	f.t.Helper()
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	_, err := output(cmd)
	f.must(err)
}

func TestInstall(t *testing.T) {
	f := shippingFixture(t)
	f.refuses(f.install(""), "PREFIX=")
	f.refuses(f.install("~/tools"), "$HOME")
	prefix := filepath.Join(t.TempDir(), "my tools")
	f.must(f.install(prefix))
	f.must(os.RemoveAll(f.root))
	f.prints(filepath.Join(prefix, "bin", "tofu"), patchedOutput)
}

func TestDist(t *testing.T) {
	f := shippingFixture(t)
	f.refuses(f.dist("linux-amd64"), `"linux-amd64" is not a platform`)
	f.run(f.root, "git", "init")
	f.refuses(f.dist(""), "built from a commit", "go.mod")
	f.run(f.root, "git", "add", "--all")
	f.run(f.root, "git", "-c", "user.name=Nigari", "-c", "user.email=nigari@invalid", "-c", "commit.gpgsign=false", "commit", "--message", "Release")
	clone := fixture{&project{filepath.Join(t.TempDir(), "elsewhere"), f.upstream, io.Discard}, t}
	f.run(f.root, "git", "clone", ".", clone.root)

	platforms := host.os + "/" + host.arch + ", windows/amd64"
	f.must(f.dist(platforms))
	f.must(clone.dist(platforms))
	tarball, zipped := releaseName+"_"+host.os+"_"+host.arch+".tar.gz", releaseName+"_windows_amd64.zip"
	var sums strings.Builder
	for _, name := range []string{tarball, zipped} {
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256([]byte(clone.read("dist", name))), name)
	}
	if got := f.read("dist", releaseName+"_SHA256SUMS"); got != sums.String() {
		t.Errorf("the checksums of one build:\n%sare not those of the other's archives:\n%s", got, &sums)
	}

	f.run(f.path("dist"), "tar", "xf", tarball)
	f.prints(f.path("dist", "tofu"), patchedOutput)
	windows, err := zip.OpenReader(f.path("dist", zipped))
	f.must(err)
	defer func() { f.must(windows.Close()) }()
	for name, want := range map[string]string{
		"tofu.exe": "GOOS=windows", "LICENSE": "Our licence", "NOTICES": "Upstream's notice",
		"SOURCE": "OpenTofu v1.0.0", "source.tar": "nigari/patches/add-a-hook/cmd/tofu/hook.go",
	} {
		if data, err := fs.ReadFile(windows, name); !strings.Contains(string(data), want) {
			t.Errorf("%s lacks %q (%v)", name, want, err)
		}
	}
}

func TestStandaloneSeriesBuildsInAPlainTree(t *testing.T) {
	f := shippingFixture(t)
	f.must(f.standalone())
	patches, err := filepath.Glob(f.path(standaloneDir, "*.patch"))
	f.must(err)
	plain := t.TempDir()
	f.must(os.CopyFS(plain, os.DirFS(f.upstream.Dir)))
	for _, name := range patches {
		f.run(plain, "git", "apply", name)
	}
	f.run(plain, "go", "build", "./cmd/tofu")
	f.prints(filepath.Join(plain, "tofu"), patchedOutput)
}

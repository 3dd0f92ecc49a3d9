package main

import (
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// fixture is a project with a made-up upstream and two exported patches.
type fixture struct {
	*project
	t *testing.T
}

func newFixture(t *testing.T) fixture {
	t.Setenv("HOME", t.TempDir()) // no git identity
	f := fixture{&project{root: filepath.Join(t.TempDir(), "a project"), upstream: release{"v1.0.0", t.TempDir()}, log: io.Discard}, t}
	f.write(filepath.Join(f.upstream.Dir, "a.txt"), "one\ntwo\n")
	f.write(f.path(seriesFile), "")
	f.must(f.applySeries())
	f.commit("a.txt", "one\nchanged\n", "Change a line\n\nThe reason.")
	f.commit("b.txt", "größe \r\n", "[tag] Add a file")
	f.must(f.export())
	return f
}

func (f fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) refuses(err error, texts ...string) {
	f.t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			f.t.Fatalf("got %v, want an error with %q", err, text)
		}
	}
}

func (f fixture) write(path, text string) {
	f.must(os.MkdirAll(filepath.Dir(path), 0o755))
	f.must(os.WriteFile(path, []byte(text), 0o644))
}

func (f fixture) read(path ...string) string {
	data, err := os.ReadFile(f.path(path...))
	f.must(err)
	return string(data)
}

func (f fixture) commit(name, text, message string) {
	f.write(f.path(treeDir, name), text)
	f.must(f.gitEach([]string{"add", "--all"}, []string{"commit", "--message", message}))
}

func (f fixture) editPatch(old, edited string) {
	const file = "patches/change-a-line/" + editsFile
	f.write(f.path(file), strings.Replace(f.read(file), old, edited, 1))
}

// snapshot holds the mode and text of every file in patches/.
func (f fixture) snapshot() map[string]string {
	files := map[string]string{}
	f.must(fs.WalkDir(os.DirFS(f.path("patches")), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		f.must(err)
		files[name] = info.Mode().String() + f.read("patches", name)
		return nil
	}))
	return files
}

// holds checks the names of the files in patches/, beside the series.
func (f fixture) holds(want ...string) {
	f.t.Helper()
	files := f.snapshot()
	delete(files, "series")
	if diff := cmp.Diff(want, slices.Sorted(maps.Keys(files))); diff != "" {
		f.t.Error(diff)
	}
}

// inTree runs git in the tree, and fails the test if git does.
func (f fixture) inTree(args ...string) string {
	f.t.Helper()
	out, err := f.git(args...)
	f.must(err)
	return out
}

package main

import (
	"io"
	"os"
	"path/filepath"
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
	f.write(f.path("patches", "change-a-line.patch"), strings.Replace(f.read("patches", "change-a-line.patch"), old, edited, 1))
}

func TestApplyThenExportChangesNoByte(t *testing.T) {
	f := newFixture(t)
	before, err := f.readSeries()
	f.must(err)
	f.must(os.RemoveAll(f.path(".build")))
	f.must(f.applySeries())
	f.must(f.verifySeries())
	f.must(f.export())
	after, err := f.readSeries()
	f.must(err)
	if diff := cmp.Diff(before, after, cmp.AllowUnexported(patch{})); diff != "" {
		t.Error(diff)
	}
	if got := f.read(seriesFile); got != "change-a-line.patch\ntag-add-a-file.patch\n" {
		t.Errorf("series: %q", got)
	}
	if got := f.read(treeDir, "b.txt"); got != "größe \r\n" {
		t.Errorf("b.txt: %q", got)
	}
}

func TestChangedSeriesIsApplied(t *testing.T) {
	f := newFixture(t)
	f.editPatch("+changed", "+pulled")
	f.refuses(f.export(), "an export would undo that")
	f.must(f.applySeries())
	if got := f.read(treeDir, "a.txt"); got != "one\npulled\n" {
		t.Errorf("a.txt: %q", got)
	}
}

func TestWorkIsNeverOverwritten(t *testing.T) {
	for name, work := range map[string]func(fixture){
		"a.txt":   func(f fixture) { f.write(f.path(treeDir, "a.txt"), "work") },
		"new.txt": func(f fixture) { f.write(f.path(treeDir, "new.txt"), "work") },
		"c.txt":   func(f fixture) { f.commit("c.txt", "work", "Work") },
	} {
		f := newFixture(t)
		work(f)
		f.must(f.applySeries())
		f.refuses(f.verifySeries(), "make export")
		f.editPatch("+changed", "+pulled")
		f.refuses(f.applySeries(), "not exported", "make discard")
		if got := f.read(treeDir, name); got != "work" {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestPatchThatDoesNotApply(t *testing.T) {
	f := newFixture(t)
	f.editPatch("-two", "-other")
	for range 2 {
		f.refuses(f.applySeries(), "patches/change-a-line.patch does not apply", "git am --continue")
	}
	f.refuses(f.export(), "has stopped")

	f.write(f.path(treeDir, "a.txt"), "one\nmended\n")
	f.refuses(f.applySeries(), "holds work on it")
	f.must(f.gitEach([]string{"add", "--all"}, []string{"am", "--continue"}))
	f.must(f.export())
	f.must(f.applySeries())
	if got := f.read("patches", "change-a-line.patch"); !strings.Contains(got, "-two\n+mended\n") {
		t.Errorf("patch:\n%s", got)
	}
}

func TestStrayAndMissingPatches(t *testing.T) {
	f := newFixture(t)
	f.write(f.path(seriesFile), "change-a-line.patch\n")
	f.refuses(f.applySeries(), "patches/tag-add-a-file.patch is not listed")
	f.write(f.path(seriesFile), "change-a-line.patch\ntag-add-a-file.patch\ngone.patch\n")
	f.refuses(f.applySeries(), "lists gone.patch")
}

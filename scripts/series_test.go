package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestPatchIsAFolder(t *testing.T) {
	f := newFixture(t)
	f.write(f.path(treeDir, "internal/dag/fast.go"), "package dag\n")
	f.commit("a.txt", "one\nfast\n", "Speed: go faster\n\nWhy.")
	f.must(f.export())
	f.holds("change-a-line/edits.patch", "speed/go-faster/edits.patch", "speed/go-faster/internal/dag/fast.go",
		"tag-add-a-file/b.txt", "tag-add-a-file/edits.patch")
	for name, want := range map[string]string{
		"series":                               "change-a-line\ntag-add-a-file\nspeed/go-faster\n",
		"speed/go-faster/internal/dag/fast.go": "package dag\n",
		"tag-add-a-file/edits.patch":           "[tag] Add a file\n",
		"speed/go-faster/edits.patch": "Speed: go faster\n\nWhy.\n\n" +
			"diff --git a/a.txt b/a.txt\n--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n one\n-changed\n+fast\n",
	} {
		got := f.read("patches", name)
		if _, rest, isMail := strings.Cut(got, "\nSubject: "); isMail {
			got = rest
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestApplyThenExportChangesNoByte(t *testing.T) {
	f := newFixture(t)
	for name, text := range map[string]string{
		"0 first/größe.txt": "no end of line", "empty": "", "binary": "\x00\xff\r\n", "run.sh": "#!/bin/sh\n",
		"docs/edits.patch": f.read("patches/change-a-line", editsFile),
	} {
		f.write(f.path(treeDir, name), text)
	}
	f.must(os.Chmod(f.path(treeDir, "run.sh"), 0o755))
	f.commit("a.txt", "one\r\nno end of line", "Speed: add all kinds of file")
	f.must(os.Remove(f.path(treeDir, "a.txt")))
	f.commit("moved.txt", "one\r\nno end of line", "Move a file of upstream's")
	f.commit("c.txt", "only new\n", "Add a file only\n\nWith a reason.")
	f.must(f.export())
	files, commits := f.snapshot(), f.inTree("log", "--format=%T %B")

	f.must(os.RemoveAll(f.path(".build")))
	f.must(f.applySeries())
	f.must(f.verifySeries())
	f.must(f.export())
	if diff := cmp.Diff(files, f.snapshot()); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(commits, f.inTree("log", "--format=%T %B")); diff != "" {
		t.Error(diff)
	}
}

func TestChangedNewFileIsApplied(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"b.txt", "more/c.txt"} {
		f.write(f.path("patches/tag-add-a-file", name), "edited in place")
		f.refuses(f.export(), "an export would undo that")
		f.must(f.applySeries())
		f.must(f.verifySeries())
		if got := f.read(treeDir, name); got != "edited in place" {
			t.Errorf("%s: %q", name, got)
		}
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
	f.write(f.path("patches/change-a-line/.gitignore"), "*.log\n")
	f.write(f.path("patches/change-a-line/new/ignored.log"), "kept")
	for range 2 {
		f.refuses(f.applySeries(), "patches/change-a-line does not apply",
			"git apply --reject .git/rebase-apply/patch\n", "git add --all --force && git am --continue\n")
	}
	f.refuses(f.export(), "has stopped")

	_, err := f.git("apply", "--reject", ".git/rebase-apply/patch")
	f.refuses(err, "Rejected hunk")
	f.must(os.Remove(f.path(treeDir, "a.txt.rej")))
	f.write(f.path(treeDir, "a.txt"), "one\nmended\n")
	f.refuses(f.applySeries(), "holds work on it")
	f.must(f.gitEach([]string{"add", "--all", "--force"}, []string{"am", "--continue"}))
	f.must(f.export())
	f.must(f.applySeries())
	if got := f.read("patches/change-a-line", editsFile); !strings.Contains(got, "-two\n+mended\n") {
		t.Errorf("patch:\n%s", got)
	}
	f.holds("change-a-line/.gitignore", "change-a-line/edits.patch", "change-a-line/new/ignored.log",
		"tag-add-a-file/b.txt", "tag-add-a-file/edits.patch")
}

func TestStrayAndMissingPatches(t *testing.T) {
	f := newFixture(t)
	for stray, want := range map[string]string{
		"stray/edits.patch":       "patches/stray is not listed",
		"speed/stray/edits.patch": "patches/speed/stray is not listed",
		"stray.patch":             "patches/stray.patch is in no patch's folder",
		"speed/stray.go":          "patches/speed/stray.go is in no patch's folder",
	} {
		f.write(f.path("patches", stray), "")
		f.refuses(f.applySeries(), want)
		f.refuses(f.export(), want)
		f.must(os.RemoveAll(f.path("patches", strings.TrimSuffix(stray, "/"+editsFile))))
	}
	f.write(f.path(seriesFile), "change-a-line\ntag-add-a-file\ngone\n")
	f.refuses(f.applySeries(), "lists gone: restore patches/gone/edits.patch")
}

func TestExportRemovesWhatNoCommitHolds(t *testing.T) {
	f := newFixture(t)
	f.commit("fast.txt", "fast", "Speed: go faster")
	f.must(f.export())
	f.inTree("reset", "--hard", "HEAD~2")
	f.commit("c.txt", "renamed", "[tag] Add a file")
	var log strings.Builder
	f.log = &log
	f.must(f.export())
	f.holds("change-a-line/edits.patch", "tag-add-a-file/c.txt", "tag-add-a-file/edits.patch")
	const want = `Removing patches/tag-add-a-file/b.txt, which its commit does not add.
Removing patches/speed/go-faster, which no commit matches.
Exported 2 patches.
`
	if diff := cmp.Diff(want, log.String()); diff != "" {
		t.Error(diff)
	}
}

func TestCommitsThatCannotBePatches(t *testing.T) {
	f := newFixture(t)
	files, head := f.snapshot(), f.inTree("rev-parse", "HEAD")
	write := func(name string) func() { return func() { f.write(f.path(treeDir, name), "later") } }
	const owned = "edits or deletes b.txt, which patches/tag-add-a-file adds"
	for _, test := range []struct {
		subject string
		change  func()
		want    string
	}{
		{"Edit", write("b.txt"), owned},
		{"Delete", func() { f.inTree("rm", "b.txt") }, owned},
		{"Rename", func() { f.inTree("mv", "b.txt", "c.txt") }, owned},
		{"Change a line!", write("c.txt"), "patches/change-a-line, which is taken"},
		{"Series", write("c.txt"), "patches/series, which is taken"},
		{"Speed", write("c.txt"), "patches/speed, which is taken"},
		{"速い", write("c.txt"), "patches/, which is taken"},
		{"Nothing", func() {}, "changes no file"},
		{"Clash", write(editsFile), "adds edits.patch"},
		{"Link", func() { f.must(os.Symlink("a.txt", f.path(treeDir, "link"))) }, "makes link a link"},
	} {
		test.change()
		f.inTree("add", "--all")
		f.inTree("commit", "--allow-empty", "--message", test.subject)
		f.refuses(f.export(), `"`+test.subject+`"`, test.want, "git rebase -i upstream")
		if diff := cmp.Diff(files, f.snapshot()); diff != "" {
			t.Errorf("%s: %s", test.subject, diff)
		}
		f.inTree("reset", "--hard", head)
	}
}

func TestSpeedPatchesCanBeLeftOut(t *testing.T) {
	f := newFixture(t)
	list, tree := f.read(seriesFile), f.inTree("rev-parse", "HEAD^{tree}")
	f.write(f.path(treeDir, "fast.txt"), "fast")
	f.commit("a.txt", "one\nfast\n", "Speed: go faster")
	f.must(f.export())

	f.must(os.RemoveAll(f.path("patches", optionalFolder)))
	f.write(f.path(seriesFile), list)
	f.must(f.applySeries())
	f.must(f.verifySeries())
	if got := f.inTree("rev-parse", "HEAD^{tree}"); got != tree {
		t.Errorf("the tree differs from the one before the speed patch:\n%s", f.inTree("diff", tree, got))
	}
}

// A needed patch that came after a speed patch could lean on it.
func TestOurSpeedPatchesComeLast(t *testing.T) {
	list, err := os.ReadFile(filepath.Join("..", seriesFile))
	if err != nil {
		t.Fatal(err)
	}
	optional := ""
	for _, name := range strings.Fields(string(list)) {
		if strings.HasPrefix(name, optionalFolder+"/") {
			optional = name
		} else if optional != "" {
			t.Errorf("%s comes after %s: move its commit before the speed patches", name, optional)
		}
	}
}

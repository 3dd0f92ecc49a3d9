package write

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"

	"nigari/configs/tree"
)

// files are a folder's files by path. A path that ends with a slash is an empty folder.
type files map[string]string

func (f files) create(t *testing.T) string {
	t.Helper()
	dir, err := Real(t.TempDir())
	check(t, err)
	for name, text := range f {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name+"x")), 0o755))
		if !strings.HasSuffix(name, "/") {
			check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
		}
	}
	return dir
}

func read(t *testing.T, dir string) files {
	t.Helper()
	found := files{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if !entry.IsDir() {
			text, err := os.ReadFile(filepath.Join(dir, name))
			found[name] = string(text)
			return err
		}
		entries, err := os.ReadDir(filepath.Join(dir, name))
		if len(entries) == 0 {
			found[name+"/"] = ""
		}
		return err
	}))
	return found
}

// visible returns the files outside staging folders.
func (f files) visible() files {
	found := maps.Clone(f)
	maps.DeleteFunc(found, func(name, _ string) bool { return strings.Contains(name, stagingName) })
	return found
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same(t *testing.T, what string, want, got files) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s:\n%s", what, diff)
	}
}

// These differ by a step of every kind.
var (
	before = files{
		"a/main.tf": "source", "a/old.tf": "old", "a/file": "file", "a/folder/one": "one", "a/folder/empty/": "",
		"b/main.tf": "b", "b/gone/deep/main.tf": "gone", "c/main.tf": "untouched",
	}
	after = files{
		"a/main.nigari.hcl": "source", "a/main.tf": "twin", "a/file/inner": "inner", "a/folder": "folder",
		"b/main.tf": "new b", "b/new/deep/main.tf": "new", "c/main.tf": "untouched",
	}
)

func changeIn(dir string) *Change {
	c := NewChange()
	for name, text := range after {
		if before[name] != text {
			c.Write[filepath.Join(dir, name)] = File{Bytes: []byte(text), Mode: 0o644}
		}
	}
	for name, text := range before {
		if text != "" && after[name] == "" {
			c.Delete = append(c.Delete, filepath.Join(dir, name))
		}
		if text != "" {
			c.Expect[filepath.Join(dir, name)] = Digest([]byte(text))
		}
	}
	return c
}

// atEachEffect runs work, and returns the files of a folder as a kill before each effect would leave them.
// A copy of the files holds no lock, just as a killed process holds none.
func atEachEffect(t *testing.T, dir string, work func()) []files {
	var moments []files
	beforeEachEffect = func() { moments = append(moments, read(t, dir)) }
	defer func() { beforeEachEffect = func() {} }()
	work()
	return slices.CompactFunc(moments, maps.Equal)
}

func killedChanges(t *testing.T) []files {
	dir := before.create(t)
	moments := atEachEffect(t, dir, func() { check(t, changeIn(dir).Apply()) })
	same(t, "the whole change", after, read(t, dir))
	return moments
}

// checkSafe fails unless the files are whole, or no changed module can be planned.
func checkSafe(t *testing.T, moment files) {
	t.Helper()
	seen := moment.visible()
	if seen["a/main.tf"] != "source" && (seen["a/main.nigari.hcl"] != "source" || seen["a/main.tf"] != "twin") || seen["b/main.tf"] == "" {
		t.Fatalf("a source is missing in %v", seen)
	}
	guarded := seen["a/"+guardName] == guardText && seen["b/"+guardName] == guardText
	maps.DeleteFunc(seen, func(name, _ string) bool { return path.Base(name) == guardName })
	if !guarded && !maps.Equal(seen, before) && !maps.Equal(seen, after) {
		t.Fatalf("half written and unguarded: %v", seen)
	}
}

func TestAKillAtAnyStepIsRecoveredFromAnyFolder(t *testing.T) {
	outcomes := map[bool]int{}
	for i, moment := range killedChanges(t) {
		checkSafe(t, moment)
		dir := moment.create(t)
		from := []string{".", "a", "b"}[i%3]
		again := atEachEffect(t, dir, func() {
			if diags := Recover(filepath.Join(dir, from)); diags.HasErrors() || len(diags) == 0 && moment[filepath.ToSlash(journalPath)] != "" {
				t.Fatalf("moment %d: %v", i, diags)
			}
		})
		result := read(t, dir)
		if !maps.Equal(result, after) {
			same(t, fmt.Sprint("moment ", i), before, result)
		}
		outcomes[maps.Equal(result, after)]++

		for _, moment := range again { // The recovery is killed too.
			checkSafe(t, moment)
			dir := moment.create(t)
			if diags := Recover(dir); diags.HasErrors() {
				t.Fatal(diags)
			}
			same(t, fmt.Sprint("recovery of moment ", i), result, read(t, dir))
		}
	}
	if outcomes[true] < 3 || outcomes[false] < 15 {
		t.Errorf("%d were finished and %d undone", outcomes[true], outcomes[false])
	}
}

func TestAnEditAfterAKillIsKept(t *testing.T) {
	for _, moment := range killedChanges(t) {
		for _, name := range []string{"a/main.tf", "a/main.nigari.hcl", "a/old.tf", "b/new/deep/main.tf"} {
			if moment[name] == "" {
				continue
			}
			edited, want := maps.Clone(moment), maps.Clone(before)
			if moment[name] == after[name] {
				want = maps.Clone(after)
			}
			edited[name], want[name] = "edited", "edited"
			dir := edited.create(t)
			if diags := Recover(dir); diags.HasErrors() {
				t.Fatal(diags)
			}
			same(t, "after an edit of "+name, want, read(t, dir))
		}
	}
}

func TestEditsOnBothSidesOfAKillAreLeftToTheUser(t *testing.T) {
	moments := killedChanges(t)
	moment := moments[slices.IndexFunc(moments, func(f files) bool { return f["a/main.tf"] == "twin" && f["b/main.tf"] == "b" })]
	moment["a/main.tf"], moment["b/main.tf"] = "edited twin", "edited b"
	dir := moment.create(t)
	t.Chdir(dir)
	diags := Recover(".")
	if !diags.HasErrors() || !strings.Contains(diags[0].Detail, filepath.Join("a", "main.tf")+", whose earlier version is "+oldFolder) {
		t.Errorf("got %v", diags)
	}
	same(t, "after the refusal", moment, read(t, dir))
}

func TestAFailedStepIsTakenBack(t *testing.T) {
	dir := before.create(t)
	defer func() { beforeEachEffect = func() {} }()
	beforeEachEffect = func() {
		if exists(filepath.Join(dir, "a", "main.nigari.hcl")) {
			staged, _ := filepath.Glob(filepath.Join(dir, newFolder, "*", "deep"))
			for _, name := range staged { // A folder that holds something cannot be renamed over.
				check(t, os.MkdirAll(filepath.Join(dir, "b", "new", filepath.Base(name)), 0o755))
			}
		}
	}
	if err := changeIn(dir).Apply(); err == nil {
		t.Fatal("the change succeeded")
	}
	want := maps.Clone(before)
	want["b/new/deep/"] = ""
	same(t, "after the failure", want, read(t, dir))
}

func TestOfTwoRunsAtOnceOneWrites(t *testing.T) {
	for range 30 {
		dir := before.create(t)
		inner := NewChange() // Its staging folder is below the other's.
		name := filepath.Join(dir, "b", "main.tf")
		inner.Write[name], inner.Expect[name] = File{Bytes: []byte("inner"), Mode: 0o644}, Digest([]byte("b"))
		changes, results := []*Change{changeIn(dir), changeIn(dir), inner}, make([]error, 3)
		var group sync.WaitGroup
		for i, c := range changes {
			group.Go(func() { results[i] = c.Apply() })
		}
		group.Wait()

		want := after
		if results[2] == nil {
			want = maps.Clone(before)
			want["b/main.tf"] = "inner"
		}
		same(t, fmt.Sprint(results), want, read(t, dir))
		refused := slices.DeleteFunc(slices.Clone(results), func(err error) bool {
			return err == nil || !strings.Contains(err.Error(), "changed while this command ran")
		})
		if len(refused) != 2 {
			t.Fatal(results)
		}
	}
}

func TestARunGivesUpOnOneThatHangs(t *testing.T) {
	defer func(usual time.Duration) { patience = usual }(patience)
	patience = 20 * time.Millisecond
	dir := before.create(t)
	s, err := lockStaging(dir)
	check(t, err)
	if err := changeIn(dir).Apply(); err == nil || !strings.Contains(err.Error(), "is still writing") {
		t.Errorf("got %v", err)
	}
	s.unlock()
	same(t, "afterwards", before, read(t, dir))
}

func TestANewFileInAModuleThatWasReadRefusesTheChange(t *testing.T) {
	dir := before.create(t)
	c := changeIn(dir)
	loaded := tree.File{Name: filepath.Join(dir, "c", "main.tf"), File: &hcl.File{Bytes: []byte("untouched")}}
	check(t, c.DependOn(&tree.Module{Dir: filepath.Join(dir, "c"), Files: []tree.File{loaded}}))
	check(t, os.WriteFile(filepath.Join(dir, "c", "more.tf"), nil, 0o644))
	if err := c.Apply(); err == nil || !strings.Contains(err.Error(), "more.tf changed") {
		t.Errorf("got %v", err)
	}
}

func TestAJournalCannotReachOutsideItsFolder(t *testing.T) {
	dir := files{"mine": "mine", "repo/main.tf": ""}.create(t)
	s, err := lockStaging(filepath.Join(dir, "repo"))
	check(t, err)
	check(t, s.home.Mkdir(newFolder, 0o700))
	check(t, s.writeJournal(journal{Steps: []step{
		{Path: filepath.Join("..", "mine"), New: "file " + Digest([]byte("mine"))},
		{Path: "main.tf", Old: "file " + Digest(nil), Number: 1},
	}}))
	s.unlock()
	if diags := Recover(filepath.Join(dir, "repo")); !diags.HasErrors() || read(t, dir)["mine"] != "mine" {
		t.Errorf("got %v", diags)
	}
}

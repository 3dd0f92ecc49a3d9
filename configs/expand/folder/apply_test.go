package folder

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"nigari/configs/internal/write"
)

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	found := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if found[name] = "(folder)"; err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		found[name] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func file(text string) File { return File{Bytes: []byte(text), Mode: 0o644} }

func update(t *testing.T, dir string, want Tree) {
	t.Helper()
	change, err := Compare(dir, want)
	if err == nil {
		err = change.Apply(dir)
	}
	if err != nil || len(change.Foreign) > 0 {
		t.Fatalf("%v, %v", change, err)
	}
}

func TestAFailurePartWayChangesNothing(t *testing.T) {
	dir := t.TempDir()
	update(t, dir, Tree{"a.tf": file("old"), "stale/b.tf": file("old"), "z": file("a file")})
	before := contents(t, dir)

	// The last of these cannot be put in place, since z is a file.
	change := &Change{Write: Tree{"a.tf": file("new"), "new/c.tf": file("new"), "z/d.tf": file("new")}, Delete: []string{"stale/b.tf"}}
	if err := change.Apply(dir); err == nil {
		t.Fatal("the change succeeded")
	}
	if diff := cmp.Diff(before, contents(t, dir)); diff != "" {
		t.Error(diff)
	}
}

func TestAStaleFileMakesWayForAFolder(t *testing.T) {
	dir := t.TempDir()
	update(t, dir, Tree{"files": file("old")})
	update(t, dir, Tree{"files/a": file("new")})
	if got := contents(t, dir)["files/a"]; got != "new" {
		t.Errorf("files/a is %q", got)
	}
}

func TestAListCannotNameFilesOutsideItsFolder(t *testing.T) {
	dir := t.TempDir()
	out := filepath.Join(dir, "out")
	list := `{"files": {"../mine": "` + write.Digest([]byte("mine")) + `"}}`
	if err := (&Change{Write: Tree{"mine": file("mine"), "out/" + manifestName: file(list)}}).Apply(dir); err != nil {
		t.Fatal(err)
	}
	update(t, out, Tree{"a.tf": file("new")})
	if got := contents(t, dir)["mine"]; got != "mine" {
		t.Errorf("the file beside the folder is %q", got)
	}
}

func TestAFolderMakesWayForAFile(t *testing.T) {
	dir := t.TempDir()
	update(t, dir, Tree{"files/a": file("old"), "files/deep/b": file("old")})
	if err := os.WriteFile(filepath.Join(dir, "files", "mine"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if change, err := Compare(dir, Tree{"files": file("new")}); err != nil || !slices.Equal(change.Foreign, []string{"files"}) {
		t.Errorf("with a file of the user's in the folder: %v, %v", change, err)
	}
	if err := os.Remove(filepath.Join(dir, "files", "mine")); err != nil {
		t.Fatal(err)
	}
	update(t, dir, Tree{"files": file("new")})
	if got := contents(t, dir)["files"]; got != "new" {
		t.Errorf("files is %q", got)
	}
}

func TestNamesThatAreNotUTF8(t *testing.T) {
	dir := t.TempDir()
	if os.WriteFile(filepath.Join(dir, "caf\xe9"), []byte("old"), 0o644) != nil || runtime.GOOS == "windows" {
		t.Skip("this file system has no such names")
	}
	listOf020 := `{"files": {"caf\ufffd": "` + write.Digest([]byte("old")) + `"}}`
	if err := os.WriteFile(filepath.Join(dir, manifestName), []byte(listOf020), 0o644); err != nil {
		t.Fatal(err)
	}
	update(t, dir, Tree{"caf\xe9": file("one"), "caf\xe8": file("two")})
	if change, err := Compare(dir, Tree{"caf\xe9": file("one"), "caf\xe8": file("two")}); err != nil || len(change.Paths()) > 0 {
		t.Errorf("a second run: %v, %v", change, err)
	}
	update(t, dir, Tree{"a.tf": file("")})
	if entries, _ := os.ReadDir(dir); len(entries) != 2 {
		t.Errorf("stale files stayed: %v", entries)
	}
}

func TestALargeFileIsNotHeldInMemory(t *testing.T) {
	const size = 32 << 20
	from, out := t.TempDir(), t.TempDir()
	if err := os.WriteFile(filepath.Join(from, "data.json"), []byte(`{"`+strings.Repeat("a", size)+`": 1}`), 0o644); err != nil {
		t.Fatal(err)
	}
	var start, end runtime.MemStats
	runtime.ReadMemStats(&start)
	copier := NewCopier()
	if err := copier.Copy(from, ".", func(string, string, bool) bool { return false }); err != nil {
		t.Fatal(err)
	}
	update(t, out, copier.Files)
	runtime.ReadMemStats(&end)
	if info, err := os.Stat(filepath.Join(out, "data.json")); err != nil || info.Size() < size || end.TotalAlloc-start.TotalAlloc > size/8 {
		t.Errorf("%v, %v, after allocating %d bytes", info, err, end.TotalAlloc-start.TotalAlloc)
	}
}

func TestStateIsKnownByItsKeys(t *testing.T) {
	for text, want := range map[string]bool{
		`{"version": 4, "terraform_version": "1.12.6", "lineage": "a"}`:               true,
		"\n{\"a\": \"\\\\\\\"}\", \"format_version\": 1, \"terraform_version\"\n: 1}": true,
		`{"encryption_version": "v0"}`:                                                true,
		`{"terraform_version": "1.12.6"}`:                                             false,
		`{"in": {"terraform_version": 1, "lineage": 1}}`:                              false,
		`{"a": "encryption_version"}`:                                                 false,
		`[{"encryption_version": 1}]`:                                                 false,
		"PK and no archive":                                                           false,
	} {
		name := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		if got, err := isStateOrPlan(name); err != nil || got != want {
			t.Errorf("%s: %t, %v", text, got, err)
		}
	}
}

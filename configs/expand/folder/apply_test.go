package folder

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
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
	list := `{"files": {"../mine": "` + digest([]byte("mine")) + `"}}`
	if err := (&Change{Write: Tree{"mine": file("mine"), "out/" + manifestName: file(list)}}).Apply(dir); err != nil {
		t.Fatal(err)
	}
	update(t, out, Tree{"a.tf": file("new")})
	if got := contents(t, dir)["mine"]; got != "mine" {
		t.Errorf("the file beside the folder is %q", got)
	}
}

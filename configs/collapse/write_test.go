package collapse

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestWriteGoesBack makes the last step fail, which no script can: a folder has taken a file's place.
func TestWriteGoesBack(t *testing.T) {
	t.Chdir(t.TempDir())
	want := map[string]string{"a.tf": "# a\n", "b.tf": "# b\n", "c.tf": ""}
	for _, err := range []error{os.WriteFile("a.tf", []byte(want["a.tf"]), 0o600), os.WriteFile("b.tf", []byte(want["b.tf"]), 0o600), os.MkdirAll("c.tf/inner", 0o700)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	diags := writeAll([]rewritten{
		{newDocument("a.tf", []byte(want["a.tf"])), fresh("# changed")},
		{newDocument("b.tf", []byte(want["b.tf"])), nil},
		{newDocument("c.tf", nil), nil},
	})
	if len(diags) != 1 || diags[0].Summary != "Cannot write the files" {
		t.Errorf("got %v", diags)
	}
	got := map[string]string{}
	entries, _ := os.ReadDir(".")
	for _, entry := range entries {
		text, _ := os.ReadFile(entry.Name())
		got[entry.Name()] = string(text)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestScripts(t *testing.T) {
	folders, err := os.ReadDir(filepath.Join(root, "testdata"))
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range folders {
		t.Run(folder.Name(), func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(root, "testdata", folder.Name())
			if folder.Name() != placedFolder {
				runScripts(t, dir)
				return
			}
			for placement, prefix := range placements {
				t.Run(placement, func(t *testing.T) { runScripts(t, dir, "PLACEMENT="+placement, "M="+prefix) })
			}
		})
	}
}

func runScripts(t *testing.T, dir string, vars ...string) {
	testscript.Run(t, testscript.Params{
		Dir:                dir,
		Cmds:               commands,
		RequireUniqueNames: true,
		UpdateScripts:      os.Getenv("UPDATE_SCRIPTS") != "",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, isolated...)
			env.Vars = append(env.Vars, vars...)
			env.Vars = append(env.Vars, "CR=\r", "BOM=\ufeff")
			env.Values[lastRun{}] = &lastRun{}
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("PATH", filepath.Dir(nigari)+string(os.PathListSeparator)+env.Getenv("PATH"))
			return nil
		},
	})
}

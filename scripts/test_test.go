package main

import (
	"os"
	"path/filepath"
	"testing"
)

const recordingTest = `package main

import (
	"os"
	"testing"
)

func TestRecord(t *testing.T) {
	seen := os.ExpandEnv("$TF_CLI_CONFIG_FILE,$TF_ACC,$TF_VAR_name,$TOFU_CPU_PROFILE")
	if err := os.WriteFile(os.Getenv("RECORD"), []byte(seen), 0o644); err != nil {
		t.Fatal(err)
	}
}
`

func TestUsersSettingsStayOutOfTheTreesTests(t *testing.T) {
	f := shippingFixture(t)
	f.commit("cmd/tofu/record_test.go", recordingTest, "Add a test")
	f.must(f.export())
	for _, name := range []string{"TF_CLI_CONFIG_FILE", "TF_ACC", "TF_VAR_name", "TOFU_CPU_PROFILE"} {
		t.Setenv(name, "the user's")
	}
	t.Setenv("RECORD", filepath.Join(f.root, "seen"))
	f.must(f.testPatches())
	if got, want := f.read("seen"), os.DevNull+",,,"; got != want {
		t.Errorf("the test saw %q, want %q", got, want)
	}
}

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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

func TestPatchesFilesAreNoPackagesOfOurs(t *testing.T) {
	f := shippingFixture(t)
	f.commit("internal/new/new.go", "package new\n\nimport _ \"no.such/module\"\n", "Add a package")
	f.must(f.export())
	for _, args := range [][]string{{"vet", "./..."}, {"test", "./..."}, {"mod", "tidy"}} {
		_, err := output(goCommand(f.root, "off", args...))
		f.must(err)
	}
}

// racyTest has a data race if $RACY names its package.
const racyTest = `package %[1]s

import (
	"os"
	"testing"
)

func TestRace(t *testing.T) {
	if os.Getenv("RACY") == "%[1]s" {
		n, done := 0, make(chan bool)
		go func() { n++; close(done) }()
		n++
		<-done
	}
}
`

func TestRaceIsFoundInEachPlace(t *testing.T) {
	compiler, err := output(goCommand(".", "off", "env", "CC"))
	if _, lookErr := exec.LookPath(strings.TrimSpace(compiler)); err != nil || lookErr != nil {
		t.Skip("the race detector needs a C compiler")
	}
	f := shippingFixture(t)
	for _, suite := range raceSuites {
		f.write(filepath.Join(f.upstream.Dir, filepath.Dir(suite), "doc.go"), "package suite\n")
	}
	f.write(filepath.Join(f.upstream.Dir, "internal/dag/race_test.go"), fmt.Sprintf(racyTest, "suite"))
	f.write(f.path("lang/race_test.go"), fmt.Sprintf(racyTest, "lang"))
	f.must(f.discard())
	f.commit("internal/added/race_test.go", fmt.Sprintf(racyTest, "added"), "Add a test")
	t.Setenv("CGO_ENABLED", "0")
	t.Setenv("GORACE", "atexit_sleep_ms=0")

	// The reports of these races would pass for failures of ours.
	log, err := os.Create(f.path("log"))
	f.must(err)
	stdout := os.Stdout
	os.Stdout = log
	defer func() { os.Stdout = stdout; f.must(log.Close()) }()

	f.must(f.testRace())
	for i, place := range []string{"lang", "added", "suite"} {
		t.Setenv("RACY", place)
		f.refuses(f.testRace(), "go test")
		if got := strings.Count(f.read("log"), "race detected during execution"); got != i+1 {
			t.Fatalf("no race was found in %s:\n%s", place, f.read("log"))
		}
	}
}

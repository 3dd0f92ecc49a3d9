package e2e

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// verdict stands in for a test, so that a script can fail without failing this one.
type verdict struct {
	failed bool
	log    string
}

func (v *verdict) Skip(args ...any)  { v.Fatal(args...) }
func (v *verdict) Fatal(args ...any) { v.Log(args...); v.FailNow() }
func (v *verdict) Log(args ...any)   { v.log += fmt.Sprintln(args...) }
func (v *verdict) FailNow()          { v.failed = true; runtime.Goexit() }
func (v *verdict) Parallel()         {}
func (v *verdict) Verbose() bool     { return false }

func (v *verdict) Run(_ string, script func(testscript.T)) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		script(v)
	}()
	<-done
}

// judge runs one line of a script, as if a binary had just printed some text.
func judge(t *testing.T, printed, line string) *verdict {
	var v verdict
	testscript.RunT(&v, testscript.Params{
		Dir:  writeFiles(t, map[string]string{"line.txtar": line + "\n-- f --\n" + `{"a":1,"b":2,"c":3}`}),
		Cmds: commands,
		Setup: func(env *testscript.Env) error {
			env.Values[lastRun{}] = &lastRun{printed}
			return nil
		},
	})
	return &v
}

func TestChecksHonourNegation(t *testing.T) {
	t.Parallel()
	const diagnostics, object = "Warning: w\nError: in m[\"a\"]\nError: in m[\"b\"]\n", `{"a":1,"b":0,"c":0}`
	for _, c := range []struct {
		printed, line  string
		plain, negated bool // whether each form passes
	}{
		{diagnostics, "errors 2", true, false},
		{diagnostics, "errors 1", false, true},
		{diagnostics, "errors two", false, false},
		{diagnostics, "warnings 1", true, false},
		{diagnostics, "warnings 0", false, true},
		{diagnostics, "warnings", false, false},
		{diagnostics, "distinct 1", true, false},
		{diagnostics, "distinct 2", false, true},
		{diagnostics, "says Warning", true, false},
		{diagnostics, "says absent", false, true},
		{object, "json a 1", true, false},
		{object, "json a 2", false, true},
		{object, "same-json f a", true, false},
		{object, "same-json f b c", false, true},
		{object, "same-json f a b", false, false},
		{object, "same-json f misspelt", false, false},
		{object, "same-json f", false, false},
	} {
		for line, want := range map[string]bool{c.line: c.plain, "! " + c.line: c.negated} {
			if v := judge(t, c.printed, line); v.failed == want {
				t.Errorf("%q passed: %t\n%s", line, !v.failed, v.log)
			}
		}
	}
}

func TestActionsRefuseNegation(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"replace f a b", "example tags", "registry .", "provider", "given 'a = 1'"} {
		if v := judge(t, "", "! "+line); !v.failed || !strings.Contains(v.log, "takes no !") {
			t.Errorf("! %s was not refused:\n%s", line, v.log)
		}
	}
}

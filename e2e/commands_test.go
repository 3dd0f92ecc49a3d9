package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// commands are what scripts can use besides testscript's own.
var commands = map[string]func(ts *testscript.TestScript, neg bool, args []string){
	"tofu":      binaryCommand(nigari),
	"stock":     binaryCommand(stock),
	"adversary": binaryCommand(adversary),
	"says":      says,
	"errors":    counter("Error"),
	"warnings":  counter("Warning"),
	"json":      jsonAt,
	"same-json": sameJSON,
	"replace":   action(replace),
	"example":   action(example),
	"registry":  action(registry),
	"provider":  action(provider),
	"given":     action(given),
	"distinct":  distinct,
}

// action makes a command that changes something and checks nothing, so that "!" has no meaning for it.
func action(do func(ts *testscript.TestScript, args []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, neg bool, args []string) {
		if neg {
			ts.Fatalf("this command checks nothing, so it takes no !")
		}
		do(ts, args)
	}
}

// checkCount compares a count with a command's one argument. A mistyped number
// is refused, since after "!" it would pass whatever was printed.
func checkCount(ts *testscript.TestScript, neg bool, args []string, got int, what string) {
	want, err := strconv.Atoi(strings.Join(args, " "))
	if err != nil {
		ts.Fatalf("want one number, not %q", args)
	}
	if (got == want) == neg {
		ts.Fatalf("the last run printed %d %s", got, what)
	}
}

// lastRun is what the last run printed. A script keeps it among its values,
// because testscript forgets the output at the next custom command.
type lastRun struct{ printed string }

func last(ts *testscript.TestScript) *lastRun { return ts.Value(lastRun{}).(*lastRun) }

// binaryCommand runs a binary. A crash fails the script even after "!".
func binaryCommand(binary string) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, neg bool, args []string) {
		err := ts.Exec(binary, args...)
		text := ts.ReadFile("stdout") + ts.ReadFile("stderr")
		last(ts).printed = text
		if strings.Contains(text, "OPENTOFU CRASH") || strings.Contains(text, "\ngoroutine ") {
			ts.Fatalf("the binary crashed")
		}
		if (err != nil) != neg {
			ts.Fatalf("unexpected result: error is %v", err)
		}
	}
}

// says TEXT... checks that the last run printed each text, however wrapped.
func says(ts *testscript.TestScript, neg bool, args []string) {
	flatten := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for _, text := range args {
		if strings.Contains(flatten(last(ts).printed), flatten(text)) == neg {
			ts.Fatalf("printed %q: %t", text, neg)
		}
	}
}

// counter makes a command that checks how many diagnostics the last run printed.
func counter(severity string) func(*testscript.TestScript, bool, []string) {
	heading := regexp.MustCompile(`(?m)^` + severity + `: |^\(and (one|\d+) more similar ` + strings.ToLower(severity))
	return func(ts *testscript.TestScript, neg bool, args []string) {
		checkCount(ts, neg, args, len(heading.FindAllString(last(ts).printed, -1)), "diagnostics of severity "+severity)
	}
}

// jsonAt, as "json PATH [VALUE]", checks the last run's JSON at a path of keys
// and indexes joined by slashes. Without a value it checks that one is there.
func jsonAt(ts *testscript.TestScript, neg bool, args []string) {
	var node json.RawMessage
	ts.Check(json.NewDecoder(strings.NewReader(last(ts).printed)).Decode(&node))
	for step := range strings.SplitSeq(args[0], "/") {
		var object map[string]json.RawMessage
		var list []json.RawMessage
		if i, err := strconv.Atoi(step); err == nil && json.Unmarshal(node, &list) == nil && i < len(list) {
			node = list[i]
		} else {
			_ = json.Unmarshal(node, &object) // Anything but an object has nothing at a key.
			node = object[step]
		}
	}
	var got bytes.Buffer
	if node != nil {
		ts.Check(json.Compact(&got, node))
	}
	if ok := node != nil && (len(args) == 1 || got.String() == args[1]); ok == neg {
		ts.Fatalf("%s is %s", args[0], got.String())
	}
}

// sameJSON, as "same-json FILE KEY...", compares parts of the last run's JSON with a file's.
// After "!" each part must differ. Either way the file must have it, so that a misspelt key fails.
func sameJSON(ts *testscript.TestScript, neg bool, args []string) {
	if len(args) < 2 {
		ts.Fatalf("usage: same-json FILE KEY...")
	}
	var want, got map[string]json.RawMessage
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &want))
	ts.Check(json.Unmarshal([]byte(last(ts).printed), &got))
	for _, key := range args[1:] {
		if want[key] == nil {
			ts.Fatalf("%s has no %s", args[0], key)
		}
		if bytes.Equal(want[key], got[key]) == neg {
			ts.Fatalf("%s is\n%s\nand in %s it is\n%s", key, got[key], args[0], want[key])
		}
	}
}

// replace FILE OLD NEW edits a file. \n in either text is a line break.
func replace(ts *testscript.TestScript, args []string) {
	text, old := ts.ReadFile(args[0]), strings.ReplaceAll(args[1], `\n`, "\n")
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, old, strings.ReplaceAll(args[2], `\n`, "\n"))), 0o644))
}

// example NAME copies a folder of examples/ to the current directory, without
// any state that a user's run has left in it.
func example(ts *testscript.TestScript, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs("."), os.DirFS(filepath.Join(root, "examples", args[0]))))
	ts.Check(os.RemoveAll(ts.MkAbs("terraform.tfstate")))
}

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// Each script in placedFolder tests the module in its folder m, once in each
// of the placements. $M is then what its addresses start with.
const placedFolder = "validation_rows"

var placements = map[string]string{
	"root":      "",
	"instances": `module.m["a"].`, // two, with arguments that only the plan knows
	"constants": `module.m["a"].`, // two, with arguments that validate knows
}

// given 'NAME = VALUE'... sets the variables of the module m, and no others.
func given(ts *testscript.TestScript, args []string) {
	work, values := ts.Getenv("WORK"), strings.Join(args, "\n")+"\n"
	if ts.Getenv("PLACEMENT") == "root" {
		ts.Check(ts.Chdir(filepath.Join(work, "m")))
		ts.Check(os.WriteFile(ts.MkAbs("terraform.tfvars"), []byte(values), 0o644))
	} else {
		var variables string
		if ts.Getenv("PLACEMENT") == "instances" {
			variables, values = fmt.Sprintf("variable \"given\" {\ndefault = {\n%s}\n}\n", values), ""
			for _, arg := range args {
				name, _, _ := strings.Cut(arg, " ")
				values += fmt.Sprintf("%s = var.given.%[1]s\n", name)
			}
		}
		call := "module \"m\" {\nsource = \"./m\"\nfor_each = toset([\"a\", \"b\"])\n" + values + "}\n"
		ts.Check(os.WriteFile(filepath.Join(work, "main.tf"), []byte(call+variables), 0o644))
	}
	ts.Check(ts.Exec(nigari, "get"))
}

var instanceKey = regexp.MustCompile(`\["[ab]"\]|\s`)

// distinct N counts the errors of the last run, and those of two instances once.
func distinct(ts *testscript.TestScript, neg bool, args []string) {
	errors := strings.Split(instanceKey.ReplaceAllString(last(ts).printed, ""), "Error:")[1:]
	slices.Sort(errors)
	checkCount(ts, neg, args, len(slices.Compact(errors)), "distinct errors")
}

package expand

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/zclconf/go-cty/cty"

	nested "nigari/configs/block"
	"nigari/configs/expand/internal/editor"
	"nigari/configs/inherit"
	"nigari/configs/internal/traverse"
	"nigari/configs/internal/write"
	"nigari/configs/steps"
	"nigari/configs/tree"
	"nigari/experiments"
)

// A test that passes on the source should pass on the plain HCL. Its assertions are rewritten like the module's
// own expressions, and the rules that it expects to fail are put where expect_failures can name them.
// A run for which that is not enough gets a warning.

// testRun is a run block.
type testRun struct {
	*hcl.Block
	module    string   // the source of its module block, or "" if it tests the module that the file belongs to
	expected  []string // the variables in its expect_failures
	overrides []string // the calls that it, or its file, replaces with override_module
	lacksTwin bool     // it needs to be rewritten, but is in JSON syntax, for which -beside writes no twin

	expectFailures []hcl.Expression // the entries of that argument

	isElsewhere bool // its file is neither in the module's folder nor in tests
}

var (
	testFileSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "run", LabelNames: []string{"name"}}}}
	runSchema      = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "expect_failures"}}}
)

// rewriteTests writes the plain form of each test file that needs one, and returns the runs of all.
func (u *unit) rewriteTests() []*testRun {
	var all []*testRun
	for _, name := range u.testFiles() {
		parsed, diags := parseTest(name)
		if diags.HasErrors() {
			continue // It fails on the source too.
		}
		runs, elsewhere := runsIn(parsed.Body), map[string]bool{}
		for _, run := range runs {
			elsewhere[run.Labels[0]] = run.module != ""
			for i, name := range run.expected {
				if v := u.named(name); v != nil && run.module == "" {
					run.expected[i] = v.Name
				}
			}
		}
		f, converted, changed := editor.Open(name, parsed), u.convertedInTests(parsed.Body, runs), map[string]bool{}
		f.Rewrite(func(e editor.Expression) (edits []editor.Edit) {
			run := ""
			if len(e.Path) > 2 && e.Path[0] == "run" {
				run = e.Path[1]
			}
			switch {
			case elsewhere[run]:
			case run != "" && e.Path[2] == "assert":
				edits = u.rewriteAssertion(e, converted)
			case run != "" && e.Path[2] == "expect_failures":
				edits = u.rewriteExpected(e)
			default:
				edits = u.rewriteTestCalls(e, nil)
			}
			changed[run] = changed[run] || len(edits) > 0
			return edits
		})
		switch {
		case f.IsJSON() && u.e.beside:
			for _, run := range runs {
				run.lacksTwin = changed[run.Labels[0]] || changed[""]
			}
		case f.Changed():
			u.replace(name, f.Bytes())
		}
		all = append(all, runs...)
	}
	return all
}

func parseTest(name string) (*hcl.File, hcl.Diagnostics) {
	if strings.HasSuffix(name, ".json") {
		return hclparse.NewParser().ParseJSONFile(name)
	}
	return hclparse.NewParser().ParseHCLFile(name)
}

// nigariTests is the folder of a module's tests that no other engine is meant to run.
const nigariTests = "nigari-tests"

// runsElsewhere returns the runs in the other folders that only -test-directory reaches. Their files are not rewritten.
func (u *unit) runsElsewhere() (runs []*testRun) {
	if len(u.variables) == 0 || !u.isWritten || u.isCopy() {
		return nil
	}
	usual := testFolders(u.Dir)
	_ = filepath.WalkDir(u.Dir, func(name string, entry fs.DirEntry, err error) error { // What cannot be listed cannot be run.
		switch {
		case err != nil || name == u.Dir || slices.Contains(usual, name):
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == nigariTests || write.IsModule(name)):
			return filepath.SkipDir
		case isTestFile(name) && !slices.Contains(usual, filepath.Dir(name)):
			if parsed, diags := parseTest(name); !diags.HasErrors() {
				runs = append(runs, runsIn(parsed.Body)...)
			}
		}
		return nil
	})
	for _, run := range runs {
		run.isElsewhere = true
	}
	return runs
}

// variables returns those that a run expects to fail, or reads in an assertion.
func (run *testRun) variables() []string {
	names := slices.Clone(run.expected)
	for _, assert := range editor.Nested(run.Body, "assert") {
		for _, expr := range editor.Expressions(assert) {
			for _, traversal := range expr.Variables() {
				if name := traverse.NameAfter("var", traversal); name != "" {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

func runsIn(file hcl.Body) []*testRun {
	content, _, _ := file.PartialContent(testFileSchema)
	var runs []*testRun
	for _, block := range content.Blocks {
		run := &testRun{Block: block}
		if attr := argument(editor.Nested(block.Body, "module"), "source"); attr != nil {
			if val, _ := attr.Expr.Value(nil); val.Type() == cty.String && val.IsKnown() && !val.IsNull() && path.Clean(val.AsString()) != "." {
				run.module = val.AsString()
			}
		}
		if body, _, _ := block.Body.PartialContent(runSchema); body.Attributes["expect_failures"] != nil {
			items, _ := hcl.ExprList(body.Attributes["expect_failures"].Expr)
			run.expected, run.expectFailures = namesAfter("var", items), items
		}
		for _, override := range slices.Concat(editor.Nested(file, "override_module"), editor.Nested(block.Body, "override_module")) {
			if target := editor.Attributes(override.Body)["target"]; target != nil {
				run.overrides = append(run.overrides, namesAfter("module", []hcl.Expression{target.Expr})...)
			}
		}
		runs = append(runs, run)
	}
	return runs
}

// namesAfter returns NAME for each expression that is a reference to root.NAME.
func namesAfter(root string, exprs []hcl.Expression) []string {
	var names []string
	for _, expr := range exprs {
		if traversal, diags := hcl.AbsTraversalForExpr(expr); !diags.HasErrors() && traverse.NameAfter(root, traversal) != "" {
			names = append(names, traverse.NameAfter(root, traversal))
		}
	}
	return names
}

// convertedInTests returns the inherited variables to which a test file gives a value that may not have their type.
func (u *unit) convertedInTests(file hcl.Body, runs []*testRun) map[string]bool {
	blocks, names := editor.Nested(file, "variables"), map[string]bool{}
	for _, run := range runs {
		blocks = append(blocks, editor.Nested(run.Body, "variables")...)
	}
	for _, block := range blocks {
		for name, attr := range editor.Attributes(block.Body) {
			if v := u.named(name); v != nil {
				val, _ := attr.Expr.Value(nil)
				names[v.Name] = names[v.Name] || !val.Type().Equals(v.Type)
			}
		}
	}
	return names
}

// rewriteAssertion makes var.name the effective value. That takes a local, since stock shows a test
// the variable as it was given, before any conversion.
func (u *unit) rewriteAssertion(e editor.Expression, converted map[string]bool) []editor.Edit {
	var edits []editor.Edit
	for _, traversal := range e.Node.Variables() {
		v := u.named(traverse.NameAfter("var", traversal))
		if v == nil || !isAttribute(traversal[1]) {
			continue
		}
		effective := v.read()
		if effective == "var."+v.Name && v.Type.IsPrimitiveType() && !converted[v.Name] {
			continue
		}
		if !strings.HasPrefix(effective, "local.") {
			effective = v.local("effective", effective)
		}
		u.readByTests = append(u.readByTests, effective)
		edits = append(edits, editor.Replace(traversal[:2].SourceRange(), effective))
	}
	return u.rewriteTestCalls(e, edits)
}

// rewriteTestCalls is [unit.rewriteCalls], but leaves a call of a function that the module has not switched on to fail in the test.
func (u *unit) rewriteTestCalls(e editor.Expression, edits []editor.Edit) []editor.Edit {
	for _, call := range callsIn(e.Node) {
		if flag, ours := experiments.ForFunction(call.Name); ours && !u.enables(flag) {
			return edits
		}
	}
	return u.rewriteCalls(e, edits)
}

// expectedToFail returns the variables of the module itself that some run expects to fail.
func expectedToFail(runs []*testRun) map[string]bool {
	names := map[string]bool{}
	for _, run := range runs {
		for _, name := range run.expected {
			if run.module == "" {
				names[name] = true
			}
		}
	}
	return names
}

const lowerRuleReason = "a module below has a rule for it that this one cannot repeat, and expect_failures cannot name that module's variable"

// repeatLowerRules returns the rules that the layers below have for an inherited variable, in this module's terms.
// In Nigari, expect_failures = [var.name] covers them. On stock it covers only those in the variable's own block.
func (u *unit) repeatLowerRules(name string) []rule {
	v := u.byName[name]
	if v == nil {
		return nil
	}
	var rules []rule
	var calls []*inherit.Call
	m, alwaysCalled := u.Module, true
	for lower := v.Variable; lower.Base != nil; {
		alwaysCalled = alwaysCalled && !lower.Call.Repeated && u.e.enabledArgument(m, lower.Call.Name) == nil
		calls, m, lower = append(calls, lower.Call), m.Children[lower.Call.Name], lower.Base
		own := lower.Rules
		if lower.Base != nil {
			own = lower.Refinement.Rules
		}
		for _, r := range own {
			if repeated, ok := u.inOwnTerms(r, m, calls); ok && alwaysCalled {
				repeated.variable, repeated.inherited = name, v
				rules = append(rules, repeated)
			} else {
				u.beyondTests[name] = lowerRuleReason
			}
		}
	}
	return rules
}

// inOwnTerms rewrites a rule of the module m, to which calls lead. It reports false unless the rule
// reads only variables that this module has with the same value.
func (u *unit) inOwnTerms(r nested.Rule, m *tree.Module, calls []*inherit.Call) (rule, bool) {
	ok := true
	write := func(expr hcl.Expression) string {
		e := u.e.file(m, expr.Range().Filename).Expression(expr)
		ok = ok && !slices.ContainsFunc(callsIn(e.Node), callsExperiment) && !slices.ContainsFunc(callsIn(e.Node), callsProvider)
		var edits []editor.Edit
		for _, traversal := range e.Node.Variables() {
			name := traverse.NameAfter("var", traversal)
			i := slices.IndexFunc(u.variables, func(v *variable) bool { return v.arrivesAs(name, calls) })
			if ok = ok && i >= 0; ok {
				edits = append(edits, editor.Replace(traversal[:2].SourceRange(), u.variables[i].read()))
			}
		}
		return e.Write(edits)
	}
	result := rule{Rule: r, condition: write(r.Condition), message: write(r.ErrorMessage), repeated: true}
	return result, ok
}

// arrivesAs reports whether the module at the end of calls has this variable's effective value as var.name.
func (v *variable) arrivesAs(name string, calls []*inherit.Call) bool {
	lower := v.Variable
	for _, call := range calls {
		if lower.Call != call || lower.Layer().Find(steps.Transform) != nil {
			return false
		}
		lower = lower.Base
	}
	return lower.Name == name && v.layer.Blind() == nil
}

// checkTests warns of each run that may pass on the source and fail on the plain HCL.
func (u *unit) checkTests(runs []*testRun) {
	for _, run := range slices.Concat(runs, u.runsElsewhere()) {
		if reason := u.whyRunMayFail(run); reason != "" {
			u.e.general(hcl.DiagWarning, "Test may need changes", "The run "+strconv.Quote(run.Labels[0])+" in "+filepath.ToSlash(run.DefRange.Filename)+
				" may fail on the plain HCL: "+reason+".\n\nTo keep the run for Nigari alone, move it to a file in the module's folder "+
				nigariTests+"/, which a plain \"tofu test\" does not read. Run those tests with:\n  tofu test -test-directory="+nigariTests)
		}
	}
}

func (u *unit) whyRunMayFail(run *testRun) string {
	if resource := u.expectedOfBase(run); resource != "" {
		return "it expects " + resource + " to fail, and there expect_failures cannot name a resource of a called module"
	}
	if run.module != "" {
		return u.whyOtherModuleMayFail(run)
	}
	if run.isElsewhere {
		for _, name := range run.variables() {
			if u.named(name) != nil {
				return "it names var." + name + ", which is inherited, and only the tests in the module's folder and in tests/ are rewritten for that"
			}
		}
	}
	if run.lacksTwin {
		return "it would have to be rewritten, and a file in JSON syntax gets no twin"
	}
	for _, name := range run.expected {
		if reason := u.beyondTests[name]; reason != "" {
			return "it expects var." + name + " to fail, but " + reason
		}
		waitsFor := u.waits.closure(u.waits["var."+name])
		if i := slices.IndexFunc(run.expected, func(other string) bool { return other != name && waitsFor["var."+other] }); i >= 0 {
			return "it expects both var." + run.expected[i] + " and var." + name + " to fail, and stock stops at the first"
		}
	}
	for _, v := range u.variables {
		if slices.Contains(run.overrides, v.Call.Name) && len(v.layer.Revealed()) > 0 {
			return "it overrides " + v.Call.String() + ", whose outputs bring the super of var." + v.Name
		}
	}
	return ""
}

// expectedOfBase returns the first entry of a run's expect_failures that names a resource of a base, or "".
func (u *unit) expectedOfBase(run *testRun) string {
	for _, entry := range run.expectFailures {
		traversal, diags := hcl.AbsTraversalForExpr(entry)
		if diags.HasErrors() {
			continue
		}
		root := traversal.RootName()
		isResource := run.module == "" && !slices.Contains([]string{"var", "output", "check", "data", "ephemeral", "resource"}, root)
		if root == "module" || isResource && len(u.declarations(root, traverse.NameAfter(root, traversal))) == 0 {
			return nested.AttributePath(traversal)
		}
	}
	return ""
}

// whyOtherModuleMayFail is for a run with a module block. Such a run is not rewritten.
func (u *unit) whyOtherModuleMayFail(run *testRun) string {
	dir := filepath.Join(u.real, run.module)
	if fileForNigari(dir, false) == "" {
		return ""
	}
	isReached := slices.ContainsFunc(u.e.units, func(other *unit) bool { return other.real == dir })
	if !isReached && !u.e.recursive && fileForNigari(dir, u.e.beside) != "" {
		return "it tests " + run.module + ", which uses experiments and is not expanded"
	}
	if names := run.variables(); len(names) > 0 {
		return "it names var." + names[0] + " of " + run.module + ", whose plain HCL may give that another value, or other rules"
	}
	return ""
}

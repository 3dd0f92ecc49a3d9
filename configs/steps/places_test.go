package steps

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nigari/internal/sorted"
)

// questions lists the functions that depend on the kind of a step where the linter exhaustive cannot see it.
// For a new kind, answer each question. If the answer is yes, read each of its functions, and change those that need it.
var questions = []struct {
	text    string
	yes, no []Kind

	// naming are functions that name a kind. assuming are functions that name none, and still rely on the answer.
	naming, assuming string
}{
	{
		text: "Does a wrapper write it? Then it needs its turn among the steps, an error wherever it makes no sense " +
			"(on some types, or beside a transforming argument), and a place in what tofu interface prints.",
		yes:      []Kind{Merge, NotNull, Required, ElementDefault, Default, At, Narrow, Rule, Transform},
		naming:   `inherit.Variable.stack`,
		assuming: `inherit.Variable.checkShape describe.describer.refinement describe.refinement.notes`,
	},
	{
		text: "Does it change what is handed down after the fold, so that the base gets something made from var.name?",
		yes:  []Kind{Narrow, Transform},
		no:   []Kind{Merge, NotNull, Required, ElementDefault, Default, At, Rule},
		naming: `steps.Layer.narrowed steps.Layer.Transformed steps.Layer.Reported steps.Layer.BrokenRules known.Instance.pileGiven
			inherit.Module.lossyReads contents.printer.variable describe.isAddedTo describe.trial.give collapse.wrapper.contested
			expand.variable.handed expand.variable.handDown expand.variable.arrivesAs expand.unit.checkStaticUses
			expand.variable.handsDownMerge expand.variable.skipsElementDefaultsWhen expand.variable.tellsBelowToSkip`,
		assuming: `steps.Layer.Evaluate steps.Layer.Preview`,
	},
	{
		text: "Can it make a value differ from what the caller gave, or refuse one that is not given? Then its row in kind.go " +
			"needs decidesValue. Transform is the exception, since these functions look at arguments themselves.",
		yes:      []Kind{Merge, NotNull, Required, ElementDefault, Default, At, Narrow},
		no:       []Kind{Rule, Transform},
		assuming: `steps.Layer.IsRefined collapse.wrapper.seesTheSame`,
	},
	{
		text: "Does it change the variable's type?",
		yes:  []Kind{Narrow},
		no:   []Kind{Merge, NotNull, Required, ElementDefault, Default, At, Rule, Transform},
		naming: `steps.fold.effectiveValue steps.Layer.unsuitable steps.Step.Invalid contents.printer.declaration
			expand.variable.declare expand.variable.read`,
	},
	{
		text: "Does it supply a value or a part of one, or merge?",
		yes:  []Kind{Merge, ElementDefault, Default, At},
		no:   []Kind{NotNull, Required, Narrow, Rule, Transform},
		naming: `steps.fold.layElements steps.Step.checkUnneeded steps.Layer.keepSensitive steps.ifDroppedBelow
			steps.Layer.CheckDefaultAgainstRules steps.Layer.NearestDefault steps.Layer.revealed steps.Layer.mergeTarget
			steps.Layer.CheckSuper steps.Layer.SuperCycle inherit.Variable.Layer known.Instance.withDefaults contents.printer.variable
			expand.fold.fromDefault expand.fold.layElements expand.isComputedDefault expand.variable.declare expand.variable.block
			expand.describedDefault expand.variable.sourceText expand.variable.inputType expand.variable.checkDepth
			expand.variable.askForSuper expand.variable.askToReveal expand.variable.super expand.variable.takesSuperWhen
			expand.variable.ownDefault expand.variable.ownDefaultAsWritten expand.variable.handed
			expand.variable.handsDownMerge expand.variable.leavesMergeToBelow expand.variable.hasElementDefaultsBelow
			expand.variable.ownStep steps.Layer.Ats steps.Step.HandsOnSuper steps.Step.Invalid
			steps.Layer.defaultAfterAts steps.Layer.maySupply steps.Layer.passedByNull contents.printer.partialDefaults`,
	},
	{
		text: "Does it refuse null, or a value that is not given?",
		yes:  []Kind{NotNull, Required},
		no:   []Kind{Merge, ElementDefault, Default, At, Narrow, Rule, Transform},
		naming: `steps.Layer.unsuitable steps.Layer.RequiredBy steps.Layer.NearestDefault steps.Layer.CheckSuper
			expand.unit.rules expand.variable.mayComputeNull expand.variable.askForSuper steps.Layer.CheckNull steps.Layer.passedByNull`,
	},
	{
		text:   "Does it check var.name against a condition?",
		yes:    []Kind{Rule},
		no:     []Kind{Merge, NotNull, Required, ElementDefault, Default, At, Narrow, Transform},
		naming: `steps.Layer.BrokenRules inherit.appendRules describe.findReaders contents.recorder.variable`,
	},
}

func TestEveryKindIsConsideredEverywhere(t *testing.T) {
	names := declaredKinds(t)
	found, listed := productFunctions(t, names), map[string]bool{}
	for _, q := range questions {
		var places strings.Builder
		for _, name := range strings.Fields(q.naming + " " + q.assuming) {
			f, exists := found[name]
			if !exists || f.namesKind != slices.Contains(strings.Fields(q.naming), name) {
				t.Errorf("%s is gone, or has begun or ceased to name a kind. Correct its entry in questions.", name)
			}
			listed[name] = true
			fmt.Fprintf(&places, "\n  %s: %s", f.place, name)
		}
		for value, name := range names {
			if slices.Contains(q.yes, Kind(value)) == slices.Contains(q.no, Kind(value)) {
				t.Errorf("Add %s to either yes or no in questions. %s\nIf so, consider it in:%s", name, q.text, &places)
			}
		}
	}
	for _, name := range sorted.Keys(found) {
		if f := found[name]; f.namesKind && !listed[name] {
			t.Errorf("%s: %s names a kind outside a switch on kinds. List it in questions, under what it asks.", f.place, name)
		}
	}
}

type productFunction struct {
	place     string
	namesKind bool
}

// productFunctions returns the functions outside tests, by package, receiver and name.
func productFunctions(t *testing.T, kindNames []string) map[string]productFunction {
	t.Helper()
	const top = "../.."
	found, files := map[string]productFunction{}, token.NewFileSet()
	visit := func(path string, _ fs.DirEntry, err error) error {
		forTests := strings.HasSuffix(path, "_test.go") || strings.Contains(path, "treetest")
		if err != nil || forTests || !strings.HasSuffix(path, ".go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && f.Body != nil {
				name := file.Name.Name + "." + receiverPrefix(f) + f.Name.Name
				if !found[name].namesKind { // Two folders can hold packages of one name.
					place := fmt.Sprintf("%s:%d", strings.TrimPrefix(filepath.ToSlash(path), top+"/"), files.Position(f.Pos()).Line)
					found[name] = productFunction{place, namesKind(f.Body, file.Name.Name == "steps", kindNames)}
				}
			}
		}
		return nil
	}
	for _, dir := range []string{"configs", "graph", "patches"} {
		if err := filepath.WalkDir(filepath.Join(top, dir), visit); err != nil {
			t.Fatal(err)
		}
	}
	return found
}

func receiverPrefix(f *ast.FuncDecl) string {
	if f.Recv != nil {
		for node := range ast.Preorder(f.Recv.List[0].Type) {
			if name, ok := node.(*ast.Ident); ok {
				return name.Name + "."
			}
		}
	}
	return ""
}

// namesKind reports whether a body names a kind other than as a whole case of a switch, which the linter checks.
func namesKind(body ast.Node, inSteps bool, kindNames []string) bool {
	skipped := map[ast.Node]bool{}
	for node := range ast.Preorder(body) {
		switch n := node.(type) {
		case *ast.CaseClause:
			for _, value := range n.List {
				skipped[value] = true
			}
		case *ast.KeyValueExpr:
			if _, isField := n.Key.(*ast.Ident); isField {
				skipped[n.Key] = true
			}
		case *ast.SelectorExpr:
			skipped[n.Sel] = true
			if from, ok := n.X.(*ast.Ident); ok && from.Name == "steps" && !skipped[n] && slices.Contains(kindNames, n.Sel.Name) {
				return true
			}
		case *ast.Ident:
			if inSteps && !skipped[n] && slices.Contains(kindNames, n.Name) {
				return true
			}
		}
	}
	return false
}

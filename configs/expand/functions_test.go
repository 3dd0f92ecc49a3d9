package expand

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"testing"

	"nigari/experiments"
)

// TestEveryFunctionHasAPlainForm finds the flags in the source of package experiments, so that nobody has to list a new one here.
func TestEveryFunctionHasAPlainForm(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "../../experiments/keywords.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for node := range ast.Preorder(file) {
		if literal, ok := node.(*ast.BasicLit); ok {
			text, _ := strconv.Unquote(literal.Value)
			if name, isFlag := strings.CutSuffix(text, "_function"); isFlag && name != "" {
				names = append(names, name)
			}
		}
	}
	for _, name := range names {
		flag, _ := experiments.ForFunction(name)
		if !slices.ContainsFunc(functions, func(f function) bool { return f.name == name && f.flag == flag && f.plainForm != nil }) {
			t.Errorf("the function %s has no plain form: add a row to functions in functions.go", name)
		}
	}
	if len(names) != len(functions) {
		t.Errorf("package experiments has the functions %v, and functions.go has %d rows", names, len(functions))
	}
}

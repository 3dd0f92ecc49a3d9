package steps

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"testing"
)

// declaredKinds returns the names of the constants in kind.go, in the order of their values.
func declaredKinds(t *testing.T) []string {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "kind.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, decl := range file.Decls {
		if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.CONST {
			for _, spec := range group.Specs {
				names = append(names, spec.(*ast.ValueSpec).Names[0].Name)
			}
		}
	}
	return names
}

func TestEveryKindHasARow(t *testing.T) {
	names := declaredKinds(t)
	for value, name := range names {
		if kinds[Kind(value)].dropsNull == nil {
			t.Errorf("%s needs a row in the table kinds, with its dropsNull", name)
		}
	}
	if len(kinds) != len(names) {
		t.Errorf("the table has %d rows for %d kinds", len(kinds), len(names))
	}
}

func TestReleasedKindsKeepTheirValues(t *testing.T) {
	got := []Kind{Merge, NotNull, Required, ElementDefault, Default, Narrow, Rule, Transform}
	if !slices.Equal(got, []Kind{0, 1, 2, 3, 4, 5, 6, 7}) {
		t.Errorf("the values are now %v. Put a new kind last.", got)
	}
}

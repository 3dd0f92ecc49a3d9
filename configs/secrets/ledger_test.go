package secrets

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
)

func TestVerdictsInAnyOrder(t *testing.T) {
	f := read(t, `a = "value"`)
	for _, c := range []struct {
		verdicts []Verdict
		hidden   bool
	}{
		{nil, false},
		{[]Verdict{Suspect}, true},
		{[]Verdict{Suspect, Public}, false},
		{[]Verdict{Public, Suspect}, false},
		{[]Verdict{Public, Secret}, true},
		{[]Verdict{Secret, Suspect, Public}, true},
	} {
		var l Ledger
		for _, verdict := range c.verdicts {
			l.Record(verdict, f.attributes["a"].Expr)
		}
		if got := f.shown(&l, "a"); (got != asItIs) != c.hidden {
			t.Errorf("%v: got %s", c.verdicts, got)
		}
	}
}

func TestValuesOfRootVariables(t *testing.T) {
	f := read(t, `{"name": "n", "password": "p", "pasword": "q"}`)
	for name, c := range map[string]struct {
		root     map[string]Verdict // nil for a module without flags
		complete bool
		want     string
	}{
		"without flags":         {nil, false, asItIs},
		"without secrets":       {map[string]Verdict{"name": Public, "password": Public}, true, asItIs},
		"a secret, or misspelt": {map[string]Verdict{"name": Public, "password": Secret}, true, `«{»"name": "n", "password": (sensitive), "pasword": (sensitive)}`},
		"before the bases load": {map[string]Verdict{"password": Public}, false, `«{»"name": (sensitive), "password": "p", "pasword": (sensitive)}`},
	} {
		var l Ledger
		for name, attr := range f.attributes {
			l.RecordValue(name, attr.Expr)
		}
		if c.root != nil {
			l.RecordRoot(c.root, c.complete)
		}
		if got := f.shown(&l, "{"); got != c.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestHideLineKeepsTheExtra(t *testing.T) {
	diag := &hcl.Diagnostic{Extra: "theirs"}
	HideLine(diag)
	HideLine(diag)
	if marker, ok := diag.Extra.(HiddenSource); !ok || marker.UnwrapDiagnosticExtra() != "theirs" {
		t.Errorf("got %#v", diag.Extra)
	}
}

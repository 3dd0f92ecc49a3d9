// Package secrets keeps the text of secret values out of diagnostics.
//
// Any diagnostic can print any source line, and in JSON syntax a line is often
// the whole file. So no code that reports an error decides what to hide. The
// places of secret values go into a [Ledger] while the configuration loads, and
// the renderer blanks them:
//
//	5: variable "password" { defaults = (sensitive) }
package secrets

import (
	"sync"

	"github.com/hashicorp/hcl/v2"
)

// Verdict is what is known of an expression. A later one in this list outranks an
// earlier one, so that loading a file again loses nothing.
type Verdict int

const (
	// Suspect is for a value whose variable is in a module that is not loaded yet.
	Suspect Verdict = iota + 1
	Public
	Secret
)

// Ledger records where secrets are written. The zero value is ready for use.
type Ledger struct {
	mu     sync.Mutex
	places map[string]map[span]Verdict // by file name

	// Values in .tfvars and test files are read before or after the root module,
	// and are matched with its variables by name.
	values    map[string]map[span]string // the name that each sets, by file name
	variables map[string]Verdict
	cautious  bool // a value for an unknown name may be a secret, misspelt
}

// span is a run of bytes in a file.
type span struct {
	start, end          int
	firstLine, lastLine int

	// literal is false for a bare reference, whose text gives nothing away.
	literal bool
}

func spanOf(expr hcl.Expression) span {
	rng := expr.Range()
	references := expr.Variables()
	bare := len(references) == 1 && references[0].SourceRange() == rng
	return span{rng.Start.Byte, rng.End.Byte, rng.Start.Line, rng.End.Line, !bare}
}

// Record notes a verdict on expressions.
func (l *Ledger) Record(verdict Verdict, exprs ...hcl.Expression) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, expr := range exprs {
		file, s := inner(&l.places, expr.Range().Filename), spanOf(expr)
		file[s] = max(file[s], verdict)
	}
}

// RecordValue notes an expression that sets a root variable from outside the module.
func (l *Ledger) RecordValue(name string, expr hcl.Expression) {
	l.mu.Lock()
	defer l.mu.Unlock()
	inner(&l.values, expr.Range().Filename)[spanOf(expr)] = name
}

// RecordRoot notes the verdicts on a root module's variables. complete is false
// while it may still inherit more.
func (l *Ledger) RecordRoot(variables map[string]Verdict, complete bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.variables == nil {
		l.variables = map[string]Verdict{}
	}
	for name, verdict := range variables {
		l.variables[name] = max(l.variables[name], verdict)
	}
	l.cautious = !complete
	for _, verdict := range l.variables {
		l.cautious = l.cautious || verdict == Secret
	}
}

// HoldsSecrets reports whether the root module has flags, and a secret variable.
func (l *Ledger) HoldsSecrets() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.cautious
}

func inner[V Verdict | string](files *map[string]map[span]V, filename string) map[span]V {
	if *files == nil {
		*files = map[string]map[span]V{}
	}
	if (*files)[filename] == nil {
		(*files)[filename] = map[span]V{}
	}
	return (*files)[filename]
}

// hidden returns the spans of a file that must not be shown, in no order.
func (l *Ledger) hidden(filename string) []span {
	l.mu.Lock()
	defer l.mu.Unlock()
	var spans []span
	for s, verdict := range l.places[filename] {
		if verdict != Public {
			spans = append(spans, s)
		}
	}
	for s, name := range l.values[filename] {
		if l.cautious && l.variables[name] != Public {
			spans = append(spans, s)
		}
	}
	return spans
}

// Package secrets keeps the text of secret values out of diagnostics.
//
// Any diagnostic can print any source line, and in JSON syntax a line is often
// the whole file. So no code that reports an error decides what to hide. The
// places of secret values go into a [Ledger] while the configuration loads, and
// the renderer blanks them:
//
//	5: variable "password" { defaults = (sensitive) }
//
// The renderer makes three calls. [Ledger.RecordText] adds the places that loading
// missed, such as those after a syntax error. [Ledger.Blank] blanks the source
// lines, and [Ledger.Detail] what the message quotes.
package secrets

import (
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
)

// Verdict says whether an expression is a secret. A command loads a file several
// times, knowing more or less each time, so the ledger keeps the highest verdict.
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
	cautious  bool // A value for an unknown name may be a secret, misspelt.

	resourceTypes map[string]bool
	locals        map[local]hcl.Range

	outlined sync.Map  // the names of the files that RecordText has seen
	readRoot sync.Once // for RootMayHoldSecrets
}

// local names a local value by the folder of its module.
type local struct {
	dir, name string
}

// span is a run of bytes in a file.
type span struct {
	start, end          int
	firstLine, lastLine int

	// literal is false for a plain reference, whose text gives nothing away.
	literal bool

	// unparsed is true in a file that the parser rejects.
	unparsed bool
}

// builtinRoots are the first names of references that need no resource.
var builtinRoots = []string{
	"var", "local", "module", "data", "ephemeral", "each", "count", "path", "terraform", "tofu", "run", "super",
}

// spanOf needs the lock. A secret that lacks its quotes parses as a reference, so
// an expression counts as one only if it starts with a name that means something.
func (l *Ledger) spanOf(expr hcl.Expression) span {
	rng, references := expr.Range(), expr.Variables()
	s := span{start: rng.Start.Byte, end: rng.End.Byte, firstLine: rng.Start.Line, lastLine: rng.End.Line, literal: true}
	if len(references) == 1 && references[0].SourceRange() == rng {
		root := references[0].RootName()
		s.literal = !slices.Contains(builtinRoots, root) && !l.resourceTypes[root]
	}
	return s
}

// RecordNames notes the resource types and locals that a module declares. Call it
// before recording the module's expressions.
func (l *Ledger) RecordNames(blocks hcl.Blocks, locals map[string]hcl.Expression) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.locals == nil {
		l.resourceTypes, l.locals = map[string]bool{}, map[local]hcl.Range{}
	}
	for _, b := range blocks {
		if b.Type == "resource" {
			l.resourceTypes[b.Labels[0]] = true
		}
	}
	for name, expr := range locals {
		l.locals[local{filepath.Dir(expr.Range().Filename), name}] = expr.Range()
	}
}

func (l *Ledger) isResourceType(name string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.resourceTypes[name]
}

// IsSecretLocal reports whether a local, in the module that a file belongs to, lies behind a secret.
func (l *Ledger) IsSecretLocal(filename, name string) bool {
	l.mu.Lock()
	rng, ok := l.locals[local{filepath.Dir(filename), name}]
	l.mu.Unlock()
	return ok && l.Touches(rng)
}

// Record notes a verdict on expressions.
func (l *Ledger) Record(verdict Verdict, exprs ...hcl.Expression) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, expr := range exprs {
		file, s := inner(&l.places, expr.Range().Filename), l.spanOf(expr)
		file[s] = max(file[s], verdict)
	}
}

// RecordValue notes an expression that sets a root variable from outside the module.
func (l *Ledger) RecordValue(name string, expr hcl.Expression) {
	l.mu.Lock()
	defer l.mu.Unlock()
	inner(&l.values, expr.Range().Filename)[l.spanOf(expr)] = name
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

// hasInModule reports whether any expression in a file's folder has the verdict. It needs the lock.
func (l *Ledger) hasInModule(filename string, verdict Verdict) bool {
	for other, places := range l.places {
		if filepath.Dir(other) == filepath.Dir(filename) && slices.Contains(slices.Collect(maps.Values(places)), verdict) {
			return true
		}
	}
	return false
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

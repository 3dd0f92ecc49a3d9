package secrets

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/block"
)

// Files are the files that a renderer of diagnostics has at hand.
type Files struct {
	// Loaded holds all that the command has read so far, by name.
	Loaded map[string]*hcl.File

	// Root reads the configuration files of the root module. OpenTofu reports the
	// mistakes in .tfvars files and -var options before it loads them.
	Root func() map[string]*hcl.File
}

// RecordText notes what may be a secret in a file, going by its text. Loading
// records nothing of a value that the parser drops, or that it does not get to, so
// call this before showing a line of the file. Without flags it notes nothing.
func (l *Ledger) RecordText(filename string, files Files) {
	file := files.Loaded[filename]
	if file == nil || !l.firstLook(filename) {
		return
	}
	kind := kindOf(filename)
	switch {
	case kind == configurationFile:
		if anyHasFlags(files.Loaded, func(string) bool { return true }) {
			flagged := anyHasFlags(files.Loaded, func(other string) bool { return filepath.Dir(other) == filepath.Dir(filename) })
			l.recordConfiguration(filename, file.Bytes, flagged)
		}
	case kind == valuesFile && file.Nav != nil: // OpenTofu keeps only the text of a .tfvars file, so this is none.
	case l.RootMayHoldSecrets(files):
		l.recordValues(filename, file.Bytes, kind)
	}
}

func (l *Ledger) firstLook(filename string) bool {
	_, seen := l.outlined.LoadOrStore(filename, true)
	return !seen
}

type fileKind int

const (
	configurationFile fileKind = iota
	testFile
	valuesFile
)

func kindOf(filename string) fileKind {
	switch filepath.Ext(strings.TrimSuffix(strings.TrimSuffix(filename, ".json"), ".hcl")) {
	case ".tf", ".tofu", ".nigari":
		return configurationFile
	case ".tftest", ".tofutest", ".nigaritest":
		return testFile
	}
	return valuesFile
}

// role is what the place of an entry says about its value.
type role int

const (
	// harmless is for what is no variable's value, such as a resource or a description.
	harmless role = iota

	// holder is for a block that holds values. Written as an argument, it counts as a value.
	holder

	value
)

// testSettings are the arguments and blocks of a test file that set no variable.
var testSettings = []string{
	"command", "plan_options", "module", "providers", "assert", "expect_failures",
	"provider", "mock_provider", "override_resource", "override_data", "override_module",
}

// roleInValues returns the role of a path in a .tfvars or test file, and the
// variable that it sets. That is "" for a value in the wrong place.
func roleInValues(kind fileKind, path []string) (role, string) {
	if kind == testFile && len(path) > 0 {
		if path[0] == "run" {
			path = path[min(2, len(path)):]
		}
		switch {
		case len(path) > 0 && slices.Contains(testSettings, path[0]):
			return harmless, ""
		case len(path) > 0 && path[0] != "variables":
			return value, ""
		}
		path = path[min(1, len(path)):]
	}
	if len(path) == 0 {
		return holder, ""
	}
	return value, path[0]
}

var testReference = regexp.MustCompile(`^(var|run)(\.[\w-]+)+$`)

func (l *Ledger) recordValues(filename string, text []byte, kind fileKind) {
	o, _ := outlineOf(filename, text)
	l.mu.Lock()
	defer l.mu.Unlock()
	values := inner(&l.values, filename)
	for _, e := range o.entries {
		r, name := roleInValues(kind, e.path)
		if r != harmless && (r == value || !e.nests) && (kind != testFile || !testReference.Match(text[e.start:e.end])) {
			values[e.span(o)] = name
		}
	}
	if o.broken != nil {
		r, _ := roleInValues(kind, o.broken.path)
		values[o.untrusted(text, r)] = ""
	}
}

var (
	// otherBlocks are the top-level blocks that give no variable a value.
	otherBlocks = []string{
		"terraform", "language", "provider", "resource", "data", "ephemeral", "output", "moved", "removed", "import", "check", "//",
	}
	callSettings = []string{"source", "version", "count", "providers", "depends_on", "lifecycle", "//"}
)

// roleInConfiguration returns the role of a path in a module's own file.
func roleInConfiguration(path []string) role {
	if len(path) == 0 {
		return holder
	}
	name := path[len(path)-1]
	switch path[0] {
	case "locals":
		return roleAtDepth(path, 2)
	case "variable":
		if len(path) > 2 && (path[2] == "validation" || block.IsSetting(path[2])) {
			return harmless
		}
		return roleAtDepth(path, 3)
	case "module":
		switch {
		case len(path) > 2 && slices.Contains(callSettings, path[2]):
			return harmless
		case len(path) > 3 && path[2] == "inherits" && block.IsSetting(name):
			return harmless
		}
		return roleAtDepth(path, 3)
	}
	if slices.Contains(otherBlocks, path[0]) {
		return harmless
	}
	return value // The block's type is misspelt.
}

// roleOf is roleInConfiguration, but for a type with optional() defaults in a file
// that the parser rejects. Loading cannot pick those out, so all of it counts as a value.
func (o outline) roleOf(e entry, text []byte) role {
	isType := len(e.path) > 2 && e.path[len(e.path)-1] == "type" && slices.Contains(valueBlocks, e.path[0])
	if o.rejected && isType && bytes.Contains(text[e.start:e.end], []byte("optional")) {
		return value
	}
	return roleInConfiguration(e.path)
}

func roleAtDepth(path []string, depthOfValues int) role {
	if len(path) < depthOfValues {
		return holder
	}
	return value
}

// recordConfiguration notes the values of a module's file on which loading has no
// verdict, or none that can be relied on. flagged is true if that module has flags.
func (l *Ledger) recordConfiguration(filename string, text []byte, flagged bool) {
	o, isJSON := outlineOf(filename, text)
	l.mu.Lock()
	defer l.mu.Unlock()
	places := inner(&l.places, filename)
	judged := map[int]bool{}
	for s := range places {
		judged[s.start] = true
	}
	// Locals and for_each are secret only if an argument that reads them is. That is
	// not known while any value of the module awaits its verdict.
	var behind []entry
	undecided, seen := l.hasInModule(filename, Suspect), map[string]bool{}
	for _, e := range o.entries {
		r, key := o.roleOf(e, text), strings.Join(e.path, "\x00")
		isTwice := seen[key] && (e.path[0] == "locals" && len(e.path) == 2 || slices.Contains(valueArguments, e.path[len(e.path)-1]))
		seen[key] = len(e.path) > 0
		switch written := string(text[e.start:e.end]); {
		case r == harmless || r == holder && e.nests || written == "true" || written == "false":
		case o.rejected || r == holder || isTwice && !judged[e.start] || !slices.Contains(valueBlocks, e.path[0]):
			// A syntax error may have cut sensitive = true off a variable that was judged public.
			places[e.span(o)], undecided = Secret, true
		case !isJSON || !flagged || judged[e.start]:
			// In native syntax, a mistake elsewhere does not show this line.
		case e.path[0] == "locals" && len(e.path) == 2 || len(e.path) == 3 && e.path[2] == "for_each":
			behind = append(behind, e)
		case e.path[0] == "module" && len(e.path) == 3 && e.path[2] != "inherits" && e.path[2] != "arguments":
			places[e.span(o)], undecided = Suspect, true
		}
	}
	for _, e := range behind {
		if undecided {
			places[e.span(o)] = Suspect
		}
	}
	if o.broken != nil {
		places[o.untrusted(text, o.roleOf(*o.broken, text))] = Secret
	}
}

var (
	valueBlocks    = []string{"variable", "module", "locals"}
	valueArguments = []string{"default", "element_default", "from"}

	valueBlockStart = regexp.MustCompile(`\b(variable|module|locals)[ \t"{]`)
	blockHeader     = regexp.MustCompile(`^((variable|module|run)[ \t]+"[\w-]*"|(locals|variables|inherits|arguments)\b)[ \t]*`)
)

func (e entry) span(o outline) span {
	return span{start: e.start, end: e.end, literal: true, unparsed: o.rejected}
}

// untrusted returns what to hide from a syntax error on. After it, nothing tells
// a name from a value: one missing quote turns every later string inside out.
func (o outline) untrusted(text []byte, r role) span {
	e := o.broken
	rest := text[e.start:]
	skip := len(blockHeader.Find(rest))
	switch {
	case r == harmless && slices.Contains(otherBlocks, e.path[0]):
		if skip = len(rest); valueBlockStart.Match(rest) {
			skip = valueBlockStart.FindIndex(rest)[0]
		}
	case r == harmless:
		line, _, _ := bytes.Cut(rest, []byte("\n"))
		skip = min(len(line), max(0, o.firstError-e.start))
	}
	start := len(text) - len(bytes.TrimLeft(rest[skip:], " \t\r\n"))
	return span{start: start, end: max(start, len(bytes.TrimRight(text, " \t\r\n"))), literal: true, unparsed: true}
}

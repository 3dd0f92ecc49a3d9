package secrets

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
)

// file is a source file of attributes.
type file struct {
	name, text string
	attributes hcl.Attributes
}

func read(t *testing.T, text string) file {
	t.Helper()
	name, parse := "main.tf", hclparse.NewParser().ParseHCL
	if strings.HasPrefix(text, "{") {
		name, parse = "main.tf.json", hclparse.NewParser().ParseJSON
	}
	parsed, diags := parse([]byte(text), name)
	attributes, moreDiags := parsed.Body.JustAttributes()
	if diags = diags.Extend(moreDiags); diags.HasErrors() {
		t.Fatal(diags)
	}
	return file{name, text, attributes}
}

// ledger holds as secret each attribute whose name starts with "key".
func (f file) ledger() *Ledger {
	var l Ledger
	for name, attr := range f.attributes {
		if strings.HasPrefix(name, "key") {
			l.Record(Secret, attr.Expr)
		}
	}
	return &l
}

// at returns the range of the first occurrence of a text.
func (f file) at(part string) hcl.Range {
	pos := func(b int) hcl.Pos { return hcl.Pos{Byte: b, Line: 1 + strings.Count(f.text[:b], "\n")} }
	start := strings.Index(f.text, part)
	return hcl.Range{Filename: f.name, Start: pos(start), End: pos(start + len(part))}
}

const asItIs = "(as it is)"

// shown returns the lines of a diagnostic about part, with its highlight in «».
func (f file) shown(l *Ledger, part string) string {
	s := l.Blank([]byte(f.text), f.at(part), f.at(part))
	if s == nil {
		return asItIs
	}
	return s.Code[:s.HighlightStart] + "«" + s.Code[s.HighlightStart:s.HighlightEnd] + "»" + s.Code[s.HighlightEnd:]
}

func TestBlank(t *testing.T) {
	for name, c := range map[string]struct{ text, about, want string }{
		"the secret":          {`key = "hunter2" # note`, `"hunter2"`, `key = «(sensitive)» # note`},
		"a part of it":        {`key = "hunter2" # note`, `nte`, `key = «(sensitive)» # note`},
		"before it":           {`key = "hunter2"`, `key`, `«key» = (sensitive)`},
		"after it":            {`key = "hunter2" # note`, `note`, `key = (sensitive) # «note»`},
		"the line before":     {"other = 1\nkey = \"hunter2\"\n", `other = 1`, asItIs},
		"the line after":      {"key = \"hunter2\"\nother = 1\n", `other`, asItIs},
		"a bare reference":    {`key = var.password`, `key`, asItIs},
		"its first line":      {"key = [\n\"hunter2\",\n]\n", `key`, `«key» = (sensitive)`},
		"a line inside it":    {"key = [\n\"hunter2\",\n]\n", `hunter2`, `«(sensitive)»`},
		"lines keep counting": {"key = [\n\"hunter2\",\n]\nother = 1\n", "key = [\n\"hunter2\",\n]\nother", "«key = (sensitive)\n\n\nother» = 1"},
		"a heredoc":           {"key = <<END\nhunter2\nEND\n", `hunter2`, `«(sensitive)»`},
		"CRLF":                {"key = \"hunter2\"\r\nother = 1\r\n", "\"hunter2\"\r\nother", "key = «(sensitive)\nother» = 1"},
		"not ASCII":           {`key = "пароль" # clé`, `clé`, `key = (sensitive) # «clé»`},
		"a byte order mark":   {"\ufeffkey = \"hunter2\" # note", `note`, "\ufeffkey = (sensitive) # «note»"},
		"JSON":                {`{"key1": "hunter2", "other": 1, "key2": {"a": "b"}}`, `"other"`, `{"key1": (sensitive), «"other"»: 1, "key2": (sensitive)}`},
	} {
		f := read(t, c.text)
		if got := f.shown(f.ledger(), c.about); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestUnquote(t *testing.T) {
	for name, c := range map[string]struct{ text, message, want string }{
		"a literal":       {`key = parse("hunter2")`, `cannot parse "hunter2"`, `cannot parse "(sensitive)"`},
		"in JSON":         {`{"key": "${parse(\"hunter2\")}"}`, `cannot parse "hunter2"`, `cannot parse "(sensitive)"`},
		"a short one":     {`key = parse("a")`, `cannot parse`, `cannot parse`},
		"not of a secret": {"other = parse(\"plain\")\nkey = \"plain\"", `cannot parse "plain"`, `cannot parse "plain"`},
	} {
		f := read(t, c.text)
		if got := f.ledger().Unquote(c.message, []byte(f.text), f.at("parse")); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTouchesAndSharesLine(t *testing.T) {
	f := read(t, "key = var.password # note\nother = 1\n")
	for part, want := range map[string][2]bool{"password": {true, true}, "key = ": {false, true}, " # note": {false, true}, "other": {false, false}} {
		if got := [2]bool{f.ledger().Touches(f.at(part)), f.ledger().SharesLine(f.at(part))}; got != want {
			t.Errorf("%q: got %v", part, got)
		}
	}
}

package editor

import (
	"bytes"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/internal/literal"
)

// Static is a value that OpenTofu reads without evaluating it, so that JSON syntax cannot wrap it in "${ }".
type Static struct{ native, json string }

// True is the constant true.
var True = Static{"true", "true"}

// Keyword returns a bare word or reference, such as all.
func Keyword(word string) Static { return Static{word, jsonString(word)} }

// References returns a list such as [name, tags["Name"]].
func References(references []string) Static {
	var quoted []string
	for _, reference := range references {
		quoted = append(quoted, jsonString(reference))
	}
	return Static{"[" + strings.Join(references, ", ") + "]", "[" + strings.Join(quoted, ", ") + "]"}
}

// ProviderSource returns an entry of required_providers that has only a source.
func ProviderSource(source string) Static {
	return Static{"{ source = " + literal.Quote(source) + " }", `{"source": ` + jsonString(source) + "}"}
}

// Setting is an argument with a static value.
type Setting struct {
	Name  string
	Value Static
}

func (f *File) spell(value Static) string {
	if f.IsJSON() {
		return value.json
	}
	return value.native
}

// SetStatic replaces an expression.
func (f *File) SetStatic(expr hcl.Expression, value Static) { f.Set(expr, f.spell(value)) }

// InsertBefore adds references to a list, on lines of their own if the given item has one.
func (f *File) InsertBefore(item hcl.Expression, references []string) {
	at, separator := item.Range().Start.Byte, ", "
	if before := bytes.TrimRight(f.text[:at], " \t"); !f.IsJSON() && before[len(before)-1] == '\n' {
		separator = ",\n"
	}
	for _, reference := range references {
		f.edits = append(f.edits, Edit{at, at, f.spell(Keyword(reference)) + separator})
	}
}

// AddSettings adds arguments to the nested block of a type, or adds that block. JSON gets no comment.
func (f *File) AddSettings(block *hcl.Block, nested, comment string, settings []Setting) {
	if len(settings) == 0 {
		return
	}
	lines, members := []string{comment}, []string{}
	for _, setting := range settings {
		lines = append(lines, setting.Name+" = "+setting.Value.native)
		members = append(members, jsonString(setting.Name)+": "+setting.Value.json)
	}
	switch has := Nested(block.Body, nested); {
	case len(has) > 0 && f.IsJSON():
		f.addMembers(has[0], members)
	case len(has) > 0:
		f.Append(has[0], strings.Join(lines, "\n"))
	case f.IsJSON():
		f.addMembers(block, []string{jsonString(nested) + ": { " + strings.Join(members, ", ") + " }"})
	default:
		f.Append(block, nested+" {\n"+strings.Join(lines, "\n")+"\n}")
	}
}

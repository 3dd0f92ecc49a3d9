package editor

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/internal/literal"
)

// Static is a value that OpenTofu reads without evaluating it, so that JSON syntax cannot wrap it in "${ }".
type Static struct{ native, json string }

// True is the constant true.
var True = Static{"true", "true"}

// False is the constant false.
var False = Static{"false", "false"}

// Computed returns an expression in native syntax, for an argument that OpenTofu does evaluate.
func Computed(text string) Static { return Static{text, jsonString("${" + text + "}")} }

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

// SetStatic replaces an expression, whatever other edits it has.
func (f *File) SetStatic(expr hcl.Expression, value Static) {
	f.edits = slices.Insert(f.edits, 0, Replace(expr.Range(), f.spell(value)))
}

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

// AddSetting adds an argument to a block. JSON gets no comment.
func (f *File) AddSetting(block *hcl.Block, comment string, setting Setting) {
	if f.IsJSON() {
		f.addMembers(block, []string{jsonString(setting.Name) + ": " + setting.Value.json})
	} else {
		f.Append(block, comment+"\n"+setting.Name+" = "+setting.Value.native)
	}
}

// Postcondition holds the two expressions of such a block, in native syntax.
type Postcondition struct{ Condition, Message string }

// AddSettings adds arguments and postconditions to the nested block of a type, or adds that block. JSON gets no comment.
func (f *File) AddSettings(block *hcl.Block, nested, comment string, settings []Setting, postconditions ...Postcondition) {
	if len(settings)+len(postconditions) == 0 {
		return
	}
	lines, members, objects := []string{comment}, []string{}, []string{}
	for _, setting := range settings {
		lines = append(lines, setting.Name+" = "+setting.Value.native)
		members = append(members, jsonString(setting.Name)+": "+setting.Value.json)
	}
	for _, p := range postconditions {
		lines = append(lines, "postcondition {\ncondition = "+p.Condition+"\nerror_message = "+p.Message+"\n}")
		objects = append(objects, `{ "condition": `+Computed(p.Condition).json+`, "error_message": `+Computed(p.Message).json+" }")
	}
	has := Nested(block.Body, nested)
	if items := strings.Join(objects, ", "); f.IsJSON() && items != "" {
		if len(has) > 0 && len(Nested(has[0].Body, "postcondition")) > 0 {
			f.addItems(Attributes(has[0].Body)["postcondition"].Expr, items)
		} else {
			members = append(members, `"postcondition": [`+items+"]")
		}
	}
	switch {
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

// addItems adds blocks to the value of a JSON member, which is one block or a list of them.
func (f *File) addItems(value hcl.Expression, items string) {
	start, end := value.Range().Start.Byte, value.Range().End.Byte
	if f.text[start] == '[' {
		f.edits = append(f.edits, Edit{end - 1, end - 1, ", " + items})
	} else {
		f.edits = append(f.edits, Edit{start, start, "["}, Edit{end, end, ", " + items + "]"})
	}
}

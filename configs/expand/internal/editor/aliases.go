package editor

import (
	"bytes"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/internal/literal"
)

// Object returns a value such as { source = "acme/test" }. A name may be a reference, such as test.west.
func Object(settings []Setting) Static {
	var items, members []string
	for _, setting := range settings {
		items = append(items, setting.Name+" = "+setting.Value.native)
		members = append(members, jsonString(setting.Name)+": "+setting.Value.json)
	}
	native := "{ " + strings.Join(items, ", ") + " }"
	if len(items) > 1 {
		native = "{\n" + strings.Join(items, "\n") + "\n}"
	}
	return Static{native, "{" + strings.Join(members, ", ") + "}"}
}

// ProviderEntry returns an entry of required_providers with a source, and with configuration_aliases if there are any.
func ProviderEntry(source string, aliases []string) Static {
	if len(aliases) == 0 {
		return ProviderSource(source)
	}
	return Object([]Setting{{"source", Static{literal.Quote(source), jsonString(source)}}, {"configuration_aliases", References(aliases)}})
}

// Native returns the value as it is written in native syntax.
func (s Static) Native() string { return s.native }

// SetAliases gives an entry of required_providers these configuration_aliases, and keeps all else that it says.
func (f *File) SetAliases(entry hcl.Expression, aliases []string) {
	setting := Setting{"configuration_aliases", References(aliases)}
	items, notObject := hcl.ExprMap(entry)
	if len(items) == 0 {
		var settings []Setting
		if notObject.HasErrors() { // The old form is the version alone.
			version := string(entry.Range().SliceBytes(f.text))
			settings = []Setting{{"version", Static{version, version}}}
		}
		f.SetStatic(entry, Object(append(settings, setting)))
		return
	}
	for _, item := range items {
		if key, _ := item.Key.Value(nil); key.RawEquals(cty.StringVal(setting.Name)) {
			f.SetStatic(item.Value, setting.Value)
			return
		}
	}
	last, brace := items[len(items)-1].Value.Range().End.Byte, entry.Range().End.Byte-1
	switch line := setting.Name + " = " + setting.Value.native; {
	case f.IsJSON():
		f.edits = append(f.edits, Edit{last, last, ", " + jsonString(setting.Name) + ": " + setting.Value.json})
	case bytes.HasSuffix(bytes.TrimRight(f.text[:brace], " \t"), []byte("\n")):
		f.edits = append(f.edits, Edit{brace, brace, line + "\n"})
	default:
		f.edits = append(f.edits, Edit{last, last, ", " + line})
	}
}

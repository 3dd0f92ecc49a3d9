// Package describe renders the effective interface of a module for
// "tofu interface", as text, Markdown or JSON.
package describe

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"nigari/configs/block"
	"nigari/configs/inherit"
	"nigari/configs/report"
	"nigari/internal/sorted"
)

// Interface is what a module accepts and returns. It holds no secret. Its JSON
// form is a promise: fields are added, and never changed or removed.
type Interface struct {
	FormatVersion string               `json:"format_version"`
	Variables     map[string]*variable `json:"variables"`
	Fixed         map[string]*fixed    `json:"fixed"`
	Outputs       map[string]*output   `json:"outputs"`
}

// entry is what variables and outputs have in common.
type entry struct {
	Description   string `json:"description,omitempty"`
	Sensitive     bool   `json:"sensitive,omitempty"`
	Ephemeral     bool   `json:"ephemeral,omitempty"`
	Deprecated    string `json:"deprecated,omitempty"`
	Origin        origin `json:"origin"`
	InheritedFrom string `json:"inherited_from,omitempty"`
}

type variable struct {
	Type          string          `json:"type"`
	Required      bool            `json:"required"`
	Nullable      bool            `json:"nullable"`
	Default       json.RawMessage `json:"default,omitempty"`
	DefaultSource string          `json:"default_source,omitempty"`
	entry
	Refinements []refinement `json:"refinements,omitempty"`

	defaultText string
}

// refinement is one wrapper's nested block. They are listed outermost first.
type refinement struct {
	Origin               origin `json:"origin"`
	DefaultSource        string `json:"default_source,omitempty"`
	ElementDefaultSource string `json:"element_default_source,omitempty"`
	Merge                bool   `json:"merge,omitempty"`
	Validations          int    `json:"validations,omitempty"`
}

type fixed struct {
	Module string `json:"module"`
	Source string `json:"source"`
	Origin origin `json:"origin"`
}

type output struct {
	entry
}

type origin struct {
	Filename string `json:"filename"`
	Line     int    `json:"line"`
}

func originOf(rng hcl.Range) origin {
	return origin{filepath.ToSlash(rng.Filename), rng.Start.Line}
}

func (o origin) String() string {
	return fmt.Sprintf("%s:%d", o.Filename, o.Line)
}

// New describes a resolved module, whose source text is in files.
func New(m *inherit.Module, files map[string]*hcl.File) (*Interface, error) {
	in := &Interface{"1.0", map[string]*variable{}, map[string]*fixed{}, map[string]*output{}}
	for name, v := range m.Variables {
		described, err := describeVariable(v, files)
		if err != nil {
			return nil, fmt.Errorf("the default of variable %q at %s has no JSON form: %w", name, report.Place(v.DeclRange), err)
		}
		in.Variables[name] = described
	}
	for _, w := range m.Withheld {
		if w.Argument == nil {
			continue
		}
		key := w.Name
		if in.Fixed[key] != nil {
			key = w.Path + "." + w.Name
		}
		in.Fixed[key] = &fixed{w.Path, sourceText(w.Argument.Expr, w.Variable.Secret(), files), originOf(w.Range)}
	}
	for name, o := range m.Outputs {
		e := entry{o.Description, o.Sensitive, o.Ephemeral, o.Deprecated, originOf(o.DeclRange), ""}
		for ; o.Base != nil; o = o.Base {
			e.addCall(o.Call)
		}
		in.Outputs[name] = &output{e}
	}
	return in, nil
}

func (e *entry) addCall(c *inherit.Call) {
	if e.InheritedFrom != "" {
		e.InheritedFrom += "."
	}
	e.InheritedFrom += c.String()
}

func describeVariable(v *inherit.Variable, files map[string]*hcl.File) (*variable, error) {
	result := &variable{
		Type:     typeText(v.Type, v.TypeDefaults, v.Secret()),
		Required: v.Required(),
		Nullable: v.Nullable,
		entry:    entry{v.Description, v.Sensitive, v.Ephemeral, v.Deprecated, originOf(v.DeclRange), ""},
	}
	var nearest *block.Default
	for layer := v; layer.Base != nil; layer = layer.Base {
		result.addCall(layer.Call)
		r := layer.Refinement
		if r.DeclRange.Filename == "" {
			continue
		}
		described := refinement{Origin: originOf(r.DeclRange), Merge: r.Merges(), Validations: len(r.Validations)}
		if r.Default != nil {
			described.DefaultSource = sourceText(r.Default.Expr, v.Secret(), files)
		}
		if r.ElementDefault != nil {
			described.ElementDefaultSource = sourceText(r.ElementDefault.Expr, v.Secret(), files)
		}
		result.Refinements = append(result.Refinements, described)
		if nearest == nil {
			nearest = r.Default
		}
	}

	var err error
	switch {
	case v.Required():
	case v.Secret():
		result.defaultText = hidden
	case nearest.IsComputed():
		result.DefaultSource = sourceText(nearest.Expr, false, files)
		result.defaultText = result.DefaultSource
	default:
		result.defaultText = valueText(v.Default)
		result.Default, err = ctyjson.SimpleJSONValue{Value: v.Default}.MarshalJSON()
	}
	return result, err
}

// JSON renders the interface for programs.
func (in *Interface) JSON() (string, error) {
	text, err := json.MarshalIndent(in, "", "  ")
	return string(text) + "\n", err
}

// variableNames lists the required variables or the optional ones.
func (in *Interface) variableNames(required bool) []string {
	return slices.DeleteFunc(sorted.Keys(in.Variables), func(name string) bool { return in.Variables[name].Required != required })
}

// Package describe is "tofu interface". It works out what a module accepts and
// returns, as an [Interface]. For this wrapper of a base with two variables:
//
//	module "b" {
//	  source = "./bucket"
//	  public = false
//	  inherits {
//	    variable "size" { default = 3 }
//	  }
//	}
//
// the interface has the optional variable size and the fixed argument public. Each
// has a list of steps, which say what every layer does to its value.
//
// An Interface is rendered as text, Markdown or JSON, whole or as a trace of some
// names. For -diff, two of them are compared in the files compare*.go. What lies
// behind them, such as resources, is left to package contents.
package describe

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/internal/contents"
	"nigari/internal/sorted"
)

const formatVersion = "1.2"

// Interface is what a module accepts and returns. It holds no secret. Its JSON
// form is a promise: fields are added, and never changed or removed.
type Interface struct {
	FormatVersion string               `json:"format_version"`
	Variables     map[string]*variable `json:"variables"`
	Fixed         map[string]*withheld `json:"fixed"`
	Outputs       map[string]*output   `json:"outputs"`

	LeftOut         map[string]*withheld `json:"left_out_variables,omitempty"`
	LeftOutOutputs  map[string]*withheld `json:"left_out_outputs,omitempty"`
	ProviderAliases []string             `json:"provider_aliases,omitempty"`

	ArgumentBlocks map[string]*argumentBlock `json:"argument_blocks,omitempty"`
	Resources      map[string]*resource      `json:"resources,omitempty"`

	// Record is empty in a file of format 1.0 or 1.1, and in a listing that does not need it.
	contents.Record

	// reader is what made the record. It is nil in an interface that was read from a file.
	reader *contents.Reader

	// noOrigins is true once the origins are dropped, so that tables leave out their column.
	noOrigins bool
}

// entry is what variables and outputs have in common.
type entry struct {
	Description   string `json:"description,omitempty"`
	Sensitive     bool   `json:"sensitive,omitempty"`
	Ephemeral     bool   `json:"ephemeral,omitempty"`
	Deprecated    string `json:"deprecated,omitempty"`
	Origin        origin `json:"origin,omitzero"`
	InheritedFrom string `json:"inherited_from,omitempty"`
}

func (e entry) description() string {
	return e.Description
}

func (e entry) secret() bool {
	return e.Sensitive || e.Ephemeral
}

// variable is an input that a caller can set.
type variable struct {
	Type     string `json:"type"`
	Required bool   `json:"required"`
	Nullable bool   `json:"nullable"`
	defaulted
	entry
	previous
	Refinements []refinement `json:"refinements,omitempty"`

	Const     bool   `json:"const,omitempty"`
	RefusedBy *step  `json:"default_refused_by,omitempty"`
	Steps     []step `json:"steps,omitempty"`

	Evaluation *evaluation `json:"evaluation,omitempty"`

	// refusedDefault is the default that RefusedBy refuses. Format 1.0 showed it as any other default.
	refusedDefault defaulted

	// reached holds the variables that the steps lead through, each as a module and a name there.
	reached []contents.Part
}

// defaulted is a variable's default: a value, the source text of a computed one, or neither for a secret.
type defaulted struct {
	Default        json.RawMessage `json:"default,omitempty"`
	DefaultSource  string          `json:"default_source,omitempty"`
	DefaultPartial bool            `json:"default_partial,omitempty"`

	// defaultText is the default as the text and Markdown forms show it.
	defaultText string
}

// refinement is one wrapper's nested block. They are listed outermost first.
type refinement struct {
	Origin               origin `json:"origin,omitzero"`
	DefaultSource        string `json:"default_source,omitempty"`
	ElementDefaultSource string `json:"element_default_source,omitempty"`
	Merge                bool   `json:"merge,omitempty"`
	Validations          int    `json:"validations,omitempty"`
	Required             bool   `json:"required,omitempty"`
	NotNull              bool   `json:"not_null,omitempty"`
	Type                 string `json:"type,omitempty"`
	Name                 string `json:"name,omitempty"`

	// AtSources holds the source text of each at block's default, by its path.
	AtSources map[string]string `json:"at_sources,omitempty"`

	// baseName is what the layer below calls the variable.
	baseName string
}

// withheld is a name of a base that a wrapper fixes or leaves out.
type withheld struct {
	Module string `json:"module"`
	Source string `json:"source,omitempty"` // of a fixed argument
	Type   string `json:"type,omitempty"`
	Origin origin `json:"origin,omitzero"`
	defaulted
	previous
	Steps []step `json:"steps,omitempty"`

	Evaluation *evaluation `json:"evaluation,omitempty"`

	// reached holds the variables that the steps lead through.
	reached []contents.Part
}

type output struct {
	entry
	previous
	Steps []step `json:"steps,omitempty"`

	// parts holds the outputs that this one is inherited from.
	parts []contents.Part
}

// origin is the place where something is written.
type origin struct {
	Filename string `json:"filename"`
	Line     int    `json:"line"`
}

func originOf(rng hcl.Range) origin {
	return origin{filepath.ToSlash(rng.Filename), rng.Start.Line}
}

// String is empty for an origin that was left out.
func (o origin) String() string {
	if o == (origin{}) {
		return ""
	}
	return fmt.Sprintf("%s:%d", o.Filename, o.Line)
}

// JSON renders the interface for programs.
func (in *Interface) JSON() (string, error) {
	text, err := json.MarshalIndent(in, "", "  ")
	return string(text) + "\n", err
}

// variableNames lists the required variables or the optional ones.
func variableNames(all map[string]*variable, required bool) []string {
	return slices.DeleteFunc(sorted.Keys(all), func(name string) bool { return all[name].Required != required })
}

// allVariables returns the module's variables and those that its arguments blocks can set, in no order.
func (in *Interface) allVariables() []*variable {
	all := slices.Collect(maps.Values(in.Variables))
	for _, b := range in.ArgumentBlocks {
		all = slices.AppendSeq(all, maps.Values(b.Variables))
	}
	return all
}

// allWithheld returns the names that are fixed or left out, in no order.
func (in *Interface) allWithheld() []*withheld {
	var all []*withheld
	for _, names := range []map[string]*withheld{in.Fixed, in.LeftOut, in.LeftOutOutputs} {
		all = slices.AppendSeq(all, maps.Values(names))
	}
	return all
}

// inputSteps returns the steps of all but outputs and resources, in no order.
func (in *Interface) inputSteps() []*step {
	var all []*step
	add := func(steps []step) {
		for i := range steps {
			all = append(all, &steps[i])
		}
	}
	for _, v := range in.allVariables() {
		add(v.Steps)
	}
	for _, w := range in.allWithheld() {
		add(w.Steps)
	}
	for _, b := range in.ArgumentBlocks {
		all = append(all, &b.From)
	}
	return all
}

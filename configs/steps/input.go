package steps

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/report"
	"nigari/configs/secrets"
)

// Input is a value on its way down a chain of wrappers. It is not converted,
// so that the type's optional() defaults come after every wrapper's.
type Input struct {
	Value  cty.Value // cty.NilVal while nobody has set it
	Origin Origin

	// Forwarded is true if the layer above was given this value, and so has
	// already warned of any deprecation.
	Forwarded bool

	// merging is true from a Merge step to the Default that it asks for.
	merging bool

	// notNull is true from a NotNull step to the end of its layer.
	notNull bool

	// hasElementDefaults is true if the element defaults and at blocks of the layers below are in
	// the value already, and must not be laid under it again. That is so after
	// default = super, and after a narrower type has converted the whole var.name.
	hasElementDefaults bool

	// sensitive is true below a layer that made the variable sensitive.
	sensitive bool
}

// IsSet reports whether a caller or a wrapper has given a value, even null.
func (in Input) IsSet() bool {
	return in.Value.Type() != cty.NilType
}

// nullIsDropped reports whether an earlier step has made null mean "not given".
func (in Input) nullIsDropped() bool {
	return in.merging || in.notNull
}

// isGiven reports whether the value is set and not null. An unknown value counts as given.
func (in Input) isGiven() bool {
	return in.IsSet() && !in.Value.IsNull()
}

// Origin says where a value was given, for the errors about it.
type Origin struct {
	// Range is the value's expression. For one from outside any file it is the
	// variable's declaration, and Outside says where the value came from.
	Range   hcl.Range
	Outside string

	// Secret is true if a layer that the value has passed holds it secret.
	Secret bool

	// transformed is the last argument that changed the value on its way, if one has.
	transformed hcl.Range
}

// Note returns the paragraphs that an error pointing at Range should end with.
func (o Origin) Note() string {
	var note string
	if o.Outside != "" {
		note = fmt.Sprintf("\n\nThe value was %s.", o.Outside)
	}
	if o.transformed.Filename != "" {
		note += fmt.Sprintf("\n\nOn its way, the value was transformed by the argument at %s.", report.Place(o.transformed))
	}
	return note
}

// Hide marks a diagnostic that points at Range, if that line may hold a secret.
// It is for programs that keep no [secrets.Ledger].
func (o Origin) Hide(diag *hcl.Diagnostic) *hcl.Diagnostic {
	if (o.Secret || strings.HasSuffix(o.Range.Filename, ".json")) && diag.Subject != nil && *diag.Subject == o.Range {
		secrets.HideLine(diag)
	}
	return diag
}

func (o Origin) failure(summary, detail string) hcl.Diagnostics {
	return hcl.Diagnostics{report.Error(o.Range, summary, detail+o.Note())}
}

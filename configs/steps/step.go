// Package steps holds what happens to one variable on its way from a caller,
// through the wrappers, to the base that declares it.
//
// Each module on that way is a [Layer], and each thing that a layer does to the
// variable is a [Step]. Together they make one list, the outermost layer first:
//
//	production   merge, default { Env = "prod" }, rule
//	company      default { Owner = "platform" }
//	base         default {}, rule
//
// [Layer.Evaluate] takes an [Input] through the list in order, which is called a
// fold. If the caller gives { Team = "web" }, production lays that over its default.
// It reads { Env = "prod", Team = "web" } as var.tags, and hands that down. The
// defaults below are not used, since they do not merge.
//
// A default is constant or computed. A computed one belongs to its own module, and
// is hidden from the layers above: they see null in its place. A layer whose default
// reads super reveals the computed defaults below it, and sees them too.
//
// "tofu interface", "tofu expand" and "tofu collapse" read the same list. What each
// [Kind] of step is, they learn from the table in kind.go.
package steps

import (
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/block"
	"nigari/lang"
)

// Step is one thing that one layer does to a variable.
type Step struct {
	Kind  Kind
	Layer *Layer
	Range hcl.Range // where the step is written

	// Default is set for the kinds Default, ElementDefault and At.
	Default *block.Default

	// Path is set for the kind At.
	Path lang.Path

	// Rule is set for the kind Rule.
	Rule block.Rule

	// Expr is the type of a Narrow step, or the argument of a Transform step.
	Expr hcl.Expression
}

// Layer is one variable in one module of a chain. Its name and type may differ
// from those in the layer below.
type Layer struct {
	Name         string
	Type         cty.Type // the constraint, which may have optional attributes
	TypeDefaults *typeexpr.Defaults
	Nullable     bool
	Sensitive    bool
	Ephemeral    bool
	DeclRange    hcl.Range // the variable block in the innermost base

	// ExpectsNull is true if the layer's own nested block says nullable = true.
	ExpectsNull bool

	// Below is the variable in the module that Call leads to. It is nil in the
	// base that declares the variable.
	Below *Layer
	Call  Call

	// Steps are those of this layer, and then those of all layers below it.
	Steps []Step

	// own is how many of Steps belong to this layer.
	own int

	// nullWarnings holds the range of each null that [Layer.CheckNull] has warned of.
	nullWarnings sync.Map
}

// Call is the module block through which a layer inherits.
type Call struct {
	Name     string
	Range    hcl.Range // where its inherits block is written
	Repeated bool      // true if it has count or for_each
	Switched bool      // true if it has lifecycle.enabled
}

// SetSteps gives the layer its own steps, before those of the layer below.
func (l *Layer) SetSteps(own []Step) {
	for i := range own {
		own[i].Layer = l
	}
	l.Steps, l.own = own, len(own)
	switch {
	case l.Below == nil:
	case len(own) == 0:
		l.Steps = l.Below.Steps
	default:
		l.Steps = slices.Concat(own, l.Below.Steps)
	}
}

// Own returns the steps of this layer alone.
func (l *Layer) Own() []Step {
	return l.Steps[:l.own]
}

// Find returns the layer's own first step of a kind, or nil.
func (l *Layer) Find(kind Kind) *Step {
	for i := range l.own {
		if l.Steps[i].Kind == kind {
			return &l.Steps[i]
		}
	}
	return nil
}

// NearestDefault returns the step that supplies the value if this layer's
// caller gives none. It is nil if the variable is required.
func (l *Layer) NearestDefault() *Step {
	i := slices.IndexFunc(l.Steps, func(step Step) bool { return step.Kind == Required || step.Kind == Default })
	if i < 0 || l.Steps[i].Kind == Required {
		return nil
	}
	return &l.Steps[i]
}

// IsRefined reports whether a wrapper can make the value differ from what the
// caller gives or the base defaults to, other than by an argument.
func (l *Layer) IsRefined() bool {
	return slices.ContainsFunc(l.Steps, func(step Step) bool { return step.Layer.Below != nil && step.Kind.DecidesValue() })
}

// TakesCollections reports whether a layer merges the value or its parts,
// which makes no sense for a string.
func (l *Layer) TakesCollections() bool {
	return slices.ContainsFunc(l.Steps, func(step Step) bool { return step.Kind.NeedsCollection() })
}

// CallsTo returns the calls that lead from this layer down to another.
func (l *Layer) CallsTo(lower *Layer) []Call {
	var calls []Call
	for ; l != lower; l = l.Below {
		calls = append(calls, l.Call)
	}
	return calls
}

func (l *Layer) secret() bool {
	return l.Sensitive || l.Ephemeral
}

// Null is the null of the layer's type.
func (l *Layer) Null() cty.Value {
	return cty.NullVal(l.Type.WithoutOptionalAttributesDeep())
}

func (l *Layer) unknown() cty.Value {
	return cty.UnknownVal(l.Type.WithoutOptionalAttributesDeep())
}

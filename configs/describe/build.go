package describe

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty/function"

	"nigari/configs/inherit"
	"nigari/configs/internal/contents"
	"nigari/configs/internal/source"
	"nigari/configs/secrets"
	"nigari/configs/steps"
	"nigari/configs/tree"
	"nigari/internal/sorted"
)

// New describes a resolved module, whose source text is in files. It sees only
// the module's bases and has no functions to try rules with, so it can say less
// than the command does.
func New(m *inherit.Module, files map[string]*hcl.File) (*Interface, error) {
	root := source.Index(withBases(m))
	d := newDescriber(root, files, nil)
	in := d.describe(root)
	d.addContents(in, root, false)
	return in, nil
}

// withBases returns a tree of a module and the modules that it inherits from.
func withBases(m *inherit.Module) *tree.Module {
	t := &tree.Module{Module: m, Children: map[string]*tree.Module{}}
	for _, c := range m.Calls {
		if c.Base != nil {
			t.Children[c.Name] = withBases(c.Base)
		}
	}
	return t
}

// describer holds what is the same for all modules of a configuration.
type describer struct {
	root      *source.Module
	files     map[string]*hcl.File
	functions map[string]function.Function
	secrets   secrets.Ledger
	memo      steps.Memo
	readers   map[*source.Module]map[string]*readers

	// reached collects the variables that the current trace leads through.
	reached []contents.Part
}

func newDescriber(root *source.Module, files map[string]*hcl.File, functions map[string]function.Function) *describer {
	d := &describer{root: root, files: files, functions: portable(functions), readers: map[*source.Module]map[string]*readers{}}
	root.RecordSecrets(&d.secrets)
	return d
}

func (d *describer) describe(m *source.Module) *Interface {
	in := &Interface{
		FormatVersion: formatVersion, ProviderAliases: m.ProviderAliases,
		Variables: map[string]*variable{}, Outputs: map[string]*output{},
		Fixed: map[string]*withheld{}, LeftOut: map[string]*withheld{}, LeftOutOutputs: map[string]*withheld{},
		ArgumentBlocks: map[string]*argumentBlock{}, Resources: map[string]*resource{},
	}
	d.addCalls(in, place{Module: m})
	for _, name := range sorted.Keys(m.Variables) {
		in.Variables[m.Variables[name].CurrentName()] = d.variable(place{Module: m}, m.Variables[name], fromCaller)
	}
	for _, w := range m.Withheld {
		switch {
		case w.Argument != nil:
			d.withheld(m, w).addTo(in.Fixed, w.Name)
		case in.ArgumentBlocks[w.Path] == nil:
			d.withheld(m, w).addTo(in.LeftOut, w.Name)
		}
	}
	for name, o := range m.Outputs {
		if o.Current == nil {
			in.Outputs[name] = describeOutput(m, o)
		}
	}
	in.addLeftOutOutputs(m, "", "")
	d.hidePolicySecrets(in, m)
	return in
}

// addCalls adds the arguments blocks and resource blocks of a module's calls, and of all below them.
func (d *describer) addCalls(in *Interface, p place) {
	for _, name := range sorted.Keys(p.Called) {
		call, callee := p.Called[name], p.into(name)
		d.addResources(in, p, call)
		if call.From != nil {
			in.ArgumentBlocks[callee.path] = d.argumentBlock(p, call)
		}
		d.addCalls(in, callee)
	}
}

// addTo adds a name to a list. If an earlier call has the same name, the key is module.CALL.NAME.
func (w *withheld) addTo(all map[string]*withheld, name string) {
	if all[name] != nil {
		name = w.Module + "." + name
	}
	all[name] = w
}

// below adds a call to a path such as module.a.module.b.
func below(path, call string) string {
	return strings.TrimPrefix(path+".module."+call, ".")
}

// variable describes a variable of the module at p, which the given kinds of value can arrive at.
func (d *describer) variable(p place, v *inherit.Variable, a arrival) *variable {
	p.secret = p.IsSecret(v)
	result := &variable{
		Type:     typeText(v.Type, v.TypeDefaults, p.secret),
		Required: v.Required(),
		Nullable: v.Nullable,
		entry:    entry{v.Description, v.Sensitive, v.Ephemeral, v.Deprecated, originOf(v.DeclRange), ""},
		previous: previous{PreviousNames: inherit.NamesOf(v.Previous)},
		Const:    p.IsConst(v),
	}
	result.Steps, result.reached = d.traceFrom(p, v, a)
	for layer := v; layer.Base != nil; layer = layer.Base {
		result.InheritedFrom = below(result.InheritedFrom, layer.Call.Name)
		if layer.Refinement.DeclRange.Filename != "" {
			result.Refinements = append(result.Refinements, d.refinement(layer, p.secret))
		}
	}
	if result.defaulted = d.defaultOf(v, p.secret); v.Required() {
		return result
	}
	if refusal := d.try(p, v, steps.Input{}); refusal != nil {
		result.Required, result.RefusedBy = true, &refusal.step
		result.refusedDefault, result.defaulted = result.defaulted, defaulted{}
	}
	return result
}

func (d *describer) refinement(v *inherit.Variable, secret bool) refinement {
	r := v.Refinement
	described := refinement{
		Origin: originOf(r.DeclRange), Merge: r.Merges(), Validations: len(r.Validations),
		Required: r.Required.Value, NotNull: r.RefusesNull(), Name: r.Name.Value, baseName: v.Base.Name,
	}
	if r.Default != nil {
		described.DefaultSource = sourceText(r.Default.Expr, secret, d.files)
	}
	if r.ElementDefault != nil {
		described.ElementDefaultSource = sourceText(r.ElementDefault.Expr, secret, d.files)
	}
	if len(r.Ats) > 0 {
		described.AtSources = map[string]string{}
	}
	for _, at := range r.Ats {
		described.AtSources[at.Path.String()] = sourceText(at.Default.Expr, secret, d.files)
	}
	if r.Type != nil {
		described.Type = typeText(r.Type.Constraint, r.Type.Defaults, secret)
	}
	return described
}

func (d *describer) withheld(m *source.Module, w *inherit.Withheld) *withheld {
	caller, base := place{}, place{Module: m}
	for call := range strings.SplitSeq(strings.TrimPrefix(w.Path, "module."), ".module.") {
		caller, base = base, base.into(call)
	}
	secret := base.IsSecret(w.Variable)
	caller.secret, base.secret = secret, secret
	result := &withheld{Module: w.Path, Type: typeText(w.Variable.Type, w.Variable.TypeDefaults, secret), Origin: originOf(w.Range)}
	result.PreviousNames = w.Previous
	first, arrives := step{Kind: leftOutStep, Module: caller.path, Name: w.Variable.Name, Origin: result.Origin}, arrival{unset: true}
	if w.Argument == nil {
		result.defaulted = d.defaultOf(w.Variable, secret)
	} else {
		first, arrives = d.expression(caller, fixedStep, w.Variable.Name, w.Argument.Expr), arrival{null: mayBeNull(w.Argument.Expr)}
		result.Source = first.Source
	}
	result.Steps, result.reached = d.traceFrom(base, w.Variable, arrives)
	result.Steps = slices.Insert(result.Steps, 0, first)
	return result
}

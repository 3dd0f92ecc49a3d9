package collapse

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/internal/source"
	"nigari/configs/internal/traverse"
	"nigari/configs/report"
	"nigari/configs/twin"
	"nigari/internal/sorted"
)

// wrapper is the module in the working directory, with the call of its base.
type wrapper struct {
	*source.Module
	call    *source.Call
	copies  []*copied // variables and then outputs, each by name
	sources map[string]*hcl.File
	options

	reads map[string][]hcl.Range // filled by variableReads
}

// copied is a variable that the wrapper hands to the base, or an output that it passes on.
type copied struct {
	kind           string // "variable" or "output"
	name, baseName string

	// argument hands a variable on. It stays if it transforms the value.
	argument    *hcl.Attribute
	transformed bool

	// kept says why the block stays hand-written. If it is empty, the block goes.
	kept string

	// A copy that differs from the base's block becomes a nested block, with these parts.
	settings []string    // the names of the copy's arguments that it keeps
	rules    []hcl.Range // the copy's validation blocks that it keeps
	required bool        // it gains required = true

	// drifts describe those parts for the report.
	drifts []drift

	// refusesNullNow is true if the copy accepts null, and takes over the base's nullable = false.
	refusesNullNow bool

	// losesDescription is true if -descriptions=base drops a description that differs.
	losesDescription bool
}

// drift is one way in which a copy differs from the base's block, as text.
type drift struct {
	what, own, base string
}

func (c *copied) String() string {
	return map[string]string{"variable": "var.", "output": "output."}[c.kind] + c.name
}

// choose finds the call to collapse: the named one, or else the only one with copies.
// Without any copies, it returns a call about which there is something else to say.
func choose(m *source.Module, opts options) (*wrapper, hcl.Diagnostics) {
	name := opts.callName
	if name != "" && m.Called[name] == nil {
		detail := fmt.Sprintf("This module has no call module.%s.", name)
		if len(m.Called) > 0 {
			detail += " It has:\n  module." + strings.Join(sorted.Keys(m.Called), "\n  module.")
		}
		return nil, failure("No such module", detail)
	}
	var found, inheriting, picking []*wrapper
	sources := m.Sources()
	for _, call := range sorted.Keys(m.Called) {
		if name != "" && name != call {
			continue
		}
		w := &wrapper{Module: m, call: m.Called[call], sources: sources, options: opts}
		if w.copies = w.findCopies(); len(w.copies) > 0 {
			found = append(found, w)
		} else if w.call.Inherits != nil {
			inheriting = append(inheriting, w)
		} else if propose(w.call) != nil {
			picking = append(picking, w)
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		detail := "This module hands variables to more than one call, or passes on their outputs. Name the one to collapse, and run the command again for the next:"
		for _, w := range found {
			detail += fmt.Sprintf("\n  tofu collapse %s  # %s", w.call, counted(w.copies))
		}
		return nil, failure("More than one base", detail)
	case len(picking) > 0:
		return slices.MaxFunc(picking, func(a, b *wrapper) int { return len(propose(a.call).replaced) - len(propose(b.call).replaced) }), nil
	case len(inheriting) > 0:
		return inheriting[0], nil
	}
	for _, call := range sorted.Keys(m.Called) {
		if c := m.Called[call]; c.From != nil && (name == "" || name == call) {
			return nil, failure("Nothing to collapse", fmt.Sprintf(
				"%s takes its variables from the arguments block at %s. Such a call inherits no variables, and this module passes on none of its outputs. "+
					"To offer the variables one by one, replace that block with inherits {} by hand.", c, report.Place(c.From.Range())))
		}
	}
	what := "any module that it calls"
	if name != "" {
		what = "module." + name
	}
	return nil, failure("Module is no wrapper", fmt.Sprintf(
		"This module hands none of its variables to %s, as in name = var.name, and passes on no output, as in value = module.NAME.id. "+
			"So there are no copies to replace. Run the command in the wrapper's own directory, or name that with -chdir.", what))
}

func (w *wrapper) findCopies() []*copied {
	return slices.Concat(w.findVariables(), w.findOutputs())
}

func (w *wrapper) findVariables() []*copied {
	var found []*copied
	for _, baseName := range sorted.Keys(w.call.Arguments) {
		argument := w.call.Arguments[baseName]
		name, transformed := w.Carried(argument)
		if v := w.Variables[name]; v != nil && v.Base == nil {
			found = append(found, &copied{kind: "variable", name: name, baseName: baseName, argument: argument, transformed: transformed})
		}
	}
	// A variable is inherited once. Its other arguments stay, and still read it.
	return onePer(found, func(c *copied) string { return c.name })
}

func (w *wrapper) findOutputs() []*copied {
	var found []*copied
	for _, name := range sorted.Keys(w.Outputs) {
		if value := w.Attributes("output", name)["value"]; value != nil {
			// An output with several names stays declared, since inheriting it would offer them all.
			baseName := w.passedOn(value.Expr)
			if base := w.call.Callee.Outputs[baseName]; base != nil && base.Current == nil && len(base.Previous) == 0 {
				found = append(found, &copied{kind: "output", name: name, baseName: baseName})
			}
		}
	}
	return onePer(found, func(c *copied) string { return c.baseName })
}

// onePer keeps one copy for each key. It prefers the one that has the base's name.
func onePer(copies []*copied, key func(*copied) string) []*copied {
	best := map[string]*copied{}
	for _, c := range copies {
		if best[key(c)] == nil || c.name == c.baseName {
			best[key(c)] = c
		}
	}
	copies = slices.DeleteFunc(copies, func(c *copied) bool { return best[key(c)] != c })
	slices.SortFunc(copies, func(a, b *copied) int { return cmp.Compare(a.name, b.name) })
	return copies
}

// passedOn returns the base's output that an expression is, in the shape that
// inheriting would give it, or "".
func (w *wrapper) passedOn(expr hcl.Expression) string {
	isCall := func(traversal hcl.Traversal) bool {
		return len(traversal) == 2 && traverse.NameAfter("module", traversal) == w.call.Name
	}
	switch e := expr.(type) {
	case *hclsyntax.SplatExpr: // module.base[*].id
		each, ok := e.Each.(*hclsyntax.RelativeTraversalExpr)
		if ok && w.call.Count != nil && isCall(source.Bare(e.Source)) && each.Source == hclsyntax.Expression(e.Item) && len(each.Traversal) == 1 {
			return traverse.Name(each.Traversal[0])
		}
	case *hclsyntax.ForExpr: // { for k, m in module.base : k => m.id }
		if w.call.ForEach == nil || e.KeyExpr == nil || e.CondExpr != nil || e.Group || !isCall(source.Bare(e.CollExpr)) {
			return ""
		}
		if key, value := source.Bare(e.KeyExpr), source.Bare(e.ValExpr); len(key) == 1 && key.RootName() == e.KeyVar && len(value) == 2 {
			return traverse.NameAfter(e.ValVar, value)
		}
	default:
		if traversal := source.Bare(expr); len(traversal) == 3 && isCall(traversal[:2]) && w.call.Count == nil && w.call.ForEach == nil {
			return traverse.Name(traversal[2])
		}
	}
	return ""
}

// checkCall refuses a call that cannot be given an inherits block.
func (w *wrapper) checkCall() hcl.Diagnostics {
	blocks := w.Declarations("module", w.call.Name)
	obstacle := w.uneditable(blocks)
	if obstacle == "" && slices.ContainsFunc(blocks[0].Body.(*hclsyntax.Body).Blocks, func(b *hclsyntax.Block) bool { return b.Type == "_" }) {
		obstacle = "it has arguments in a _ block"
	}
	if obstacle == "" {
		return nil
	}
	return failure("Cannot rewrite the call", fmt.Sprintf(
		"%s, at %s, cannot be collapsed, because %s. Write the call as one plain block in a .tf file of this module, or add the inherits block by hand.",
		w.call, report.Place(blocks[0].DefRange), obstacle))
}

// uneditable says why the text of a block must not be changed, or is "".
func (w *wrapper) uneditable(blocks hcl.Blocks) string {
	if len(blocks) > 1 {
		return "it is overridden at " + report.Place(blocks[1].DefRange)
	}
	if _, native := blocks[0].Body.(*hclsyntax.Body); !native {
		return "it is written in JSON syntax"
	}
	name := blocks[0].DefRange.Filename
	if _, isTwin := twin.Read(w.sources[name].Bytes); isTwin { // It is only loaded if its source is gone.
		return name + " is generated, as its first line says (if its source is gone for good, delete that line)"
	}
	if info, err := os.Lstat(name); err == nil && info.Mode()&os.ModeSymlink != 0 {
		return name + " is a symbolic link, which other modules may share"
	}
	return ""
}

// going returns the copies that will be inherited: those of one kind, or all for "".
func (w *wrapper) going(kind string) []*copied {
	return slices.DeleteFunc(slices.Clone(w.copies), func(c *copied) bool { return c.kept != "" || (kind != "" && c.kind != kind) })
}

func (w *wrapper) text(rng hcl.Range) string {
	return strings.ReplaceAll(string(rng.SliceBytes(w.sources[rng.Filename].Bytes)), "\r\n", "\n")
}

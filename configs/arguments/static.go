package arguments

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/inherit"
	"nigari/internal/sorted"
)

// StaticScope is the module that holds a call, as it is seen before any graph exists.
type StaticScope interface {
	// Local returns the expression of a local value, or nil if there is none of that name.
	Local(name string) hcl.Expression

	// Read evaluates one reference, such as var.name. Only with insist may it ask
	// the user for a value. Without, a variable that has none is unknown.
	Read(reference hcl.Traversal, insist bool) (cty.Value, hcl.Diagnostics)

	// Functions returns a context that has the module's functions, and no variables.
	Functions() *hcl.EvalContext
}

// Static returns what from gives one variable, for a module source or a provider's
// for_each that reads it. The rest of from may read what is not available this early.
// ty is the variable's type, and module is the address of the call.
func (c *Call) Static(name string, ty cty.Type, module string, scope StaticScope) (val cty.Value, set bool, diags hcl.Diagnostics) {
	// The called module is still being loaded, and only this variable's value is kept.
	callee := &inherit.Module{Variables: map[string]*inherit.Variable{name: {Type: ty}}}
	reader := staticReader{scope: scope, read: map[string]cty.Value{}, missing: map[string]hcl.Traversal{}}
	for {
		reader.locals, reader.diags = map[string]cty.Value{}, nil
		values, problem := Read(c.Arguments, callee, reader.evaluate(c.From))
		if problem != "" {
			return cty.DynamicVal, true, hcl.Diagnostics{c.invalid(module, problem)}
		}
		val, set = values.Of(name)
		val, needed := takeNeeds(val)
		if !set || val.IsWhollyKnown() {
			return val, set, nil
		}
		if len(needed) == 0 { // Some functions drop the marks of an unknown argument.
			needed = sorted.Keys(reader.missing)
		}
		if len(needed) == 0 {
			return val, true, reader.diags
		}
		if diags := reader.insist(needed[0]); diags.HasErrors() {
			diags[0].Detail += fmt.Sprintf("\n\nThe arguments of %s may take var.%s from this, and that variable is needed before the plan. "+
				"To avoid that, write %[2]s in the module block.", module, name)
			return cty.DynamicVal, true, diags
		}
	}
}

// needs marks the unknown value that stands in for a reference which could not be read.
// The mark follows the value through an expression, and so shows what a result waits for.
type needs string

// takeNeeds removes those marks from a value, and returns the references that they name.
func takeNeeds(marked cty.Value) (cty.Value, []string) {
	val, paths := marked.UnmarkDeepWithPaths()
	needed := map[string]bool{}
	for _, path := range paths {
		for mark := range path.Marks {
			if reference, ok := mark.(needs); ok {
				needed[string(reference)] = true
				delete(path.Marks, mark)
			}
		}
	}
	return val.MarkWithPaths(paths), sorted.Keys(needed)
}

// staticReader evaluates expressions as far as it can. Its maps are keyed by a reference's text, such as var.name.
type staticReader struct {
	scope   StaticScope
	read    map[string]cty.Value
	missing map[string]hcl.Traversal

	// These hold for one evaluation of from.
	locals map[string]cty.Value
	diags  hcl.Diagnostics
}

func (r *staticReader) evaluate(expr hcl.Expression) cty.Value {
	ctx, attributes := r.scope.Functions().NewChild(), map[string]map[string]cty.Value{}
	for _, traversal := range expr.Variables() {
		root, name := traversal.RootName(), ""
		if len(traversal) > 1 {
			attribute, _ := traversal[1].(hcl.TraverseAttr)
			name = attribute.Name
		}
		if attributes[root] == nil {
			attributes[root] = map[string]cty.Value{}
		}
		attributes[root][name] = r.reference(root, name, traversal)
	}
	ctx.Variables = map[string]cty.Value{}
	for root, values := range attributes {
		ctx.Variables[root] = cty.ObjectVal(values)
	}
	val, diags := expr.Value(ctx)
	r.diags = r.diags.Extend(diags)
	return val
}

func (r *staticReader) reference(root, name string, traversal hcl.Traversal) cty.Value {
	key := root + "." + name
	if local := r.scope.Local(name); root == "local" && local != nil {
		if _, started := r.locals[key]; !started {
			r.locals[key] = cty.DynamicVal // for a local that reads itself
			r.locals[key] = r.evaluate(local)
		}
		return r.locals[key]
	}
	if root == "var" || root == "path" || root == "terraform" || root == "tofu" {
		traversal = traversal[:min(2, len(traversal))]
	} else {
		key += " at " + traversal.SourceRange().String() // It will fail, and the error should point at the read that matters.
	}
	if _, tried := r.read[key]; !tried {
		val, diags := r.scope.Read(traversal, false)
		if diags.HasErrors() || !val.IsWhollyKnown() {
			val, r.missing[key] = cty.DynamicVal.Mark(needs(key)), traversal
		}
		r.read[key] = val
	}
	return r.read[key]
}

// insist reads a missing reference again, which gives its value or the reason why it has none.
func (r *staticReader) insist(key string) hcl.Diagnostics {
	val, diags := r.scope.Read(r.missing[key], true)
	r.read[key] = val
	delete(r.missing, key)
	return diags
}

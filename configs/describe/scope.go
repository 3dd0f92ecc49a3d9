package describe

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"nigari/configs/arguments"
	"nigari/configs/block"
	"nigari/configs/inherit"
	"nigari/configs/internal/source"
	"nigari/configs/internal/traverse"
	"nigari/configs/steps"
)

// scope evaluates a module's expressions with at most one variable known, and
// all else unknown. A known result or an error therefore holds for every caller.
type scope struct {
	module    *source.Module // nil where nothing can be known
	functions map[string]function.Function

	// name and value are those of the known variable. name is empty if there is none.
	name  string
	value cty.Value

	locals map[string]result // those that have been evaluated

	// memo is shared by all scopes without a known variable, and nil in the others.
	memo *steps.Memo
}

type result struct {
	value cty.Value
	diags hcl.Diagnostics
}

func (d *describer) scope(m *source.Module) *scope {
	return &scope{module: m, functions: d.functions, locals: map[string]result{}, memo: &d.memo}
}

// knowing returns a scope of the same module in which one variable has a value.
func (s *scope) knowing(name string, value cty.Value) *scope {
	return &scope{s.module, s.functions, name, value, map[string]result{}, nil}
}

func (s *scope) Memo() *steps.Memo { return s.memo }

// Eval returns only the errors that the known variable is sure to cause. To tell, it
// evaluates a failing expression again with nothing known.
func (s *scope) Eval(expr hcl.Expression) (cty.Value, hcl.Diagnostics) {
	if s.module == nil || slices.ContainsFunc(block.Wrapped{Expression: expr}.Functions(), s.cannotCall) {
		return cty.DynamicVal, nil
	}
	known, nothingKnown := &hcl.EvalContext{Functions: s.functions}, &hcl.EvalContext{Functions: s.functions}
	known.Variables, nothingKnown.Variables = map[string]cty.Value{}, map[string]cty.Value{}
	named := map[string]map[string]cty.Value{"var": {}, "local": {}}
	allKnown := true
	for _, traversal := range expr.Variables() {
		root := traversal.RootName()
		name := traverse.NameAfter(root, traversal)
		known.Variables[root], nothingKnown.Variables[root] = cty.DynamicVal, cty.DynamicVal
		r := s.lookUp(root, name)
		if r.diags.HasErrors() {
			return cty.DynamicVal, r.diags
		}
		if allKnown = allKnown && r.value.IsWhollyKnown(); name == "" {
			delete(named, root)
		} else if named[root] != nil {
			named[root][name] = r.value
		}
	}
	for root, values := range named {
		known.Variables[root] = cty.ObjectVal(values)
	}

	val, diags := expr.Value(known)
	if !diags.HasErrors() {
		val, _ = val.UnmarkDeep()
		return val, nil
	}
	if _, anyway := expr.Value(nothingKnown); anyway.HasErrors() || (!allKnown && mayShortCircuit(expr)) {
		return cty.DynamicVal, nil
	}
	return cty.DynamicVal, diags
}

func (s *scope) lookUp(root, name string) result {
	switch {
	case root == "var" && name == s.name && name != "":
		return result{value: s.value}
	case root != "local" || s.module.Locals[name] == nil:
		return result{value: cty.DynamicVal}
	}
	if _, done := s.locals[name]; !done {
		s.locals[name] = result{value: cty.DynamicVal} // for a local that needs itself
		val, diags := s.Eval(s.module.Locals[name])
		s.locals[name] = result{val, diags}
	}
	return s.locals[name]
}

// cannotCall reports whether the scope lacks a function, as it does those of providers and experiments.
func (s *scope) cannotCall(traversal hcl.Traversal) bool {
	_, exists := s.functions[traversal.RootName()]
	return !exists
}

// portable leaves out the functions whose results depend on the caller's machine, or on the marks that a scope drops.
func portable(all map[string]function.Function) map[string]function.Function {
	kept := maps.Clone(all)
	maps.DeleteFunc(kept, func(name string, _ function.Function) bool {
		name = strings.TrimPrefix(name, "core::")
		return strings.HasPrefix(name, "file") || slices.Contains([]string{"templatefile", "templatestring", "abspath", "pathexpand", "issensitive"}, name)
	})
	return kept
}

// mayShortCircuit reports whether an unknown operand may, once it is known, keep
// an error from arising, as in var.off || var.settings.on.
func mayShortCircuit(expr hcl.Expression) bool {
	native, ok := expr.(hclsyntax.Expression)
	if !ok {
		return true
	}
	found := false
	_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
		op, ok := node.(*hclsyntax.BinaryOpExpr)
		found = found || (ok && (op.Op == hclsyntax.OpLogicalOr || op.Op == hclsyntax.OpLogicalAnd))
		return nil
	})
	return found
}

// surelyHas reports whether a call has an instance, whatever is unknown.
func (s *scope) surelyHas(c *source.Call) bool {
	for _, attr := range []*hcl.Attribute{c.Count, c.ForEach, c.Enabled} {
		if attr == nil {
			continue
		}
		val, _ := s.Eval(attr.Expr)
		switch {
		case !val.IsWhollyKnown() || val.IsNull():
			return false
		case val.Type() == cty.Number:
			return val.GreaterThan(cty.Zero).True()
		}
		return val.RawEquals(cty.True) || (val.CanIterateElements() && val.LengthInt() > 0)
	}
	return true
}

// spread returns what a call's arguments block sets, and the errors that it is sure to have.
func (s *scope) spread(c *source.Call) (arguments.Values, hcl.Diagnostics) {
	from, diags := s.Eval(c.From)
	if diags.HasErrors() {
		return arguments.Unknown(), diags
	}
	if slices.ContainsFunc(s.module.WithLocals(c.From), inherit.CallsSensitive) {
		from = from.Mark(hidden) // Eval drops marks, and an error must not name the keys of a secret.
	}
	call := &arguments.Call{Arguments: s.module.ArgumentBlocks[c.Name]}
	call.Bind(block.WithAttributes(hcl.EmptyBody(), c.Arguments), c.Callee.Module.Module)
	return call.Spread(from, c.String(), true)
}

// Below returns the scope of a call, in which nothing is known if the call may have no instance.
func (s *scope) Below(call string) steps.Scope {
	if s.module == nil || !s.surelyHas(s.module.Called[call]) {
		return &scope{}
	}
	return &scope{module: s.module.Called[call].Callee, functions: s.functions, locals: map[string]result{}}
}

// A scope's values are never shown, so they need no marks.

func (*scope) MarkSensitive(val cty.Value) cty.Value  { return val }
func (*scope) DropDeprecated(val cty.Value) cty.Value { return val }
func (*scope) HasSensitive(cty.Value) bool            { return false }
func (*scope) HasEphemeral(cty.Value) bool            { return false }

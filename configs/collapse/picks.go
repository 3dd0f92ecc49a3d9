package collapse

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/inherit"
	"nigari/configs/internal/literal"
	"nigari/configs/internal/source"
	"nigari/configs/internal/traverse"
	"nigari/configs/report"
	"nigari/configs/steps"
	"nigari/experiments"
	"nigari/internal/sorted"
)

// pick is an argument that takes the attribute of its own name from the first of
// some objects that has it:
//
//	acl = try(each.value.acl, var.defaults.acl, null)
//	acl = lookup(each.value, "acl", null)
//
// An arguments block does nearly the same for all variables at once. It is not
// exactly the same, so the command shows that block and does not write it.
type pick struct {
	objects  []string       // as written, such as each.value
	fallback hcl.Expression // nil if there is none
}

// from returns the list that an arguments block needs, in which the last object wins.
func (p pick) from() string {
	if len(p.objects) == 1 {
		return p.objects[0]
	}
	objects := slices.Clone(p.objects)
	slices.Reverse(objects)
	return "[" + strings.Join(objects, ", ") + "]"
}

// readPick returns a pick without objects if the expression is none.
func readPick(name string, expr hcl.Expression) pick {
	call, _ := source.Unwrapped(expr).(*hclsyntax.FunctionCallExpr)
	if call == nil || call.ExpandFinal || len(call.Args) < 2 {
		return pick{fallback: expr}
	}
	var objects []string
	var rest []hclsyntax.Expression
	switch key, _ := call.Args[1].Value(nil); {
	case call.Name == "try":
		for rest = call.Args; len(rest) > 0; rest = rest[1:] {
			bare := source.Bare(rest[0])
			if len(bare) < 3 || traverse.Name(bare[len(bare)-1]) != name {
				break
			}
			objects = append(objects, traversalText(bare[:len(bare)-1]))
		}
	case call.Name == "lookup" && source.Bare(call.Args[0]) != nil && key.RawEquals(cty.StringVal(name)):
		objects, rest = []string{traversalText(source.Bare(call.Args[0]))}, call.Args[2:]
	}
	switch {
	case len(objects) == 0 || len(rest) > 1:
		return pick{fallback: expr}
	case len(rest) == 0:
		return pick{objects: objects}
	}
	inner := readPick(name, rest[0])
	return pick{append(objects, inner.objects...), inner.fallback}
}

func traversalText(traversal hcl.Traversal) string {
	return string(hclwrite.TokensForTraversal(traversal).Bytes())
}

// proposal is the arguments block that can replace the picks of a call.
type proposal struct {
	call     *source.Call
	from     string
	objects  []string // those in from, as written
	replaced []string // the arguments that it replaces
	staying  []string // the other picks and arguments that read the objects, each with the reason
}

// propose returns the block that replaces the most arguments, or nil if the call has no picks.
func propose(call *source.Call) *proposal {
	picks, votes := map[string]pick{}, map[string]int{}
	for name, argument := range call.Arguments {
		if p := readPick(name, argument.Expr); len(p.objects) > 0 {
			picks[name] = p
			votes[p.from()]++
		}
	}
	if len(picks) == 0 || call.From != nil {
		return nil
	}
	result := &proposal{call: call, from: slices.MaxFunc(sorted.Keys(votes), func(a, b string) int { return votes[a] - votes[b] })}
	for _, name := range sorted.Keys(picks) {
		reason := "it reads other objects"
		if base := call.Callee.Variables[name]; picks[name].from() == result.from {
			reason = compareFallback(picks[name].fallback, base, call.Callee.IsSecret(base))
		}
		if reason == "" {
			result.replaced, result.objects = append(result.replaced, name), picks[name].objects
		} else {
			result.staying = append(result.staying, name+"  "+reason)
		}
	}
	if len(result.replaced) == 0 {
		return nil
	}
	for name, argument := range call.Arguments {
		if _, isPick := picks[name]; !isPick && len(attributesRead(argument.Expr, result.objects)) > 0 {
			result.staying = append(result.staying, name+"  it does not just pick the attribute of its own name")
		}
	}
	slices.Sort(result.staying)
	return result
}

// attributesRead returns the names of the attributes that an expression takes from some objects, by reference or with lookup.
func attributesRead(expr hcl.Expression, objects []string) []string {
	var names []string
	for _, traversal := range expr.Variables() {
		for i := 1; i < len(traversal); i++ {
			if name := traverse.Name(traversal[i]); name != "" && slices.Contains(objects, traversalText(traversal[:i])) {
				names = append(names, name)
			}
		}
	}
	if native, ok := source.Unwrapped(expr).(hclsyntax.Expression); ok {
		_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && call.Name == "lookup" && len(call.Args) > 1 {
				key, _ := call.Args[1].Value(nil)
				name := traverse.Name(hcl.TraverseIndex{Key: key})
				if name != "" && slices.Contains(objects, traversalText(source.Bare(call.Args[0]))) {
					names = append(names, name)
				}
			}
			return nil
		})
	}
	return names
}

// refused lists the attributes that the module reads from the objects, and that the block would
// refuse because they name no variable of the base. Each comes with the first place that reads it.
func (p *proposal) refused(m *source.Module) []string {
	// In any other block, each and count are that block's own.
	shared := slices.DeleteFunc(slices.Clone(p.objects), func(object string) bool {
		return strings.HasPrefix(object, "each.") || strings.HasPrefix(object, "count.")
	})
	places := map[string]string{}
	for _, b := range m.Blocks {
		objects := shared
		if b.Type == "module" && b.Labels[0] == p.call.Name {
			objects = p.objects
		}
		for _, expr := range expressionsIn(b.Body) {
			for _, name := range attributesRead(expr, objects) {
				if p.call.Callee.Variables[name] == nil && places[name] == "" {
					places[name] = report.Place(expr.Range())
				}
			}
		}
	}
	var found []string
	for _, name := range sorted.Keys(places) {
		found = append(found, name+"  read at "+places[name])
	}
	return found
}

// compareFallback says how a pick's fallback differs from leaving the variable unset, or is "".
func compareFallback(fallback hcl.Expression, base *inherit.Variable, secret bool) string {
	if fallback == nil && base.Required() {
		return ""
	} else if fallback == nil {
		return "it has no fallback, and the base has a default"
	}
	val, diags := fallback.Value(nil)
	switch {
	case diags.HasErrors():
		return "its fallback is not a constant"
	case base.Required():
		return "it has a fallback, and the base has no default"
	case actsAsUnset(base, val):
		return ""
	case secret || base.Layer().Preview(steps.Input{}).Hidden:
		return "its fallback is not the base's default"
	}
	own, inBase := source.Shorten(literal.Line.Value(val), literal.Line.Value(base.Default), 30)
	return fmt.Sprintf("its fallback is %s, and the base's default is %s", own, inBase)
}

// actsAsUnset reports whether giving a variable a value is the same as giving it none.
func actsAsUnset(v *inherit.Variable, val cty.Value) bool {
	given, unset := v.Layer().Preview(steps.Input{Value: val}), v.Layer().Preview(steps.Input{})
	return sameResult(given, unset) && (val.IsNull() || !unset.Hidden)
}

func (p *proposal) text(m *source.Module, width int) string {
	text := wrap(fmt.Sprintf("%s, at %s, picks its arguments out of objects, one by one. This block, in the call, can replace %s:",
		p.call, report.Place(m.Declarations("module", p.call.Name)[0].DefRange), plural(len(p.replaced), "argument")), width)
	text += fmt.Sprintf("\n\n  arguments { from = %s }\n", p.from)
	if !slices.Contains(m.Flags, experiments.ModuleArguments) {
		text += fmt.Sprintf("\nIt needs this flag:\n\n  terraform { experiments = [%s] }\n", experiments.ModuleArguments)
	}
	return text + section("Arguments that have to stay", hanging(p.staying, width)) +
		section("Attributes that the block would refuse, unless from leaves them out", p.refused(m)) +
		section("How the block would differ", hanging(p.differences(), width))
}

func (p *proposal) differences() []string {
	var nullMatters, unset []string
	for _, name := range p.replaced {
		if !actsAsUnset(p.call.Callee.Variables[name], cty.NullVal(cty.DynamicPseudoType)) {
			nullMatters = append(nullMatters, name)
		}
	}
	for _, name := range sorted.Keys(p.call.Callee.Variables) {
		if p.call.Arguments[name] == nil {
			unset = append(unset, name)
		}
	}
	found := []string{"An attribute that names no variable is an error, and so is a value that is no object. Today both are ignored."}
	if len(nullMatters) > 0 {
		found = append(found, fmt.Sprintf(
			"A null attribute leaves its variable unset, so the base's default applies. Today the base gets the null. That matters for %s.",
			some(nullMatters)))
	}
	if len(unset) > 0 {
		found = append(found, fmt.Sprintf("Callers can also set %s, which the call leaves out today.", some(unset)))
	}
	found = append(found,
		"An upgrade of the base can change defaults and add variables. Today the fallbacks stay as they are written.",
		"The names of the attributes must be known at plan. Today a whole object may be unknown until apply.")
	if p.call.Inherits != nil {
		found = append(found, "The call's inherits block must have variables = [].")
	}
	return found
}

// some counts variables, and names the first few.
func some(names []string) string {
	const most = 8
	list := strings.Join(names[:min(len(names), most)], ", ")
	if len(names) > most {
		list += ", …"
	}
	return fmt.Sprintf("%s (%s)", plural(len(names), "variable"), list)
}

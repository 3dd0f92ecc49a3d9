package arguments

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/report"
	"nigari/internal/sorted"
	"nigari/internal/suggest"
	"nigari/lang"
)

// Warn reports the parts of one instance's from that are lost on the way to its variables. instance and early
// are as for [Call.Spread]. A plan validates first, and its instances often share an object, so a call
// reports each loss once, for the first instance that has it.
func (c *Call) Warn(values Values, instance string, early bool) hcl.Diagnostics {
	var names []string
	for name, attr := range values.given {
		if v := c.callee.Variables[name]; v != nil && c.written[name] == nil &&
			(attr.wasUndone(early) || attr.layers != nil || holdsObjects(v.Type)) {
			names = append(names, name)
		}
	}
	slices.Sort(names)

	var diags hcl.Diagnostics
	for _, name := range names {
		attr, v := values.given[name], c.callee.Variables[name]
		if attr.wasUndone(early) && !c.Merge.IsSet() && !v.Required() && c.firstWarning(name) {
			diags = diags.Append(report.Warning(c.writtenAt([]step{{key: name}}), "Null undoes an earlier value", fmt.Sprintf(
				"In the arguments of %s, one object sets %q, and a later one has null there, so the variable gets its default. %s", instance, name, keepOrUndo)))
		}
		diags = diags.Extend(c.warnOfCovered(v, attr, instance))
		findIgnored(v.Type, attr.val, []step{{key: name, isAttribute: true}}, v.Secret(), func(found ignored) {
			if c.firstWarning(found.identity()) {
				diags = diags.Append(c.ignoredWarning(found, instance))
			}
		})
	}
	return diags
}

const keepOrUndo = "An optional() attribute that is left out is such a null.\n\n" +
	"To keep the earlier value, add merge = true to the arguments block, which also merges maps and objects. " +
	"If the null is meant to undo it, add merge = false."

// wasUndone reports whether a null has replaced a value. With early set, an unknown value does not count:
// it is often a variable's, and the plan will tell if that is null too.
func (a attribute) wasUndone(early bool) bool {
	return a.undone.Type() != cty.NilType && (!early || a.undone.IsKnown())
}

func (c *Call) firstWarning(identity string) bool {
	_, repeated := c.warned.LoadOrStore(identity, true)
	return !repeated
}

// step leads from a value to one of its parts.
type step struct {
	key         string // the name, the key, or the index in digits
	isAttribute bool
	isIndex     bool
}

// ignored is an attribute that converting a value to a variable's type drops.
type ignored struct {
	path   []step   // from the name of the variable to that of the attribute
	parent cty.Type // the object type that lacks it
	secret bool     // the path is part of a secret, but for its first step
}

// identity is the same for one mistake in any element of a collection.
func (i ignored) identity() string {
	var text strings.Builder
	for _, s := range i.path {
		if s.isAttribute {
			text.WriteString(s.key)
		}
		text.WriteString("\x00")
	}
	return text.String()
}

func holdsObjects(ty cty.Type) bool {
	for ty.IsCollectionType() {
		ty = ty.ElementType()
	}
	return ty.IsObjectType() || ty.IsTupleType()
}

// findIgnored yields the attributes in a value that its type lacks. It leaves out those that are null, which lose nothing.
func findIgnored(ty cty.Type, val cty.Value, path []step, secret bool, yield func(ignored)) {
	secret = secret || val.IsMarked()
	val, _ = val.Unmark()
	if !holdsObjects(ty) || !val.IsKnown() || val.IsNull() || !val.CanIterateElements() || lang.CanOverlay(ty) != lang.CanOverlay(val.Type()) {
		return // A value of the wrong shape gets an error.
	}
	index := 0
	for key, part := range val.Elements() {
		next := step{key: fmt.Sprint(index), isIndex: true}
		if lang.CanOverlay(ty) {
			next = step{key: key.AsString(), isAttribute: ty.IsObjectType()}
		}
		switch inner := append(slices.Clip(path), next); {
		case ty.IsCollectionType():
			findIgnored(ty.ElementType(), part, inner, secret, yield)
		case ty.IsTupleType():
			if index < ty.Length() {
				findIgnored(ty.TupleElementType(index), part, inner, secret, yield)
			}
		case ty.HasAttribute(next.key):
			findIgnored(ty.AttributeType(next.key), part, inner, secret, yield)
		case !part.IsNull():
			yield(ignored{inner, ty, secret})
		}
		index++
	}
}

// ignoredWarning starts as OpenTofu's warning for an object that is written out in an argument does.
func (c *Call) ignoredWarning(found ignored, instance string) *hcl.Diagnostic {
	const summary = "Object attribute is ignored"
	variable, name := found.path[0].key, found.path[len(found.path)-1].key
	meant := ""
	if nearest := suggest.Nearest(name, sorted.Keys(found.parent.AttributeTypes())); nearest != "" {
		meant = fmt.Sprintf(" Did you mean to set attribute %q instead?", nearest)
	}
	fix := fmt.Sprintf("\n\nThe attribute is among the arguments of %s. Correct it or remove it. "+
		"To pass a wider object on purpose, write %s in the module block.", instance, variable)
	if found.secret {
		return report.Warning(c.writtenAt(found.path[:1]), summary, fmt.Sprintf(
			"The object type for input variable %q lacks an attribute of its value, so that attribute is unused. "+
				"Its name is not shown, because the value is sensitive or ephemeral.%s%s", variable, meant, fix))
	}
	place := ""
	for _, s := range found.path[1 : len(found.path)-1] {
		switch {
		case s.isAttribute:
			place += "." + s.key
		case s.isIndex:
			place += "[" + s.key + "]"
		default:
			place += fmt.Sprintf("[%q]", s.key)
		}
	}
	if place != "" {
		place = " nested value " + place
	}
	return report.Warning(c.writtenAt(found.path), summary, fmt.Sprintf(
		"The object type for input variable %q%s does not include an attribute named %q, so this definition is unused.%s%s",
		variable, place, name, meant, fix))
}

// writtenAt returns where the last object of from has the key at the end of a path, if that object is written out. Else it returns all of from.
func (c *Call) writtenAt(path []step) hcl.Range {
	expr := c.From
	if items, _ := hcl.ExprList(expr); len(items) > 0 {
		expr = items[len(items)-1]
	}
	at := c.From.Range()
	for _, s := range path {
		items, _ := hcl.ExprList(expr)
		pairs, _ := hcl.ExprMap(expr)
		for i, item := range items {
			pairs = append(pairs, hcl.KeyValuePair{Key: hcl.StaticExpr(cty.StringVal(fmt.Sprint(i)), item.Range()), Value: item})
		}
		i := slices.IndexFunc(pairs, func(pair hcl.KeyValuePair) bool {
			key, _ := pair.Key.Value(nil)
			return key.RawEquals(cty.StringVal(s.key))
		})
		if i < 0 {
			return c.From.Range()
		}
		at, expr = pairs[i].Key.Range(), pairs[i].Value
	}
	return at
}

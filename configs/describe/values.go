package describe

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"nigari/configs/inherit"
	"nigari/configs/internal/contents"
	"nigari/configs/internal/known"
	"nigari/configs/internal/literal"
	"nigari/configs/internal/source"
	"nigari/internal/sorted"
)

// evaluation is what -name adds about one variable in the configuration at hand:
// where its value starts, and what the bases receive.
type evaluation struct {
	// Inputs are the root module's variables that have a part in the values.
	Inputs []rootInput `json:"inputs,omitempty"`

	// CallerSteps come before the variable's own steps. Their modules are addresses from the root.
	CallerSteps []step `json:"caller_steps,omitempty"`

	Received []received `json:"received,omitempty"`
}

type rootInput struct {
	Name string `json:"name"`
	shown
}

// received is the value of a declared variable in one module instance.
type received struct {
	Module string `json:"module,omitempty"` // from the root, with instance keys
	Name   string `json:"name"`

	// NoInstance is true if Module is a call that has no instance. There is no value then.
	NoInstance bool `json:"no_instance,omitempty"`

	shown
	Keys    []keyedPart `json:"keys,omitempty"`
	Missing []missing   `json:"missing,omitempty"`
}

// shown is a value, or a part of one, as far as it can be shown.
type shown struct {
	Value     json.RawMessage `json:"value,omitempty"` // absent if any of it is secret or unknown
	Sensitive bool            `json:"sensitive,omitempty"`
	Unknown   bool            `json:"unknown,omitempty"`
	Origin    origin          `json:"origin,omitzero"`
	GivenBy   string          `json:"given_by,omitempty"` // -var or TF_VAR_NAME, in place of an origin

	text string
}

// keyedPart is a leaf of a map or object. Each step of its path is a string or a number.
type keyedPart struct {
	Path []json.RawMessage `json:"path"`
	shown

	pathText string
}

type missing struct {
	Reason string `json:"reason"`
	Origin origin `json:"origin,omitzero"`
}

const notKnown = "(not known)"

// tracer follows variables through the instances of one configuration.
type tracer struct {
	*describer
	top       *known.Instance // the root module's
	noOrigins bool
	reader    *contents.Reader // of the root module, once it is needed
}

func (t *tracer) show(val cty.Value, at known.Place) shown {
	s := shown{Sensitive: val.ContainsMarked(), Unknown: !val.IsWhollyKnown(), GivenBy: at.Outside}
	if !t.noOrigins && at.Outside == "" {
		s.Origin = originOf(at.Range)
	}
	switch {
	case s.Sensitive:
		s.text = hidden
	case s.Unknown:
		s.text = notKnown
	default:
		s.Value, s.text = plainJSON(val), literal.Listing.Value(val)
	}
	return s
}

// plainJSON is nil for a value that JSON cannot hold, such as infinity.
func plainJSON(val cty.Value) json.RawMessage {
	text, _ := ctyjson.SimpleJSONValue{Value: val}.MarshalJSON()
	return text
}

// evaluate follows a variable from some instances of its module to the modules that
// declare it. It takes the same way as [describer.trace].
func (t *tracer) evaluate(instances []*known.Instance, v *inherit.Variable) *evaluation {
	e, rootVariables := &evaluation{}, map[string]bool{}
	var follow func(i *known.Instance, v *inherit.Variable, secret bool)
	descend := func(i *known.Instance, call string, v *inherit.Variable, secret bool) {
		if len(i.Instances(call)) == 0 {
			e.Received = append(e.Received, received{Module: i.AddressOf(call), Name: v.Name, NoInstance: true})
		}
		for _, below := range i.Instances(call) {
			follow(below, v, secret)
		}
	}
	follow = func(i *known.Instance, v *inherit.Variable, secret bool) {
		if secret = secret || i.Module.IsSecret(v); v.Base != nil {
			descend(i, v.Call.Name, v.Base, secret)
		} else {
			val := i.Variable(v.Name)
			e.Received = append(e.Received, t.received(i, v.Name, val, secret))
			for name, inSecret := range val.RootVariables() {
				rootVariables[name] = rootVariables[name] || secret || inSecret
			}
		}
		for _, arg := range t.readersOf(i.Module, v.Name).arguments {
			if name, _ := i.Module.Carried(arg.Attribute); name == v.Name && arg.inherited() == nil {
				descend(i, arg.call.Name, arg.call.Callee.Variables[arg.Name], secret)
			}
		}
	}
	for _, i := range instances {
		follow(i, v, false)
	}
	for _, name := range sorted.Keys(rootVariables) {
		val := t.top.Variable(name)
		secret := rootVariables[name] || t.root.IsSecret(t.root.Variables[name])
		input := t.show(hiddenIf(secret, val.Value), val.Origin())
		if input.Value != nil && !val.IsNull() && !val.Type().IsPrimitiveType() {
			// The parts that count are in the values. The rest may be long, or a password that only a provider reads.
			input.Value, input.text = nil, "(a collection)"
		}
		e.Inputs = append(e.Inputs, rootInput{name, input})
	}
	return e
}

func hiddenIf(secret bool, val cty.Value) cty.Value {
	if secret {
		return val.Mark(hidden)
	}
	return val
}

func (t *tracer) received(i *known.Instance, name string, val *known.Value, secret bool) received {
	r := received{Module: i.Address, Name: name, shown: t.show(hiddenIf(secret, val.Value), val.Origin())}
	if leaves := val.Leaves(); !secret && len(leaves[0].Path) > 0 {
		r.Origin, r.GivenBy = origin{}, "" // Each key has its own.
		for _, leaf := range leaves {
			part := keyedPart{shown: t.show(leaf.Value, leaf.Place)}
			for _, step := range leaf.Path {
				key := step.(cty.IndexStep).Key
				part.Path = append(part.Path, plainJSON(key))
				if key.Type() == cty.String && literal.IsName(key.AsString()) {
					part.pathText += "." + key.AsString()
				} else {
					part.pathText += "[" + literal.Listing.Value(key) + "]"
				}
			}
			part.pathText = strings.TrimPrefix(part.pathText, ".")
			r.Keys = append(r.Keys, part)
		}
	}
	for _, gap := range val.Gaps() {
		m := missing{Reason: gap.Text}
		if !t.noOrigins {
			m.Origin = originOf(gap.Range)
		}
		r.Missing = append(r.Missing, m)
	}
	return r
}

// callerSteps returns how a variable gets its value from the calls that lead to its
// module. They start at the outermost argument that is not just handed on.
func (t *tracer) callerSteps(calls []string, v *inherit.Variable, secret bool) []step {
	if len(calls) == 0 {
		return nil
	}
	caller, outer := place{Module: t.root}, calls[:len(calls)-1]
	for _, name := range outer {
		caller = caller.into(name)
	}
	call := caller.Called[calls[len(calls)-1]]
	caller.secret = secret || call.Callee.IsSecret(v)
	arg := argument{call.Arguments[v.Name], call}
	switch {
	case call.Inherits != nil && call.Inherits.Inherited(v.Name) != nil:
		above := call.Inherits.Inherited(v.Name)
		found := t.callerSteps(outer, above, caller.secret)
		arrives := fromCaller
		for _, s := range above.Layer().Own() {
			found = append(found, t.step(caller, above, s))
			found[len(found)-1].Role = arrives.pass(s)
		}
		return found
	case arg.Attribute != nil:
		var found []step
		if name, _ := caller.Carried(arg.Attribute); caller.Variables[name] != nil {
			found = t.callerSteps(outer, caller.Variables[name], caller.secret)
		}
		return slices.Concat(found, t.repetition(caller, call, arg.Expr), []step{t.expression(caller, argumentStep, v.Name, arg.Expr)})
	case call.From != nil:
		return append(t.repetition(caller, call, call.From), t.from(caller, call))
	}
	at := caller.Declarations("module", call.Name)[0].DefRange
	return []step{{Kind: notSetStep, Module: caller.path, Name: v.Name, Origin: originOf(at)}}
}

// completed adds to a caller's steps what they read through the outputs of other calls.
func (t *tracer) completed(found []step) []step {
	for i := range found {
		s := &found[i]
		if s.expr != nil && !s.holdsSecret() {
			if t.reader == nil {
				t.reader = contents.Read(t.root, contents.Options{Files: t.files, Functions: t.functions, Secrets: &t.secrets})
			}
			s.addThrough(t.reader)
		}
		if t.noOrigins {
			s.dropOrigins()
		}
	}
	return found
}

// repetition returns the for_each of a call as an argument, if an expression reads each.
func (t *tracer) repetition(caller place, call *source.Call, expr hcl.Expression) []step {
	readsEach := func(traversal hcl.Traversal) bool { return traversal.RootName() == "each" }
	if call.ForEach == nil || !slices.ContainsFunc(expr.Variables(), readsEach) {
		return nil
	}
	caller.secret = caller.secret || t.secrets.Touches(call.ForEach.Expr.Range())
	return []step{t.expression(caller, argumentStep, "for_each", call.ForEach.Expr)}
}

// These kinds of step are only among a caller's.
const (
	argumentStep stepKind = "argument"
	notSetStep   stepKind = "not_set"
)

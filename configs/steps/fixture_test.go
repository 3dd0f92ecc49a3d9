package steps_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"nigari/configs/block"
	"nigari/configs/inherit"
	"nigari/configs/report"
	"nigari/configs/steps"
)

// chain is the variable "v" in each layer, from the outermost wrapper to the base:
//
//	chain{`default = super`, `v = upper(var.v)`, `type = string; default = "a"`}
//
// A layer is the body of its variable block, with "; " for a line break, or in
// JSON syntax. In a wrapper, "v = …" is an argument of the call, "count" repeats the
// call, and "enabled" gives it a switch.
// The base's file is base.tf, and those above it w1.tf, w2.tf.
// A wrapper's body starts on line 3.
type chain []string

// build returns the outermost layer, and the errors of loading the wrappers.
func (c chain) build(t *testing.T) (*steps.Layer, hcl.Diagnostics) {
	t.Helper()
	module := &inherit.Module{Variables: map[string]*inherit.Variable{"v": declare(t, c[len(c)-1])}}
	var diags hcl.Diagnostics
	for i, text := range slices.Backward(c[:len(c)-1]) {
		var nested, arguments []string
		repeated, switched := false, false
		for line := range strings.SplitSeq(text, "; ") {
			switch {
			case line == "count":
				repeated = true
			case line == "enabled":
				switched = true
			case strings.HasPrefix(line, "v = "):
				arguments = append(arguments, line)
			default:
				nested = append(nested, line)
			}
		}
		source := fmt.Sprintf("inherits {\nvariable \"v\" {\n%s\n}\n}\n%s\n", strings.Join(nested, "\n"), strings.Join(arguments, "\n"))
		if strings.HasPrefix(text, "{") {
			source = "{\"inherits\": {\n\"variable\": {\"v\":\n" + text + "}}}"
		}
		call, callDiags := inherit.DecodeCall("base", parse(t, fmt.Sprintf("w%d.tf", len(c)-1-i), source))
		call.Base, call.Repeated, call.Switched = module, repeated, switched
		module = &inherit.Module{Variables: map[string]*inherit.Variable{}, Calls: []*inherit.Call{call}}
		diags = diags.Extend(callDiags).Extend(module.Resolve(false, nil))
	}
	return module.Variables["v"].Layer(), diags
}

// layer is build for a chain that must load.
func (c chain) layer(t *testing.T) *steps.Layer {
	t.Helper()
	layer, diags := c.build(t)
	if len(diags) > 0 {
		t.Fatalf("%q does not load: %s", c, diags)
	}
	return layer
}

func parse(t *testing.T, name, source string) hcl.Body {
	t.Helper()
	read := hclparse.NewParser().ParseHCL
	if strings.HasPrefix(source, "{") {
		read = hclparse.NewParser().ParseJSON
	}
	file, diags := read([]byte(source), name)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return file.Body
}

// declare does for a top-level variable block what OpenTofu does.
func declare(t *testing.T, text string) *inherit.Variable {
	t.Helper()
	body := parse(t, "base.tf", strings.ReplaceAll(text, "; ", "\n")).(*hclsyntax.Body)
	v := &inherit.Variable{Name: "v", Type: cty.DynamicPseudoType, DeclRange: body.SrcRange}
	attrs := body.Attributes
	v.Nullable, v.Sensitive, v.Ephemeral = attrs["nullable"] == nil, attrs["sensitive"] != nil, attrs["ephemeral"] != nil
	if attr := attrs["type"]; attr != nil {
		var diags hcl.Diagnostics
		if v.Type, v.TypeDefaults, diags = typeexpr.TypeConstraintWithDefaults(attr.Expr); diags.HasErrors() {
			t.Fatal(diags)
		}
	}
	if attr := attrs["default"]; attr != nil {
		val, _ := attr.Expr.Value(nil)
		if v.TypeDefaults != nil && !val.IsNull() {
			val = v.TypeDefaults.Apply(val)
		}
		var err error
		if v.Default, err = convert.Convert(val, v.Type); err != nil {
			t.Fatal(err)
		}
	}
	for _, b := range body.Blocks {
		v.Rules = append(v.Rules, block.Rule{Condition: b.Body.Attributes["condition"].Expr, ErrorMessage: b.Body.Attributes["error_message"].Expr, DeclRange: b.DefRange()})
	}
	return v
}

// rule is a validation block for a chain.
func rule(condition, message string) string {
	return fmt.Sprintf("validation {; condition = %s; error_message = %q; }", condition, message)
}

type mark string

const (
	sensitive mark = "sensitive"
	ephemeral mark = "ephemeral"
)

func marker(m mark) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true, AllowMarked: true}},
		Type:   func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil },
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return args[0].Mark(m), nil },
	})
}

var functions = map[string]function.Function{
	"sensitive": marker(sensitive), "ephemeral": marker(ephemeral),
	"concat": stdlib.ConcatFunc, "length": stdlib.LengthFunc, "merge": stdlib.MergeFunc, "parseint": stdlib.ParseIntFunc, "upper": stdlib.UpperFunc,
}

// scope is an instance of the wrapper at some height above the base. Its
// local.here is "w1" or "w2", to show in which module a default was evaluated.
type scope struct {
	height   int
	disabled bool // the call of its base
}

func scopeOf(l *steps.Layer) scope {
	var s scope
	for ; l.Below != nil; l = l.Below {
		s.height++
	}
	return s
}

func (s scope) context() *hcl.EvalContext {
	return &hcl.EvalContext{Functions: functions, Variables: map[string]cty.Value{
		"local":       cty.ObjectVal(map[string]cty.Value{"here": cty.StringVal(fmt.Sprint("w", s.height)), "null": cty.NullVal(cty.DynamicPseudoType)}),
		"unknown":     cty.UnknownVal(cty.String),
		"unknown_map": cty.UnknownVal(cty.Map(cty.String)),
		"dynamic":     cty.DynamicVal,
	}}
}

func (s scope) Eval(expr hcl.Expression) (cty.Value, hcl.Diagnostics) { return expr.Value(s.context()) }
func (scope) MarkSensitive(val cty.Value) cty.Value                   { return val.Mark(sensitive) }
func (scope) HasSensitive(val cty.Value) bool                         { return val.HasMarkDeep(sensitive) }
func (scope) HasEphemeral(val cty.Value) bool                         { return val.HasMarkDeep(ephemeral) }
func (scope) DropDeprecated(val cty.Value) cty.Value                  { return val }

func (s scope) Below(string) steps.Scope {
	if s.disabled {
		return nil
	}
	return scope{height: s.height - 1}
}

const unset = "unset"

// given is what a caller in caller.tf gives: an expression, or unset.
func given(t *testing.T, text string) steps.Input {
	t.Helper()
	if text == unset {
		return steps.Input{}
	}
	expr, diags := hclsyntax.ParseExpression([]byte(text), "caller.tf", hcl.InitialPos)
	val, moreDiags := scope{}.Eval(expr)
	if diags = diags.Extend(moreDiags); diags.HasErrors() {
		t.Fatal(diags)
	}
	return steps.Input{Value: val, Origin: steps.Origin{Range: expr.Range()}}
}

// run takes an input down a chain as the graph does. It returns var.v of each
// wrapper and then what the base receives, joined by " > ", or else the errors.
func (c chain) run(t *testing.T, input string) string {
	t.Helper()
	return c.runIn(t, input, func(l *steps.Layer) steps.Scope { return scopeOf(l) })
}

// runIn is run with the scope that scopes returns for each layer.
func (c chain) runIn(t *testing.T, input string, scopes func(*steps.Layer) steps.Scope) string {
	t.Helper()
	in := given(t, input)
	var seen []string
	for l := c.layer(t); l.Below != nil; l = l.Below {
		effective, handed, diags := l.Evaluate(in, scopes(l))
		if len(diags) > 0 {
			return listed(diags)
		}
		seen, in = append(seen, show(effective)), handed
		if transform := l.Find(steps.Transform); transform != nil {
			ctx := scopeOf(l).context()
			ctx.Variables["var"] = cty.ObjectVal(map[string]cty.Value{"v": effective})
			result, diags := transform.Expr.Value(ctx)
			if len(diags) > 0 {
				return listed(diags)
			}
			in = l.Transformed(result, handed)
		}
	}
	return strings.Join(append(seen, show(in.Value)), " > ")
}

// show writes a value as short HCL, with ? for what is unknown.
func show(val cty.Value) string {
	if val.Type() == cty.NilType {
		return unset
	}
	val, marks := val.Unmark()
	var parts []string
	switch ty := val.Type(); {
	case len(marks) > 0:
		return fmt.Sprintf("%s(%s)", slices.Collect(maps.Keys(marks))[0], show(val))
	case !val.IsKnown():
		return "?"
	case val.IsNull():
		return "null"
	case ty == cty.String:
		return fmt.Sprintf("%q", val.AsString())
	case ty == cty.Number:
		return val.AsBigFloat().String()
	case ty == cty.Bool:
		return fmt.Sprint(val.True())
	case ty.IsMapType() || ty.IsObjectType():
		for key, part := range val.Elements() {
			parts = append(parts, key.AsString()+"="+show(part))
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	for _, part := range val.Elements() {
		parts = append(parts, show(part))
	}
	return "[" + strings.Join(parts, ",") + "]"
}

func listed(diags hcl.Diagnostics) string {
	var lines []string
	for _, diag := range diags {
		lines = append(lines, fmt.Sprintf("%s: %s: %s", report.Place(*diag.Subject), diag.Summary, diag.Detail))
	}
	return strings.Join(lines, "\n")
}

func expect(t *testing.T, name, want, got string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %s\nwant %s", name, got, want)
	}
}

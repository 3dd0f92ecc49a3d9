// Package quick evaluates an expression with stand-ins for the functions that are slow on wide collections.
//
// hcl and cty go over the whole of each argument before a function sees it. They look for marks at every
// depth, and to make a list of a tuple they compare the type of each element with that of every other. So
//
//	[for id in var.ids : lookup(var.names, id, null)]
//
// costs the square of its size. A stand-in takes its arguments in a capsule, which neither looks into. It gives
// the original's result, and fails when the original does, but not with the same message. [Evaluate] therefore
// leaves an expression that fails to the originals.
package quick

import (
	"maps"
	"reflect"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// Evaluate gives the result of evaluate(ctx). The table is what [WithStandIns] has made of ctx's functions.
// An evaluation that reports anything is run twice, so those functions must have no side effects.
func Evaluate(
	ctx *hcl.EvalContext, table map[string]function.Function, evaluate func(*hcl.EvalContext) (cty.Value, hcl.Diagnostics),
) (cty.Value, hcl.Diagnostics) {
	top := withMemory(ctx).NewChild()
	top.Variables, top.Functions = ctx.Variables, table
	if val, diags := evaluate(top); len(diags) == 0 {
		return val, diags
	}
	return evaluate(ctx)
}

// WithStandIns returns a copy of OpenTofu's table of functions, with a stand-in for each that has one.
func WithStandIns(originals map[string]function.Function) map[string]function.Function {
	table := maps.Clone(originals)
	for name, s := range standIns {
		if original, ok := originals[name]; ok {
			table[name] = s.replacing(original)
			table[corePrefix+name] = table[name]
		}
	}
	return table
}

// corePrefix starts the second name that OpenTofu gives each of its functions.
const corePrefix = "core::"

// standIn says how to call a function quickly. The zero value only converts the arguments quickly.
type standIn struct {
	// searches is true if a for expression is likely to give the function the same first argument again and again.
	searches bool

	// call gets the arguments, converted to the types of the original's parameters, and what is known of the first.
	call func(original function.Function, args []cty.Value, first *argument) (cty.Value, error)
}

var standIns = map[string]standIn{
	"contains": {searches: true, call: contains},
	"element":  {searches: true, call: element},
	"lookup":   {searches: true, call: lookup},
	"length":   {call: length},
	"distinct": {call: distinct},
	"tolist":   {call: convertingTo(cty.List(cty.DynamicPseudoType))},
	"tomap":    {call: convertingTo(cty.Map(cty.DynamicPseudoType))},
	"toset":    {call: convertingTo(cty.Set(cty.DynamicPseudoType))},

	"alltrue": {}, "anytrue": {}, "chunklist": {}, "compact": {}, "join": {}, "matchkeys": {},
	"setintersection": {}, "setsubtract": {}, "setunion": {}, "sort": {}, "zipmap": {},
}

// argument is what a capsule holds.
type argument struct {
	value cty.Value

	// searched counts the calls of contains on the value, and members is the index that the second of them makes.
	searched int
	members  *members
}

var plainArgument, rememberedArgument = capsuleFor(evaluateArgument), capsuleFor(recallArgument)

func evaluateArgument(expr hcl.Expression, ctx *hcl.EvalContext) (*argument, hcl.Diagnostics) {
	val, diags := expr.Value(ctx)
	return &argument{value: val}, diags
}

// capsuleFor returns the type of a parameter whose argument hcl leaves to evaluate.
func capsuleFor(evaluate func(hcl.Expression, *hcl.EvalContext) (*argument, hcl.Diagnostics)) cty.Type {
	var ty cty.Type
	var decode customdecode.CustomExpressionDecoderFunc = func(expr hcl.Expression, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		arg, diags := evaluate(expr, ctx)
		return cty.CapsuleVal(ty, arg), diags
	}
	ty = cty.CapsuleWithOps("argument", reflect.TypeFor[argument](), &cty.CapsuleOps{ExtensionData: func(key any) any {
		if key == customdecode.CustomExpressionDecoder {
			return decode
		}
		return nil
	}})
	return ty
}

func (s standIn) replacing(original function.Function) function.Function {
	params, rest := original.Params(), original.VarParam()
	spec := &function.Spec{Type: function.StaticReturnType(cty.DynamicPseudoType)}
	for _, param := range params {
		spec.Params = append(spec.Params, function.Parameter{Name: param.Name, Type: plainArgument, AllowMarked: true})
	}
	if s.searches {
		spec.Params[0].Type = rememberedArgument
	}
	if rest != nil {
		spec.VarParam = &function.Parameter{Name: rest.Name, Type: plainArgument, AllowMarked: true}
	}
	spec.Impl = func(capsules []cty.Value, _ cty.Type) (cty.Value, error) {
		args := make([]cty.Value, len(capsules))
		for i, capsule := range capsules {
			param := rest
			if i < len(params) {
				param = &params[i]
			}
			var err error
			if args[i], err = convertWide(capsule.EncapsulatedValue().(*argument).value, param.Type); err != nil {
				return cty.NilVal, err
			}
		}
		if s.call == nil {
			return original.Call(args)
		}
		return s.call(original, args, capsules[0].EncapsulatedValue().(*argument))
	}
	return function.New(spec)
}

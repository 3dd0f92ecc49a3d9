package quick

import (
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// memory holds, for one evaluation, the arguments that are the same in every round of a for expression.
type memory map[hcl.Expression]*remembered

type remembered struct {
	repeatable bool
	reads      []hcl.Traversal
	argument   *argument // nil until it has been evaluated
}

// hcl hands a function's arguments nothing but the context, so the memory is kept in one, as a variable that no
// expression can name. Few evaluations need it. Until then the context is known by a function of that name.
const memoryName = ""

var (
	memoryType = cty.Capsule("memory", reflect.TypeFor[memory]())
	memorySign = map[string]function.Function{memoryName: {}}
)

func withMemory(ctx *hcl.EvalContext) *hcl.EvalContext {
	child := ctx.NewChild()
	child.Functions = memorySign
	return child
}

// memoryOf returns the evaluation's memory, and the contexts that for expressions and dynamic blocks have added
// to the one in which it began. If there are none of those, nothing is evaluated twice, and it returns nil.
func memoryOf(ctx *hcl.EvalContext) (memory, []*hcl.EvalContext) {
	var added []*hcl.EvalContext
	for ; ctx.Parent() != nil; ctx = ctx.Parent() {
		holder := ctx.Parent()
		if _, holds := holder.Functions[memoryName]; !holds {
			added = append(added, ctx)
			continue
		}
		if len(added) == 0 {
			break
		}
		if holder.Variables == nil {
			holder.Variables = map[string]cty.Value{memoryName: cty.CapsuleVal(memoryType, &memory{})}
		}
		return *holder.Variables[memoryName].EncapsulatedValue().(*memory), added
	}
	return nil, nil
}

// recallArgument evaluates an argument only once, unless it reads a name that a for expression around it defines.
func recallArgument(expr hcl.Expression, ctx *hcl.EvalContext) (*argument, hcl.Diagnostics) {
	all, added := memoryOf(ctx)
	if all == nil {
		return evaluateArgument(expr, ctx)
	}
	known := all[expr]
	if known == nil {
		known = &remembered{repeatable: Repeatable(expr, true), reads: expr.Variables()}
		all[expr] = known
	}
	varies := func(read hcl.Traversal) bool {
		return slices.ContainsFunc(added, func(inner *hcl.EvalContext) bool {
			_, defines := inner.Variables[read.RootName()]
			return defines
		})
	}
	if !known.repeatable || slices.ContainsFunc(known.reads, varies) {
		return evaluateArgument(expr, ctx)
	}
	if known.argument == nil {
		arg, diags := evaluateArgument(expr, ctx)
		if len(diags) > 0 {
			return arg, diags
		}
		known.argument = arg
	}
	return known.argument, nil
}

// Repeatable reports whether an expression has the same value whenever its variables do, and calls no provider.
// One that reads files counts only if the caller knows that nothing writes them meanwhile.
func Repeatable(expr hcl.Expression, filesStay bool) bool {
	calling, ok := expr.(hcl.ExpressionWithFunctions)
	return ok && !slices.ContainsFunc(calling.Functions(), func(call hcl.Traversal) bool {
		name := strings.TrimPrefix(call.RootName(), corePrefix)
		return name == "bcrypt" || name == "timestamp" || name == "uuid" || strings.Contains(name, "::") ||
			strings.HasPrefix(name, "template") || // A template can call any function.
			strings.HasPrefix(name, "file") && !filesStay
	})
}

// SPDX-License-Identifier: MPL-2.0

package lang

import (
	"reflect"
	"sync"

	"nigari/lang/quick"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hcldec"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// Quickly gives the result of evaluate(ctx), without the costs that some functions have on a wide collection.
func Quickly(evaluate func(*hcl.EvalContext) (cty.Value, hcl.Diagnostics), ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if table := standInsFor(ctx); table != nil {
		return quick.Evaluate(ctx, table, evaluate)
	}
	return evaluate(ctx)
}

func decodeQuickly(body hcl.Body, spec hcldec.Spec, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	return Quickly(func(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) { return hcldec.Decode(body, spec, ctx) }, ctx)
}

// standInTables holds a table with stand-ins for each of sharedTables, by its address. Those are never freed.
var standInTables sync.Map

// standInsFor returns nil unless the context has one of the shared tables. Any other
// may hold a provider's function, which must not be called again after an error.
func standInsFor(ctx *hcl.EvalContext) map[string]function.Function {
	if ctx == nil {
		return nil
	}
	address := reflect.ValueOf(ctx.Functions).Pointer()
	stored, ok := standInTables.Load(address)
	if !ok {
		for _, shared := range sharedTables.Range {
			if reflect.ValueOf(shared).Pointer() == address {
				stored, _ = standInTables.LoadOrStore(address, quick.WithStandIns(ctx.Functions))
			}
		}
	}
	table, _ := stored.(map[string]function.Function)
	return table
}

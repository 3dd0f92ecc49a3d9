// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"fmt"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/opentofu/opentofu/internal/addrs"
)

func TestAWideValueIsConvertedAsCtyDoes(t *testing.T) {
	variable := testModuleInline(t, map[string]string{
		"main.tf": `variable "v" { type = map(object({ name = string, size = optional(number, 2), tags = optional(map(any)) })) }`,
	}).Module.Variables["v"]
	elements := map[string]cty.Value{}
	for i := range 200 {
		attributes := map[string]cty.Value{"name": cty.NumberIntVal(int64(i))}
		if i%3 == 0 {
			attributes["size"] = cty.StringVal("7")
		}
		elements[fmt.Sprint(i)] = cty.ObjectVal(attributes)
	}
	given := cty.ObjectVal(elements)
	want, err := convert.Convert(variable.TypeDefaults.Apply(given), variable.ConstraintType)
	if err != nil {
		t.Fatal(err)
	}
	got, diags := prepareFinalInputVariableValue(addrs.RootModuleInstance.InputVariable("v"), &InputValue{Value: given}, variable)
	if assertNoErrors(t, diags); !got.RawEquals(want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

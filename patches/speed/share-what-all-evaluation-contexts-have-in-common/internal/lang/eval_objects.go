// SPDX-License-Identifier: MPL-2.0

package lang

import "github.com/zclconf/go-cty/cty"

// objectVal is cty.ObjectVal, but allocates nothing for an empty object.
func objectVal(attrs map[string]cty.Value) cty.Value {
	if len(attrs) == 0 {
		return cty.EmptyObjectVal
	}
	return cty.ObjectVal(attrs)
}

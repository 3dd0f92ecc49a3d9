package literal

import (
	"testing"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

func TestCodeGrowsInStepWithTheDepth(t *testing.T) {
	size := func(depth int) int {
		val := cty.StringVal("leaf")
		for range depth {
			val = cty.ObjectVal(map[string]cty.Value{"inner": val, "other": cty.True})
		}
		return len(hclwrite.Format([]byte("a = " + Code.Value(val) + "\nb = " + Code.Type(val.Type(), nil))))
	}
	if small, large := size(30), size(300); large > 10*small {
		t.Errorf("30 levels take %d bytes, and 300 take %d", small, large)
	}
}

package steps_test

import (
	"strings"
	"testing"

	"nigari/configs/internal/treetest"
	"nigari/configs/steps"
)

func TestEveryKindIsEvaluated(t *testing.T) {
	inChain := strings.NewReplacer("\n", "; ", "var.x", "var.v", "x = ", "v = ")
	for _, example := range treetest.Examples(t) {
		written := example.Nested + example.Argument
		base := "type = " + example.BaseType + "; default = " + example.BaseDefault
		refined := chain{inChain.Replace(written), base}
		layer, got := refined.layer(t), refined.run(t, example.Given)
		if layer.Find(example.Kind) == nil {
			t.Errorf("%s makes no step of its kind", written)
		}
		refused := !strings.Contains(example.Evaluated, " > ")
		if !refused || !strings.Contains(got, example.Evaluated) {
			expect(t, written, example.Evaluated, got)
		}
		// Evaluate runs no rules: the graph does.
		if example.Kind != steps.Rule && got == (chain{"", base}).run(t, example.Given) {
			t.Errorf("%s makes no difference to %s. See fold.run and Layer.Evaluate.", written, example.Given)
		}

		// Preview stops before a transforming argument.
		preview := layer.Preview(given(t, example.Given))
		if (preview.Err != nil) != refused {
			t.Errorf("%s: the error of Layer.Preview is %v", written, preview.Err)
		} else if !refused && example.Kind != steps.Transform {
			expect(t, written+" in Layer.Preview", example.Evaluated, show(preview.Effective)+" > "+show(preview.Handed.Value))
		}
	}
}

// SPDX-License-Identifier: MPL-2.0

package lang

import (
	"context"
	"fmt"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/configs/configschema"
	"github.com/opentofu/opentofu/internal/lang/marks"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

func TestExpandingOnlyDynamicBodiesChangesNoResult(t *testing.T) {
	attributes := map[string]*configschema.Attribute{
		"text":    {Type: cty.String, Optional: true},
		"objects": {Type: cty.List(cty.Object(map[string]cty.Type{"text": cty.String})), Optional: true},
	}
	nest := func(inner configschema.Block) configschema.Block {
		return configschema.Block{
			Attributes: attributes,
			BlockTypes: map[string]*configschema.NestedBlock{"rule": {Block: inner, Nesting: configschema.NestingList}},
		}
	}
	schema := nest(nest(configschema.Block{Attributes: attributes}))
	scope := &Scope{ParseRef: addrs.ParseRef, Data: &dataForTests{LocalValues: map[string]cty.Value{
		"a": cty.StringVal("a"), "secret": cty.StringVal("s").Mark(marks.Sensitive), "unknown": cty.DynamicVal,
	}}}
	for source, static := range map[string]bool{
		"":                                    true,
		"text = upper(local.a)":               true,
		"rule { text = local.secret }":        true,
		"objects { text = local.unknown }":    true,
		"objects = [{ text = local.a }]":      true,
		"rule {\nobjects { text = local }\n}": true,
		"dynamic = local.a":                   true,
		"dynamc {}":                           true,
		"rule \"label\" { text = local.a }":   true,
		"rule {\ndynamic \"rule\" {\nfor_each = [local.a]\ncontent { text = rule.value }\n}\n}": false,
	} {
		file, diags := hclsyntax.ParseConfig([]byte(source), "main.tf", hcl.InitialPos)
		if diags.HasErrors() {
			t.Fatal(diags)
		}
		evaluate := func(expand func(context.Context, hcl.Body, *configschema.Block) (hcl.Body, tfdiags.Diagnostics)) (hcl.Body, string) {
			body, diags := expand(t.Context(), file.Body, &schema)
			value, moreDiags := scope.EvalBlock(t.Context(), body, &schema)
			return body, fmt.Sprintf("%#v and %v", value, diags.Append(moreDiags).ErrWithWarnings())
		}
		_, want := evaluate(scope.ExpandBlock)
		for range 2 {
			body, got := evaluate(scope.ExpandBlockIfDynamic)
			if _, isStatic := body.(staticBody); got != want || isStatic != static {
				t.Errorf("%s: got %s from a %T, want %s", source, got, body, want)
			}
		}
	}
}

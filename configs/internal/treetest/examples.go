package treetest

import (
	"testing"

	"nigari/configs/steps"
)

// Example is a wrapper that makes one kind of step for the variable x, and what must come of it.
type Example struct {
	Kind steps.Kind

	// Nested is the body of the nested variable block, and Argument is an argument of the call.
	Nested, Argument string

	// BaseType and BaseDefault declare the variable in the base.
	BaseType, BaseDefault string

	// Given is what a caller gives, or "unset". Evaluated is the wrapper's var.x, then " > ", and then what
	// the base receives. If the value is refused, it is a part of the error instead.
	Given, Evaluated string

	// Expanded is a part of the plain HCL that does the step's work.
	Expanded string
}

var examples = []Example{
	{
		Kind: steps.Merge, Nested: "merge = true", BaseType: "map(string)", BaseDefault: `{ a = "base" }`,
		Given: `{ b = "given" }`, Evaluated: `{a="base",b="given"} > {a="base",b="given"}`, Expanded: "merge(",
	},
	{
		Kind: steps.NotNull, Nested: "nullable = false", BaseType: "string", BaseDefault: `"base"`,
		Given: "null", Evaluated: `"base" > unset`, Expanded: "nullable = false",
	},
	{
		Kind: steps.Required, Nested: "required = true", BaseType: "string", BaseDefault: `"base"`,
		Given: "unset", Evaluated: "Required variable not set", Expanded: "type = string }",
	},
	{
		Kind: steps.ElementDefault, Nested: `element_default = { a = "under" }`, BaseType: "list(map(string))", BaseDefault: "[]",
		Given: `[{ b = "given" }]`, Evaluated: `[{a="under",b="given"}] > [{a="under",b="given"}]`, Expanded: `"under"`,
	},
	{
		Kind: steps.Default, Nested: `default = "wrapper"`, BaseType: "string", BaseDefault: `"base"`,
		Given: "unset", Evaluated: `"wrapper" > "wrapper"`, Expanded: `"wrapper"`,
	},
	{
		Kind: steps.Narrow, Nested: "type = list(string)", BaseType: "list(any)", BaseDefault: "[]",
		Given: "[1]", Evaluated: `["1"] > ["1"]`, Expanded: "list(string)",
	},
	{
		Kind: steps.Rule, Nested: "validation {\ncondition = var.x != \"no\"\nerror_message = \"No.\"\n}", BaseType: "string", BaseDefault: `"base"`,
		Given: `"given"`, Evaluated: `"given" > "given"`, Expanded: `!= "no"`,
	},
	{
		Kind: steps.Transform, Argument: "x = upper(var.x)", BaseType: "string", BaseDefault: `"base"`,
		Given: `"given"`, Evaluated: `"given" > "GIVEN"`, Expanded: "upper(",
	},
	{
		Kind: steps.At, Nested: `at "*.a" { default = "under" }`, BaseType: "list(map(string))", BaseDefault: "[]",
		Given: `[{ b = "given" }]`, Evaluated: `[{a="under",b="given"}] > [{a="under",b="given"}]`, Expanded: `"under"`,
	},
}

// Examples returns an example of each kind of step, and fails the test if a kind has none.
func Examples(t *testing.T) []Example {
	t.Helper()
	for kind := steps.Kind(0); kind.Argument() != "" || kind == steps.Transform; kind++ {
		if int(kind) >= len(examples) || examples[kind].Kind != kind {
			t.Fatalf("Add an example of %q to configs/internal/treetest/examples.go, in the order of the kinds.", kind.Argument())
		}
	}
	return examples
}

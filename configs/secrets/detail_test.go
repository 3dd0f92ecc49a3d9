package secrets

import (
	"errors"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// failing is a function that refuses its argument, with the argument between two texts.
func failing(before, after string) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Name: "s", Type: cty.String}},
		Type:   function.StaticReturnType(cty.String),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return cty.NilVal, errors.New(before + args[0].AsString() + after)
		},
	})
}

func TestDetailOfAFailedEvaluation(t *testing.T) {
	ctx := &hcl.EvalContext{
		Variables: map[string]cty.Value{"local": cty.ObjectVal(map[string]cty.Value{"key": cty.StringVal("hunter2")})},
		Functions: map[string]function.Function{
			"parseint": stdlib.ParseIntFunc, "strrev": stdlib.ReverseFunc, "upper": stdlib.UpperFunc,
			"open": failing("open ", " failed"), "cidr": failing("invalid address: ", ""), "decode": failing("can't decode '", "' at all"),
		},
	}
	const unparsed = `Invalid value for "number" parameter: cannot parse "(sensitive)" as a base 10 integer.`
	for text, want := range map[string]string{
		`key = parseint("hun$${ter2", 10)`:               unparsed,
		`key = parseint("hun%%{ter2", 10)`:               unparsed,
		`key = parseint("hun\tter\u0032", 10)`:           unparsed,
		"key = parseint(\"cle\u0301s\", 10)":             unparsed,
		"key = parseint(<<E\n\"hun\" \"ter2\"\nE\n, 10)": unparsed,
		`key = parseint("x", 10)`:                        unparsed,
		`{"key": "${parseint(\"hun\\\"ter2\", 10)}"}`:    unparsed,
		`key = open(strrev("retnuh"))`:                   `Call to function "open" failed: open (sensitive) failed.`,
		`key = cidr("x")`:                                `Call to function "cidr" failed: invalid address: (sensitive).`,
		`key = decode("hun' 'ter")`:                      `Call to function "decode" failed: can't decode '(sensitive)' at all.`,
		`key = upper(["hunter2"])`:                       `Invalid value for "str" parameter: string required, but have tuple.`,
		`key = hunter`:                                   `There is no variable named "(sensitive)".`,
		`key = "a${hunter2}"`:                            `There is no variable named "(sensitive)".`,
		`key = parsint("hunter2")`:                       `There is no function named "parsint". Did you mean "parseint"?`,
		`key = [local.absent, "hunter2"]`:                `This object does not have an attribute named "absent".`,
		"other = parseint(local.key, 10)\nkey = \"x\"":   unparsed,
		"other = parseint(\"plain\", 10)\nkey = \"x\"":   `Invalid value for "number" parameter: cannot parse "plain" as a base 10 integer.`,
		`key = { for k in ["hunter", "hunter"] : strrev(k) => 1 }`: `Two different items produced the key "(sensitive)" in this 'for' expression. ` +
			`If duplicates are expected, use the ellipsis (...) after the value expression to enable grouping by key.`,
	} {
		f := read(t, text)
		failed := f.attributes["key"]
		if other := f.attributes["other"]; other != nil {
			failed = other
		}
		_, diags := failed.Expr.Value(ctx)
		l := f.ledger()
		l.RecordNames(nil, map[string]hcl.Expression{"key": f.attributes["key"].Expr})
		if got := l.Detail(diags[0], filesOf("", f.name, text), cty.Value.IsMarked); got != want {
			t.Errorf("%s:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestAReferenceIsShownOnlyIfItMeansSomething(t *testing.T) {
	for text, want := range map[string]string{
		`key = hunter2`:                   `«key» = (sensitive)`,
		`key = hunter.two`:                `«key» = (sensitive)`,
		`key = random_password.db.result`: asItIs,
		`key = module.db.password`:        asItIs,
	} {
		f := read(t, text)
		var l Ledger
		l.RecordNames(hcl.Blocks{{Type: "resource", Labels: []string{"random_password", "db"}}}, nil)
		l.Record(Secret, f.attributes["key"].Expr)
		if got := f.shown(&l, "key"); got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

// These errors of OpenTofu's point at a variable block, and name a key of the value.
func TestDetailOfAValueOfTheWrongType(t *testing.T) {
	f := read(t, "other = 1\nkey = { hunter2 = [] }")
	for summary, detail := range map[string]string{
		"Invalid value for input variable": "The given value is not suitable for var.key, which is sensitive: " +
			`element "hunter2": number required. Invalid value defined at main.tf:2,7-23.`,
		"Invalid default value for variable": `The overridden default value is not compatible: element "hunter2": number required.`,
	} {
		diag := &hcl.Diagnostic{Summary: summary, Detail: detail, Subject: f.at("other").Ptr()}
		for l, want := range map[*Ledger]string{f.ledger(): strings.Replace(detail, "hunter2", placeholder, 1), new(Ledger): detail} {
			if got := l.Detail(diag, filesOf("", f.name, f.text), cty.Value.IsMarked); got != want {
				t.Errorf("got %s\nwant %s", got, want)
			}
		}
	}
}

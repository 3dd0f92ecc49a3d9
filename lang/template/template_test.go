package template

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

const secret = "secret"

type vars = map[string]cty.Value

func testFunctions() map[string]function.Function {
	return map[string]function.Function{
		"upper": stdlib.UpperFunc, "parseint": stdlib.ParseIntFunc, "try": tryfunc.TryFunc, "can": tryfunc.CanFunc,
	}
}

func call(functions map[string]function.Function, text, names cty.Value) (cty.Value, error) {
	return Function(Host{Functions: functions, IsSecret: func(v cty.Value) bool { return v.HasMarkDeep(secret) }}).Call([]cty.Value{text, names})
}

func render(text string, names vars) (cty.Value, error) {
	return call(testFunctions(), str(text), cty.ObjectVal(names))
}

var str = cty.StringVal

func TestArguments(t *testing.T) {
	one := cty.ObjectVal(vars{"a": str("1")})
	unknown, someString := cty.UnknownVal(cty.String), cty.UnknownVal(cty.String).RefineNotNull()
	for name, c := range map[string]struct{ text, vars, want cty.Value }{
		"empty text":            {str(""), one, str("")},
		"empty vars":            {str("x"), cty.MapValEmpty(cty.String), str("x")},
		"a lone interpolation":  {str("${a}"), cty.ObjectVal(vars{"a": cty.True}), cty.True},
		"unknown text":          {unknown, one, cty.DynamicVal},
		"dynamic text":          {cty.DynamicVal, one, cty.DynamicVal},
		"unknown vars":          {str("x${a}"), cty.UnknownVal(cty.Map(cty.String)), someString},
		"dynamic vars":          {str("${a}"), cty.DynamicVal, cty.DynamicVal},
		"marked text":           {str("x${a}").Mark(secret), one, str("x1").Mark(secret)},
		"marked unknown text":   {unknown.Mark(secret), one, cty.DynamicVal.Mark(secret)},
		"marked vars":           {str("x"), one.Mark("other"), str("x").Mark("other")},
		"marked unknown vars":   {str("x"), cty.DynamicVal.Mark(secret), someString.Mark(secret)},
		"a marked value":        {str("x${a}"), cty.ObjectVal(vars{"a": str("1").Mark(secret)}), str("x1").Mark(secret)},
		"a value it may use":    {unknown, cty.ObjectVal(vars{"a": str("1").Mark(secret)}), cty.DynamicVal.Mark(secret)},
		"unused values":         {str("x"), cty.ObjectVal(vars{"a/b": unknown, "s": str("1").Mark(secret)}), str("x")},
		"a guarded name":        {str(`${try(b, "d")}%{ if can(b) }${b}%{ endif }`), one, str("d")},
		"lone carriage returns": {str("\r${a}\r\r\n$${a}\r%{ if true }\r${a}%{ endif }"), one, str("\r1\r\r\n${a}\r\r1")},
		"a byte order mark":     {str("\ufeffé${a}"), one, str("é1")},
	} {
		if got, err := call(testFunctions(), c.text, c.vars); err != nil || !got.RawEquals(c.want) {
			t.Errorf("%s: got %#v, %v", name, got, err)
		}
	}
	for want, args := range map[string][2]cty.Value{
		"The template is null": {cty.NullVal(cty.String).Mark(secret), one},
		"or {} for none":       {str("x"), cty.NullVal(cty.DynamicPseudoType)},
		"must be a map":        {unknown, cty.UnknownVal(cty.List(cty.String))},
		"invalid syntax":       {str("${"), cty.DynamicVal},
		"reads a name":         {str("${b}"), cty.UnknownVal(one.Type())},
	} {
		if _, err := call(testFunctions(), args[0], args[1]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMessages(t *testing.T) {
	names := vars{
		"cluster": str("c"), "list": cty.ListVal([]cty.Value{str("p"), str("q")}), "inner": str("\n${nope}"),
		"password": str("hunter2").Mark(secret), "keys": cty.ListVal([]cty.Value{str("hunter2")}).Mark(secret),
	}
	const syntax, failed = "The template has invalid syntax.\n", "The template cannot be rendered.\n"
	for _, c := range []struct{ text, want string }{
		{"#!/bin/sh\r\nbootstrap.sh ${clustr}\r\n\r\ncd ${HOME} ${clustr}\r\n", `The template reads 2 names that vars does not have.
  line 2, column 16: bootstrap.sh ${clustr}
    Did you mean "cluster"?
  line 4, column 6: cd ${HOME} ${clustr}
    For a shell variable, write $${HOME}`},
		{"größe ${var.x}", `The template reads a name that vars does not have.
  line 1, column 9: größe ${var.x}
    A template sees only its vars. Pass this value in, under a name of its own`},
		{"a\nn=${#a[@]}\nb ${cluster}\ncurl -w '%{http_code}'\necho ${X:-y}\n", syntax + `  line 2, column 3: n=${#a[@]}
    This is not a complete expression.
    If it is meant for a shell or another language, write $${#a[@]}.
  line 4, column 12: curl -w '%{http_code}'
    "http_code" is not a valid template control keyword.
    If it is meant for a shell or another language, write %%{http_code}.
  line 5, column 9: echo ${X:-y}
    Extra characters after interpolation expression.
    If it is meant for a shell or another language, write $${X:-y}`},
		{"a\n%{ if true }\n${#a}\n%{ endif }", syntax + `  line 3, column 1: ${#a}
    This is not a complete expression.
    If it is meant for a shell or another language, write $${#a}`},
		{"a\nb ${cluster\n", syntax + `  line 2, column 3: b ${cluster
    There is no closing brace for this interpolation sequence before the end of the file. This might be caused by incorrect nesting inside the given expression.
    If it is meant for a shell or another language, write $${`},
		{"${\u00a0cluster}", syntax + "  line 1, column 3: ${\u00a0cluster}" + `
    This character is not used within the language.
    It is the invisible U+00A0, as from pasted text. Type a plain space instead`},
		{"a\n%{ for x in list }\nb\n", syntax + `  line 2, column 1: %{ for x in list }
    The for directive is missing its corresponding endfor directive`},
		{"a\n%{ for x in list }${x.y}%{ endfor }${password}", failed + `  line 2, column 22: %{ for x in list }${x.y}%{ endfor }${password}
    Can't access attributes on a primitive-typed value (string)`},
		{"${uper(cluster)} ${provider::aws::arn(cluster)} ${matrix(1)}", failed + `  line 1, column 3: ${uper(cluster)} ${provider::aws::arn(cluster)} ${matrix(1)}
    There is no function named "uper". Did you mean "upper"?
  line 1, column 20: ${uper(cluster)} ${provider::aws::arn(cluster)} ${matrix(1)}
    No provider runs where this template is rendered, so it cannot call a provider's function. Pass the result in through vars.
  line 1, column 51: ${uper(cluster)} ${provider::aws::arn(cluster)} ${matrix(1)}
    This function is an experiment. To switch it on, add this line to any file of this module:
        terraform { experiments = [matrix_function] }`},
		{"${template(inner, {})}", failed + `  line 1, column 19: ${template(inner, {})}
    The template reads a name that vars does not have.
      line 2, column 3: ${nope}
        Add "nope" to vars or, for a shell variable, write $${nope}`},
		{"${parseint(password, 10)}\n%{ for k in keys }${parseint(k, 10)}%{ endfor }", failed + `  line 1, column 12
  line 2, column 30
A position stands alone where the error is about a sensitive or ephemeral value`},
	} {
		if _, err := render(c.text, names); err == nil || err.Error() != c.want {
			t.Errorf("%q:\n got %v\nwant %s", c.text, err, c.want)
		}
	}
}

func TestSecretTemplateShowsPositionsOnly(t *testing.T) {
	for _, text := range []string{"hunter2 ${hunter2}", "hunter2 %{hunter2}", `${parseint("hunter2", 10)}`, "${hunter2()}", `${template("$${hunter2}", {})}`} {
		_, err := call(testFunctions(), str(text).Mark(secret), cty.EmptyObjectVal)
		if err == nil || strings.Contains(err.Error(), "hunter") || !strings.Contains(err.Error(), "line 1, column") {
			t.Errorf("%s: %v", text, err)
		}
	}
	if _, err := call(testFunctions(), str("${hunter}"), cty.ObjectVal(vars{"hunter2": str("")}).Mark(secret)); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("the names of secret vars are no suggestions: %v", err)
	}
}

func TestLimits(t *testing.T) {
	const again = "template(t, {t = t, s = s})"
	nest := func(open, inner, shut string, n int) string {
		return strings.Repeat(open, n) + inner + strings.Repeat(shut, n)
	}
	for text, want := range map[string]*message{
		"${" + again + "}":                                    errDepth,
		"${" + again + "}${" + again + "}":                    errDepth,
		"${try(" + again + ", " + again + ", 1)}":             errDepth,
		"%{ if false }${" + again + "}%{ endif }":             errDepth,
		"${can(templatestring(t, {t = t, s = s}))}":           errDepth,
		"${" + nest("upper(", again, ")", 480) + "}":          errDepth,
		`${template(t, {t = t, s = "${s}${s}"})}`:             errTraffic,
		nest("${[", "", "]}", 100_000):                        errNesting,
		"${" + nest("(", "1", ")", 600) + "}":                 errNesting,
		"${" + nest("!", "true", "", 100_000) + "}":           errNesting,
		"${" + nest("1+", "1", "", 100_000) + "}":             errNesting,
		"${" + nest("", "s", "[*]", 100_000) + "}":            errNesting,
		"${{for k in s: k => " + nest("1+\n", "1}}", "", 600): errNesting,
		nest("%{if true}", "", "%{endif}", 100_000):           errNesting,
		"${<<E\n" + nest("x\n", "E\n}", "", 6000):             errPieces,
		strings.Repeat("x", maxSize+1):                        errSize,
		"${" + nest("(", "1", ")", 400) + "}":                 nil,
		"${{\n" + nest("a = 1 + 1\n", "}}", "", 10_000):       nil,
		"${[" + nest("upper(s), ", "]}", "", 10_000):          nil,
		nest("%{if true}${s}%{endif}\n", "", "", 10_000):      nil,
		strings.Repeat("a line of text\n", 8<<20/15+1):        nil,
	} {
		_, err := render(text, vars{"t": str(text), "s": str("s")})
		if (err == nil) != (want == nil) || (err != nil && err.Error() != want.text) {
			t.Errorf("%.60q: got %.200v, want %v", text, err, want)
		}
	}

	twice := `${template(n > 0 ? t : "", {t = t, n = n - 1})}${template(n > 0 ? t : "", {t = t, n = n - 1})}`
	if _, err := render(twice, vars{"t": str(twice), "n": cty.NumberIntVal(40)}); err == nil || err.Error() != errCalls.text {
		t.Errorf("a wide tree: %v", err)
	}
}

func TestNestedCallsRenderOnce(t *testing.T) {
	renders, functions := 0, testFunctions()
	functions["count"] = function.New(&function.Spec{
		Type: function.StaticReturnType(cty.String),
		Impl: func([]cty.Value, cty.Type) (cty.Value, error) { renders++; return str("."), nil },
	})
	text := str(`${count()}${try(template(n > 1 ? t : "", {t = t, n = n - 1}), "failed")}`)
	got, err := call(functions, text, cty.ObjectVal(vars{"t": text, "n": cty.NumberIntVal(maxDepth)}))
	if err != nil || renders != maxDepth || got.AsString() != strings.Repeat(".", maxDepth) {
		t.Errorf("%d renders gave %#v, %v", renders, got, err)
	}
}

func TestCacheParsesOnceAndStaysBounded(t *testing.T) {
	c := newParseCache(20_000)
	var results [8]*parsed
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() { results[i] = c.parse("${a}") })
	}
	group.Wait()
	for i := range 100 {
		if c.parse(fmt.Sprint(i)); c.parse("${a}") != results[i%len(results)] {
			t.Fatal("a template in use was parsed again")
		}
	}
	if c.weight > c.capacity || len(c.byText) != c.order.Len() || len(c.byText) > 20 {
		t.Errorf("%d entries weigh %d", len(c.byText), c.weight)
	}
}

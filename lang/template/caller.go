package template

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty/function"
)

// This file improves the errors of the module that calls template.

// Message returns the error of a failed call of template as a detail of its
// own, without the words that hcl puts before it. call may be nil.
func Message(call hclsyntax.FunctionCallDiagExtra) (string, bool) {
	return messageOf(call, "template")
}

func messageOf(call hclsyntax.FunctionCallDiagExtra, names ...string) (string, bool) {
	if call == nil || !isCallOf(call.CalledFunctionName(), names...) || !errors.As(call.FunctionCallError(), &function.ArgError{}) {
		return "", false
	}
	return call.FunctionCallError().Error() + ".", true
}

func isCallOf(called string, names ...string) bool {
	return slices.Contains(names, strings.TrimPrefix(called, "core::"))
}

// IsBadReference reports whether an error with this summary may come of a forgotten escape.
func IsBadReference(summary string) bool {
	return summary == "Invalid reference" || summary == "Reference to undeclared resource"
}

// ForgottenEscape explains a bad reference at subject if it lies in the text of
// a call of template, where it was meant for the template. Else it returns "".
func ForgottenEscape(file *hcl.File, subject hcl.Range) string {
	if strings.HasSuffix(subject.Filename, ".json") {
		// Positions inside a JSON string are rough, so any such reference will do.
		expr, _ := hclsyntax.ParseTemplate([]byte(stringAt(file.Bytes, subject.Start.Byte)), "", hcl.InitialPos)
		return forgottenEscape(expr, func(t hcl.Traversal) bool { return len(t) == 1 })
	}
	parsed, _ := hclsyntax.ParseConfig(file.Bytes, subject.Filename, hcl.InitialPos)
	return ForgottenEscapeIn(parsed.Body.(*hclsyntax.Body), subject)
}

// ForgottenEscapeIn is [ForgottenEscape] for what is parsed already.
func ForgottenEscapeIn(root hclsyntax.Node, subject hcl.Range) string {
	return forgottenEscape(root, func(t hcl.Traversal) bool { return t.SourceRange().ContainsOffset(subject.Start.Byte) })
}

func forgottenEscape(root hclsyntax.Node, isBad func(hcl.Traversal) bool) (hint string) {
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		call, ok := node.(*hclsyntax.FunctionCallExpr)
		if !ok || !isCallOf(call.Name, "template") || len(call.Args) == 0 {
			return nil
		}
		switch call.Args[0].(type) {
		case *hclsyntax.TemplateExpr, *hclsyntax.TemplateWrapExpr:
		default:
			return nil
		}
		for _, traversal := range call.Args[0].Variables() {
			if hint == "" && isBad(traversal) {
				hint = fmt.Sprintf("OpenTofu evaluates this string before template receives it, and looks for %[1]s in the module. "+
					"To leave it to the template, write $${%[1]s} instead of ${%[1]s}, and %%%%{ instead of %%{ in a directive.", dotted(traversal))
			}
		}
		return nil
	})
	return hint
}

func dotted(traversal hcl.Traversal) string {
	name := traversal.RootName()
	for _, step := range traversal[1:] {
		attr, ok := step.(hcl.TraverseAttr)
		if !ok {
			break
		}
		name += "." + attr.Name
	}
	return name
}

// stringAt returns the JSON string that holds an offset, or "".
func stringAt(source []byte, offset int) string {
	decoder := json.NewDecoder(bytes.NewReader(source))
	for {
		token, err := decoder.Token()
		if err != nil || decoder.InputOffset() > int64(offset) {
			text, _ := token.(string)
			return text
		}
	}
}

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

	"nigari/experiments"
)

// This file improves the errors of the module that calls template.

// Message returns the error of a failed call of template as a detail of its
// own, without the words that hcl puts before it. call may be nil.
func Message(call hclsyntax.FunctionCallDiagExtra) (string, bool) {
	text, ok := messageOf(call, "template")
	if strings.Contains(text, "write $${") || strings.Contains(text, "write %%{") {
		text += "\n\nThat is the form for a file. In a quoted string or heredoc it takes one more $ or %."
	}
	return text, ok
}

func messageOf(call hclsyntax.FunctionCallDiagExtra, names ...string) (string, bool) {
	if call == nil || !isCallOf(call.CalledFunctionName(), names...) || !errors.As(call.FunctionCallError(), &function.ArgError{}) {
		return "", false
	}
	text := call.FunctionCallError().Error()
	if !strings.HasSuffix(text, "?") {
		text += "."
	}
	return text, true
}

func isCallOf(called string, names ...string) bool {
	return slices.Contains(names, strings.TrimPrefix(called, "core::"))
}

// IsBadReference reports whether an error with this summary may come of a forgotten escape.
func IsBadReference(summary string) bool {
	return summary == "Invalid reference" || summary == "Reference to undeclared resource" || summary == "Variables not allowed"
}

// ExplainReference returns the detail for a bad reference at subject, with a
// word on escaping if it may be meant for a template.
//
// It surely is in the text of a call of template. In any other string it may be
// if some module has the flag, since callers pass templates in.
func ExplainReference(detail string, subject hcl.Range, sources map[string]*hcl.File) string {
	file := sources[subject.Filename]
	if file == nil {
		return detail
	}
	var root hclsyntax.Node
	isBad := at(subject)
	switch body, isParsed := file.Body.(*hclsyntax.Body); {
	case isParsed:
		root = body
	case strings.HasSuffix(subject.Filename, ".json"):
		// Positions inside a JSON string are rough, so any bare name will do.
		root, _ = hclsyntax.ParseTemplate([]byte(stringAt(file.Bytes, subject.Start.Byte)), "", hcl.InitialPos)
		isBad = func(t hcl.Traversal) bool { return len(t) == 1 }
	default: // OpenTofu keeps only the text of a .tfvars file.
		parsed, _ := hclsyntax.ParseConfig(file.Bytes, subject.Filename, hcl.InitialPos)
		root = parsed.Body.(*hclsyntax.Body)
	}
	if name := interpolated(root, textOfCall, isBad); name != "" {
		return forgottenEscape(name)
	}
	for _, source := range sources {
		if source != nil && bytes.Contains(source.Bytes, []byte(experiments.TemplateFunction)) {
			if name := interpolated(root, func(node hclsyntax.Node) hclsyntax.Node { return node }, isBad); name != "" {
				return fmt.Sprintf("%s\n\nIf this string is meant for the template function, %s", detail, howToEscape(name))
			}
			break
		}
	}
	return detail
}

// ExplainReferenceIn is [ExplainReference] for a line of the console.
func ExplainReferenceIn(detail string, subject hcl.Range, line hclsyntax.Expression) string {
	if name := interpolated(line, textOfCall, at(subject)); name != "" {
		return forgottenEscape(name)
	}
	return detail
}

func forgottenEscape(name string) string {
	return fmt.Sprintf("OpenTofu evaluates this string before template receives it, and looks for %s in the module. To leave it to the template, %s", name, howToEscape(name))
}

func howToEscape(name string) string {
	return fmt.Sprintf("double the sign: write $${%[1]s} instead of ${%[1]s}, and %%%%{ instead of %%{ in a directive.", name)
}

func at(subject hcl.Range) func(hcl.Traversal) bool {
	return func(t hcl.Traversal) bool { return t.SourceRange().ContainsOffset(subject.Start.Byte) }
}

func textOfCall(node hclsyntax.Node) hclsyntax.Node {
	if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && isCallOf(call.Name, "template") && len(call.Args) > 0 {
		return call.Args[0]
	}
	return nil
}

// interpolated returns the first bad reference in a string that pick finds, or "".
func interpolated(root hclsyntax.Node, pick func(hclsyntax.Node) hclsyntax.Node, isBad func(hcl.Traversal) bool) (name string) {
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		switch text := pick(node).(type) {
		case *hclsyntax.TemplateExpr, *hclsyntax.TemplateWrapExpr:
			traversals := text.(hclsyntax.Expression).Variables()
			if i := slices.IndexFunc(traversals, isBad); i >= 0 && name == "" {
				name = dotted(traversals[i])
			}
		}
		return nil
	})
	return name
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

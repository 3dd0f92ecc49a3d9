// Package source keeps the names under which release 0.2.0 exported the editor of
// configuration files. The project's own code imports configs/expand/internal/editor.
package source

import (
	"github.com/hashicorp/hcl/v2"

	"nigari/configs/expand/internal/editor"
)

// Each type is documented in package editor.
type (
	Argument   = editor.Argument
	Edit       = editor.Edit
	Expression = editor.Expression
	File       = editor.File
	Rewriter   = editor.Rewriter
	Setting    = editor.Setting
	Static     = editor.Static
)

// True is [editor.True].
var True = editor.True

// Attributes is [editor.Attributes].
func Attributes(body hcl.Body) hcl.Attributes { return editor.Attributes(body) }

// Expressions is [editor.Expressions].
func Expressions(block *hcl.Block) []hcl.Expression { return editor.Expressions(block) }

// Keyword is [editor.Keyword].
func Keyword(word string) Static { return editor.Keyword(word) }

// Nested is [editor.Nested].
func Nested(body hcl.Body, name string) hcl.Blocks { return editor.Nested(body, name) }

// Open is [editor.Open].
func Open(name string, parsed *hcl.File) *File { return editor.Open(name, parsed) }

// QuoteTemplate is [editor.QuoteTemplate].
func QuoteTemplate(text string) string { return editor.QuoteTemplate(text) }

// References is [editor.References].
func References(references []string) Static { return editor.References(references) }

// Replace is [editor.Replace].
func Replace(rng hcl.Range, text string) Edit { return editor.Replace(rng, text) }

// Splice is [editor.Splice].
func Splice(text []byte, start, end int, edits []Edit) string {
	return editor.Splice(text, start, end, edits)
}

// Package editor edits a configuration file in either syntax, and leaves alone
// every byte that an edit does not touch. In native syntax it then realigns the
// lines, as "tofu fmt" does.
//
//	f := editor.Open(name, parsed)
//	f.AddArguments(call, nil, []editor.Argument{{Name: "size", Value: "var.size"}})
//	f.Bytes() // has size = var.size in that block, or in JSON "size": "${var.size}"
package editor

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// File is a configuration file, with the edits that have been asked for.
type File struct {
	Name   string
	Blocks hcl.Blocks // at the top level

	text   []byte
	native *hclsyntax.Body // nil for JSON
	edits  []Edit
	opened map[*hclsyntax.Block]bool // the blocks of one line that an edit has spread over several
}

// Edit replaces a run of bytes.
type Edit struct {
	Start, End int
	Text       string
}

// Replace returns the edit that replaces a range.
func Replace(rng hcl.Range, text string) Edit {
	return Edit{rng.Start.Byte, rng.End.Byte, text}
}

// Splice returns text[start:end] with the edits made. One inside another is dropped.
func Splice(text []byte, start, end int, edits []Edit) string {
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(a.Start-b.Start, min(a.End-a.Start, 1)-min(b.End-b.Start, 1), b.End-a.End)
	})
	var result strings.Builder
	for _, edit := range edits {
		if edit.Start >= start {
			result.Write(text[start:edit.Start])
			result.WriteString(edit.Text)
			start = edit.End
		} else if edit.Text == "" {
			start = max(start, edit.End) // Two removals may share a blank line.
		}
	}
	result.Write(text[start:end])
	return result.String()
}

var fileSchema = func() *hcl.BodySchema {
	schema := &hcl.BodySchema{}
	for labels, types := range [][]string{
		{"terraform", "language", "locals", "moved", "removed", "import"},
		{"variable", "output", "module", "provider", "check"},
		{"resource", "data", "ephemeral"},
	} {
		for _, name := range types {
			schema.Blocks = append(schema.Blocks, hcl.BlockHeaderSchema{Type: name, LabelNames: []string{"first", "second"}[:labels]})
		}
	}
	return schema
}()

// Open starts to edit a file that has loaded without errors.
func Open(name string, parsed *hcl.File) *File {
	content, _, _ := parsed.Body.PartialContent(fileSchema)
	native, _ := parsed.Body.(*hclsyntax.Body)
	return &File{Name: name, Blocks: content.Blocks, text: parsed.Bytes, native: native, opened: map[*hclsyntax.Block]bool{}}
}

// Unedited returns the same file, to be edited apart from this one.
func (f *File) Unedited() *File {
	return &File{Name: f.Name, Blocks: f.Blocks, text: f.text, native: f.native, opened: map[*hclsyntax.Block]bool{}}
}

// IsJSON reports whether the file is in JSON syntax.
func (f *File) IsJSON() bool { return f.native == nil }

// Changed reports whether there is any edit.
func (f *File) Changed() bool { return len(f.edits) > 0 }

// Bytes returns the edited file.
func (f *File) Bytes() []byte {
	if f.IsJSON() {
		return dropStrayCommas(Splice(f.text, 0, len(f.text), f.edits))
	}
	edits := slices.Clone(f.edits)
	if bytes.Contains(f.text, []byte("\r\n")) {
		for i := range edits {
			edits[i].Text = strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(edits[i].Text)
		}
	}
	return hclwrite.Format([]byte(strings.TrimPrefix(Splice(f.text, 0, len(f.text), edits), "\ufeff")))
}

// Attributes returns the arguments of a block. In JSON syntax they include its nested blocks.
func Attributes(body hcl.Body) hcl.Attributes {
	attrs, _ := body.JustAttributes() // Native syntax complains of blocks, and returns the rest.
	return attrs
}

// Nested returns a block's nested blocks of a type that takes no labels.
func Nested(body hcl.Body, name string) hcl.Blocks {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: name}}})
	return content.Blocks
}

// Set replaces an expression with a constant, written in a way that both syntaxes read.
func (f *File) Set(expr hcl.Expression, literal string) {
	f.edits = append(f.edits, Replace(expr.Range(), literal))
}

// SetExpression replaces an expression with one that is written in native syntax.
func (f *File) SetExpression(expr hcl.Expression, text string) {
	if f.IsJSON() {
		text = jsonString("${" + text + "}")
	}
	f.Set(expr, text)
}

// Remove deletes a range. If it fills its lines they go too, with a blank line that would be left over.
func (f *File) Remove(rng hcl.Range) {
	start, end := rng.Start.Byte, rng.End.Byte
	if f.IsJSON() {
		f.edits = append(f.edits, Edit{len(bytes.TrimRight(f.text[:start], " \t\r\n")), end, ""})
		return
	}
	before := bytes.TrimSuffix(bytes.TrimRight(f.text[:start], " \t"), []byte("\ufeff"))
	rest, _, _ := bytes.Cut(f.text[end:], []byte("\n"))
	if (len(before) == 0 || before[len(before)-1] == '\n') && len(bytes.Trim(rest, " \t\r")) == 0 {
		start, end = len(before), min(end+len(rest)+1, len(f.text))
		next, _, more := bytes.Cut(f.text[end:], []byte("\n"))
		kept := bytes.TrimRight(before, " \t\r\n")
		blankAbove := bytes.Count(before[len(kept):], []byte("\n")) > 1
		switch next = bytes.TrimSpace(next); {
		case len(next) == 0 && more && (blankAbove || len(kept) == 0 || kept[len(kept)-1] == '{'):
			end += bytes.IndexByte(f.text[end:], '\n') + 1
		case blankAbove && (len(next) == 0 || next[0] == '}'):
			start = len(kept) + bytes.IndexByte(before[len(kept):], '\n') + 1
		}
	}
	f.edits = append(f.edits, Edit{start, end, ""})
}

// RemoveBlock deletes a top-level block without labels.
func (f *File) RemoveBlock(block *hcl.Block) {
	if !f.IsJSON() {
		f.Remove(f.syntaxOf(block).Range())
		return
	}
	if block.Type == "terraform" { // An empty one does no harm.
		for _, attr := range Attributes(block.Body) {
			f.Remove(attr.Range)
		}
		return
	}
	// The block is the value of a member, or an item of a list that is. An empty list holds no block.
	members, _ := hcl.ExprMap(f.jsonRoot())
	end := block.Body.MissingItemRange().Start.Byte
	for _, member := range members {
		items, _ := hcl.ExprList(member.Value)
		if i := slices.IndexFunc(items, func(item hcl.Expression) bool { return item.Range().ContainsOffset(end) }); i >= 0 && len(items) > 1 {
			f.Remove(items[i].Range())
		} else if member.Value.Range().ContainsOffset(end) {
			f.Remove(hcl.RangeBetween(member.Key.Range(), member.Value.Range()))
		}
	}
}

// RemoveNested deletes the nested blocks of a type whose range satisfies chosen.
func (f *File) RemoveNested(block *hcl.Block, name string, chosen func(hcl.Range) bool) {
	var ranges []hcl.Range
	if body, ok := block.Body.(*hclsyntax.Body); ok {
		for _, nested := range body.Blocks {
			if nested.Type == name {
				ranges = append(ranges, nested.Range())
			}
		}
	} else if attr := Attributes(block.Body)[name]; attr != nil {
		items, _ := hcl.ExprList(attr.Expr)
		for _, item := range items {
			ranges = append(ranges, item.Range())
		}
		if !slices.ContainsFunc(ranges, func(rng hcl.Range) bool { return !chosen(rng) }) {
			ranges = []hcl.Range{attr.Range}
		}
	}
	for _, rng := range ranges {
		if chosen(rng) {
			f.Remove(rng)
		}
	}
}

// Argument is a name and an expression in native syntax.
type Argument struct{ Name, Value string }

// AddArguments appends arguments to a block, after the given comment lines.
func (f *File) AddArguments(block *hcl.Block, comments []string, arguments []Argument) {
	if f.IsJSON() {
		f.addMembers(block, jsonMembers(arguments))
		return
	}
	lines := slices.Clone(comments)
	for _, argument := range arguments {
		lines = append(lines, argument.Name+" = "+argument.Value)
	}
	if len(lines) > 0 {
		f.Append(block, strings.Join(lines, "\n"))
	}
}

// Append adds a paragraph at the end of a block in native syntax.
func (f *File) Append(to *hcl.Block, text string) {
	block := f.syntaxOf(to)
	open, end := block.OpenBraceRange, block.CloseBraceRange.Start
	if open.Start.Line == end.Line && !f.opened[block] {
		f.opened[block] = true
		f.edits = append(f.edits, Edit{open.End.Byte, open.End.Byte, "\n"}, Edit{end.Byte, end.Byte, "\n"})
	}
	f.edits = append(f.edits, Edit{end.Byte, end.Byte, "\n" + text + "\n"})
}

// HoldsOnly is [File.HoldsNothingBut] for one argument.
func (f *File) HoldsOnly(block *hcl.Block, attr *hcl.Attribute) bool {
	return f.HoldsNothingBut(block, []hcl.Range{attr.Range})
}

// HoldsNothingBut reports whether a block would be empty, of comments too, without some of its arguments and nested blocks.
func (f *File) HoldsNothingBut(block *hcl.Block, parts []hcl.Range) bool {
	if f.IsJSON() {
		return len(Attributes(block.Body)) == len(parts)
	}
	var edits []Edit
	for _, part := range parts {
		edits = append(edits, Replace(part, ""))
	}
	syntax := f.syntaxOf(block)
	return strings.TrimSpace(Splice(f.text, syntax.OpenBraceRange.End.Byte, syntax.CloseBraceRange.Start.Byte, edits)) == ""
}

// RangeOfNested returns all of a nested block. In JSON syntax that is the member with every block of its type.
func (f *File) RangeOfNested(outer, nested *hcl.Block) hcl.Range {
	if f.IsJSON() {
		return Attributes(outer.Body)[nested.Type].Range
	}
	return f.syntaxOf(nested).Range()
}

// syntaxOf returns a block of a native file, at any depth, with the places of its braces.
func (f *File) syntaxOf(block *hcl.Block) *hclsyntax.Block {
	at := block.TypeRange.Start.Byte
	for body := f.native; ; {
		i, found := slices.BinarySearchFunc(body.Blocks, at, func(b *hclsyntax.Block, at int) int { return b.TypeRange.Start.Byte - at })
		if found {
			return body.Blocks[i]
		}
		body = body.Blocks[i-1].Body
	}
}

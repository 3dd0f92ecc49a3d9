package expand

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"nigari/configs/expand/internal/editor"
	"nigari/configs/report"
	"nigari/configs/tree"
)

// expansion is one run of the command.
type expansion struct {
	options
	host tree.Host

	repairs hcl.Diagnostics // the warnings about what killed runs had left

	layout
	lists map[string]map[string]bool // see listed

	units []*unit // each after those that it calls
	byKey map[string]*unit
	needs map[*tree.Module]bool

	files     map[string]*editor.File          // by name, of any module
	formatted map[string]string                // generated blocks, most of which many wrappers share
	declared  map[string]map[string]hcl.Blocks // by folder and address
	static    map[string]map[string]bool       // see readsStatically
	early     map[*tree.Module]map[string]bool // see usedEarly
	known     map[*tree.Module][]string        // see knownObjects
	diags     hcl.Diagnostics
	reported  map[string]bool
}

func newExpansion(host tree.Host, o options) *expansion {
	return &expansion{
		options: o, host: host, lists: map[string]map[string]bool{},
		byKey: map[string]*unit{}, needs: map[*tree.Module]bool{}, files: map[string]*editor.File{}, early: map[*tree.Module]map[string]bool{},
		formatted: map[string]string{}, declared: map[string]map[string]hcl.Blocks{}, static: map[string]map[string]bool{}, reported: map[string]bool{},
		known: map[*tree.Module][]string{},
	}
}

// expand makes the plain HCL for some modules and those that they call. Copies of other modules go into the folder home.
func (e *expansion) expand(home string, roots ...*tree.Module) error {
	clear(e.needs)
	clear(e.early)
	clear(e.known)
	if err := e.findUnits(roots); err != nil || e.diags.HasErrors() {
		return err
	}
	// What a wrapper needs of the one below is known before either is written.
	for _, u := range e.units {
		u.inherit()
	}
	for _, u := range e.units {
		for _, v := range u.variables {
			v.askBelow()
		}
	}
	if err := e.place(home); err != nil || e.diags.HasErrors() {
		return err
	}
	for _, u := range e.units {
		u.expand()
	}
	return nil
}

// file returns a module's file. A unit edits a copy of it.
func (e *expansion) file(m *tree.Module, name string) *editor.File {
	if e.files[name] == nil {
		i := slices.IndexFunc(m.Files, func(f tree.File) bool { return f.Name == name })
		e.files[name] = editor.Open(name, m.Files[i].File)
	}
	return e.files[name]
}

// blocks returns a module's top-level blocks, with those of override files last.
func (e *expansion) blocks(m *tree.Module) hcl.Blocks {
	var blocks hcl.Blocks
	for _, f := range m.Files {
		blocks = append(blocks, e.file(m, f.Name).Blocks...)
	}
	return blocks
}

// declarations returns a block of a module, and those that override it.
func (e *expansion) declarations(m *tree.Module, kind, name string) hcl.Blocks {
	if e.declared[m.Dir] == nil {
		e.declared[m.Dir] = map[string]hcl.Blocks{}
		for _, block := range e.blocks(m) {
			e.declared[m.Dir][addressOfBlock(block)] = append(e.declared[m.Dir][addressOfBlock(block)], block)
		}
	}
	return e.declared[m.Dir][kind+"."+name]
}

func (e *expansion) format(block string) string {
	if _, ok := e.formatted[block]; !ok {
		e.formatted[block] = string(hclwrite.Format([]byte(block + "\n")))
	}
	return e.formatted[block]
}

func (e *expansion) report(diag *hcl.Diagnostic) {
	if key := diag.Error(); !e.reported[key] {
		e.reported[key], e.diags = true, append(e.diags, diag)
	}
}

// warn says where plain HCL is weaker than the original.
func (e *expansion) warn(at hcl.Range, summary, format string, args ...any) {
	e.report(report.Warning(at, summary, fmt.Sprintf(format, args...)))
}

// refuse says where plain HCL could give another value.
func (e *expansion) refuse(at hcl.Range, summary, format string, args ...any) {
	e.report(report.Error(at, summary, fmt.Sprintf(format, args...)))
}

func (e *expansion) general(severity hcl.DiagnosticSeverity, summary, detail string) {
	e.report(&hcl.Diagnostic{Severity: severity, Summary: summary, Detail: detail})
}

// comment makes any text one line of a comment.
func comment(text string) string {
	return "# " + strings.Join(strings.Fields(text), " ")
}

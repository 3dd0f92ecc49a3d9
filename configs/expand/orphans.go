package expand

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/expand/internal/editor"
	"nigari/configs/internal/write"
	"nigari/configs/report"
	"nigari/configs/tree"
	"nigari/configs/twin"
	"nigari/internal/sorted"
)

// orphans are the twins whose sources are gone. Nigari reads such a file as it would any other, so -beside loads the modules without them.
type orphans struct {
	// texts has each orphan's text, by the name that it would be loaded under.
	texts map[string][]byte

	searched map[string]bool
}

// search looks for orphans in some folders, and reports whether it found a new one.
func (o *orphans) search(dirs ...string) bool {
	before := len(o.texts)
	for _, dir := range dirs {
		if o.searched[dir] || slices.Contains(strings.Split(filepath.ToSlash(dir), "/"), ".terraform") {
			continue
		}
		o.searched[dir] = true
		for _, name := range twin.Files(dir) {
			if source := twin.SourceFor(name); name == twin.Of(source) && !exists(source) {
				text, _ := os.ReadFile(name) // Loading reports a file that cannot be read.
				if _, generated := twin.Read(text); generated {
					o.texts[name] = text
				}
			}
		}
	}
	return len(o.texts) > before
}

// in returns the orphans of the module in a folder.
func (o *orphans) in(dir string) []string {
	return slices.DeleteFunc(sorted.Keys(o.texts), func(name string) bool {
		if isTestFile(name) {
			return !slices.Contains(testFolders(dir), filepath.Dir(name))
		}
		return filepath.Dir(name) != dir
	})
}

// loadWithoutOrphans returns the module in a folder as it will be once the orphans are deleted, or nil after reporting an error.
func (e *expansion) loadWithoutOrphans(dir string, o *orphans) *tree.Module {
	if !e.keep(e.repair(dir)) {
		return nil
	}
	o.search(dir)
	for {
		absent := map[string][]byte{}
		for name := range o.texts {
			absent[name] = nil
		}
		m, diags := e.loadWithout(dir, absent)
		dirs := write.Folders(m, diags)
		if o.search(dirs...) {
			e.keep(slices.DeleteFunc(diags, func(diag *hcl.Diagnostic) bool { return diag.Severity == hcl.DiagError }))
			continue
		}
		refused := false
		for _, dir := range append(dirs, dir) {
			refused = e.refuseLastCopies(dir, o) || refused
		}
		if refused {
			return nil
		}
		if !e.keep(diags) {
			for _, name := range sorted.Keys(o.texts) {
				e.refuseOrphan(name, "The modules do not load without it, as the other errors show.")
			}
			return nil
		}
		return m
	}
}

// refuseLastCopies refuses the orphans of a module that may be the only copy of something that the user wants.
func (e *expansion) refuseLastCopies(dir string, o *orphans) (refused bool) {
	for _, name := range o.in(dir) {
		switch header, _ := twin.Read(o.texts[name]); {
		case header.Edited:
			e.refuseOrphan(name, "It has been edited since.")
		case !hasSources(dir):
			e.refuseOrphan(name, "The module has no other source, so it may be meant to go on without Nigari.")
		default:
			continue
		}
		refused = true
	}
	return refused
}

func (e *expansion) refuseOrphan(name, why string) {
	e.general(hcl.DiagError, "Twin has no source", fmt.Sprintf(
		"%s was generated from %s, which is gone. %s\n\n"+
			"Restore that source, or delete the twin yourself. To keep it as a file of your own, delete its first two lines. Nothing was written.",
		name, filepath.Base(twin.SourceFor(name)), why))
}

// deleteOrphans adds the deletion of a module's orphans to a change, unless the rest of the module needs them.
func (e *expansion) deleteOrphans(change *write.Change, m *tree.Module, o *orphans) error {
	for _, name := range o.in(m.Dir) {
		dir, err := write.Real(filepath.Dir(name))
		if err != nil {
			return err
		}
		real := filepath.Join(dir, filepath.Base(name))
		change.Delete, change.Expect[real] = append(change.Delete, real), write.Digest(o.texts[name])
		if isTestFile(name) {
			continue
		}
		if at, found := e.firstUse(m, declaredIn(name, o.texts[name])); found {
			e.refuseOrphan(name, fmt.Sprintf("It declares something that %s reads.", report.Place(at)))
		} else if !slices.ContainsFunc(e.blocks(m), func(block *hcl.Block) bool {
			return slices.Contains([]string{"resource", "module", "output"}, block.Type)
		}) {
			e.refuseOrphan(name, "Without it the module has no resource, call or output.")
		}
	}
	return nil
}

// declaredIn returns the addresses of what a text declares, such as var.name.
func declaredIn(name string, text []byte) map[string]bool {
	parsed, _ := hclsyntax.ParseConfig(text, name, hcl.InitialPos) // It is as this command wrote it.
	return addressesOf(editor.Open(name, parsed).Blocks)
}

func addressesOf(blocks hcl.Blocks) map[string]bool {
	found := map[string]bool{}
	for _, block := range blocks {
		switch block.Type {
		case "variable":
			found["var."+block.Labels[0]] = true
		case "locals":
			for name := range editor.Attributes(block.Body) {
				found["local."+name] = true
			}
		default:
			found[addressOfBlock(block)] = true
		}
	}
	return found
}

// firstUse finds a reference in a module to one of some addresses that the module itself does not declare.
func (e *expansion) firstUse(m *tree.Module, addresses map[string]bool) (hcl.Range, bool) {
	declared, exprs := addressesOf(e.blocks(m)), []hcl.Expression(nil)
	for _, name := range sorted.Keys(m.Variables) {
		if declared["var."+name] = true; m.Variables[name].Base != nil {
			exprs = append(exprs, m.Variables[name].Refinement.Computed()...)
			for _, rule := range m.Variables[name].Refinement.Rules {
				exprs = append(exprs, rule.Condition)
			}
		}
	}
	for _, block := range e.blocks(m) {
		exprs = append(exprs, editor.Expressions(block)...)
	}
	for _, expr := range exprs {
		for _, traversal := range expr.Variables() {
			if address := addressOf(traversal); addresses[address] && !declared[address] {
				return traversal.SourceRange(), true
			}
		}
	}
	return hcl.Range{}, false
}

package expand

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	nested "nigari/configs/block"
	"nigari/configs/expand/internal/editor"
	"nigari/configs/tree"
	"nigari/internal/sorted"
)

// addition is a wrapper's resource block, on its way down to the resource.
type addition struct {
	*nested.Resource
	below []string // the calls that still lie between this module and the resource
}

// additionsFor returns the additions that go through a call of m: those from the wrappers above, and those of the call itself.
func additionsFor(m *tree.Module, call string, above []addition) []addition {
	var found []addition
	for _, a := range above {
		if len(a.below) > 0 && a.below[0] == call {
			found = append(found, addition{a.Resource, a.below[1:]})
		}
	}
	for _, c := range m.Calls {
		for _, r := range c.Resources {
			if c.Name == call && (len(r.IgnoreChanges) > 0 || r.IgnoreAll || r.PreventDestroy.Value || r.CreateBeforeDestroy.Value) {
				found = append(found, addition{r, r.Found})
			}
		}
	}
	return found
}

// signature is the same for additions that one copy of a module can serve.
func signature(additions []addition) string {
	var lines []string
	for _, a := range additions {
		lines = append(lines, fmt.Sprintf("\n%s %q %t %t %t", nested.Address(a.below, a.Name), a.ignored(), a.IgnoreAll, a.PreventDestroy.Value, a.CreateBeforeDestroy.Value))
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

func (a addition) ignored() []string {
	var paths []string
	for _, traversal := range a.IgnoreChanges {
		paths = append(paths, attributePath(traversal))
	}
	return paths
}

func attributePath(relative hcl.Traversal) string {
	return strings.TrimPrefix(string(hclwrite.TokensForTraversal(relative).Bytes()), ".")
}

// ownAdditions returns the additions for this module's resources, by address.
func (u *unit) ownAdditions() map[string][]addition {
	own := map[string][]addition{}
	for _, a := range u.additions {
		if len(a.below) == 0 {
			own[a.Name] = append(own[a.Name], a)
		}
	}
	return own
}

// editLifecycles writes what the wrappers above add into this module's resources.
func (u *unit) editLifecycles() {
	own := u.ownAdditions()
	for _, address := range sorted.Keys(own) {
		kind, name, _ := strings.Cut(address, ".")
		l := lifecycleEdit{u: u, blocks: u.declarations(kind, name)}
		var ignored []string
		var all, prevent, createFirst bool
		for _, a := range own[address] {
			ignored = append(ignored, a.ignored()...)
			all, prevent, createFirst = all || a.IgnoreAll, prevent || a.PreventDestroy.Value, createFirst || a.CreateBeforeDestroy.Value
		}
		if createFirst {
			l.set("create_before_destroy", editor.True)
		}
		if prevent {
			l.set("prevent_destroy", editor.True)
		}
		if all {
			l.set("ignore_changes", editor.Keyword("all"))
		} else {
			slices.Sort(ignored)
			l.ignore(slices.Compact(ignored))
		}
		u.fileOf(l.blocks[0]).AddSettings(l.blocks[0], "lifecycle", `# Added by "tofu expand", for a wrapper of this module.`, l.missing)
	}
}

// lifecycleEdit changes the arguments that a resource has, and collects those that it lacks.
type lifecycleEdit struct {
	u       *unit
	blocks  hcl.Blocks // the resource and its overrides
	missing []editor.Setting
}

// written returns a lifecycle argument from each of the blocks that has it.
func (l *lifecycleEdit) written(name string) []*hcl.Attribute {
	var found []*hcl.Attribute
	for _, block := range l.blocks {
		if attr := argument(editor.Nested(block.Body, "lifecycle"), name); attr != nil {
			found = append(found, attr)
		}
	}
	return found
}

func (l *lifecycleEdit) set(name string, value editor.Static) {
	written := l.written(name)
	for _, attr := range written {
		l.u.file(attr.Range.Filename).SetStatic(attr.Expr, value)
	}
	if len(written) == 0 {
		l.missing = append(l.missing, editor.Setting{Name: name, Value: value})
	}
}

// ignore adds to the list that counts. An override replaces a list unless its own is empty, and never undoes all.
func (l *lifecycleEdit) ignore(paths []string) {
	var counts *hcl.Attribute
	var has []hcl.Expression
	for _, attr := range l.written("ignore_changes") {
		items, notList := hcl.ExprList(attr.Expr)
		if notList.HasErrors() {
			return
		}
		if len(items) > 0 {
			counts, has = attr, items
		}
	}
	for _, item := range has {
		traversal, _ := hcl.RelTraversalForExpr(item)
		paths = slices.DeleteFunc(paths, func(path string) bool { return path == attributePath(traversal) })
	}
	switch {
	case len(paths) == 0:
	case len(has) == 0:
		l.set("ignore_changes", editor.References(paths))
	default:
		l.u.file(counts.Range.Filename).InsertBefore(has[0], paths)
	}
}

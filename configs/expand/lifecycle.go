package expand

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	nested "nigari/configs/block"
	"nigari/configs/expand/internal/editor"
	"nigari/configs/tree"
	"nigari/internal/sorted"
)

// addition is a wrapper's resource block, on its way down to one of the resources that it names.
type addition struct {
	*wrapperBlock
	match nested.Match
	below []string // the calls that still lie between this module and the resource
}

// wrapperBlock is a resource block, with what is the same for all its resources.
type wrapperBlock struct {
	*nested.Resource
	wrapper *unit

	// text stands for the block's expressions in a signature.
	text string

	// ephemeral holds the objects that its postconditions read, and that may be ephemeral.
	ephemeral map[string]bool

	// checkedAt is the height of the module that checks required = true, or 0 if there is nothing to check.
	checkedAt int
}

// height is the number of calls that lead from the wrapper to this module.
func (a addition) height() int { return len(a.match.Calls) - len(a.below) + 1 }

// additionsFor returns the additions that go through a call of the unit, which m is one load of:
// those from the wrappers above, and then those of the call itself.
func (u *unit) additionsFor(m *tree.Module, call string) []addition {
	var found []addition
	for _, a := range u.additions {
		if len(a.below) > 0 && a.below[0] == call {
			found = append(found, addition{a.wrapperBlock, a.match, a.below[1:]})
		}
	}
	for _, c := range m.Calls {
		if c.Name != call {
			continue
		}
		for _, r := range c.Resources {
			b := &wrapperBlock{Resource: r, wrapper: u, checkedAt: u.e.whereToCheck(m.Children[call], r)}
			b.readExpressions(m)
			editsAll := len(r.IgnoreChanges) > 0 || r.IgnoreAll || r.PreventDestroy.Value || r.CreateBeforeDestroy.Value || r.Keep.Value ||
				b.text != "" || b.checkedAt > 0
			for _, match := range r.Matches {
				if editsAll || match.Tracked {
					found = append(found, addition{b, match, match.Calls})
				}
			}
		}
	}
	return found
}

// signature is the same for additions that one copy of a module can serve.
func signature(additions []addition) string {
	var lines []string
	for _, a := range additions {
		line := fmt.Sprintf("\n%s %q %t %t %t %t", nested.Address(a.below, a.match.Name),
			attributePaths(a.IgnoreChanges), a.IgnoreAll, a.PreventDestroy.Value, a.CreateBeforeDestroy.Value, a.Keep.Value)
		if a.match.Tracked {
			line += fmt.Sprintf(" tracked %d %q %t", a.height(), attributePaths(a.match.Ignored.Entries), a.match.Ignored.All)
		}
		if a.text != "" {
			line += fmt.Sprintf(" reads %d %q", a.height(), a.text)
		}
		if a.checkedAt > 0 {
			line += fmt.Sprintf(" required %d %d %s", a.height(), a.checkedAt, a.Label())
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

func attributePaths(entries []hcl.Traversal) []string {
	var paths []string
	for _, entry := range entries {
		paths = append(paths, nested.AttributePath(entry))
	}
	return paths
}

const addedComment = `# Added by "tofu expand", for a wrapper of this module.`

// editLifecycles writes what the wrappers above add into this module's resources.
func (u *unit) editLifecycles() {
	own := map[string][]addition{}
	for _, a := range u.additions {
		if len(a.below) == 0 {
			own[a.match.Name] = append(own[a.match.Name], a)
		}
	}
	u.checkRequirements()
	for _, address := range sorted.Keys(own) {
		u.editLifecycle(address, own[address])
	}
	u.relayPolicyValues()
	u.warnOfPolicies()
}

// editLifecycle edits one resource. Its additions start with those of the outermost wrapper.
func (u *unit) editLifecycle(address string, additions []addition) {
	kind, name, _ := strings.Cut(address, ".")
	l := lifecycleEdit{u: u, blocks: u.declarations(kind, name)}
	if checks := u.policy.checks[address]; len(checks) > 0 {
		u.addDependencies(l.blocks[0], checks)
	}
	some := func(test func(addition) bool) bool { return slices.ContainsFunc(additions, test) }
	if some(func(a addition) bool { return a.CreateBeforeDestroy.Value }) {
		l.set("create_before_destroy", editor.True)
	}
	if some(func(a addition) bool { return a.PreventDestroy.Value }) {
		l.set("prevent_destroy", editor.True)
	} else {
		l.preventDestroyIf(address, additions)
	}
	if some(func(a addition) bool { return a.Keep.Value }) {
		l.set("destroy", editor.False)
	}
	l.editIgnored(additions)
	var postconditions []editor.Postcondition
	for _, a := range slices.Backward(additions) {
		for _, rule := range a.Postconditions {
			condition, message := u.inOwnScope(address, a, rule.Condition), u.inOwnScope(address, a, rule.ErrorMessage)
			postconditions = append(postconditions, editor.Postcondition{Condition: condition, Message: message})
		}
	}
	u.fileOf(l.blocks[0]).AddSettings(l.blocks[0], "lifecycle", addedComment, l.missing, postconditions...)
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

// preventDestroyIf joins the prevent_destroy that each wrapper computes to the resource's own.
func (l *lifecycleEdit) preventDestroyIf(address string, additions []addition) {
	var terms []string
	for _, a := range additions {
		if a.PreventDestroyIf != nil {
			terms = append(terms, l.u.receive(address, a.protection()))
		}
	}
	if len(terms) == 0 {
		return
	}
	if written := l.written("prevent_destroy"); len(written) > 0 {
		terms = slices.Insert(terms, 0, l.u.operand(written[len(written)-1].Expr))
	}
	l.set("prevent_destroy", editor.Computed(strings.Join(terms, " || ")))
}

// editIgnored adds to ignore_changes, or writes all of it anew if a wrapper has taken something out.
func (l *lifecycleEdit) editIgnored(additions []addition) {
	var added []string
	all, tracked := false, false
	for _, a := range additions {
		added, all, tracked = append(added, attributePaths(a.IgnoreChanges)...), all || a.IgnoreAll, tracked || a.match.Tracked
	}
	switch result := additions[0].match.Ignored; {
	case tracked && result.All, !tracked && all:
		l.set("ignore_changes", editor.Keyword("all"))
	case tracked:
		l.set("ignore_changes", editor.References(slices.Compact(slices.Sorted(slices.Values(attributePaths(result.Entries))))))
	default:
		l.ignore(slices.Compact(slices.Sorted(slices.Values(added))))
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
		paths = slices.DeleteFunc(paths, func(path string) bool { return path == nested.AttributePath(traversal) })
	}
	switch {
	case len(paths) == 0:
	case len(has) == 0:
		l.set("ignore_changes", editor.References(paths))
	default:
		l.u.file(counts.Range.Filename).InsertBefore(has[0], paths)
	}
}

// repeatedBy returns the count, for_each or enabled argument of a resource or call, or nil. address is TYPE.NAME or module.NAME.
func (e *expansion) repeatedBy(m *tree.Module, address string) *hcl.Attribute {
	kind, name, _ := strings.Cut(address, ".")
	blocks := e.declarations(m, kind, name)
	var lifecycles hcl.Blocks
	for _, block := range blocks {
		lifecycles = append(lifecycles, editor.Nested(block.Body, "lifecycle")...)
	}
	return cmp.Or(argument(blocks, "count"), argument(blocks, "for_each"), argument(lifecycles, "enabled"))
}

// firstRepeated returns the address of the first of some calls that has count, for_each or enabled, or "". The calls start in m.
func (e *expansion) firstRepeated(m *tree.Module, calls []string) string {
	for i, call := range calls {
		if e.repeatedBy(m, "module."+call) != nil {
			return nested.Address(calls[:i], "module."+call)
		}
		m = m.Children[call]
	}
	return ""
}

// warnOfPolicies says where the module's own resource blocks go beyond what stock or Terraform can do.
func (u *unit) warnOfPolicies() {
	const lacks = "The expanded module works on stock OpenTofu, but Terraform does not know %s, and refuses the module. For Terraform, %s."
	for _, c := range u.Calls {
		for _, r := range c.Resources {
			if r.Keep.Value {
				u.e.warn(r.Keep.Range, "Terraform lacks this feature", lacks, "destroy = false in a resource", "write prevent_destroy = true")
			}
			if r.PreventDestroyIf == nil {
				continue
			}
			at := r.PreventDestroyIf.Range()
			u.e.warn(at, "Terraform lacks this feature", lacks, "a prevent_destroy that is computed",
				"write prevent_destroy = true, in a separate wrapper for the environments that need it")
			for _, match := range r.Matches {
				if call := u.e.firstRepeated(u.Module, slices.Concat([]string{c.Name}, match.Calls)); call != "" {
					u.e.warn(at, "Plain HCL protects more",
						"In plain HCL this value reaches %s as a variable of %s, and an instance of that call has no variables once it is removed. "+
							"Stock then refuses the plan, even where the value is false. "+
							"There, destroy the instance with -target before you remove it.", match.Name, call)
					break
				}
			}
		}
	}
}

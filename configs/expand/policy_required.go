package expand

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	nested "nigari/configs/block"
	"nigari/configs/expand/internal/editor"
	"nigari/configs/expand/term"
	"nigari/configs/internal/traverse"
	"nigari/configs/report"
	"nigari/configs/tree"
	"nigari/internal/sorted"
)

// In plain HCL, required = true is the precondition of an output in a small module, which is given the resources' own
// count, for_each or enabled. As in Nigari, that fails a plan, warns in a refresh-only plan, and lets a destroy pass.
// The resources depend on that module, so -target keeps the check.
//
// If they are in several modules, or behind a call with count or the like, each module tells its caller through an output
// whether it has an instance. The resources cannot then wait for the check, which waits for their whole modules.

// requirement is a resource block with required = true, as a module below the wrapper sees it.
type requirement struct {
	height int // the number of calls from the wrapper to this module
	label  string
}

// whereToCheck returns the height of the deepest module that holds all of a block's resources, and has one
// instance for each of the base. It returns 0 if the block requires nothing, or if nothing can take all its resources away.
func (e *expansion) whereToCheck(base *tree.Module, r *nested.Resource) int {
	if !r.Required.Value || slices.ContainsFunc(r.Matches, func(m nested.Match) bool { return e.alwaysHas(base, m.Calls, m.Name) }) {
		return 0
	}
	m, calls := base, r.Matches[0].Calls
	for i, call := range calls {
		isElsewhere := func(other nested.Match) bool { return len(other.Calls) <= i || other.Calls[i] != call }
		if e.repeatedBy(m, "module."+call) != nil || slices.ContainsFunc(r.Matches, isElsewhere) {
			return i + 1
		}
		m = m.Children[call]
	}
	return len(calls) + 1
}

// alwaysHas reports whether each instance of m has an instance of a resource, to which calls lead.
func (e *expansion) alwaysHas(m *tree.Module, calls []string, resource string) bool {
	if e.firstRepeated(m, calls) != "" {
		return false
	}
	for _, call := range calls {
		m = m.Children[call]
	}
	return e.repeatedBy(m, resource) == nil
}

// checkRequirements writes the module's part in each requirement of the wrappers above it.
func (u *unit) checkRequirements() {
	var order []requirement
	byRequirement := map[requirement][]addition{}
	for _, a := range u.additions {
		if r := (requirement{a.height(), a.Label()}); a.checkedAt > 0 && a.checkedAt <= r.height {
			if byRequirement[r] == nil {
				order = append(order, r)
			}
			byRequirement[r] = append(byRequirement[r], a)
		}
	}
	u.policy.answers, u.policy.checks, u.policy.hidden = map[requirement]string{}, map[string][]string{}, map[string]bool{}
	for _, r := range order {
		switch additions := byRequirement[r]; {
		case additions[0].checkedAt == r.height:
			u.check(r, additions)
		case !slices.ContainsFunc(additions, func(a addition) bool { return u.e.alwaysHas(u.Module, a.below, a.match.Name) }):
			u.answer(r, additions)
		}
	}
	u.rewriteWholeReads()
}

// answer adds the output that says whether the module has an instance of one of a requirement's resources.
func (u *unit) answer(r requirement, additions []addition) {
	name := u.claim("output", "wrapper_required")
	u.policy.answers[r] = name
	u.policy.blocks = append(u.policy.blocks, block("output "+term.Quote(name),
		"description = "+term.Quote("Whether there is an instance of "+r.label+", which a wrapper requires."),
		"value = "+u.hasAny(r, additions)))
}

// decidedBy returns a sentence that names the variables and locals which a condition reads, or "" if it reads none.
func decidedBy(condition string) string {
	names := slices.DeleteFunc(readBy(condition), func(name string) bool {
		return !strings.HasPrefix(name, "var.") && !strings.HasPrefix(name, "local.")
	})
	if len(names) == 0 {
		return ""
	}
	return " In the module that holds it, that depends on " + strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ") + "."
}

// check adds the call that fails unless the module has an instance of one of a requirement's resources.
func (u *unit) check(r requirement, additions []addition) {
	source := u.writeModule(policyFiles, "required", []string{
		block(`variable "present"`, "description = "+term.Quote("Whether the resource has an instance."), "type = bool"),
		block(`variable "error_message"`, "description = "+term.Quote("What to say if it has none."), "type = string"),
		block(`output "present"`, "description = "+term.Quote("Whatever depends on this module waits for the check."), "value = true",
			"\n"+block("precondition", "condition = var.present", "error_message = var.error_message")),
	})
	name, present := u.claim("module", "wrapper_required"), u.hasAny(r, additions)
	u.policy.blocks = append(u.policy.blocks, block("module "+term.Quote(name), "source = "+term.Quote(source), "present = "+present,
		"error_message = "+term.Quote("Required resource is missing. A wrapper requires an instance of "+r.label+
			", but with these arguments there is none."+decidedBy(present))))

	var neededByCheck map[string]bool
	if len(additions) > 1 { // The count of one resource may read another.
		neededByCheck = u.allNeeds().closure(readBy(present))
	}
	allWait := true
	for _, a := range additions {
		if len(a.below) > 0 || neededByCheck[a.match.Name] {
			allWait = false
			continue
		}
		u.policy.checks[a.match.Name] = append(u.policy.checks[a.match.Name], "module."+name)
		u.waits[a.match.Name] = append(u.waits[a.match.Name], readBy(present)...)
	}
	if allWait {
		return
	}
	u.policy.blocks = append(u.policy.blocks, commented(
		[]string{comment("This has no instance. It keeps module." + name + " in a plan that targets this module.")},
		block(`resource "terraform_data" `+term.Quote(u.unusedResourceName(name)), "count = 0", "depends_on = [module."+name+"]")))
	a := additions[0]
	u.e.warn(a.Required.Range, "Requirement does not hold back a resource",
		"In plain HCL the resources that match %s cannot all wait for this check, since it needs some of them, or their modules. "+
			"A whole plan still fails if none has an instance, and so does one that targets the whole base. "+
			"But a plan that targets only a part of the base may skip the check. There, plan without -target before you apply.", a.Label())
}

func (u *unit) unusedResourceName(hint string) string {
	return unique(hint, func(name string) bool { return len(u.declarations("terraform_data", name)) > 0 })
}

// hasAny returns the condition that one of the additions' resources has an instance in this module, or below it.
func (u *unit) hasAny(r requirement, additions []addition) string {
	terms := map[string]string{} // by resource or call
	for _, a := range additions {
		if len(a.below) == 0 {
			terms[a.match.Name] = u.hasInstances(a.match.Name)
		} else if call := "module." + a.below[0]; terms[call] == "" {
			terms[call] = u.callHasAny(a, requirement{r.height + 1, r.label})
		}
	}
	var texts []string
	for _, address := range sorted.Keys(terms) {
		texts = append(texts, terms[address])
	}
	if len(texts) == 1 {
		return texts[0]
	}
	return "anytrue([\n" + strings.Join(texts, ",\n") + ",\n])"
}

// hasInstances returns the condition that a resource or call with count, for_each or enabled has an instance.
func (u *unit) hasInstances(address string) string {
	attr := u.e.repeatedBy(u.Module, address)
	switch attr.Name {
	case "count":
		return u.operand(attr.Expr) + " > 0"
	case "for_each":
		return "length(" + u.text(attr.Expr) + ") > 0"
	}
	return u.text(attr.Expr)
}

// callHasAny is hasAny for the call that an addition takes next. r is the requirement as the called module sees it.
func (u *unit) callHasAny(a addition, r requirement) string {
	name := a.below[0]
	call, output := "module."+name, u.called[name].policy.answers[r]
	if output == "" { // Each instance of the call has the resource.
		return u.hasInstances(call)
	}
	u.hideAnswers(name, a)
	switch attr := u.e.repeatedBy(u.Module, call); {
	case attr == nil:
		return call + "." + output
	case attr.Name == "enabled":
		return fmt.Sprintf("try(%s.%s, false)", call, output)
	}
	return fmt.Sprintf("anytrue([for instance in %s : instance.%s])", call, output)
}

// hideAnswers keeps the value of each reference that reads all the outputs of a call, although the module has gained some.
func (u *unit) hideAnswers(call string, a addition) {
	at := u.wholeReads()[call]
	if at.Filename == "" || u.policy.hidden[call] {
		return
	}
	if u.policy.hidden[call] = true; len(u.Flags) > 0 { // Its expressions have been rewritten already.
		u.e.refuse(a.Required.Range, "Module gains an output",
			"In plain HCL, module.%s needs one more output to say whether it has an instance of %s. But %s reads all the outputs of "+
				"that module as one value, which would then differ. Name the outputs that you need there.",
			call, a.Label(), report.Place(at))
	}
}

// rewriteWholeReads makes the references that hideAnswers has found read a local, which lacks the new outputs.
func (u *unit) rewriteWholeReads() {
	locals := map[string]string{}
	for _, call := range sorted.Keys(u.policy.hidden) {
		name := u.claim("local", call+"_outputs")
		locals[call] = "local." + name
		u.policy.blocks = append(u.policy.blocks, block("locals",
			comment("module."+call+" without the outputs that are added for a wrapper."), name+" = "+u.withoutAnswers(call)))
	}
	for i := 0; len(locals) > 0 && i < len(u.Files); i++ {
		u.file(u.Files[i].Name).Rewrite(func(e editor.Expression) (edits []editor.Edit) {
			if slices.Contains(e.Path, "depends_on") || len(e.Path) == 0 || slices.Contains([]string{"moved", "removed"}, e.Path[0]) {
				return nil
			}
			for _, traversal := range e.Node.Variables() {
				local := locals[traverse.NameAfter("module", traversal)]
				if local != "" && !slices.ContainsFunc(traversal[2:], isAttribute) && !picksOutput(e.Node, traversal) {
					edits = append(edits, editor.Replace(traversal[:2].SourceRange(), local))
				}
			}
			return edits
		})
	}
}

// withoutAnswers returns the value that a call had before its module gained outputs for requirements.
func (u *unit) withoutAnswers(name string) string {
	var tests []string
	for _, output := range slices.Sorted(maps.Values(u.called[name].policy.answers)) {
		tests = append(tests, "name != "+term.Quote(output))
	}
	call, instance := "module."+name, "{ for name, value in instance : name => value if "+strings.Join(tests, " && ")+" }"
	switch attr := u.e.repeatedBy(u.Module, call); {
	case attr == nil || attr.Name == "enabled":
		return fmt.Sprintf("one([for instance in %s[*] : %s])", call, instance)
	case attr.Name == "count":
		return fmt.Sprintf("[for instance in %s : %s]", call, instance)
	}
	return fmt.Sprintf("{ for key, instance in %s : key => %s }", call, instance)
}

// addDependencies adds entries to a resource's depends_on, which no override file can have.
func (u *unit) addDependencies(resource *hcl.Block, objects []string) {
	f, attr := u.fileOf(resource), editor.Attributes(resource.Body)["depends_on"]
	if attr == nil {
		f.AddSetting(resource, addedComment, editor.Setting{Name: "depends_on", Value: editor.References(objects)})
	} else if items, _ := hcl.ExprList(attr.Expr); len(items) > 0 {
		f.InsertBefore(items[0], objects)
	} else {
		f.SetStatic(attr.Expr, editor.References(objects))
	}
}

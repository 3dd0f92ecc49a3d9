package expand

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/tree"
	"nigari/internal/sorted"
)

// gate is a rule that some variables do not wait for by themselves in plain HCL: one that a module checks,
// or one that stands in another variable's block. Under -target, stock would skip it. So each object
// that uses such a variable reads it together with something that waits for the rule:
//
//	size_checked = [var.size, module.size_rule.passed][0]
//
// The value itself does not go through the module, so a scanner can still follow it.
type gate struct {
	at        hcl.Range // of the rule
	passed    string    // the object that waits for the rule
	protected []string  // the variables whose values must not be used before that
}

// use is one object's reference to another.
type use struct{ reader, read string }

// closeGates decides which uses wait for which gates, and makes those in the generated text do so.
// cyclic is the part of the module's graph in which waiting could close a cycle, and whole says if it is all of it.
func (u *unit) closeGates(gates []gate, cyclic needs, whole bool) {
	if len(gates) == 0 {
		return
	}
	graph := cyclic
	if !whole {
		graph = u.allNeeds()
	}
	readers, static := graph.reversed(), u.staticObjects()
	for _, g := range gates {
		needed := cyclic.closure([]string{g.passed})
		waitsAlready := map[string]bool{}
		for _, reader := range readers[g.passed] {
			waitsAlready[reader] = reader != anyProvider // which stands for several blocks
		}
		// The value reaches the objects that cannot wait, and so it is their readers that do.
		unchecked := map[string]bool{}
		for queue := slices.Clone(g.protected); len(queue) > 0; queue = queue[1:] {
			read := queue[0]
			if unchecked[read] {
				continue
			}
			unchecked[read] = true
			for _, reader := range readers[read] {
				switch {
				case strings.HasPrefix(reader, "var.") || u.isRuleCall(reader): // A rule only looks at the value.
				case reader == anyProvider && needed[reader]: // A provider hands no value on.
				case waitsAlready[reader]:
				case needed[reader] || static[reader]:
					u.warnOfUncheckedArgument(g, reader)
					queue = append(queue, reader)
				case u.isPartOfCall(reader):
					queue = append(queue, reader)
				default:
					u.gated[use{reader, read}] = append(u.gated[use{reader, read}], g.passed)
					u.waits[reader] = append(u.waits[reader], g.passed)
					cyclic[reader] = append(cyclic[reader], g.passed)
				}
			}
		}
	}
	u.gateGeneratedText()
}

func (u *unit) isRuleCall(object string) bool {
	call, isOutput := strings.CutSuffix(object, ".passed")
	return isOutput && strings.HasPrefix(call, "module.") && u.taken[call]
}

// isPartOfCall reports whether an object is one of the module's calls as a whole, or an output of one. Neither has an expression here.
func (u *unit) isPartOfCall(object string) bool {
	parts := strings.Split(object, ".")
	return parts[0] == "module" && u.Children[parts[1]] != nil
}

// staticObjects returns the locals and arguments that OpenTofu evaluates as it loads the modules, before any rule can run.
func (u *unit) staticObjects() map[string]bool {
	exprs := u.e.earlyExpressions(u.Module)
	objects := u.reads(exprs...)
	for call, child := range u.Children {
		for _, name := range append(sorted.Keys(u.e.usedEarly(child)), "source", "version") {
			objects = append(objects, argumentAddress(call, name))
		}
		for _, argument := range u.arguments[call] {
			if u.e.usedEarly(child)[argument.Name] {
				objects = append(objects, readBy(argument.Value)...)
			}
		}
	}
	return u.valueNeeds().closure(objects)
}

// warnOfUncheckedArgument warns if an object that cannot wait for a gate is an argument for a module with resources.
func (u *unit) warnOfUncheckedArgument(g gate, object string) {
	call, name, isArgument := strings.Cut(strings.TrimPrefix(object, "module."), "/")
	if child := u.Children[call]; isArgument && child != nil && child.Variables[name] != nil && u.e.hasResources(child) {
		u.e.warn(g.at, "Rule does not hold back a module",
			"The argument %q of module.%s is needed before this rule can run, because the rule depends on it or because it is "+
				"used while the modules load. So in plain HCL, a plan with -target may skip the rule, and give the value to a resource "+
				"of that module. A whole plan still fails if the rule does."+
				"\n\nTo avoid that, let the rule read only its own variable.", name, call)
	}
}

func (e *expansion) hasResources(m *tree.Module) bool {
	for _, child := range m.Children {
		if e.hasResources(child) {
			return true
		}
	}
	return len(e.blocks(m).OfType("resource")) > 0
}

// gateGeneratedText makes the generated locals, converters, arguments and outputs wait where they have to.
func (u *unit) gateGeneratedText() {
	gate := func(reader string, text *string) {
		if u.waits[reader] != nil {
			*text = replaceReferences(*text, func(read, written string) string { return u.checked(use{reader, read}, written) })
		}
	}
	for _, local := range u.generatedLocals() {
		gate("local."+local.name, &local.value)
	}
	for _, c := range u.converters {
		gate(c.reference(), &c.value)
	}
	for _, call := range sorted.Keys(u.arguments) {
		for i, argument := range u.arguments[call] {
			gate(argumentAddress(call, argument.Name), &u.arguments[call][i].Value)
		}
	}
	for _, o := range u.outputs {
		gate("output."+o.name, &o.value)
	}
}

// checked returns what to write for a use that waits for gates, and "" for any other. written is its text so far.
func (u *unit) checked(at use, written string) string {
	gates := u.gated[at]
	if len(gates) == 0 {
		return ""
	}
	passed := gates[0]
	if len(gates) > 1 {
		passed = u.local("rules_passed", "["+strings.Join(gates, ", ")+"]", "Whatever reads this waits for the rules of these.")
	}
	parts := strings.Split(at.read, ".")
	name := parts[len(parts)-1]
	if parts[0] == "module" {
		name = parts[1]
	}
	return u.local(name+"_checked", "["+written+", "+passed+"][0]", "The value of "+at.read+", once the rules that read it have passed.")
}

// takesReferencesOnly reports whether an expression at a path names objects, or is read before any rule runs.
func takesReferencesOnly(path []string) bool {
	return slices.Contains(path, "depends_on") || slices.Contains(path, "replace_triggered_by") || slices.Contains(path, "prevent_destroy") ||
		len(path) > 2 && path[0] == "provider" && path[2] == "for_each"
}

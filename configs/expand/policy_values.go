package expand

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/expand/internal/editor"
	"nigari/configs/expand/term"
	"nigari/configs/internal/traverse"
	"nigari/configs/tree"
	"nigari/internal/sorted"
)

// A wrapper's postcondition and prevent_destroy read the wrapper's variables and locals. In plain HCL they stand in the
// resource's block, so each module on the way there gains a variable for each value:
//
//	wrapper   module "base" { wrapper_env = var.env }
//	base      postcondition { condition = self.private || var.wrapper_env == "sandbox" }
//
// One variable for all values would make each resource wait for all of them, which could close a cycle.

// policyFiles starts the names of the file and the folder that a module gains for its wrappers' resource blocks.
const policyFiles = "wrapper_policy"

// policy is what a module gains for the resource blocks of the wrappers above it.
type policy struct {
	blocks []string

	// values are those that the module receives, in the order of their variables, and variables has the names of those.
	values    []policyValue
	variables map[policyValue]string

	// answers has the output that tells the caller whether the module has an instance of a required resource.
	answers map[requirement]string

	// hidden holds the calls whose modules have such outputs, and that some reference reads as a whole.
	hidden map[string]bool

	// checks has the calls that each required resource must depend on.
	checks map[string][]string
}

// policyValue is a value that a wrapper hands down.
type policyValue struct {
	height int // the number of calls from the wrapper to the module that receives it

	// text is an object that a postcondition reads, such as var.env, or else all of a prevent_destroy.
	text         string
	isProtection bool
	ephemeral    bool
}

// policyReads returns the references in a postcondition that mean something else in the resource's module.
func policyReads(e editor.Expression) []reference {
	var found []reference
	for _, traversal := range e.Node.Variables() {
		if root := traversal.RootName(); root == "var" || root == "local" || traverse.NameAfter("path", traversal) == "module" {
			found = append(found, referenceIn(traversal))
		}
	}
	return found
}

// readExpressions sets text and ephemeral. m is the load of the wrapper that the block comes from.
func (b *wrapperBlock) readExpressions(m *tree.Module) {
	u := b.wrapper
	if b.PreventDestroyIf != nil {
		b.text = u.e.file(m, b.PreventDestroyIf.Range().Filename).Expression(b.PreventDestroyIf).Write(nil)
	}
	if len(b.Postconditions) == 0 {
		return
	}
	b.ephemeral = map[string]bool{}
	values := u.valueNeeds()
	for _, expr := range b.Conditions() {
		e := u.e.file(m, expr.Range().Filename).Expression(expr)
		b.text += "\x00" + e.Write(nil)
		if slices.ContainsFunc(callsIn(e.Node), callsExperiment) { // The plain form of the call may depend on the wrapper's locals.
			b.text += "\x00" + u.real
		}
		for _, r := range policyReads(e) {
			b.ephemeral[r.object] = u.mayBeEphemeral([]string{r.object}, values)
		}
	}
	b.text += fmt.Sprint(b.ephemeral)
}

// protection returns the value of a computed prevent_destroy.
func (a addition) protection() policyValue {
	return policyValue{height: a.height(), text: a.wrapper.expression(a.PreventDestroyIf).Write(nil), isProtection: true}
}

// inOwnScope writes an expression of a wrapper's postcondition for a resource of this module.
func (u *unit) inOwnScope(resource string, a addition, expr hcl.Expression) string {
	e := a.wrapper.expression(expr)
	var edits []editor.Edit
	for _, r := range policyReads(e) {
		value := policyValue{height: a.height(), text: r.object, ephemeral: a.ephemeral[r.object]}
		edits = append(edits, editor.Replace(r.at, u.receive(resource, value)))
	}
	for _, call := range callsIn(e.Node) {
		if callsProvider(call) && !u.requiresProvider(strings.Split(call.Name, "::")[1]) {
			u.e.refuse(expr.Range(), "Postcondition calls a provider that the base lacks",
				"In plain HCL this postcondition stands in the block of %s, whose module cannot call %s. "+
					"Call the function in a local of the wrapper, and read that here.", resource, call.Name)
		}
	}
	return e.Write(a.wrapper.rewriteCalls(e, edits))
}

func (u *unit) requiresProvider(name string) bool {
	return slices.ContainsFunc(u.e.blocks(u.Module).OfType("terraform"), func(block *hcl.Block) bool {
		return argument(editor.Nested(block.Body, "required_providers"), name) != nil
	})
}

// receive returns the reference to the variable for a value, which it adds unless the module has it. reader is the object that reads it.
func (u *unit) receive(reader string, value policyValue) string {
	p := &u.policy
	if p.variables[value] == "" {
		hint, purpose := "prevent_destroy", "A wrapper's prevent_destroy."
		if !value.isProtection {
			hint, purpose = value.text[strings.IndexByte(value.text, '.')+1:], "A wrapper's "+value.text+", for its postconditions."
		}
		if p.variables == nil {
			p.variables = map[policyValue]string{}
		}
		name, lines := u.claim("var", "wrapper_"+hint), settings{"description = " + term.Quote(purpose), "type = any"}
		lines.flags(false, value.ephemeral, "")
		p.variables[value], p.values, p.blocks = name, append(p.values, value), append(p.blocks, block("variable "+term.Quote(name), lines...))
	}
	u.waits[reader] = append(u.waits[reader], "var."+p.variables[value])
	return "var." + p.variables[value]
}

// passPolicyValues adds an argument for each value that a called module receives, unless write returns "" for it.
func (u *unit) passPolicyValues(write func(call, variable string, value policyValue) string) {
	for _, call := range sorted.Keys(u.called) {
		if called := u.called[call]; called != nil {
			for _, value := range called.policy.values {
				name := called.policy.variables[value]
				if text := write(call, name, value); text != "" {
					u.arguments[call] = append(u.arguments[call], editor.Argument{Name: name, Value: text})
				}
			}
		}
	}
}

// givePolicyValues hands down the values that this module's own resource blocks read.
func (u *unit) givePolicyValues() {
	u.passPolicyValues(func(call, _ string, value policyValue) string {
		if value.height > 1 {
			return ""
		}
		for _, r := range u.call(call).Resources {
			if value.isProtection && r.PreventDestroyIf != nil && u.expression(r.PreventDestroyIf).Write(nil) == value.text {
				return u.text(r.PreventDestroyIf)
			}
		}
		if name, isVariable := strings.CutPrefix(value.text, "var."); isVariable && u.byName[name] != nil {
			return u.byName[name].read()
		}
		return value.text
	})
}

// relayPolicyValues hands on the values that come from a wrapper above, and are read in a module below.
func (u *unit) relayPolicyValues() {
	u.passPolicyValues(func(call, variable string, value policyValue) string {
		if value.height--; value.height == 0 {
			return ""
		}
		return u.receive(argumentAddress(call, variable), value)
	})
}

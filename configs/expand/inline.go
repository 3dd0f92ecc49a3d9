package expand

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/expand/term"
)

// maxInlined is how many bytes a rule may repeat. A longer one is easier to read as the call of a module.
const maxInlined = 2000

// inTermsOfVariables returns a rule that reads no local or converter that is made from its variable:
//
//	condition = local.tags.Owner != ""
//	condition = [for tags in [merge({ Owner = "platform" }, var.tags)] : tags.Owner != ""][0]
//
// It reports false if it cannot, or if the result is too long and no test needs the rule to be the variable's.
func (u *unit) inTermsOfVariables(r rule, values needs, tested bool) (rule, bool) {
	self := "var." + r.variable
	in := &inliner{u: u, values: values, self: self, madeFromSelf: map[string]bool{}, texts: map[string]string{}, room: maxInlined}
	if r.inherited != nil || !u.file(r.DeclRange.Filename).IsJSON() {
		in.lineBreak = "\n"
	}
	if tested {
		in.room *= 100
	}
	r.condition, r.message = in.inline(r.condition), in.inline(r.message)
	if !slices.Contains(readBy(r.condition), self) {
		r.condition = "[" + r.condition + ", " + self + "][0]"
	}
	return r, in.room >= 0
}

// inliner repeats, in the expressions of one rule, the values that are made from its variable.
type inliner struct {
	u      *unit
	values needs
	self   string // the variable

	lineBreak string // "" for a rule that stays in a JSON file

	madeFromSelf map[string]bool   // for each object that has been looked at
	texts        map[string]string // the expression of each one that is
	room         int               // how many more bytes may be repeated; negative if the rule cannot have this form
}

// differsEachTime finds the functions that would give the rule another value than the module.
var differsEachTime = regexp.MustCompile(`\b(uuid|timestamp|bcrypt)\(`)

// visit appends the values behind objects that have to be repeated, each after those that it reads.
func (in *inliner) visit(objects, order []string, seen map[string]bool) []string {
	for _, object := range objects {
		if seen[object] || in.room < 0 {
			continue
		}
		seen[object] = true
		order = in.visit(in.values[object], order, seen)
		if !slices.ContainsFunc(in.values[object], func(read string) bool { return read == in.self || in.madeFromSelf[read] }) {
			continue
		}
		text, ok := in.u.definition(object)
		if in.room -= len(text); !ok || in.room < 0 || differsEachTime.MatchString(text) {
			in.room = -1
		}
		in.madeFromSelf[object], in.texts[object], order = true, text, append(order, object)
	}
	return order
}

func (in *inliner) inline(text string) string {
	order := in.visit(readBy(text), nil, map[string]bool{})
	if len(order) == 0 || in.room < 0 {
		return text
	}
	taken := namesIn(text)
	for _, object := range order {
		maps.Copy(taken, namesIn(in.texts[object]))
	}
	names := map[string]string{}
	for _, object := range order {
		names[object] = unique(strings.Split(object, ".")[1], func(name string) bool { return taken[name] })
		taken[names[object]] = true
	}
	renamed := func(text string) string {
		return replaceReferences(text, func(object, _ string) string { return names[object] })
	}
	var loops string
	for _, object := range order {
		loops += "[" + in.lineBreak + "for " + names[object] + " in [" + renamed(in.texts[object]) + "] : "
	}
	return loops + in.lineBreak + renamed(text) + strings.Repeat(in.lineBreak+"][0]", len(order))
}

// namesIn returns the names that a for expression around generated text must not declare.
func namesIn(text string) map[string]bool {
	names := map[string]bool{"var": true, "for": true, "null": true, "true": true, "false": true}
	_ = hclsyntax.VisitAll(parse(text), func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			names[node.Traversal.RootName()] = true
		case *hclsyntax.ForExpr:
			names[node.KeyVar], names[node.ValVar] = true, true
		}
		return nil
	})
	return names
}

// definition returns an expression with the value of a local or a converter, or false if there is none.
func (u *unit) definition(object string) (string, bool) {
	if name, isLocal := strings.CutPrefix(object, "local."); isLocal && u.Locals[name] != nil {
		if u.plainLocals[name] == "" { // Many rules may read one large local.
			u.plainLocals[name] = u.text(u.Locals[name])
		}
		return u.plainLocals[name], true
	}
	for _, local := range u.generatedLocals() {
		if "local."+local.name == object {
			return local.value, true
		}
	}
	c := u.converters[slices.IndexFunc(u.converters, func(c *converter) bool { return c.reference() == object })]
	w, ok := &term.Writer{}, false
	result := w.Lazily(func() (t term.Term) {
		t, ok = w.ConvertAnyType(c.ty, c.defaults, term.Expression(c.value, term.Shape{}))
		return t
	})
	return result.Text, ok
}

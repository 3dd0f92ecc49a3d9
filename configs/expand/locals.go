package expand

import (
	"regexp"
	"slices"
	"strings"

	"nigari/configs/expand/term"
)

// local is a generated local value.
type local struct {
	name, value string
	purpose     string // a sentence for the comment above it
}

// local returns the reference to a generated local with this text, which it adds unless the module has one.
func (u *unit) local(hint, text, purpose string) string {
	if u.localFor[text] == "" {
		name := u.claim("local", hint)
		u.localFor[text], u.locals = "local."+name, append(u.locals, &local{name, text, purpose})
	}
	return u.localFor[text]
}

// local is [unit.local] for a part of the variable's value. role is as for [term.Writer.Local].
func (v *variable) local(role, text string) string {
	name := "var." + v.Name
	purpose := map[string]string{
		"":          name + " with the defaults of this module, on its way to " + v.Call.String() + ".",
		"effective": name + " as this module reads it: with all its defaults, and with its type.",
		"default":   "The computed default of " + name + ".",
		"element":   "The computed default for each element of " + name + ".",
		"at":        "The computed default for some places inside " + name + ".",
		term.Merged: name + " merged over its default, or null if it is not given.",
		term.Under:  "The default that " + name + " is merged over, in a form that each of its parts can be read from.",
		term.Given:  "What is given for " + name + ", in a form that each of its parts can be read from.",
	}[role]
	return v.u.local(strings.TrimSuffix(v.Name+"_"+role, "_"), text, purpose)
}

// generatedLocals returns those of the variables and rules, and those of the arguments blocks.
func (u *unit) generatedLocals() []*local {
	all := slices.Clone(u.locals)
	for _, s := range u.spreads {
		all = append(all, s.locals()...)
	}
	return all
}

// generatedName matches a reference to a local or to an output. What else it matches in a text does no harm.
var generatedName = regexp.MustCompile(`local\.[^\s.,:?!=<>&|+*/%()\[\]{}"~#]+|module\.[^\s.]+\.value`)

// dropUnread deletes the generated locals and converters that only rules read, and that those now work out for themselves.
func (u *unit) dropUnread() {
	if len(u.waits) == 0 {
		return
	}
	read := slices.Clone(u.readByTests)
	for _, f := range u.Files {
		if file := u.file(f.Name); file.Changed() {
			read = append(read, generatedName.FindAllString(string(file.Bytes()), -1)...)
		}
	}
	for _, waits := range u.waits {
		read = append(read, waits...)
	}
	for _, arguments := range u.arguments {
		for _, argument := range arguments {
			read = append(read, readBy(argument.Value)...)
		}
	}
	for _, o := range u.outputs {
		read = append(read, readBy(o.value)...)
	}
	generated := needs{}
	for _, l := range u.generatedLocals() {
		generated["local."+l.name] = readBy(l.value)
	}
	for _, c := range u.converters {
		generated[c.reference()] = readBy(c.value)
	}
	needed := generated.closure(read)
	u.locals = slices.DeleteFunc(u.locals, func(l *local) bool { return !needed["local."+l.name] })
	u.converters = slices.DeleteFunc(u.converters, func(c *converter) bool { return !needed[c.reference()] })
}

// localsBlock writes locals, each under its comment.
func localsBlock(locals []*local) string {
	var lines []string
	for _, l := range locals {
		lines = append(lines, "\n"+comment(l.purpose)+"\n"+l.name+" = "+l.value)
	}
	return commented(explain(strings.Join(lines, "\n")), block("locals", lines...))
}

// explain returns a comment for each of the roundabout forms that generated text uses.
func explain(text string) []string {
	var comments []string
	for _, form := range [][2]string{
		{" ? 1 : 0]", "[a, b][c ? 1 : 0] is c ? b : a, without mixing the types or the sensitivity of a and b."},
		{"nonsensitive(sensitive(", "nonsensitive(sensitive(x)) is x, but not sensitive as a whole. Its parts stay as they are."},
		{"can(length([", "can(length([x])) is can(x), but known even while x is not."},
		{"can(keys(", "can(keys(x)) says whether x is a map or an object. Null is neither."},
		{"(true ? null : ", "(true ? null : x) is a null with the type of x, and with the sensitivity that x has as a whole."},
		{"true ? ", "true ? x : y is x with the type of y."},
	} {
		if strings.Contains(text, form[0]) {
			comments = append(comments, comment(form[1]))
			text = strings.ReplaceAll(text, form[0], "") // One form may hold a later one.
		}
	}
	return comments
}

// valueBlocks returns the generated locals, and the calls of the generated modules.
func (u *unit) valueBlocks() []string {
	var blocks []string
	if len(u.locals) > 0 {
		blocks = append(blocks, localsBlock(u.locals))
	}
	return slices.Concat(blocks, u.converterBlocks(), u.ruleBlocks())
}

package expand

import (
	"cmp"
	"fmt"
	"slices"

	"nigari/configs/expand/term"
	"nigari/configs/inherit"
	"nigari/internal/sorted"
)

// output is a generated output block.
type output struct {
	name, description string
	value             string
	comments          []string
	more              settings // the arguments after value
	extra             bool     // the original module does not have it
}

// forwardOutputs adds a block for each inherited output.
func (u *unit) forwardOutputs() {
	var forwarded []*output
	for _, c := range u.Calls {
		var inherited []*inherit.Output
		for _, name := range sorted.Keys(c.Base.Outputs) {
			if c.Base.Outputs[name].Current != nil {
				continue
			}
			if o := u.Outputs[c.OutputName(name)]; o != nil && o.Call == c && o.Base.Name == name {
				inherited = append(inherited, o)
			} else if u.isRoot && o == nil && c.Base.Outputs[name].Ephemeral && c.Outputs.Selects(name) {
				u.e.warn(c.DeclRange, "Ephemeral output is left out",
					"This module is expanded as a root module, which cannot have the ephemeral output %q. "+
						"If others are to call it, expand a root module that calls it.", name)
			}
		}
		slices.SortStableFunc(inherited, func(a, b *inherit.Output) int {
			return cmp.Or(layersAboveDeclaration(b)-layersAboveDeclaration(a), inSourceOrder(a.DeclRange, b.DeclRange))
		})
		switched := u.enabledArgument(c.Name) != nil
		for _, o := range inherited {
			current := u.forward(o, switched)
			forwarded = append(append(forwarded, current), previousOutputs(o, current)...)
		}
		if c.Repeated && len(inherited) > 0 {
			u.e.warn(c.DeclRange, "Outputs wait for the whole base",
				"%s has count or for_each, so in plain HCL each inherited output depends on all of it. "+
					"The values are the same, but a caller who feeds an output back into an input gets a cycle, and -target brings in more.", c)
		}
	}
	u.outputs = append(forwarded, u.outputs...)
}

func layersAboveDeclaration(o *inherit.Output) int {
	if o.Base == nil {
		return 0
	}
	return 1 + layersAboveDeclaration(o.Base)
}

// forward returns the block for an inherited output. switched says whether its call has lifecycle { enabled }.
func (u *unit) forward(o *inherit.Output, switched bool) *output {
	c, name := o.Call, o.Base.Name
	value := c.String() + "." + name
	switch {
	case c.Counted:
		value = c.String() + "[*]." + name
	case c.Repeated:
		value = fmt.Sprintf("{ for key, instance in %s : key => instance.%s }", c, name)
	case switched:
		value = term.Succeeds(value) + " ? " + value + " : null"
	}
	if o.Sensitive && (o.Ephemeral || o.Deprecated != "") {
		value = "sensitive(" + value + ")" // At plan, OpenTofu forgets that such an output is declared sensitive.
	}
	if o.Base.Deprecated != "" {
		u.e.warn(c.DeclRange, "Deprecated output is always read",
			"The expanded module reads the output %q of %s to pass it on, so a plan may warn of it although no caller reads it. "+
				"To avoid that, add it to except_outputs.", name, c)
	}
	comments := u.commentsOn(c, "output", append(inherit.NamesOf(o.Base.Previous), name)...)
	result := &output{name: o.Name, description: o.Description, value: value, comments: comments}
	result.more.flags(o.Sensitive, o.Ephemeral, o.Deprecated)
	return result
}

func (u *unit) outputBlocks() []string {
	var blocks []string
	for _, o := range u.outputs {
		var lines settings
		lines.add(o.description != "", "description", "", func() string { return quoteProse(o.description) })
		lines.add(true, "value", o.value, nil)
		blocks = append(blocks, commented(o.comments, block("output "+term.Quote(o.name), append(lines, o.more...)...)))
	}
	return blocks
}

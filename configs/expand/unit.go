package expand

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/expand/folder"
	"nigari/configs/expand/internal/editor"
	"nigari/configs/inherit"
	"nigari/configs/tree"
)

// unit is one folder of the result.
type unit struct {
	*tree.Module // as its first call loads it
	e            *expansion

	isRoot bool             // no module calls it
	real   string           // the folder that it is read from
	at     string           // its place in the result
	from   *remote          // nil for the user's own modules
	called map[string]*unit // by call; nil for one that stays remote

	additions []addition              // to the lifecycles of its resources, and of those below
	displaced bool                    // by those, to a folder of another name
	files     map[string]*editor.File // with its edits, since a folder may give several units
	spreads   []*spread
	pinned    map[hcl.Range]bool // the sources and versions that have become constants

	variables []*variable // the inherited ones, in the order of their bases
	byName    map[string]*variable
	comments  map[*inherit.Call]map[[2]string][]string
	whole     map[string]hcl.Range // see wholeReads

	taken      map[string]bool              // generated names, such as local.tags
	locals     []editor.Argument            // generated
	localFor   map[string]string            // their references, by their text
	arguments  map[string][]editor.Argument // generated, by call
	helpers    []*helper
	outputs    []*output
	checks     *output     // the one with preconditions, if any
	movedRules []string    // the variables whose rules those were
	moves      []move      // generated
	written    folder.Tree // the files that are changed or new, by their path in the folder
}

func newUnit(e *expansion, m *tree.Module, real string, from *remote, additions []addition) *unit {
	return &unit{
		Module: m, e: e, real: real, from: from, additions: additions, files: map[string]*editor.File{}, pinned: map[hcl.Range]bool{},
		called: map[string]*unit{}, byName: map[string]*variable{}, comments: map[*inherit.Call]map[[2]string][]string{},
		taken: map[string]bool{}, localFor: map[string]string{}, arguments: map[string][]editor.Argument{}, written: folder.Tree{},
	}
}

func (u *unit) expand() {
	u.editLifecycles() // first, so that it wins over a rewrite of the same expression
	if len(u.Flags) > 0 {
		for _, v := range u.variables {
			v.declare()
		}
		for _, f := range u.Files {
			u.file(f.Name).Rewrite(u.rewrite)
		}
		for _, v := range u.variables {
			v.handDown()
		}
		u.spreadArguments()
		u.forwardOutputs()
		u.placeRules()
		u.removeFlags()
		u.checkStaticUses()
		u.checkTests()
	}
	u.editCalls()
	u.checkWholeReads()
	u.checkPortability()

	u.generate("inherited_variables", u.variableBlocks())
	u.generate("inherited_values", u.valueBlocks())
	u.generate("inherited_outputs", u.outputBlocks())
	u.generate("expanded_arguments", u.spreadBlocks())
	if u.e.moved {
		u.generate("inherited_moves", u.movedBlocks())
	}
	u.writeEditedFiles()
}

func (u *unit) file(name string) *editor.File {
	if u.files[name] == nil {
		u.files[name] = u.e.file(u.Module, name).Unedited()
	}
	return u.files[name]
}

func (u *unit) fileOf(block *hcl.Block) *editor.File { return u.file(block.DefRange.Filename) }

// declarations returns a block and its overrides.
func (u *unit) declarations(kind, name string) hcl.Blocks {
	return u.e.declarations(u.Module, kind, name)
}

// argument returns the argument that counts among a block and its overrides, or nil.
func argument(blocks hcl.Blocks, name string) *hcl.Attribute {
	for _, block := range slices.Backward(blocks) {
		if attr := editor.Attributes(block.Body)[name]; attr != nil {
			return attr
		}
	}
	return nil
}

// call returns the call of this name if it inherits.
func (u *unit) call(name string) *inherit.Call {
	if i := slices.IndexFunc(u.Calls, func(c *inherit.Call) bool { return c.Name == name }); i >= 0 {
		return u.Calls[i]
	}
	return nil
}

// copiesInterface reports whether what is written for a call is made from the called module's variables.
func (u *unit) copiesInterface(call string) bool {
	return u.call(call) != nil || u.ArgumentBlocks[call] != nil
}

// claim returns a name that nothing of its kind has: "var", "local", "output" or "module".
func (u *unit) claim(kind, hint string) string {
	name := unique(hint, func(name string) bool {
		return u.taken[kind+"."+name] || map[string]bool{
			"var": u.Variables[name] != nil, "local": u.Locals[name] != nil,
			"output": u.Outputs[name] != nil, "module": u.Children[name] != nil,
		}[kind]
	})
	u.taken[kind+"."+name] = true
	return name
}

// local returns the reference to a local value with this text.
func (u *unit) local(hint, text string) string {
	if u.localFor[text] == "" {
		name := u.claim("local", hint)
		u.localFor[text], u.locals = "local."+name, append(u.locals, editor.Argument{Name: name, Value: text})
	}
	return u.localFor[text]
}

// block writes a block from the lines of its body.
func block(header string, lines ...string) string {
	if len(lines) == 0 {
		return header + " {}"
	}
	return header + " {\n" + strings.TrimPrefix(strings.Join(lines, "\n"), "\n") + "\n}"
}

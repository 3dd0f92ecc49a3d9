package expand

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/expand/folder"
	"nigari/configs/expand/internal/editor"
	"nigari/configs/inherit"
	"nigari/configs/internal/source"
	"nigari/configs/tree"
)

// unit is one folder of the result.
type unit struct {
	*tree.Module // as its first call loads it
	e            *expansion

	isRoot bool             // the command was asked for it, and not only for a module that calls it
	real   string           // the folder that it is read from
	at     string           // its place in the result
	from   *remote          // nil for the user's own modules
	called map[string]*unit // by call; nil for one that stays remote

	// additions are the lifecycle settings that wrappers add to this module's resources, and to those of modules below it.
	additions []addition

	// policy is what the module gains for those, outside of its resources.
	policy policy

	// displaced is true if another call needs the module without those additions. The edited copy then has a folder of its own.
	displaced bool

	// files are the module's files with this unit's edits. One folder may give several units.
	files map[string]*editor.File

	// spreads are the module's arguments blocks.
	spreads []*spread

	// pinned are the source and version arguments that have been replaced with constants.
	pinned map[hcl.Range]bool

	variables []*variable // the inherited ones, in the order of their bases
	byName    map[string]*variable
	comments  map[*inherit.Call]map[[2]string][]string // those in each inherits block, as [editor.File.Comments] gives them
	whole     map[string]hcl.Range                     // see wholeReads
	index     *source.Module                           // for finding secrets; nil until that is needed

	// These are what the module gains.
	taken      map[string]bool // the names, such as local.tags
	locals     []*local
	localFor   map[string]string            // the references to those, by their text
	arguments  map[string][]editor.Argument // by call
	converters []*converter
	ruleCalls  []*ruleCall
	outputs    []*output
	moves      []move
	fitted     []move // the module's own moved blocks, as the plain HCL has them

	// removed are the top-level blocks that the plain HCL lacks.
	removed map[*hcl.Block]bool

	// waits are the edges that rules add to the module's graph, and gated are the gates that each use waits for.
	waits needs
	gated map[use][]string

	// graph is the result of allNeeds, kept for the module's callers once the module is expanded.
	graph needs

	// plainLocals are the module's own locals as plain HCL, for the rules that repeat them.
	plainLocals map[string]string

	// readByTests are the generated locals that the tests read.
	readByTests []string

	// beyondTests says, for a variable, why expect_failures does not cover all of its rules in plain HCL.
	beyondTests map[string]string

	unitOutput
}

func newUnit(e *expansion, m *tree.Module, real string, from *remote, additions []addition) *unit {
	return &unit{
		Module: m, e: e, real: real, from: from, additions: additions, files: map[string]*editor.File{}, pinned: map[hcl.Range]bool{},
		called: map[string]*unit{}, byName: map[string]*variable{}, comments: map[*inherit.Call]map[[2]string][]string{},
		taken: map[string]bool{}, localFor: map[string]string{}, arguments: map[string][]editor.Argument{},
		removed: map[*hcl.Block]bool{}, waits: needs{}, gated: map[use][]string{}, beyondTests: map[string]string{},
		unitOutput:  unitOutput{plain: map[string][]byte{}, added: folder.Tree{}},
		plainLocals: map[string]string{},
	}
}

// expand makes the plain HCL of one module. Those that it calls have been expanded already.
func (u *unit) expand() {
	if len(u.Flags) > 0 {
		u.expandExperiments()
	}
	u.editLifecycles()
	u.removeFlags()
	u.editCalls()
	u.checkWholeReads()
	u.checkPortability()

	u.generate("inherited_providers", u.providerBlocks())
	u.generate("inherited_variables", u.variableBlocks())
	u.generate("inherited_values", u.valueBlocks())
	u.generate("inherited_outputs", u.outputBlocks())
	u.generate("expanded_arguments", u.spreadBlocks())
	u.generate(policyFiles, u.policy.blocks)
	if u.e.moved {
		u.generate("inherited_moves", u.movedBlocks())
	}
	u.writeEditedFiles()
}

// expandExperiments replaces all that the module's flags allow.
func (u *unit) expandExperiments() {
	for _, v := range u.variables {
		v.declare()
	}
	// How an expression is finally rewritten depends on the rules, and where those go depends on which values
	// the module reads. So the first pass, whose edits are not kept, only has those values generated.
	for _, f := range u.Files {
		u.file(f.Name).Unedited().Rewrite(u.rewrite)
	}
	u.givePolicyValues()
	for _, v := range u.variables {
		v.handDown()
	}
	u.spreadArguments()
	u.forwardOutputs()
	u.checkStaticUses()
	runs := u.rewriteTests()
	u.placeRules(runs)
	for _, f := range u.Files {
		u.file(f.Name).Rewrite(u.rewrite)
	}
	u.dropUnread()
	for _, v := range u.variables {
		v.checkDepth()
	}
	u.checkTests(runs)
}

// file returns one of the module's files, to edit.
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
		}[kind] || kind == "module" && slices.Contains(u.e.knownObjects(u.Module), "module."+name)
	})
	u.taken[kind+"."+name] = true
	return name
}

// block writes a block from the lines of its body.
func block(header string, lines ...string) string {
	if len(lines) == 0 {
		return header + " {}"
	}
	return header + " {\n" + strings.TrimPrefix(strings.Join(lines, "\n"), "\n") + "\n}"
}

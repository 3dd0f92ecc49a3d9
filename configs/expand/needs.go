package expand

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/expand/internal/editor"
	"nigari/configs/internal/traverse"
)

// needs is the graph of the expanded module: it says which objects each object reads. A variable reads
// what its rules do. The objects are named by addresses:
//
//	var.a, local.b, aws_vpc.c, data.aws_ami.d, output.e
//	module.f       the call with all its arguments
//	module.f.id    one of its outputs
//	module.f/size  one of its arguments
//	provider       all the provider blocks
type needs map[string][]string

const anyProvider = "provider"

// reference is a place where an expression reads an object.
type reference struct {
	object string
	at     hcl.Range // of the steps that name the object, without those that pick a part of it
}

func referenceIn(traversal hcl.Traversal) reference {
	root := traversal.RootName()
	r := reference{root + "." + traverse.NameAfter(root, traversal), traversal[:min(2, len(traversal))].SourceRange()}
	if len(traversal) > 2 && isAttribute(traversal[2]) && slices.Contains([]string{"data", "ephemeral", "module"}, root) {
		return reference{r.object + "." + traverse.Name(traversal[2]), traversal[:3].SourceRange()}
	}
	return r
}

// addressOf returns the object that a traversal reads.
func addressOf(traversal hcl.Traversal) string { return referenceIn(traversal).object }

// addressOfBlock returns the object that a block declares.
func addressOfBlock(block *hcl.Block) string {
	if block.Type == "resource" {
		return strings.Join(block.Labels, ".")
	}
	return block.Type + "." + strings.Join(block.Labels, ".")
}

// addressAt returns the object that an expression at a path belongs to. It is "" where nothing reads the result.
func addressAt(path []string) string {
	switch n := len(path); {
	case n > 1 && path[0] == "locals":
		return "local." + path[1]
	case n > 2 && path[0] == "resource":
		return path[1] + "." + path[2]
	case n > 2 && (path[0] == "data" || path[0] == "ephemeral"):
		return strings.Join(path[:3], ".")
	case n > 2 && path[0] == "module":
		return argumentAddress(path[1], path[2])
	case n > 1 && path[0] == "output":
		return "output." + path[1]
	case n > 1 && path[0] == "provider":
		return anyProvider
	}
	return ""
}

func argumentAddress(call, name string) string { return "module." + call + "/" + name }

// parse reads generated text.
func parse(text string) hclsyntax.Expression {
	node, _ := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	return node
}

// wholeObject matches text that is the address of one object, such as var.tags or module.base.id.
// Most generated text is, and needs no parsing.
var wholeObject = regexp.MustCompile(`^(module\.[\w-]+\.[A-Za-z_][\w-]*|[\w-]+\.[\w-]+)$`)

// readBy returns the objects that generated text reads.
func readBy(text string) []string {
	if wholeObject.MatchString(text) {
		return []string{text}
	}
	node := parse(text)
	var found []string
	for _, traversal := range node.Variables() {
		found = append(found, addressOf(traversal))
	}
	if slices.ContainsFunc(callsIn(node), callsProvider) {
		found = append(found, anyProvider)
	}
	return found
}

// replaceReferences returns generated text with each reference replaced by what with returns for its object and
// its text. An empty result leaves the reference alone.
func replaceReferences(text string, with func(object, written string) string) string {
	var edits []editor.Edit
	for _, traversal := range parse(text).Variables() {
		r := referenceIn(traversal)
		if replacement := with(r.object, string(r.at.SliceBytes([]byte(text)))); replacement != "" {
			edits = append(edits, editor.Replace(r.at, replacement))
		}
	}
	return editor.Splice([]byte(text), 0, len(text), edits)
}

// reads returns the objects that the module's own expressions will read.
func (u *unit) reads(exprs ...hcl.Expression) []string {
	var found []string
	for _, expr := range exprs {
		for _, traversal := range expr.Variables() {
			if v := u.byName[traverse.NameAfter("var", traversal)]; v != nil && v.effective != "" {
				found = append(found, readBy(v.effective)...)
			} else {
				found = append(found, addressOf(traversal))
			}
		}
	}
	return found
}

// valueNeeds returns what the locals and the converters read.
func (u *unit) valueNeeds() needs {
	n := needs{}
	for name, expr := range u.Locals {
		n["local."+name] = u.reads(expr)
	}
	for _, local := range u.generatedLocals() {
		n["local."+local.name] = readBy(local.value)
	}
	for _, c := range u.converters {
		n[c.reference()] = readBy(c.value)
	}
	return n
}

// allNeeds adds what everything else reads.
func (u *unit) allNeeds() needs {
	n := u.valueNeeds()
	for _, f := range u.Files {
		u.e.file(u.Module, f.Name).Unedited().Rewrite(func(e editor.Expression) []editor.Edit {
			object := addressAt(e.Path)
			if len(u.Flags) == 0 && len(e.Path) > 2 && e.Path[0] == "variable" && e.Path[2] == "validation" {
				object = "var." + e.Path[1] // With flags, u.waits says where each rule has gone.
			}
			if object != "" && !strings.HasPrefix(object, "local.") {
				n[object] = append(n[object], u.reads(e.Node)...)
			}
			if object != "" && slices.ContainsFunc(callsIn(e.Node), callsProvider) {
				n[object] = append(n[object], anyProvider)
			}
			return nil
		})
	}
	for _, block := range u.e.blocks(u.Module) {
		object := addressOfBlock(block)
		if slices.Contains([]string{"resource", "data", "ephemeral"}, block.Type) {
			n[object] = append(n[object], anyProvider)
		}
		// In JSON syntax these references are no templates.
		if attr := editor.Attributes(block.Body)["depends_on"]; attr != nil {
			if block.Type == "module" {
				object = argumentAddress(block.Labels[0], attr.Name)
			}
			items, _ := hcl.ExprList(attr.Expr)
			for _, item := range items {
				if traversal, diags := hcl.AbsTraversalForExpr(item); !diags.HasErrors() {
					n[object] = append(n[object], addressOf(traversal))
				}
			}
		}
	}
	for call, arguments := range u.arguments {
		for _, argument := range arguments {
			n[argumentAddress(call, argument.Name)] = readBy(argument.Value)
		}
	}
	for _, o := range u.outputs {
		n["output."+o.name] = readBy(o.value)
	}
	for object, waits := range u.waits {
		n[object] = append(n[object], waits...)
	}
	u.addCallNeeds(n)
	return n
}

// addCallNeeds adds the calls, and those of their outputs that something reads.
func (u *unit) addCallNeeds(n needs) {
	outputs := map[string]bool{}
	for object, read := range n {
		if call, _, isArgument := strings.Cut(object, "/"); isArgument {
			n[call] = append(n[call], object, anyProvider)
		}
		for _, object := range read {
			outputs[object] = strings.HasPrefix(object, "module.") && strings.Count(object, ".") == 2 && !strings.Contains(object, "/")
		}
	}
	for object, isOutput := range outputs {
		if _, isConverter := n[object]; isOutput && !isConverter {
			parts := strings.Split(object, ".")
			n[object] = u.outputNeeds(parts[1], parts[2])
		}
	}
}

// outputNeeds returns the arguments of a call that one of its outputs depends on.
func (u *unit) outputNeeds(call, name string) []string {
	if u.Children[call] == nil {
		return nil
	}
	callee := u.called[call]
	if callee == nil {
		callee = newUnit(u.e, u.Children[call], "", nil, nil) // It stays remote, and is only read.
	}
	if callee.graph == nil {
		callee.graph = callee.allNeeds()
	}
	if _, declared := callee.graph["output."+name]; !declared {
		return []string{"module." + call} // This is the key of an instance.
	}
	var found []string
	for _, meta := range []string{"count", "for_each", "lifecycle", "depends_on"} {
		found = append(found, argumentAddress(call, meta))
	}
	for object := range callee.graph.closure([]string{"output." + name}) {
		if variable, ok := strings.CutPrefix(object, "var."); ok {
			found = append(found, argumentAddress(call, variable))
		} else if object == anyProvider {
			found = append(found, object)
		}
	}
	return found
}

// closure returns the objects, and all that they read in turn.
func (n needs) closure(objects []string) map[string]bool {
	found := map[string]bool{}
	for queue := slices.Clone(objects); len(queue) > 0; queue = queue[1:] {
		if !found[queue[0]] {
			found[queue[0]], queue = true, append(queue, n[queue[0]]...)
		}
	}
	return found
}

// reversed returns the graph that says which objects read each object.
func (n needs) reversed() needs {
	readers := needs{}
	for object, read := range n {
		for _, other := range slices.Compact(slices.Sorted(slices.Values(read))) {
			readers[other] = append(readers[other], object)
		}
	}
	return readers
}

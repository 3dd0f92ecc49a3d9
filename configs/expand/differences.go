package expand

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/expand/folder"
	"nigari/configs/expand/source"
	"nigari/internal/sorted"
)

// wholeReads returns, by call, a reference that takes a module with all its outputs.
func (u *unit) wholeReads() map[string]hcl.Range {
	if u.whole != nil {
		return u.whole
	}
	u.whole = map[string]hcl.Range{}
	for _, block := range u.e.blocks(u.Module) {
		if slices.Contains([]string{"moved", "removed"}, block.Type) {
			continue
		}
		for _, expr := range source.Expressions(block) {
			if attr := source.Attributes(block.Body)["depends_on"]; attr != nil && attr.Range.Overlaps(expr.Range()) {
				continue
			}
			for _, traversal := range expr.Variables() {
				name := nameAfter("module", traversal)
				if name != "" && !slices.ContainsFunc(traversal[2:], func(step hcl.Traverser) bool { _, ok := step.(hcl.TraverseAttr); return ok }) &&
					!picksOutput(expr, traversal) {
					u.whole[name] = traversal.SourceRange()
				}
			}
		}
	}
	return u.whole
}

// picksOutput recognises module.a[*].id, module.a[key].id, and a for expression that only reads attributes.
func picksOutput(expr hcl.Expression, traversal hcl.Traversal) bool {
	root, ok := expr.(hclsyntax.Expression)
	if !ok {
		return false
	}
	picks := false
	is := func(node hclsyntax.Expression) bool { return node.Range() == traversal.SourceRange() }
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.SplatExpr:
			_, bare := node.Each.(*hclsyntax.AnonSymbolExpr)
			picks = picks || is(node.Source) && !bare
		case *hclsyntax.RelativeTraversalExpr:
			index, ok := node.Source.(*hclsyntax.IndexExpr)
			picks = picks || ok && is(index.Collection)
		case *hclsyntax.ForExpr:
			picks = picks || is(node.CollExpr) && len(traversal) == 2 && onlyAttributesOf(node.ValVar, node.ValExpr)
		}
		return nil
	})
	return picks
}

func onlyAttributesOf(name string, expr hcl.Expression) bool {
	uses := slices.DeleteFunc(expr.Variables(), func(t hcl.Traversal) bool { return t.RootName() != name })
	return len(uses) > 0 && !slices.ContainsFunc(uses, func(t hcl.Traversal) bool { return len(t) == 1 })
}

// showsAllOutputs reports whether one more output of this module would be seen.
func (u *unit) showsAllOutputs() bool {
	return u == u.e.root || slices.ContainsFunc(u.e.units, func(caller *unit) bool {
		for name, called := range caller.called {
			if called == u && caller.wholeReads()[name].Filename != "" {
				return true
			}
		}
		return false
	})
}

func (u *unit) checkWholeReads() {
	for _, name := range sorted.Keys(u.called) {
		if u.called[name] == nil {
			continue
		}
		outputs := u.called[name].outputs
		if i := slices.IndexFunc(outputs, func(o *output) bool { return o.extra }); i >= 0 && u.wholeReads()[name].Filename != "" {
			u.e.refuse(u.wholeReads()[name], "Module gains an output",
				"This reads all the outputs of module.%s as one value. In plain HCL that module needs one more, %q, for super or for its rules, so the value would differ. Name the outputs that you need.", name, outputs[i].name)
		}
	}
}

// checkStaticUses refuses a provider's for_each that would need a helper, since it is evaluated before any module.
func (u *unit) checkStaticUses() {
	for _, block := range u.e.blocks(u.Module).OfType("provider") {
		attr := source.Attributes(block.Body)["for_each"]
		if attr == nil {
			continue
		}
		read := u.valueNeeds().closure(u.reads(attr.Expr))
		for _, name := range sorted.Keys(read) {
			if strings.HasPrefix(name, "module.") {
				u.e.refuse(attr.Range, "Value is not static in plain HCL",
					"This reads an inherited variable that plain HCL can work out only with the help of %s, and a provider's for_each cannot read a module. Declare the variable in this module with a variable block, and pass it to the base.", name)
			}
		}
	}
}

var (
	testFile     = regexp.MustCompile(`\.(tf|tofu)test\.(hcl|json)$`)
	testedName   = regexp.MustCompile(`\bvar\.([\w-]+)|\b(template|matrix)\(|\bexpect_failures\b`)
	leavesFolder = regexp.MustCompile(`\$\{path\.module\}/\.\./[^"$]*`)
)

// checkTests warns of the tests, which are copied as they are, that can tell the difference.
func (u *unit) checkTests() {
	for _, dir := range []string{u.Dir, filepath.Join(u.Dir, "tests")} {
		entries, _ := os.ReadDir(dir) // Most modules have no tests.
		for _, entry := range entries {
			name := filepath.Join(dir, entry.Name())
			if !testFile.MatchString(name) {
				continue
			}
			text, _ := os.ReadFile(name) // Copying it reports any error.
			for _, found := range testedName.FindAllStringSubmatch(string(text), -1) {
				v := u.byName[found[1]]
				if found[2] != "" || slices.Contains(u.movedRules, found[1]) ||
					v != nil && (v.layer.IsRefined() || strings.Contains(string(text), "expect_failures")) {
					u.e.general(hcl.DiagWarning, "Test may need changes", name+" is copied as it is, and uses "+strings.TrimSuffix(found[0], "(")+". "+
						"In the expanded module a test sees an inherited variable as it was given, without what the wrapper adds. expect_failures covers only the rules in that variable's own block, and template and matrix do not exist.")
					break
				}
			}
		}
	}
}

// checkPortability warns of what stock has and Terraform lacks, and of paths that the copy changes.
func (u *unit) checkPortability() {
	lacks := func(at hcl.Range, what, instead string) {
		u.e.warn(at, "Terraform lacks this feature", "The expanded module works on stock OpenTofu, but Terraform does not know %s. For Terraform, %s.", what, instead)
	}
	for _, f := range u.Files {
		if strings.HasSuffix(strings.TrimSuffix(f.Name, ".json"), ".tofu") {
			u.e.general(hcl.DiagWarning, "Terraform lacks this feature", "Terraform does not read "+f.Name+". For Terraform, name it with .tf.")
		}
		u.checkPaths(f.Name, f.Bytes)
	}
	for _, block := range u.e.blocks(u.Module) {
		attrs := source.Attributes(block.Body)
		switch block.Type {
		case "language":
			if attr := attrs["experiments"]; attr == nil || !u.fileOf(block).HoldsOnly(block, attr) {
				lacks(block.DefRange, "the language block", "use a terraform block")
			}
		case "terraform":
			for _, encryption := range source.Nested(block.Body, "encryption") {
				lacks(encryption.DefRange, "the encryption block", "decrypt the state and remove it")
			}
		case "provider":
			if attr := attrs["for_each"]; attr != nil {
				lacks(attr.NameRange, "for_each in a provider block", "write one block for each alias")
			}
		case "module", "resource", "data", "ephemeral":
			if attr := argument(source.Nested(block.Body, "lifecycle"), "enabled"); attr != nil {
				lacks(attr.Range, "lifecycle { enabled }", "use count")
			}
		}
	}
	for _, c := range u.Calls {
		deprecates := slices.ContainsFunc(u.variables, func(v *variable) bool { return v.Call == c && v.Deprecated != "" })
		for _, o := range u.Outputs {
			deprecates = deprecates || o.Call == c && o.Deprecated != ""
		}
		if deprecates {
			u.e.warn(c.DeclRange, "Terraform may lack this feature", "A variable or output that is inherited here is deprecated, and older releases of Terraform refuse that argument.")
		}
	}
}

func (u *unit) checkPaths(name string, text []byte) {
	if u.from != nil && strings.Contains(string(text), "path.module") {
		u.e.general(hcl.DiagWarning, "Copied module has another path", "The module "+origin(u.from.entry)+" is copied to "+relative(u.e.root.at, u.at)+", and reads path.module. If it keeps that path in an argument, the plan shows a change.")
	}
	for _, found := range leavesFolder.FindAllString(string(text), -1) {
		target := filepath.Join(u.real, strings.TrimPrefix(found, "${path.module}"))
		copied := slices.ContainsFunc(u.e.units, func(other *unit) bool { return folder.Contains(other.real, target) })
		if !copied && (!u.e.inPlace || u.from != nil) {
			u.e.general(hcl.DiagWarning, "File outside the modules is not copied", name+" names "+found+", which is in no module's folder. Copy it to the same place beside the expanded module.")
		}
	}
}

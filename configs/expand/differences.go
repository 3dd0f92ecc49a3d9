package expand

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/expand/internal/editor"
)

var (
	testFile   = regexp.MustCompile(`\.(tf|tofu)test\.(hcl|json)$`)
	testedName = regexp.MustCompile(`\bvar\.([\w-]+)|\b(template|matrix)\(`)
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
		attrs := editor.Attributes(block.Body)
		switch block.Type {
		case "language":
			if attr := attrs["experiments"]; attr == nil || !u.fileOf(block).HoldsOnly(block, attr) {
				lacks(block.DefRange, "the language block", "use a terraform block")
			}
		case "terraform":
			for _, expr := range settingsOf(block, backendHeader) {
				if len(expr.Variables()) > 0 {
					lacks(expr.Range(), "references in a backend", "give this with -backend-config")
				}
			}
			for _, encryption := range editor.Nested(block.Body, "encryption") {
				lacks(encryption.DefRange, "the encryption block", "decrypt the state and remove it")
			}
		case "provider":
			if attr := attrs["for_each"]; attr != nil {
				lacks(attr.NameRange, "for_each in a provider block", "write one block for each alias")
			}
		case "module", "resource", "data", "ephemeral":
			for _, name := range []string{"source", "version"} {
				if attr := attrs[name]; block.Type == "module" && attr != nil && len(attr.Expr.Variables()) > 0 && !u.pinned[attr.Range] {
					lacks(attr.Range, "references in a module's "+name, "write it out")
				}
			}
			if attr := argument(editor.Nested(block.Body, "lifecycle"), "enabled"); attr != nil {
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

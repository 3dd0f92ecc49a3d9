package expand

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/expand/internal/editor"
)

// checkPortability warns of what stock has and Terraform lacks, and of paths that the copy changes.
func (u *unit) checkPortability() {
	lacks := func(at hcl.Range, what, instead string) {
		u.e.warn(at, "Terraform lacks this feature",
			"The expanded module works on stock OpenTofu, but Terraform does not know %s. For Terraform, %s.", what, instead)
	}
	for _, f := range u.Files {
		if becomesTwin := u.e.beside && u.file(f.Name).Changed(); !becomesTwin && strings.HasSuffix(strings.TrimSuffix(f.Name, ".json"), ".tofu") {
			u.e.general(hcl.DiagWarning, "Terraform lacks this feature", "Terraform does not read "+f.Name+". For Terraform, name it with .tf.")
		}
		u.checkPaths(f.Name, f.Bytes)
	}
	for _, block := range u.e.blocks(u.Module) {
		attrs := editor.Attributes(block.Body)
		switch block.Type {
		case "language":
			if !u.removed[block] {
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
			u.e.warn(c.DeclRange, "Terraform may lack this feature",
				"A variable or output that is inherited here is deprecated, and older releases of Terraform refuse that argument.")
		}
	}
}

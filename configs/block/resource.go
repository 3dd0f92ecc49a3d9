package block

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/report"
	"nigari/internal/sorted"
	"nigari/internal/suggest"
)

// Resource is a nested block that adds to the lifecycle of a base's resource:
//
//	resource "module.db.aws_db_instance.this" { prevent_destroy = true }
type Resource struct {
	DeclRange, LabelRange hcl.Range

	// Calls and Name are the label's parts: ["db"] and "aws_db_instance.this".
	Calls []string
	Name  string

	// Found is Calls with the inheriting calls that the label skips. It is set
	// once the base is loaded.
	Found []string

	IgnoreChanges       []hcl.Traversal
	IgnoreAll           bool
	PreventDestroy      Constant[bool]
	CreateBeforeDestroy Constant[bool]
}

// Address writes calls and a resource's name as a label has them.
func Address(calls []string, name string) string {
	var text strings.Builder
	for _, call := range calls {
		text.WriteString("module." + call + ".")
	}
	return text.String() + name
}

var lifecycleArguments = []string{"ignore_changes", "prevent_destroy", "create_before_destroy"}

func decodeResource(b *hcl.Block) (*Resource, hcl.Diagnostics) {
	r := &Resource{DeclRange: b.DefRange, LabelRange: b.LabelRanges[0]}
	diags := r.decodeLabel(b.Labels[0])
	const allowed = "It takes ignore_changes, prevent_destroy and create_before_destroy, written directly in it."
	if native, ok := b.Body.(*hclsyntax.Body); ok && len(native.Blocks) > 0 {
		return r, diags.Append(report.Error(native.Blocks[0].TypeRange, "Unsupported block type", "A resource block in inherits holds no blocks. "+allowed))
	}
	attributes, moreDiags := b.Body.JustAttributes()
	diags = diags.Extend(moreDiags)
	for _, name := range sorted.Keys(attributes) {
		switch attr := attributes[name]; name {
		case "ignore_changes":
			moreDiags = r.decodeIgnored(attr.Expr)
		case "prevent_destroy":
			r.PreventDestroy, moreDiags = decodeTrue(attr)
		case "create_before_destroy":
			r.CreateBeforeDestroy, moreDiags = decodeTrue(attr)
		default:
			fix := suggest.Sentence(name, lifecycleArguments)
			if fix == "" {
				fix = " To change a resource's arguments, set the base's variables."
			}
			moreDiags = hcl.Diagnostics{report.Error(attr.NameRange, "Unsupported argument", fmt.Sprintf("A resource block in inherits cannot set %q. %s%s", name, allowed, fix))}
		}
		diags = diags.Extend(moreDiags)
	}
	return r, diags
}

func (r *Resource) decodeLabel(label string) hcl.Diagnostics {
	invalid := func(problem string) hcl.Diagnostics {
		return hcl.Diagnostics{report.Error(r.LabelRange, "Invalid resource address", problem)}
	}
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(label), "", hcl.InitialPos)
	var words []string
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			words = append(words, step.Name)
		case hcl.TraverseAttr:
			words = append(words, step.Name)
		}
	}
	if !diags.HasErrors() && len(words) < len(traversal) {
		return invalid(fmt.Sprintf("A lifecycle holds for all instances, so the address takes no keys. Write %q.", strings.Join(words, ".")))
	}
	for ; len(words) > 2 && words[0] == "module"; words = words[2:] {
		r.Calls = append(r.Calls, words[1])
	}
	switch {
	case len(words) == 3 && (words[0] == "data" || words[0] == "ephemeral"):
		return invalid("Only a managed resource has ignore_changes, prevent_destroy and create_before_destroy. Remove this block.")
	case diags.HasErrors() || len(words) != 2 || words[0] == "module":
		return invalid(fmt.Sprintf(`%q is not the address of a resource. Write it as the base would, such as "aws_instance.this" or "module.db.aws_db_instance.this".`, label))
	}
	r.Name = words[0] + "." + words[1]
	return nil
}

func (r *Resource) decodeIgnored(expr hcl.Expression) hcl.Diagnostics {
	if r.IgnoreAll = hcl.ExprAsKeyword(expr) == "all"; r.IgnoreAll {
		return nil
	}
	invalid := func(at hcl.Expression) hcl.Diagnostics {
		return hcl.Diagnostics{report.Error(at.Range(), "Invalid ignore_changes",
			`ignore_changes is read before any value is known. Write the keyword all, or a list of the resource's attributes without quotes, such as [desired_capacity, tags["Name"]].`)}
	}
	items, diags := hcl.ExprList(expr)
	if diags.HasErrors() {
		return invalid(expr)
	}
	for _, item := range items {
		traversal, diags := hcl.RelTraversalForExpr(item)
		if diags.HasErrors() {
			return invalid(item)
		}
		r.IgnoreChanges = append(r.IgnoreChanges, traversal)
	}
	return nil
}

func decodeTrue(attr *hcl.Attribute) (Constant[bool], hcl.Diagnostics) {
	c, diags := decodeBool(attr)
	if c.IsSet() && !c.Value {
		return Constant[bool]{}, hcl.Diagnostics{report.Error(attr.Expr.Range(), "Cannot switch off a lifecycle setting", fmt.Sprintf(
			"A wrapper can switch %s on, but not off: the base may rely on it. Write true, or remove this argument.", attr.Name))}
	}
	return c, diags
}

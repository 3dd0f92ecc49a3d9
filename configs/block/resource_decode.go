package block

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/report"
	"nigari/internal/sorted"
	"nigari/internal/suggest"
)

var (
	lifecycleArguments = []string{"ignore_changes", "track_changes", "prevent_destroy", "create_before_destroy", "destroy", "required"}
	resourceSchema     = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "postcondition"}}}
)

const resourceTakes = "It takes ignore_changes, track_changes, prevent_destroy, create_before_destroy, destroy, required " +
	"and postcondition blocks, written directly in it."

func decodeResource(b *hcl.Block) (*Resource, hcl.Diagnostics) {
	r := &Resource{DeclRange: b.DefRange, LabelRange: b.LabelRanges[0]}
	diags := r.decodeLabel(b.Labels[0])
	content, rest, moreDiags := b.Body.PartialContent(resourceSchema)
	diags = diags.Extend(moreDiags)
	for _, postcondition := range content.Blocks {
		diags = diags.Extend(r.decodePostcondition(postcondition))
	}
	attributes, moreDiags := rest.JustAttributes()
	if native, ok := b.Body.(*hclsyntax.Body); ok {
		moreDiags = refuseOtherBlocks(native) // JustAttributes complains of the postconditions too.
	}
	diags = diags.Extend(moreDiags)
	for _, name := range sorted.Keys(attributes) {
		diags = diags.Extend(r.decodeArgument(attributes[name]))
	}
	r.IsEmpty = len(attributes)+len(content.Blocks) == 0
	return r, diags
}

// explainTwoLabels puts the fix into HCL's error for each resource block in inherits that is labelled like a resource.
func explainTwoLabels(inherits hcl.Body, diags hcl.Diagnostics) {
	native, ok := inherits.(*hclsyntax.Body)
	if !ok {
		return
	}
	for _, b := range native.Blocks {
		for _, diag := range diags {
			if b.Type == "resource" && len(b.Labels) > 1 && diag.Subject != nil && *diag.Subject == b.LabelRanges[1] {
				diag.Detail = fmt.Sprintf("A resource block in inherits has one label, which is the address of a resource in the base. "+
					"Write resource %q.", strings.Join(b.Labels, "."))
			}
		}
	}
}

func refuseOtherBlocks(body *hclsyntax.Body) hcl.Diagnostics {
	for _, b := range body.Blocks {
		if b.Type == "postcondition" {
			continue
		}
		fix := suggest.Sentence(b.Type, []string{"postcondition"})
		if b.Type == "precondition" {
			fix = " A postcondition is checked at plan too, wherever its values are known."
		}
		return hcl.Diagnostics{report.Error(b.TypeRange, "Unsupported block type",
			fmt.Sprintf("A resource block in inherits holds no blocks of type %q. %s%s", b.Type, resourceTakes, fix))}
	}
	return nil
}

func (r *Resource) decodeArgument(attr *hcl.Attribute) (diags hcl.Diagnostics) {
	switch attr.Name {
	case "ignore_changes":
		r.IgnoreChanges, r.IgnoreAll, diags = decodeEntries(attr)
		if len(r.IgnoreChanges) == 0 && !r.IgnoreAll {
			r.IgnoresNothing = attr.Expr.Range().Ptr()
		}
	case "track_changes":
		if r.TrackChanges, r.TrackAll.Value, diags = decodeEntries(attr); r.TrackAll.Value {
			r.TrackAll.Range = attr.Expr.Range()
		} else if len(r.TrackChanges) == 0 {
			r.TracksNothing = attr.Expr.Range().Ptr()
		}
	case "prevent_destroy":
		if _, notConstant := attr.Expr.Value(&hcl.EvalContext{}); notConstant.HasErrors() {
			r.PreventDestroyIf = attr.Expr
			return checkReads(attr.Name, attr.Expr)
		}
		r.PreventDestroy, diags = decodeTrue(attr)
	case "create_before_destroy":
		r.CreateBeforeDestroy, diags = decodeTrue(attr)
	case "destroy":
		if r.Keep, diags = decodeBool(attr); r.Keep.Value {
			return hcl.Diagnostics{report.Error(attr.Expr.Range(), "Cannot switch off a lifecycle setting",
				"A wrapper can set destroy = false, but cannot undo it: the base may rely on it. Write false, or remove this argument.")}
		}
		r.Keep.Value = r.Keep.IsSet()
	case "required":
		r.Required, diags = decodeBool(attr)
	case "postcondition":
		return hcl.Diagnostics{report.Error(attr.NameRange, "Unsupported argument",
			`postcondition is a block, not an argument. Write "postcondition {" without the equals sign.`)}
	default:
		fix := cmp.Or(suggest.Sentence(attr.Name, lifecycleArguments), " To change a resource's arguments, set the base's variables.")
		return hcl.Diagnostics{report.Error(attr.NameRange, "Unsupported argument",
			fmt.Sprintf("A resource block in inherits cannot set %q. %s%s", attr.Name, resourceTakes, fix))}
	}
	return diags
}

var postconditionSchema = &hcl.BodySchema{
	Attributes: []hcl.AttributeSchema{{Name: "condition", Required: true}, {Name: "error_message", Required: true}},
}

func (r *Resource) decodePostcondition(b *hcl.Block) hcl.Diagnostics {
	content, diags := b.Body.Content(postconditionSchema)
	if diags.HasErrors() {
		return diags
	}
	rule := Rule{content.Attributes["condition"].Expr, content.Attributes["error_message"].Expr, b.DefRange}
	if len(rule.Condition.Variables()) == 0 {
		return diags.Append(report.Error(rule.Condition.Range(), "Invalid postcondition expression",
			"This condition reads nothing, so its result is always the same. Let it read the resource, as self."))
	}
	r.Postconditions = append(r.Postconditions, rule)
	return diags.Extend(checkReads(b.Type, rule.Condition)).Extend(checkReads(b.Type, rule.ErrorMessage))
}

// checkReads refuses what a postcondition or prevent_destroy cannot read. Both are evaluated in the wrapper.
func checkReads(setting string, expr hcl.Expression) hcl.Diagnostics {
	for _, traversal := range expr.Variables() {
		var problem string
		switch root := traversal.RootName(); root {
		case "var", "local", "path", "terraform", "tofu":
			if len(traversal) > 1 && !isIndex(traversal[1]) {
				continue
			}
			problem = fmt.Sprintf("%s cannot be read as a whole, or with brackets. Write %[1]s.NAME.", root)
		case "self":
			if setting == "postcondition" {
				continue
			}
			problem = "prevent_destroy cannot read self, because it also holds for instances that have left the configuration. " +
				"Use the wrapper's variables and locals."
		case "count", "each":
			problem = fmt.Sprintf("A wrapper's %s cannot read %s, because it is the same for all instances of the call and of the resource. "+
				"Use the wrapper's variables and locals, or in a postcondition an attribute of self.", setting, root)
		default:
			problem = fmt.Sprintf("A wrapper's %s reads the wrapper's variables and locals, and a postcondition reads the resource as self. "+
				"To read another object of the wrapper, put it in a local. The base's other objects are out of reach, but for its outputs.", setting)
		}
		return hcl.Diagnostics{report.Error(traversal.SourceRange(), "Invalid reference in "+setting, problem)}
	}
	return nil
}

func isIndex(step hcl.Traverser) bool {
	_, ok := step.(hcl.TraverseIndex)
	return ok
}

const onlyManaged = "Only a managed resource can be named here, and not a data source or an ephemeral resource. Remove this block."

var patternText = regexp.MustCompile(`^[\pL\pM\pN_.*-]+$`)

func (r *Resource) decodeLabel(label string) hcl.Diagnostics {
	invalid := func(problem string) hcl.Diagnostics {
		return hcl.Diagnostics{report.Error(r.LabelRange, "Invalid resource address", problem)}
	}
	if strings.Contains(label, "*") {
		switch r.Name = label; {
		case strings.Contains(label, "["):
			return invalid("A lifecycle holds for all instances, so the pattern takes no keys. Remove the brackets and what is between them.")
		case !patternText.MatchString(label):
			return invalid(fmt.Sprintf(
				`%q is not a pattern of addresses. Write names, dots and *, as in "aws_instance.*" or "*aws_db_instance.*".`, label))
		case strings.HasPrefix(label, "data.") || strings.HasPrefix(label, "ephemeral."):
			return invalid(onlyManaged)
		}
		return nil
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
		return invalid(onlyManaged)
	case diags.HasErrors() || len(words) != 2 || words[0] == "module":
		return invalid(fmt.Sprintf(
			`%q is not the address of a resource. Write it as the base would, such as "aws_instance.this" or "module.db.aws_db_instance.this".`, label))
	}
	r.Name = words[0] + "." + words[1]
	return nil
}

// decodeEntries reads ignore_changes or track_changes.
func decodeEntries(attr *hcl.Attribute) (entries []hcl.Traversal, all bool, _ hcl.Diagnostics) {
	if hcl.ExprAsKeyword(attr.Expr) == "all" {
		return nil, true, nil
	}
	invalid := func(at hcl.Expression) hcl.Diagnostics {
		return hcl.Diagnostics{report.Error(at.Range(), "Invalid "+attr.Name, attr.Name+" is read before any value is known. "+
			`Write the keyword all, or a list of the resource's attributes without quotes, such as [desired_capacity, tags["Name"]].`)}
	}
	items, diags := hcl.ExprList(attr.Expr)
	if diags.HasErrors() {
		return nil, false, invalid(attr.Expr)
	}
	for _, item := range items {
		traversal, diags := hcl.RelTraversalForExpr(item)
		if diags.HasErrors() {
			return nil, false, invalid(item)
		}
		entries = append(entries, traversal)
	}
	return entries, false, nil
}

func decodeTrue(attr *hcl.Attribute) (Constant[bool], hcl.Diagnostics) {
	c, diags := decodeBool(attr)
	if c.IsSet() && !c.Value {
		return Constant[bool]{}, hcl.Diagnostics{report.Error(attr.Expr.Range(), "Cannot switch off a lifecycle setting", fmt.Sprintf(
			"A wrapper can switch %s on, but not off: the base may rely on it. Write true, or remove this argument.", attr.Name))}
	}
	return c, diags
}

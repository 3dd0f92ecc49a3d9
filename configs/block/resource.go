package block

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// Resource is a nested block that adds to the lifecycle of a base's resources:
//
//	resource "module.db.aws_db_instance.this" { prevent_destroy = true }
//	resource "*aws_db_instance.*" { required = true }
type Resource struct {
	DeclRange, LabelRange hcl.Range

	// Calls and Name are the label's parts: ["db"] and "aws_db_instance.this".
	// A pattern has no parts, and Name is all of it.
	Calls []string
	Name  string

	// Matches are the resources that the label names, in order of their addresses. Unless the label is
	// a pattern, Found is Calls with the inheriting calls that it skips. Both are set once the base is loaded.
	Matches []Match
	Found   []string

	IgnoreChanges       []hcl.Traversal
	IgnoreAll           bool
	PreventDestroy      Constant[bool]
	CreateBeforeDestroy Constant[bool]

	// IgnoresNothing and TracksNothing are the places of ignore_changes = [] and track_changes = [], if the block has those.
	IgnoresNothing, TracksNothing *hcl.Range

	// IsEmpty is true if the block has no argument and no postcondition.
	IsEmpty bool

	// TrackChanges are the entries to take out of the ignore_changes of the layers below. TrackAll takes them all out.
	TrackChanges []hcl.Traversal
	TrackAll     Constant[bool]

	// PreventDestroyIf is a prevent_destroy that is not constant. PreventDestroy is then not set.
	PreventDestroyIf hcl.Expression

	// Keep is true for destroy = false.
	Keep Constant[bool]

	Required       Constant[bool]
	Postconditions []Rule
}

// Match is a resource that a resource block names.
type Match struct {
	Calls []string // all those that lead from the base to the resource's module
	Name  string   // TYPE.NAME

	// Ignored is the resource's ignore_changes, with all that this layer and those below it say.
	Ignored Ignored

	// Tracked is true if this block has taken something out of that.
	Tracked bool
}

func (m Match) String() string { return Address(m.Calls, m.Name) }

// Ignored is the value of an ignore_changes argument.
type Ignored struct {
	Entries []hcl.Traversal
	All     bool
}

// AttributePath writes an entry of ignore_changes or track_changes, such as tags["Name"].
func AttributePath(entry hcl.Traversal) string {
	return strings.TrimPrefix(string(hclwrite.TokensForTraversal(entry).Bytes()), ".")
}

// Label returns the block's label.
func (r *Resource) Label() string { return Address(r.Calls, r.Name) }

// IsPattern reports whether the label has a *.
func (r *Resource) IsPattern() bool { return strings.Contains(r.Name, "*") }

// Conditions returns the conditions and messages of the block's postconditions.
func (r *Resource) Conditions() []hcl.Expression {
	var exprs []hcl.Expression
	for _, rule := range r.Postconditions {
		exprs = append(exprs, rule.Condition, rule.ErrorMessage)
	}
	return exprs
}

// Address writes calls and a resource's name as a label has them.
func Address(calls []string, name string) string {
	var text strings.Builder
	for _, call := range calls {
		text.WriteString("module." + call + ".")
	}
	return text.String() + name
}

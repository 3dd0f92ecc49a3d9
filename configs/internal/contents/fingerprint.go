package contents

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/internal/literal"
	"nigari/configs/internal/source"
	"nigari/configs/internal/traverse"
	"nigari/internal/sorted"
)

// fingerprint is a hash of a part, followed by the names of the resources and calls
// that it reads, with spaces between. Those names are no part of the hash, so that a
// part has not changed if it has only followed one of them to a new name.
type fingerprint string

func (f fingerprint) hash() string {
	hash, _, _ := strings.Cut(string(f), " ")
	return hash
}

func hashOf(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:8])
}

// depth says how far a fingerprint follows references.
type depth int

const (
	// shallow follows none. A local that changes is a changed part of its own.
	shallow depth = iota

	// throughLocals follows locals and the outputs of calls, and leaves out the names of resources.
	throughLocals

	// throughVariables also follows each variable to the arguments that set it.
	throughVariables
)

// printer writes expressions in a form that is the same for any layout, comments,
// syntax and order of attributes. That text is then hashed.
type printer struct {
	*Reader
	at    *site
	depth depth

	text  []byte
	reads []string
	gaps
	uses uses
	crlf int // how many heredocs and files with CRLF it has met

	hiding secrecy  // that of the expression around the current one
	bound  []string // the variables of the for expressions around it

	// least is the secrecy of all values, also of those behind a reference.
	least secrecy

	subject string // the variable that a rule is about, whose name does not count

	skipFiles bool // A path here names a file that is written, and not one that is read.
}

// gaps is what a fingerprint could not cover.
type gaps struct {
	secret bool // It met a secret, which it covers only if the reader takes secrets.
	files  bool // It reads files that were not found out.
}

func (r *Reader) printer(at *site, d depth) *printer {
	return &printer{Reader: r, at: at, depth: d, uses: newUses()}
}

func (p *printer) fingerprint() fingerprint {
	return fingerprint(strings.Join(append([]string{hashOf(p.text)}, p.reads...), " "))
}

func (p *printer) write(words ...string) {
	for _, word := range words {
		p.text = append(append(p.text, word...), 0)
	}
}

// node writes one node of a syntax tree, and those below it.
func (p *printer) node(label string, operands ...hclsyntax.Expression) {
	p.write(label, "(")
	for _, operand := range operands {
		p.expr(operand)
	}
	p.write(")")
}

// operation is node for a function or an operator. Beside a secret, a string may be
// another, as in var.password != "changeme".
func (p *printer) operation(label string, operands ...hclsyntax.Expression) {
	outer := p.hiding
	if slices.ContainsFunc(operands, func(e hclsyntax.Expression) bool { return p.namesSecret(p.at, referenceIn(e)) }) {
		p.hiding = max(outer, suspected)
	}
	p.node(label, operands...)
	p.hiding = outer
}

var operators = map[*hclsyntax.Operation]string{
	hclsyntax.OpLogicalOr: "||", hclsyntax.OpLogicalAnd: "&&", hclsyntax.OpLogicalNot: "!",
	hclsyntax.OpEqual: "==", hclsyntax.OpNotEqual: "!=", hclsyntax.OpGreaterThan: ">", hclsyntax.OpGreaterThanOrEqual: ">=",
	hclsyntax.OpLessThan: "<", hclsyntax.OpLessThanOrEqual: "<=", hclsyntax.OpAdd: "+", hclsyntax.OpSubtract: "-",
	hclsyntax.OpMultiply: "*", hclsyntax.OpDivide: "/", hclsyntax.OpModulo: "%", hclsyntax.OpNegate: "negate",
}

func (p *printer) expr(expr hclsyntax.Expression) {
	if expr == nil {
		p.write("none")
		return
	}
	outer := p.hiding
	defer func() { p.hiding = outer }()
	if p.hiding = max(outer, p.secrets[placed{p.at, expr.Range()}]); p.hiding == secret && holdsLiteral(expr) {
		if p.secret = true; !p.withSecrets {
			p.write(source.Hidden)
			for _, reference := range hclsyntax.Variables(expr) {
				p.reference(reference[:min(len(reference), 2)])
			}
			return
		}
	}
	switch e := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		p.expr(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		p.expr(e.Wrapped)
	case *hclsyntax.LiteralValueExpr:
		p.value(e.Val)
	case *hclsyntax.TemplateExpr:
		p.template(e)
	case *hclsyntax.TemplateJoinExpr:
		p.node("join", e.Tuple)
	case *hclsyntax.ScopeTraversalExpr:
		p.reference(e.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		p.node("get", e.Source)
		p.steps(e.Traversal)
	case *hclsyntax.IndexExpr:
		p.node("index", e.Collection, e.Key)
	case *hclsyntax.SplatExpr:
		p.node("splat", e.Source, e.Each)
	case *hclsyntax.AnonSymbolExpr:
		p.write("item")
	case *hclsyntax.FunctionCallExpr:
		p.call(e)
	case *hclsyntax.ConditionalExpr:
		p.operation("if", e.Condition, e.TrueResult, e.FalseResult)
	case *hclsyntax.BinaryOpExpr:
		p.operation(operators[e.Op], e.LHS, e.RHS)
	case *hclsyntax.UnaryOpExpr:
		p.node(operators[e.Op], e.Val)
	case *hclsyntax.TupleConsExpr:
		p.node("list", e.Exprs...)
	case *hclsyntax.ObjectConsExpr:
		p.object(e, p.expr)
	case *hclsyntax.ObjectConsKeyExpr:
		p.expr(e.Wrapped)
	case *hclsyntax.ForExpr:
		p.loop(e, p.expr, e.ValExpr)
	default:
		p.write(string(e.Range().SliceBytes(p.sources[e.Range().Filename].Bytes)))
	}
}

func (p *printer) value(val cty.Value) {
	text := "unknown"
	if val.IsWhollyKnown() {
		text = literal.Line.Value(val)
	}
	hiding := max(p.hiding, p.least)
	if hiding == secret && !val.IsNull() && text != `""` || hiding == suspected && strings.Contains(strings.ReplaceAll(text, `""`, ""), `"`) {
		if p.secret = true; !p.withSecrets {
			text = source.Hidden
		}
	}
	p.write(text)
}

// template joins the pieces of text, which a heredoc has one of for each line.
func (p *printer) template(e *hclsyntax.TemplateExpr) {
	var parts []hclsyntax.Expression
	var text strings.Builder
	file := p.sources[e.SrcRange.Filename]
	hasCRLF := file != nil && bytes.Contains(e.SrcRange.SliceBytes(file.Bytes), []byte("\r\n"))
	flush := func() {
		joined := text.String()
		if hasCRLF && strings.Contains(joined, "\r\n") {
			joined = strings.ReplaceAll(joined, "\r\n", "\n")
			p.crlf++
		}
		parts = append(parts, &hclsyntax.LiteralValueExpr{Val: cty.StringVal(joined)})
		text.Reset()
	}
	for _, part := range e.Parts {
		if piece, ok := part.(*hclsyntax.LiteralValueExpr); ok && piece.Val.Type() == cty.String {
			text.WriteString(piece.Val.AsString())
			continue
		}
		flush()
		parts = append(parts, part)
	}
	if flush(); len(parts) == 1 {
		p.expr(parts[0])
	} else if !p.modulePath(parts) {
		p.node("template", parts...)
	}
}

// object writes the items in order of their keys, if all of those are written out.
func (p *printer) object(e *hclsyntax.ObjectConsExpr, value func(hclsyntax.Expression)) {
	named := body{}
	for _, item := range e.Items {
		if key, ok := constantKey(item); ok {
			named[key] = item.ValueExpr
		}
	}
	p.write("{")
	if len(named) == len(e.Items) {
		for _, name := range sorted.Keys(named) {
			p.write(name)
			p.attribute(name, named[name], value)
		}
	} else {
		for _, item := range e.Items {
			if key, ok := constantKey(item); ok {
				p.write(key)
			} else {
				p.expr(item.KeyExpr)
			}
			value(item.ValueExpr)
		}
	}
	p.write("}")
}

func (p *printer) loop(e *hclsyntax.ForExpr, collection func(hclsyntax.Expression), value hclsyntax.Expression) {
	p.write("for")
	collection(e.CollExpr)
	p.bound = append(p.bound, e.KeyVar, e.ValVar)
	p.node(strconv.FormatBool(e.Group), e.KeyExpr, value, e.CondExpr)
	p.bound = p.bound[:len(p.bound)-2]
}

func (p *printer) reference(reference hcl.Traversal) {
	root := reference.RootName()
	name := traverse.NameAfter(root, reference)
	for i, variable := range slices.Backward(p.bound) {
		if variable == root {
			p.write("bound", strconv.Itoa(i))
			p.steps(reference[1:])
			return
		}
	}
	switch {
	case root == "path" && name == "module":
		p.files = p.files || !p.skipFiles
		p.write(root, name, p.at.localSource())
		return
	case root == "var" && name == p.subject && name != "":
		p.write("subject")
	case p.depth != shallow && p.follow(reference, false):
	case root == "module" && p.at.children[name] != nil, p.at.hasResource(root + "." + name):
		if p.write("object"); p.depth == shallow {
			p.reads = append(p.reads, root+"."+name)
		}
	case root == "var" && p.recordedName(p.at, name) != name:
		p.write(root)
		p.steps(hcl.Traversal{hcl.TraverseAttr{Name: p.recordedName(p.at, name)}})
	default:
		p.write(root)
		p.steps(reference[1:])
		return
	}
	p.steps(reference[2:])
}

func (p *printer) steps(traversal hcl.Traversal) {
	for _, step := range traversal {
		if index, ok := step.(hcl.TraverseIndex); ok && index.Key.Type() != cty.String {
			p.write("[", literal.Line.Value(index.Key))
		} else {
			p.write(".", traverse.Name(step))
			p.useAttribute(traverse.Name(step))
		}
	}
}

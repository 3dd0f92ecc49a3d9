package collapse

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/internal/sorted"
)

// prefix returns the prefix that spares the most copies a nested block with a name, or "".
func (w *wrapper) prefix() string {
	if w.call.Inherits != nil {
		return w.call.Inherits.Prefix.Value
	}
	votes := map[string]int{}
	for _, c := range w.going("") {
		if prefix, ok := strings.CutSuffix(c.name, c.baseName); ok {
			votes[prefix]++
		}
	}
	best := ""
	for _, prefix := range sorted.Keys(votes) {
		if votes[prefix] > max(votes[best], 1) {
			best = prefix
		}
	}
	return best
}

// isNested reports whether anything of a copy has to be said in a nested block.
func (c *copied) isNested(prefix string) bool {
	return len(c.drifts) > 0 || c.name != prefix+c.baseName
}

// selection returns the base's names that are inherited, and those that have to be left out.
func (w *wrapper) selection(kind, prefix string) (inherited, leftOut []string) {
	going, contested := map[string]bool{}, w.contested()
	for _, c := range w.going(kind) {
		going[c.baseName] = true
	}
	// A name needs no place in a list if it is not offered anyway. That holds for a
	// variable that the call sets, and for an output that the wrapper declares.
	names, hidden := sorted.Keys(w.call.Callee.Variables), func(name string) bool {
		argument := w.call.Arguments[name]
		if argument == nil || w.call.From != nil {
			return w.call.From != nil
		}
		return !contested[entry{kind, prefix + name}] || !slices.Contains(w.Reads(argument.Expr), prefix+name)
	}
	if kind == "output" {
		names, hidden = sorted.Keys(w.call.Callee.Outputs), func(name string) bool {
			isPrevious := w.call.Callee.Outputs[name].Current != nil // It goes wherever its current name does.
			return isPrevious || w.Outputs[prefix+name] != nil && !contested[entry{kind, prefix + name}]
		}
	}
	return sorted.Keys(going), slices.DeleteFunc(names, func(name string) bool { return going[name] || hidden(name) })
}

// inheritsBlock returns the block, not yet formatted.
func (r *rewriter) inheritsBlock() []line {
	var body []line
	if r.prefix != "" {
		body = fresh(fmt.Sprintf("prefix = %q", r.prefix))
	}
	for _, kind := range []string{"variable", "output"} {
		switch inherited, leftOut := r.selection(kind, r.prefix); {
		case kind == "variable" && r.call.From != nil:
			body = append(body, list("variables", nil)...)
		case len(leftOut) == 0:
		case len(leftOut) < len(inherited):
			body = append(body, list("except_"+kind+"s", leftOut)...)
		default:
			body = append(body, list(kind+"s", inherited)...)
		}
	}
	if body = r.appendNested(body); len(body) == 0 {
		return fresh("inherits {}")
	}
	return slices.Concat(fresh("inherits {"), body, fresh("}"))
}

// extendInherits adds the nested blocks to the inherits block among the lines of a call.
func (r *rewriter) extendInherits(d *document, call *hclsyntax.Block, lines []line) []line {
	b := call.Body.Blocks[slices.IndexFunc(call.Body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == "inherits" })]
	o, whole := d.open(b, nil), d.spanOf(b.Range())
	body := r.appendNested(o.body)
	if len(body) == len(o.body) {
		return lines
	}
	at := slices.IndexFunc(lines, func(l line) bool { return l.number == whole.first })
	return slices.Replace(lines, at, at+whole.last-whole.first+1, slices.Concat(o.head, body, o.tail)...)
}

// appendNested adds the nested blocks. A blank line stands between any two, unless both fit on one line.
func (r *rewriter) appendNested(body []line) []line {
	spaced := true
	for _, c := range r.going("") {
		if !c.isNested(r.prefix) {
			continue
		}
		nested := r.nestedBlock(c)
		if len(body) > 0 && (spaced || len(nested) > 1) {
			body = append(body, line{})
		}
		body, spaced = append(body, nested...), len(nested) > 1
	}
	return body
}

func list(argument string, names []string) []line {
	const widest = 80
	if len(names) == 0 {
		return fresh(argument + " = []")
	}
	if inline := `["` + strings.Join(names, `", "`) + `"]`; len(inline) <= widest {
		return fresh(argument + " = " + inline)
	}
	return fresh(argument+" = [", `"`+strings.Join(names, "\",\n\"")+`",`, "]")
}

// nestedBlock is the copy's own text, with all its comments, less what the base says too.
func (r *rewriter) nestedBlock(c *copied) []line {
	d, b := r.find(c.kind, c.name)
	fates := map[int]fate{}
	for name, attr := range b.Body.Attributes {
		if !slices.Contains(c.settings, name) {
			fates[attr.SrcRange.Start.Byte] = emptied
		}
	}
	for _, rule := range b.Body.Blocks {
		if !slices.ContainsFunc(c.rules, rule.Range().Overlaps) {
			fates[rule.TypeRange.Start.Byte] = emptied
		}
	}
	o := d.open(b, fates)

	var added []string
	if c.name != r.prefix+c.baseName {
		added = append(added, fmt.Sprintf("name = %q", c.name))
	}
	if c.required {
		added = append(added, "required = true")
	}
	oldLabel := d.source[b.TypeRange.Start.Byte:b.LabelRanges[0].End.Byte]
	head := strings.Replace(strings.Join(texts(o.head), "\n"), oldLabel, fmt.Sprintf("%s %q", c.kind, c.baseName), 1)
	body, tail := slices.Concat(added, texts(o.body)), strings.Join(texts(o.tail), "\n")
	all := slices.Concat([]string{head}, body, []string{tail})
	if len(body) == 1 && !hasComment(head+"\n"+body[0]) && len(head)+len(body[0]) < 100 {
		all = []string{head + " " + strings.TrimSpace(body[0]) + " " + strings.TrimSpace(tail)}
	}
	lines := fresh(slices.Concat(r.comments[c], all)...)
	for i := range lines {
		lines[i].nestedFor = c
	}
	return lines
}

func hasComment(text string) bool {
	return len(newDocument("", []byte(text)).comments) > 0
}

// find returns a block of the wrapper that is known to be in native syntax.
func (r *rewriter) find(kind, name string) (*document, *hclsyntax.Block) {
	at := r.Declarations(kind, name)[0].DefRange
	return r.document(at.Filename), r.blocks[at.Filename][at.Start.Byte]
}

package collapse

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"nigari/experiments"
	"nigari/internal/sorted"
)

// rewritten is a file as it will be.
type rewritten struct {
	*document
	result []line
}

func (f rewritten) bytes() []byte {
	var text []byte
	if len(f.result) > 0 && strings.HasPrefix(f.source, byteOrderMark) {
		text = []byte(byteOrderMark)
	}
	for _, l := range f.result {
		text = append(append(text, l.text...), l.end...)
	}
	return text
}

// isDeleted is true of a file with nothing left, unless it hides a .tf file of its name.
func (f rewritten) isDeleted() bool {
	if stem, hides := strings.CutSuffix(f.name, ".tofu"); hides {
		if _, err := os.Lstat(stem + ".tf"); err == nil {
			return false
		}
	}
	return len(f.result) == 0
}

// rewriter makes the files for one choice of the copies that go.
type rewriter struct {
	*wrapper
	prefix    string
	documents map[string]*document
	blocks    map[string]map[int]*hclsyntax.Block // by file and first byte
	results   map[string][]line

	// comments stood above a copy that moves, or on its argument.
	comments map[*copied][]string
}

// rewrite returns the files that change, by name.
func (w *wrapper) rewrite() []rewritten {
	if len(w.going("")) == 0 {
		return nil
	}
	r := &rewriter{w, w.prefix(), map[string]*document{}, map[string]map[int]*hclsyntax.Block{}, map[string][]line{}, map[*copied][]string{}}
	r.removeCopies()
	r.rewriteCall()
	r.addFlag()

	var files []rewritten
	for _, name := range sorted.Keys(r.results) {
		d, result := r.documents[name], r.results[name]
		for i := range result {
			if result[i].number == 0 {
				result[i].end = cmp.Or(d.lines[0].end, "\n")
			}
		}
		files = append(files, rewritten{d, result})
	}
	return files
}

func (r *rewriter) document(name string) *document {
	if r.documents[name] == nil {
		d := newDocument(name, r.sources[name].Bytes)
		r.documents[name], r.results[name], r.blocks[name] = d, slices.Clone(d.lines), map[int]*hclsyntax.Block{}
		for _, b := range r.body(name).Blocks {
			r.blocks[name][b.TypeRange.Start.Byte] = b
		}
	}
	return r.documents[name]
}

func (r *rewriter) body(name string) *hclsyntax.Body {
	return r.sources[name].Body.(*hclsyntax.Body)
}

func (r *rewriter) fate(c *copied) fate {
	if c.isNested(r.prefix) {
		return moved
	}
	return deleted
}

func (r *rewriter) removeCopies() {
	fates := map[string]map[int]fate{}
	for _, c := range r.going("") {
		d, b := r.find(c.kind, c.name)
		if fates[d.name] == nil {
			fates[d.name] = map[int]fate{}
		}
		fates[d.name][b.TypeRange.Start.Byte] = r.fate(c)
	}
	inBase, leads := r.baseComments(), map[string]map[int][]string{}
	for name := range fates {
		d := r.documents[name]
		r.results[name], leads[name] = d.prune(span{1, len(d.lines)}, r.body(name), fates[name], func(comment string) bool {
			return !slices.ContainsFunc(strings.Split(comment, "\n"), func(text string) bool { return !inBase[strings.TrimSpace(text)] })
		})
	}
	for _, c := range r.going("") {
		d, b := r.find(c.kind, c.name)
		r.comments[c] = leads[d.name][d.spanOf(b.Range()).first]
	}
}

// baseComments returns the lines of the base that start a comment, such as the
// headings that were copied along with its variables.
func (r *rewriter) baseComments() map[string]bool {
	found := map[string]bool{}
	for _, file := range r.call.Callee.Files {
		for text := range strings.Lines(strings.TrimPrefix(string(file.Bytes), byteOrderMark)) {
			if text = strings.TrimSpace(text); strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//") {
				found[text] = true
			}
		}
	}
	return found
}

func (r *rewriter) rewriteCall() {
	d, call := r.find("module", r.call.Name)
	forwards := slices.DeleteFunc(r.going("variable"), func(c *copied) bool { return c.transformed })
	fates := map[int]fate{}
	for _, c := range forwards {
		fates[c.argument.Range.Start.Byte] = r.fate(c)
	}
	o := d.open(call, fates)
	for _, c := range forwards {
		before, after := d.around(c.argument.Range)
		r.comments[c] = append(r.comments[c], o.leads[d.spanOf(c.argument.Range).first]...)
		if beside := strings.TrimSpace(before + after); beside != "" {
			r.comments[c] = append(r.comments[c], beside)
		}
	}
	if n := len(o.body); n > 0 && strings.TrimSpace(o.body[n-1].text) != "" {
		o.body = append(o.body, line{})
	}
	lines := slices.Concat(o.head, o.body, r.inheritsBlock(), o.tail)
	for i, text := range strings.Split(string(hclwrite.Format([]byte(strings.Join(texts(lines), "\n")))), "\n") {
		lines[i].text = text
	}

	whole := d.spanOf(call.Range())
	at := r.indexOf(d.name, whole.first)
	if !r.hasFlag() && r.flagList() == nil {
		flag := fresh("terraform { experiments = ["+string(experiments.ModuleInherits)+"] }", "")
		above := at // the comments on the call
		for above > 0 && d.isCommentLine(r.results[d.name][above-1]) {
			above--
		}
		r.results[d.name], at = slices.Insert(r.results[d.name], above, flag...), at+len(flag)
	}
	r.results[d.name] = slices.Replace(r.results[d.name], at, at+whole.last-whole.first+1, lines...)
}

// isCommentLine is false for a licence, which stays at the top of its file.
func (d *document) isCommentLine(l line) bool {
	comment, commented := d.comments[l.number]
	return commented && comment == strings.TrimSpace(l.text) && (d.joined[l.number] || !licence.MatchString(comment))
}

func (r *rewriter) indexOf(file string, number int) int {
	return slices.IndexFunc(r.results[file], func(l line) bool { return l.number == number })
}

func (r *rewriter) hasFlag() bool {
	return slices.Contains(r.Flags, experiments.ModuleInherits)
}

// flagList returns a list of experiments on one line, to which one more can be added, or nil.
func (r *rewriter) flagList() *hclsyntax.TupleConsExpr {
	for _, b := range r.Blocks {
		if (b.Type != "terraform" && b.Type != "language") || uneditable(hcl.Blocks{b}) != "" {
			continue
		}
		if attr := b.Body.(*hclsyntax.Body).Attributes["experiments"]; attr != nil {
			if list, ok := attr.Expr.(*hclsyntax.TupleConsExpr); ok && len(list.Exprs) > 0 && list.SrcRange.Start.Line == list.SrcRange.End.Line {
				return list
			}
		}
	}
	return nil
}

// addFlag extends a list of experiments. Without one, rewriteCall has added a block.
func (r *rewriter) addFlag() {
	list := r.flagList()
	if r.hasFlag() || list == nil {
		return
	}
	d, last := r.document(list.SrcRange.Filename), list.Exprs[len(list.Exprs)-1].Range()
	l := &r.results[d.name][r.indexOf(d.name, last.End.Line)]
	rest, _, _ := strings.Cut(d.source[last.End.Byte:], "\n")
	rest = strings.TrimSuffix(rest, "\r")
	l.text = strings.TrimSuffix(l.text, rest) + ", " + string(experiments.ModuleInherits) + rest
}

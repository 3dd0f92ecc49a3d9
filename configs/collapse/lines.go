package collapse

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const byteOrderMark = "\ufeff"

// document is a file as lines. Deleting whole lines leaves all other bytes as
// they were, which hclwrite, since it formats what it writes, would not.
type document struct {
	name   string
	source string
	lines  []line

	comments map[int]string // on each line that has some, whatever else it has
	joined   map[int]bool   // the lines at whose end a comment goes on
}

type line struct {
	text, end string
	number    int     // from 1 in the old file, and 0 if the line is new
	of        *copied // for a line of a nested block
}

func newDocument(name string, source []byte) *document {
	d := &document{name: name, source: string(source), comments: map[int]string{}, joined: map[int]bool{}}
	for whole := range strings.Lines(strings.TrimPrefix(d.source, byteOrderMark)) {
		text := strings.TrimSuffix(strings.TrimSuffix(whole, "\n"), "\r")
		d.lines = append(d.lines, line{text: text, end: whole[len(text):], number: len(d.lines) + 1})
	}
	tokens, _ := hclsyntax.LexConfig(source, name, hcl.InitialPos)
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenComment {
			continue
		}
		parts := strings.Split(strings.TrimRight(string(token.Bytes), "\r\n"), "\n")
		for i, part := range parts {
			n := token.Range.Start.Line + i
			d.comments[n], d.joined[n] = strings.TrimSpace(d.comments[n]+" "+part), i < len(parts)-1
		}
	}
	return d
}

// span is a run of lines, from first to last.
type span struct {
	first, last int
}

// spanOf includes the comments that share a line with a range.
func (d *document) spanOf(rng hcl.Range) span {
	s := span{rng.Start.Line, rng.End.Line}
	for d.joined[s.first-1] {
		s.first--
	}
	for d.joined[s.last] {
		s.last++
	}
	return s
}

func (d *document) slice(s span) []line {
	return d.lines[s.first-1 : s.last]
}

func texts(lines []line) []string {
	all := make([]string, len(lines))
	for i, l := range lines {
		all[i] = l.text
	}
	return all
}

// fate is what becomes of an argument or a block. A later one in this list
// leaves more for a comment to be about.
type fate int

const (
	deleted fate = iota
	moved        // to a nested block
	stays
)

// piece is an argument or block, a run of comment lines, or a blank line.
type piece struct {
	span
	isItem, isComment bool
	fate              fate
}

// pieces cuts a region up. fates has what does not stay, by the first byte of its name.
func (d *document) pieces(region span, body *hclsyntax.Body, fates map[int]fate) []piece {
	items := map[int]piece{}
	add := func(rng hcl.Range) {
		item := piece{span: d.spanOf(rng), isItem: true, fate: stays}
		if f, ok := fates[rng.Start.Byte]; ok {
			item.fate = f
		}
		items[item.first] = item
	}
	for _, attr := range body.Attributes {
		add(attr.SrcRange)
	}
	for _, b := range body.Blocks {
		add(b.Range())
	}
	var all []piece
	for n := region.first; n <= region.last; n = all[len(all)-1].last + 1 {
		_, commented := d.comments[n]
		switch item, isItem := items[n]; {
		case isItem:
			all = append(all, item)
		case commented && len(all) > 0 && all[len(all)-1].isComment:
			all[len(all)-1].last = n
		default:
			all = append(all, piece{span: span{n, n}, isComment: commented, fate: stays})
		}
	}
	return all
}

var licence = regexp.MustCompile(`(?i)copyright|spdx-`)

// prune returns the lines of a region that stay. It also returns the comments
// above each moved item, by the item's first line.
//
// A comment goes with what it is about. Directly above an item, that is the items
// up to the next blank line. Set apart, it is a heading: the items up to the next
// one. copied says whether the base has the same comment.
func (d *document) prune(region span, body *hclsyntax.Body, fates map[int]fate, copied func(comment string) bool) ([]line, map[int][]string) {
	all := d.pieces(region, body, fates)
	attached := func(i int) bool { return i+1 < len(all) && all[i+1].isItem }
	leads := map[int][]string{}
	whole := most(all)
	for i := range all {
		if !all[i].isComment {
			continue
		}
		end := i + 1
		for end < len(all) && (all[end].isItem || !attached(i) && (!all[end].isComment || attached(end))) {
			end++
		}
		comment := texts(d.slice(all[i].span))
		text := strings.Join(comment, "\n")
		about, hasItems := most(all[i+1:end]), slices.ContainsFunc(all[i+1:end], func(p piece) bool { return p.isItem })
		switch isHeader := all[i].first == 1; {
		case isHeader && licence.MatchString(text):
			all[i].fate = map[bool]fate{true: stays, false: deleted}[whole == stays]
		case attached(i) && all[i+1].fate == moved:
			all[i].fate, leads[all[i+1].first] = moved, comment
		case about < stays && copied(text):
			all[i].fate = deleted
		case isHeader && !attached(i) && whole != deleted: // It may be about the file.
		case hasItems && about == deleted:
			all[i].fate = deleted
		}
	}
	return d.remaining(all), leads
}

// most returns the fate that leaves the most of some items.
func most(pieces []piece) fate {
	result := deleted
	for _, p := range pieces {
		if p.isItem {
			result = max(result, p.fate)
		}
	}
	return result
}

// remaining leaves one blank line at most where something has gone, and none at either end.
func (d *document) remaining(all []piece) []line {
	var kept, blanks []line
	gap := false
	for _, p := range all {
		switch {
		case p.fate != stays:
			gap = true
		case !p.isItem && !p.isComment:
			blanks = append(blanks, d.slice(p.span)...)
		default:
			if gap {
				blanks = blanks[:min(len(blanks), len(kept), 1)]
			}
			kept, blanks, gap = append(append(kept, blanks...), d.slice(p.span)...), nil, false
		}
	}
	if !gap {
		kept = append(kept, blanks...)
	}
	return kept
}

// opened is a block taken apart, so that lines can be added to its body.
type opened struct {
	head, body, tail []line
	leads            map[int][]string
}

// open prunes a block's body. A block on one line is spread over three.
func (d *document) open(b *hclsyntax.Block, fates map[int]fate) opened {
	whole, opening, closing := d.spanOf(b.Range()), d.spanOf(b.OpenBraceRange), d.spanOf(b.CloseBraceRange)
	if opening.last < closing.first {
		body, leads := d.prune(span{opening.last + 1, closing.first - 1}, b.Body, fates, func(string) bool { return false })
		return opened{slices.Clone(d.slice(span{whole.first, opening.last})), body, d.slice(closing), leads}
	}
	before, after := d.around(b.Range())
	o := opened{
		head: fresh(before + d.source[b.TypeRange.Start.Byte:b.OpenBraceRange.End.Byte]),
		tail: fresh("}" + after),
	}
	if inner := strings.TrimSpace(d.source[b.OpenBraceRange.End.Byte:b.CloseBraceRange.Start.Byte]); inner != "" && len(fates) == 0 {
		o.body = fresh(inner)
	}
	return o
}

// around returns the comments and space that share lines with a range.
func (d *document) around(rng hcl.Range) (before, after string) {
	s := d.spanOf(rng)
	start, end := rng.Start.Byte, rng.End.Byte
	for range rng.Start.Line - s.first + 1 {
		start = max(strings.LastIndexByte(d.source[:start], '\n'), 0)
	}
	for range s.last - rng.End.Line + 1 {
		rest, _, _ := strings.Cut(d.source[end:], "\n")
		end = min(end+len(rest)+1, len(d.source))
	}
	return strings.TrimLeft(d.source[start:rng.Start.Byte], "\n"+byteOrderMark), strings.TrimRight(d.source[rng.End.Byte:end], "\r\n")
}

// fresh makes new lines, which take their ends from the file that they are put in.
func fresh(texts ...string) []line {
	var lines []line
	for _, text := range texts {
		for part := range strings.SplitSeq(text, "\n") {
			lines = append(lines, line{text: strings.TrimSuffix(part, "\r")})
		}
	}
	return lines
}

package collapse

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/twin"
)

// fate is what becomes of an argument or a block. They are ordered by how much
// remains, so the greatest fate among some items says whether a comment on them stays.
type fate int

const (
	deleted fate = iota // It goes, with its comments.
	moved               // It goes into a nested block, with its comments.
	emptied             // It goes, and its comments stay.
	stays
)

// piece is an argument or block, a run of comment lines, or a blank line.
type piece struct {
	span
	isItem, isComment bool
	fate              fate
}

// pieces cuts a region of a body into pieces. fates has the items that do not stay, by their first byte.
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

// describesModule reports whether a comment that starts on a line is the header that terraform-docs publishes.
func (d *document) describesModule(number int) bool {
	return number == 1 && twin.Of(d.name) == "main.tf" && strings.HasPrefix(d.comments[1], "/**")
}

// prune returns the lines of a region that stay. It also returns the comments
// above each moved item, by the item's first line.
//
// A comment goes with what it is about. Directly above an item, that is the items
// up to the next blank line. Set apart, it is a heading: the items up to the next
// heading. inBase says whether the base has the same comment.
func (d *document) prune(region span, body *hclsyntax.Body, fates map[int]fate, inBase func(comment string) bool) ([]line, map[int][]string) {
	all := d.pieces(region, body, fates)
	attached := func(i int) bool { return i+1 < len(all) && all[i+1].isItem }
	leads := map[int][]string{}
	whole := greatestFate(all)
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
		about, hasItems := greatestFate(all[i+1:end]), slices.ContainsFunc(all[i+1:end], func(p piece) bool { return p.isItem })
		switch isHeader := all[i].first == 1; {
		case d.describesModule(all[i].first):
		case isHeader && licence.MatchString(text):
			all[i].fate = map[bool]fate{true: stays, false: deleted}[whole == stays]
		case attached(i) && all[i+1].fate == moved:
			all[i].fate, leads[all[i+1].first] = moved, comment
		case about < stays && inBase(text):
			all[i].fate = deleted
		case isHeader && !attached(i) && whole != deleted: // It may be about the file.
		case hasItems && about == deleted:
			all[i].fate = deleted
		}
	}
	return d.remaining(all), leads
}

// greatestFate returns the greatest fate of the items among some pieces.
func greatestFate(pieces []piece) fate {
	result := deleted
	for _, p := range pieces {
		if p.isItem {
			result = max(result, p.fate)
		}
	}
	return result
}

// remaining returns the lines that stay. Where something has gone, it leaves at most
// one blank line, and none at the start or the end.
func (d *document) remaining(all []piece) []line {
	var kept, blanks []line
	gap := false
	for _, p := range all {
		lines := d.slice(p.span)
		if p.fate == emptied {
			lines = d.commentsIn(p.span)
		}
		switch {
		case p.fate < emptied || len(lines) == 0:
			gap = true
		case !p.isItem && !p.isComment:
			blanks = append(blanks, lines...)
		default:
			if gap {
				blanks = blanks[:min(len(blanks), len(kept), 1)]
			}
			kept, blanks, gap = append(append(kept, blanks...), lines...), nil, false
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
	leads            map[int][]string // the comments above each moved item, by the item's first line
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
	} else if slices.Contains(slices.Collect(maps.Values(fates)), emptied) {
		within := newDocument("", []byte(inner))
		o.body = within.commentsIn(span{1, len(within.lines)})
	}
	return o
}

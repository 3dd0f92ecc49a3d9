package collapse

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/internal/source"
	"nigari/configs/secrets"
)

// diff returns a unified diff, with secret values blanked. It needs no search for
// common lines, because each line of a result has its number in the old file.
func (w *wrapper) diff(files []rewritten, after *source.Module) string {
	var oldSecrets, newSecrets secrets.Ledger
	w.RecordSecrets(&oldSecrets)
	after.RecordSecrets(&newSecrets)
	var text strings.Builder
	for _, f := range files {
		target := "b/" + filepath.ToSlash(f.name)
		if f.isDeleted() {
			target = "/dev/null"
		}
		fmt.Fprintf(&text, "--- a/%s\n+++ %s\n", filepath.ToSlash(f.name), target)
		writeHunks(&text, f.diffLines(shown(&oldSecrets, f.name, []byte(f.source)), shown(&newSecrets, f.name, f.bytes())))
	}
	return text.String()
}

// shownLine is a line as it is in the file, and as it may be printed.
type shownLine struct {
	actual, printed string
}

func shown(ledger *secrets.Ledger, name string, text []byte) []shownLine {
	var lines []shownLine
	for actual := range strings.Lines(string(text)) {
		lines = append(lines, shownLine{actual, actual})
	}
	whole := hcl.Range{Filename: name, End: hcl.Pos{Byte: len(text)}}
	if blanked := ledger.Blank(text, whole, hcl.Range{}); blanked != nil { // It has as many lines.
		for i, printed := range strings.Split(blanked.Code, "\n") {
			if printed != strings.TrimRight(lines[i].actual, "\r\n") {
				lines[i].printed = printed + "\n"
			}
		}
	}
	return lines
}

// diffLine is a line of a diff, with how many lines of each side come before it.
type diffLine struct {
	sign          byte
	text          string
	before, after int
}

func (f rewritten) diffLines(old, fresh []shownLine) []diffLine {
	var all []diffLine
	i, j := 0, 0
	advance := func(toOld, toNew int) {
		for ; i < toOld; i++ {
			all = append(all, diffLine{'-', old[i].printed, i, j})
		}
		for ; j < toNew; j++ {
			all = append(all, diffLine{'+', fresh[j].printed, i, j})
		}
	}
	for at, l := range f.result {
		if l.number > 0 && old[l.number-1] == fresh[at] {
			advance(l.number-1, at)
			all = append(all, diffLine{' ', old[i].printed, i, j})
			i, j = i+1, j+1
		}
	}
	advance(len(old), len(fresh))
	return all
}

func writeHunks(text *strings.Builder, all []diffLine) {
	const context = 3
	isChange := func(s diffLine) bool { return s.sign != ' ' }
	for {
		first := slices.IndexFunc(all, isChange)
		if first < 0 {
			return
		}
		last := first
		for i := first; i < len(all) && i <= last+2*context+1; i++ {
			if isChange(all[i]) {
				last = i
			}
		}
		end := min(last+context+1, len(all))
		hunk := all[max(first-context, 0):end]
		fmt.Fprintf(text, "@@ -%s +%s @@\n", extent(hunk, hunk[0].before, '+'), extent(hunk, hunk[0].after, '-'))
		for _, s := range hunk {
			// The carriage return stays, so that the diff applies to the file.
			content := strings.TrimRight(s.text, "\r\n")
			text.WriteString(string(s.sign) + source.Printable(content) + s.text[len(content):])
			if !strings.HasSuffix(s.text, "\n") {
				text.WriteString("\n\\ No newline at end of file\n")
			}
		}
		all = all[end:]
	}
}

// extent gives the start and length of one side of a hunk, which lacks the lines with the other's sign.
func extent(hunk []diffLine, before int, other byte) string {
	length := 0
	for _, s := range hunk {
		if s.sign != other {
			length++
		}
	}
	return fmt.Sprintf("%d,%d", before+min(length, 1), length)
}

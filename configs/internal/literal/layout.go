package literal

import (
	"math"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Layout says where lines break.
type Layout struct {
	// An object, or a list, stays on one line if its items take at most this many bytes.
	objectWidth, listWidth int

	// formatted is true if the result is indented and aligned as "tofu fmt" would.
	formatted bool

	// levels, unless it is zero, is how many nested levels may break lines. Whatever lies deeper stays on
	// one line, since its indentation would otherwise grow with the square of the depth.
	levels int
}

var (
	// Code is for generated files, which are formatted as a whole afterwards.
	Code = Layout{objectWidth: 60, listWidth: 80, levels: 16}

	// Listing is for people. Each attribute has its own line, unless the whole value is a small, flat object.
	Listing = Layout{listWidth: math.MaxInt, formatted: true}

	// Line breaks no line.
	Line = Layout{objectWidth: math.MaxInt, listWidth: math.MaxInt}
)

// inner returns the layout for the parts of a value or type.
func (l Layout) inner() Layout {
	if l.levels == 1 {
		return Line
	}
	l.levels = max(l.levels-1, 0)
	return l
}

// smallObject is the size, in bytes, up to which Listing puts a flat object on one line.
const smallObject = 60

// Enclose writes the items of a list, or the arguments of a function, between start and end.
func (l Layout) Enclose(start, end string, items ...string) string {
	if line := strings.Join(items, ", "); len(line) <= l.listWidth && (l.formatted || !strings.Contains(line, "\n")) {
		return start + line + end
	}
	return start + "\n" + strings.Join(items, ",\n") + ",\n" + end
}

// Object writes a constructor from items of the form "key = value".
func (l Layout) Object(items []string) string {
	if len(items) == 0 {
		return "{}"
	}
	if line := strings.Join(items, ", "); len(line) <= l.objectWidth && !strings.Contains(line, "\n") {
		return "{ " + line + " }"
	}
	return "{\n" + strings.Join(items, "\n") + "\n}"
}

func (l Layout) finish(text string) string {
	if !l.formatted || !strings.Contains(text, "\n") {
		return text
	}
	return string(hclwrite.Format([]byte(text)))
}

func (l Layout) finishValue(text string, val cty.Value) string {
	text = l.finish(text)
	if l.formatted && len(text) <= smallObject && strings.HasPrefix(text, "{\n") && strings.Count(text, "\n") == val.LengthInt()+1 {
		return Line.value(val)
	}
	return text
}

package template

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"
)

// The limits, which docs/template.md lists. Together maxNesting and maxDepth
// keep the stack well below the size at which Go ends the process.
const (
	maxSize    = 10 << 20 // bytes of one template
	maxNesting = 512      // brackets, directives and chained operators
	maxPieces  = 5_000    // of a string inside an interpolation, which hcl joins in quadratic time

	// These count from the outermost call.
	maxDepth   = 100
	maxCalls   = 100_000
	maxTraffic = 256 << 20 // bytes that nested calls take and return
)

func limitf(format string, limit int) *message {
	return &message{fmt.Sprintf(format, limit)}
}

var (
	errSize    = limitf("The template is larger than the size limit of %d MiB. Split it, or pass bulk text in as a value", maxSize>>20)
	errNesting = limitf("The template passes the nesting limit: brackets, directives and chained operators may be %d deep. Compute part of it outside, and pass the result in", maxNesting)
	errPieces  = limitf("A string or heredoc inside an interpolation passes the limit of %d lines and escapes. Move it out of the interpolation", maxPieces)
	errDepth   = limitf("Templates call one another beyond the depth limit of %d calls, so one probably calls itself without end.\n\n"+
		"A condition does not stop that, because both of its branches are evaluated. Let it choose the text instead:\n"+
		"    ${template(n > 0 ? self : \"\", { self = self, n = n - 1 })}\nThat ends at the empty template", maxDepth)
	errCalls   = limitf("The template passes the limit of %d nested calls in total. Look for one that calls itself more than once", maxCalls)
	errTraffic = limitf("Nested template calls pass the limit of %d MiB of arguments and results in total. Look for a value that grows with each call", maxTraffic>>20)
)

// budget is what one outermost call has used. A limit that is hit stays hit, so
// that try and untaken branches cannot turn it into endless retries.
type budget struct {
	depth, calls, traffic int
	exceeded              *message
}

func (b *budget) check() {
	switch {
	case b.exceeded != nil:
	case b.depth > maxDepth:
		b.exceeded = errDepth
	case b.calls > maxCalls:
		b.exceeded = errCalls
	case b.traffic > maxTraffic:
		b.exceeded = errTraffic
	}
}

// carry adds the rough size of values to the traffic.
func (b *budget) carry(values ...cty.Value) {
	const perValue = 64
	for _, val := range values {
		if b.check(); b.exceeded != nil {
			return
		}
		b.traffic += perValue
		switch val, _ = val.Unmark(); {
		case val.IsNull() || !val.IsKnown():
		case val.Type() == cty.String:
			b.traffic += len(val.AsString())
		case val.CanIterateElements():
			b.carry(val.AsValueSlice()...)
		}
	}
	b.check()
}

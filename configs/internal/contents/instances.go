package contents

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/internal/literal"
	"nigari/configs/internal/traverse"
	"nigari/internal/sorted"
)

// mostKeys is how many instances of one block are listed. The keys of more count as unknown.
const mostKeys = 1000

func (m recorder) instances(b body, values evaluators) Instances {
	var in Instances
	var expr hclsyntax.Expression
	for by, stated := range map[string]hclsyntax.Expression{byCount: b[byCount], byForEach: b[byForEach], byEnabled: b.lifecycle()[byEnabled]} {
		if stated != nil {
			in.By, expr = by, stated
		}
	}
	if expr == nil {
		return in
	}
	// Other keys are other addresses, whichever layer they come from.
	p := m.printer(m.at, throughLocals)
	if in.By == byForEach {
		p.depth = throughVariables
		p.keys(expr)
	} else {
		p.expr(expr)
	}
	in.Source, in.Fingerprint = m.shown(expr, p.gaps), hashOf(p.text)
	if in.Keys = keysOf(in.By, values.byDefault.value(expr)); in.Keys != nil {
		in.Constant = keysOf(in.By, values.forAll.value(expr)) != nil
	}
	if !in.Constant {
		if in.By != byForEach {
			p = m.printer(m.at, throughVariables)
			p.expr(expr)
			in.Arguments = hashOf(p.text)
		}
		in.Inputs, in.decider = sorted.Keys(p.uses.inputs), &decider{m.at, expr, p.uses}
	}
	in.AtMostOne = in.By == byCount && m.at.isAtMostOne(expr, map[string]bool{})
	return in
}

// keysOf returns nil if the keys are not known.
func keysOf(by string, val cty.Value) []string {
	keys := []string{}
	switch ty := val.Type(); {
	case !val.IsKnown() || val.IsNull():
		return nil
	case by == byEnabled && ty == cty.Bool:
		if val.True() {
			keys = append(keys, "")
		}
	case by == byCount && ty == cty.Number && val.LessThanOrEqualTo(cty.NumberIntVal(mostKeys)).True():
		count, _ := val.AsBigFloat().Int64()
		for i := range count {
			keys = append(keys, fmt.Sprintf("[%d]", i))
		}
	case by == byForEach && (ty.IsMapType() || ty.IsObjectType() || ty.IsSetType() && val.IsWhollyKnown()) && val.LengthInt() <= mostKeys:
		for key := range val.Elements() {
			if key.IsNull() || key.Type() != cty.String {
				return nil
			}
			keys = append(keys, "["+literal.Quote(key.AsString())+"]")
		}
	default:
		return nil
	}
	return keys
}

// isAtMostOne recognises a count such as var.create ? 1 : 0. It remembers its answers for locals in known.
func (s *site) isAtMostOne(expr hclsyntax.Expression, known map[string]bool) bool {
	if e, ok := unwrap(expr).(*hclsyntax.ConditionalExpr); ok {
		return s.isAtMostOne(e.TrueResult, known) && s.isAtMostOne(e.FalseResult, known)
	}
	if reference := referenceIn(expr); len(reference) == 2 {
		name := traverse.NameAfter("local", reference)
		if _, seen := known[name]; !seen && s.Locals[name] != nil {
			known[name] = false
			known[name] = s.isAtMostOne(toNative(s.Locals[name]), known)
		}
		return known[name]
	}
	val, _ := expr.Value(nil)
	return val.RawEquals(cty.Zero) || val.RawEquals(cty.NumberIntVal(1))
}

// keys returns the keys that a caller gets by default, or nil if they are not known.
func (in Instances) keys() []string {
	if in.By == "" {
		return []string{""}
	}
	return in.Keys
}

func (in Instances) isConstant() bool {
	return in.By == "" || in.Constant
}

// takes reports whether a key is of the kind that the block's instances have.
func (in Instances) takes(key string) bool {
	switch in.By {
	case byCount:
		return key != "" && !strings.HasPrefix(key, `["`)
	case byForEach:
		return strings.HasPrefix(key, `["`)
	}
	return key == ""
}

// onlyKey returns the key that an object with no other claim should get, if there is a clear one.
func (in Instances) onlyKey() (string, bool) {
	switch {
	case in.By == byCount:
		return "[0]", true
	case in.By != byForEach:
		return "", true
	case in.Constant && len(in.Keys) == 1:
		return in.Keys[0], true
	}
	return "", false
}

// String is the argument, or empty if there is none.
func (in Instances) String() string {
	if in.By == "" {
		return ""
	}
	return in.By + " = " + in.Source
}

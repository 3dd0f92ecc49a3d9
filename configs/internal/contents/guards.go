package contents

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/internal/source"
	"nigari/internal/sorted"
)

func (m recorder) flags(of string, set map[string]bool) {
	for _, kind := range sorted.Keys(set) {
		if set[kind] {
			m.Guards = append(m.Guards, Guard{Of: of, Kind: kind})
		}
	}
}

func (m recorder) conditions(of string, b body, kinds ...string) {
	for _, kind := range kinds {
		for _, nested := range b.blocks(kind) {
			if condition := nested["condition"]; condition != nil {
				m.noteSecretCondition(m.at, of, placed{m.at, condition.Range()}, condition)
				m.guard(of, kind, m.at, condition)
			}
		}
	}
}

// guard records a condition, which may be written in a layer below the module.
func (m recorder) guard(of, kind string, at *site, condition hclsyntax.Expression) {
	p := m.printer(at, throughLocals)
	if m.secretConditions[placed{at, condition.Range()}] ||
		slices.ContainsFunc(condition.Variables(), func(t hcl.Traversal) bool { return m.namesSecret(at, t) }) {
		p.least = suspected
	}
	p.expr(condition)
	g := Guard{Of: of, Kind: kind, Source: m.shown(condition, p.gaps), Fingerprint: hashOf(p.text)}
	if m.noteGaps(of, p.gaps); kind == "postcondition" || kind == "prevent_destroy" {
		m.addValues(&g, at, condition, p.least)
	}
	m.Guards = append(m.Guards, g)
}

// shown returns an expression's text on one line, unless it may hold a secret.
func (r *Reader) shown(expr hclsyntax.Expression, found gaps) string {
	rng := expr.Range()
	if found.secret && holdsLiteral(expr) {
		return source.Hidden
	}
	text := string(rng.SliceBytes(r.sources[rng.Filename].Bytes))
	var decoded string
	if strings.HasSuffix(rng.Filename, ".json") && json.Unmarshal([]byte(text), &decoded) == nil {
		if inner := unwrap(expr).Range(); inner.Start.Byte > rng.Start.Byte+1 && strings.HasPrefix(decoded, "${") {
			text = strings.TrimSuffix(decoded[len("${"):], "}")
		}
	}
	return source.OneLine(strings.ReplaceAll(text, "\r\n", "\n"))
}

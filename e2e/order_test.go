package e2e

import (
	"fmt"
	"testing"
)

// TestResultsDoNotDependOnTheOrder takes a generated configuration through edits with Nigari, and with
// its build that visits vertices in an adversarial order. They differ if the graph lacks an edge.
func TestResultsDoNotDependOnTheOrder(t *testing.T) {
	eachSeed(t, 4, []string{"applied", "destroyed", "left a deposed object"}, func(t *trial) {
		newPair(t, candidate, candidateAdversary).history(2, func() *plainConfig {
			c := t.generator(0).plainConfig()
			t.generator(400).addIdioms(c)
			t.generator(300).addMissedReads(c)
			return c
		})
	})
}

// missedReadings are ways to read an output of a call, O, for which stock's graph has no edge.
// Stock disagrees with itself about them, so it cannot be the reference.
var missedReadings = map[repetition][]string{
	single:  {`O["%s"].text`},
	enabled: {`O["%s"].text`},
	keyed:   {`O.a.%s.text`, `O.a["%s"].text`, `lookup(O.a, "%s").text`},
}

// addMissedReads gives each call readers of those kinds: a resource, and in the root module an import block.
// Now and then a call also reads an output of its own, which no order can wait for.
func (g generator) addMissedReads(c *plainConfig) {
	for _, m := range c.modules {
		m.blocks = append(m.blocks, fixed(`locals { constant = "constant" }
			variable "loop" { default = 0 }
			output "known" { value = { text = local.constant } }
			output "made" { value = { text = nonsensitive(sensitive(var.typed.size)) } }
			output "looped" { value = { text = var.loop } }`))
		for _, call := range m.present(moduleKind) {
			choice, name := g.Int(), call.name
			read := func(output string) source {
				return func() string {
					forms := missedReadings[call.repetition]
					if call.removed || len(forms) == 0 {
						return `"gone"`
					}
					return fmt.Sprintf(`try(%s%s, "too early")`, call.address(), fmt.Sprintf(forms[choice%len(forms)][len("O"):], output))
				}
			}
			if g.oneIn(2) {
				m.blocks = append(m.blocks, sourcef("resource \"test_thing\" \"reads_"+name+"\" {\nname = \"reader\"\nvalue = %s\n}", read("made")))
			}
			if m == c.root() && g.oneIn(2) {
				m.blocks = append(m.blocks, sourcef("resource \"terraform_data\" \""+name+"\" {}\nimport {\nto = terraform_data."+name+"\nid = %s\n}", read("known")))
			}
			if g.oneIn(4) {
				call.arguments = append(call.arguments, sourcef("loop = length([%s])", read("looped")))
			}
		}
	}
}

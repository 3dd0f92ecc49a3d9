package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestPoliciesAgreeWithTheModel applies a chain of wrappers with resource blocks, and then plans other values, whole or in part.
// Nigari must do what the model does, also in an adversarial order, and so must the plain HCL on another engine.
func TestPoliciesAgreeWithTheModel(t *testing.T) {
	engines := peers(t)
	goals := []string{"Policy", "required", "protected", "update", "delete", "remove", "refused in part"}
	eachSeed(t, 4, goals, func(t *trial) {
		g, engine := t.generator(1), engines[t.seed%2]
		c := g.policyChain(1+int(t.seed%3), t.seed%2 == 1)
		files := c.files()
		t.tellFiles(nil, files)
		dir := writeFiles(t.T, files)
		t.must(dir, "get", "-json")
		plain := expanded(t.T, dir, engine)
		t.must(dir, append([]string{"apply", "-auto-approve", "-json"}, appliedValues.arguments()...)...)
		state, err := os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
		if err != nil {
			t.Fatal(err)
		}
		writeInto(t.T, plain, map[string]string{"terraform.tfstate": string(state)})

		for i := range 8 {
			p := g.policyPlan(c, t.seed%2 == 1)
			want := c.predict(p)
			got := planPolicy(t, []string{candidate, candidateAdversary}[i%2], dir, p, g.pick("0", "1", "2", "3", "5", "6"))
			if !slices.Equal(got.refusals, want.refusals) || len(want.refusals) == 0 && !slices.Equal(got.changes, want.changes) {
				t.Fatalf("Nigari gives\n%+v\nand the model\n%+v", got, want)
			}
			for _, line := range slices.Concat(got.refusals, got.changes) {
				t.reach(strings.Fields(line)[0])
			}
			if want.differsInPlainHCL {
				continue
			}
			if len(want.refusals) > 0 && len(p.options) > 0 {
				t.reach("refused in part")
			}
			// In plain HCL one refusal may keep another from being found, and a postcondition does not name its instance.
			got = planPolicy(t, engine.binary, plain, p, "")
			isUnwanted := func(refusal string) bool {
				return !slices.ContainsFunc(want.refusals, func(wanted string) bool { return strings.HasPrefix(wanted, refusal) })
			}
			if slices.ContainsFunc(got.refusals, isUnwanted) || len(got.refusals) == 0 && len(want.refusals) > 0 ||
				len(want.refusals) == 0 && !slices.Equal(got.changes, want.changes) {
				t.Fatalf("%s gives\n%+v\nand the model\n%+v", engine, got, want)
			}
		}
	})
}

func (g generator) policyPlan(c *policyChain, portable bool) policyPlan {
	p := policyPlan{policyValues: g.policyValues(c), planned: func(policyResource) bool { return true }}
	chosen := oneOf(g, c.resources)
	address, isChosen := chosen.address(), func(r policyResource) bool { return r.name == chosen.name }
	if chosen.call == "many" {
		address, isChosen = "module.many", func(r policyResource) bool { return r.call == "many" }
	}
	switch choice := g.IntN(8); {
	case choice < 3:
		p.options, p.planned = []string{"-target=" + c.basePath() + address}, isChosen
	case choice == 3 && !portable:
		p.options, p.planned = []string{"-exclude=" + c.basePath() + address}, func(r policyResource) bool { return !isChosen(r) }
	case choice == 4:
		// A destroy first plans the same values as usual, where an instance that they remove is protected too.
		p.destroy, p.off, p.many = true, nil, appliedValues.many
	}
	return p
}

var policyRefusals = map[string]*regexp.Regexp{
	"$1 $2":        regexp.MustCompile(`^(Policy \d\.\d\.)(?:\s+This postcondition was checked for (\S+)\.)?`),
	"required $1":  regexp.MustCompile(`(?:must have|requires) an instance of (\S+),`),
	"protected $1": regexp.MustCompile(`^Resource (?:instance )?(\S+) has (?:lifecycle\.)?prevent_destroy set`),
}

// planPolicy returns what a binary's plan does. An error of another kind is among the refusals as it is.
func planPolicy(t *trial, binary, dir string, p policyPlan, order string) policyOutcome {
	args := slices.Concat([]string{"plan", "-json"}, p.arguments(), p.options)
	if p.destroy {
		args = append(args, "-destroy")
	}
	t.tell("$ NIGARI_ORDER=%s %s %s", order, filepath.Base(binary), strings.Join(args, " "))
	out, _, _ := runWith(t.T, []string{"CHECKPOINT_DISABLE=1", "NIGARI_ORDER=" + order}, binary, dir, args...)
	var o policyOutcome
	for _, d := range diagnostics(t.T, out, "error") {
		refusal := d.Summary + ": " + d.Detail
		for template, pattern := range policyRefusals {
			if found := pattern.FindStringSubmatchIndex(d.Detail); found != nil {
				refusal = string(pattern.ExpandString(nil, template, d.Detail, found))
			}
		}
		o.refusals = append(o.refusals, refusal)
	}
	for line := range bytes.Lines(out) {
		var message struct {
			Type   string
			Change struct {
				Action   string
				Resource struct{ Addr string }
			}
		}
		if decode(t.T, line, &message); message.Type == "planned_change" {
			o.changes = append(o.changes, message.Change.Action+" "+message.Change.Resource.Addr)
		}
	}
	o.refusals = slices.Compact(slices.Sorted(slices.Values(o.refusals)))
	slices.Sort(o.changes)
	return o
}

// TestDiffSeesEditsOfPolicies edits one setting at a time. If the model then plans anything differently,
// "tofu interface -diff" must list a change, and if a plan is no longer refused, one that weakens.
func TestDiffSeesEditsOfPolicies(t *testing.T) {
	eachSeed(t, 3, []string{"differs", "weakened"}, func(t *trial) {
		g := t.generator(1)
		c := g.policyChain(1+int(t.seed%3), false)
		t.tellFiles(nil, c.files())
		earlier := writeFiles(t.T, c.files())
		t.must(earlier, "get", "-json")
		for range 10 {
			next, isGuard := g.editPolicy(c)
			var differs, weakened bool
			for range 100 {
				p := g.policyPlan(c, false)
				was, is := c.predict(p), next.predict(p)
				wasRefused, isRefused := len(was.refusals) > 0, len(is.refusals) > 0
				differs = differs || wasRefused != isRefused || !isRefused && !slices.Equal(was.changes, is.changes)
				weakened = weakened || wasRefused && !isRefused && isGuard
			}
			if !differs {
				continue
			}
			t.reach(map[bool]string{true: "weakened", false: "differs"}[weakened])
			t.tellFiles(c.files(), next.files())
			later := writeFiles(t.T, next.files())
			t.must(later, "get", "-json")
			var listed struct{ Changes []struct{ Risk string } }
			decode(t.T, t.must(later, "interface", "-json", "-fail-on=destroy", "-diff="+earlier), &listed)
			if len(listed.Changes) == 0 || weakened && !slices.Contains(listed.Changes, struct{ Risk string }{"weaken"}) {
				t.Fatalf("a plan differs, and is weakened: %t; -diff lists %v", weakened, listed.Changes)
			}
		}
	})
}

// editPolicy returns a copy of a chain with one edit, which may change nothing. isGuard is false for an edit that
// lets a plan pass by changing what it does, and not what is checked.
func (g generator) editPolicy(c *policyChain) (next *policyChain, isGuard bool) {
	next, isGuard = &policyChain{layers: slices.Clone(c.layers), resources: c.resources}, true
	l := &next.layers[g.IntN(len(c.layers))]
	l.blocks = slices.Clone(l.blocks)
	switch b := &l.blocks[g.IntN(len(l.blocks))]; g.IntN(7) {
	case 0:
		l.limit += 2
	case 1:
		b.postcondition = !b.postcondition
	case 2:
		b.required = !b.required
	case 3:
		b.keep, isGuard = !b.keep, false
	case 4:
		b.protect = g.pick("", "true", "prod")
	case 5:
		b.track, isGuard = nil, false
	case 6:
		if len(b.track)+len(b.ignore) == 0 {
			b.label = "*data." + oneOf(g, c.resources).name // which no other block has
		}
	}
	return next, isGuard
}

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestNoFlagsAgreeWithStock takes a generated configuration through edits, with
// each binary in a folder and state of its own, and compares them at every command.
func TestNoFlagsAgreeWithStock(t *testing.T) {
	goals := []string{
		"applied", "applied with a log", "applied in part", "refused", "failed in apply", "moved", "destroyed",
		"removed a variable", "hid a reference", "left a deposed object", "missed a key",
	}
	eachSeed(t, 7, goals, func(t *trial) {
		newPair(t, stock, candidate).history(4, func() *plainConfig {
			c := t.generator(0).plainConfig()
			t.generator(400).addIdioms(c)
			return c
		})
	})
}

// history applies a configuration and then some edits of it. For an even seed it ends with a plan in which keys
// are missing, and a destroy. For an odd one it ends with replacements that fail to destroy the old objects, and then a move.
func (p *pair) history(edits uint64, generate func() *plainConfig) {
	// Sources are closures, which cannot be copied. So an edit that is
	// refused is undone by generating the configuration again without it.
	var kept []uint64
	replay := func(steps ...uint64) *plainConfig {
		c := generate()
		for _, step := range steps {
			if step == 1 {
				p.generator(step).shrink(c)
			} else {
				p.generator(step).edit(c)
			}
		}
		return c
	}
	if !p.step(p.generator(100), replay(), wholeApply) {
		p.Fatal("the generated configuration is refused")
	}
	for step := uint64(1); step <= edits; step++ {
		if tried := append(slices.Clone(kept), step); p.step(p.generator(100+step), replay(tried...), anyApply) {
			kept = tried
		}
	}
	c := replay(kept...)
	if p.seed%2 == 0 {
		c.inputs["text"] = `"three"`
		p.step(p.generator(199), c, wholeApply)
		p.step(p.generator(200), replay(kept...), wholeDestroy)
		return
	}
	c.inputs["text"], c.inputs["keys"], c.inputs["protect"] = `"last"`, `["a", "b", "c"]`, "false"
	p.step(p.generator(200), c, failedDestroys)
	if things := c.root().present(thingKind); len(things) > 0 {
		p.generator(201).move(c.root(), things[len(things)-1])
	}
	p.step(p.generator(201), c, wholeApply)
}

// pair runs two binaries side by side. The first is the reference.
type pair struct {
	*trial
	binaries  [2]string
	commands  uint64 // how many have run, which varies the adversary's order
	dirs      [2]string
	env       []string
	files     map[string]string
	installed string
}

// noInterimState keeps a slow apply from saving its state on the way, which would raise the serial.
const noInterimState = "TF_STATE_PERSIST_INTERVAL=3600"

func newPair(t *trial, reference, other string) *pair {
	dir, err := builtProvider()
	if err != nil {
		t.Fatal(err)
	}
	// An override needs no init, and spares each run the provider's checksum.
	settings := writeFiles(t.T, map[string]string{"tofurc": fmt.Sprintf("provider_installation {\ndev_overrides { %q = %q }\n}\n", providerSource, dir)})
	return &pair{
		trial:    t,
		binaries: [2]string{reference, other},
		dirs:     [2]string{t.TempDir(), t.TempDir()},
		env:      []string{"TF_CLI_CONFIG_FILE=" + filepath.Join(settings, "tofurc"), "TF_DISABLE_PLUGIN_TLS=1", noInterimState},
	}
}

func (p *pair) write(c *plainConfig) {
	files := c.files()
	p.tell("\n# Next step")
	p.tellFiles(p.files, files)
	for name := range p.files {
		if _, ok := files[name]; !ok {
			p.tell("$ rm %s", name)
			for _, dir := range p.dirs {
				if err := os.Remove(filepath.Join(dir, name)); err != nil {
					p.Fatal(err)
				}
			}
		}
	}
	for _, dir := range p.dirs {
		writeInto(p.T, dir, files)
	}
	if p.files = files; c.calls() != p.installed {
		p.installed = c.calls()
		p.compare(nil, messages, "get", "-json")
	}
}

type stepKind int

const (
	wholeApply stepKind = iota
	anyApply
	wholeDestroy
	failedDestroys
)

// step plans and applies a configuration, and reports whether the reference accepted the plan.
func (p *pair) step(g generator, c *plainConfig, kind stepKind) bool {
	p.write(c)
	var env, options []string
	if g.oneIn(4) {
		env = []string{"TF_LOG=" + g.pick("trace", "debug"), "TF_LOG_PATH=tofu.log"}
	}
	logged, partial := env != nil, false
	switch choice := g.IntN(12); {
	case kind == wholeDestroy:
		options = []string{"-destroy"}
	case kind == failedDestroys:
		env = append(env, "TEST_PROVIDER_FAIL=^destroy")
	case kind == wholeApply:
	case choice < 3:
		options, partial = []string{g.pick("-target=", "-exclude=") + g.target(c.root())}, true
	case choice < 6:
		env = append(env, "TEST_PROVIDER_FAIL="+g.failures(c))
	case choice == 6:
		options = []string{g.pick("-refresh=false", "-refresh-only", "-parallelism=1")}
	}

	if p.hasDeposed() {
		// OpenTofu counts changes by address, and so at times misses one if two objects of an instance change at once.
		env = append(env, "TF_CLI_ARGS_apply=-parallelism=1")
	}

	if kind == wholeApply || g.oneIn(4) {
		p.compare(env, graphLines, "graph", "-type="+g.pick("plan", "plan", "plan", "plan-destroy"))
	}
	var out, planned string
	var applied bool
	if g.oneIn(3) {
		out, applied = p.compare(env, messages, append([]string{"apply", "-json", "-auto-approve"}, options...)...)
	} else {
		var ok bool
		planned, ok = p.compare(env, messages, append([]string{"plan", "-json", "-out=plan"}, options...)...)
		if out = planned; ok {
			p.compare(env, planJSON, "show", "-json", "plan")
			if g.oneIn(2) {
				p.compare(env, graphLines, "graph", "-plan=plan")
			}
			out, applied = p.compare(env, messages, "apply", "-json", "plan")
		}
	}
	accepted := applied || strings.Contains(out, `"type":"apply_start"`)
	for goal, reached := range map[string]bool{
		"applied":               applied && kind == anyApply,
		"applied with a log":    applied && logged,
		"applied in part":       applied && partial,
		"refused":               !accepted,
		"failed in apply":       strings.Contains(out, "Failed as asked"),
		"moved":                 applied && strings.Contains(planned+out, `"previous_resource"`),
		"removed a variable":    strings.Contains(out, "Invalid value for prevent_destroy"),
		"hid a reference":       applied && strings.Contains(p.files["main.tf"]+p.files["middle/main.tf"], `dynamic "jar"`),
		"left a deposed object": p.hasDeposed(),
		"missed a key":          strings.Contains(out, `"summary":"Invalid index"`),
		"destroyed":             applied && kind == wholeDestroy,
	} {
		if reached {
			p.reach(goal)
		}
	}
	return accepted
}

func (p *pair) hasDeposed() bool {
	state, _ := os.ReadFile(filepath.Join(p.dirs[0], "terraform.tfstate")) // There is none at first.
	return strings.Contains(string(state), `"deposed"`)
}

// observed is all that a command leaves for a user to see.
type observed struct {
	Succeeded bool
	Output    []string
	Stderr    string
	State     []string
}

// compare runs a command with both binaries, and returns the reference's output and success.
func (p *pair) compare(env []string, normalise func(*testing.T, []byte) []string, args ...string) (string, bool) {
	var seen [2]observed
	var printed [2][]byte
	if p.commands++; p.binaries[1] == candidateAdversary {
		env = append(slices.Clone(env), fmt.Sprint("NIGARI_ORDER=", p.seed*101+p.commands))
	}
	command := strings.Join(slices.Concat(env, []string{"tofu"}, args), " ")
	p.tell("$ %s", command)
	for i, binary := range p.binaries {
		out, stderr, ok := runWith(p.T, slices.Concat(p.env, env), binary, p.dirs[i], args...)
		state, _ := os.ReadFile(filepath.Join(p.dirs[i], "terraform.tfstate")) // There is none at first.
		printed[i], seen[i] = out, observed{ok, normalise(p.T, out), string(stderr), stateJSON(p.T, state)}
	}
	if !seen[0].Succeeded {
		p.tell("# the reference fails: %s%s", errorSummaries(p.T, printed[0]), seen[0].Stderr)
	}
	if diff := cmp.Diff(seen[0], seen[1]); diff != "" {
		p.Fatalf("%s differs (-%s +%s):\n%s", command, filepath.Base(p.binaries[0]), filepath.Base(p.binaries[1]), diff)
	}
	return string(printed[0]), seen[0].Succeeded
}

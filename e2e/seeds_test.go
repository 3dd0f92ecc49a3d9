package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// candidate is the binary that generated tests try. NET_TOFU names another,
// to see whether they catch its faults, or whether stock agrees with itself.
var candidate = cmp.Or(os.Getenv("NET_TOFU"), nigari)

// candidateAdversary is the candidate's build with an adversarial order, which lies beside it.
var candidateAdversary = candidate + "-adversary"

// trial is the run of one seed. It keeps a story of what it did, to print if it fails.
type trial struct {
	*testing.T
	seed    uint64
	story   strings.Builder
	reached *sync.Map
}

// eachSeed tries the first few seeds, or as many as NET_SEEDS says, or just NET_SEED.
//
// Between them the trials must reach each goal. Otherwise a generator whose
// every configuration is refused, for one, would pass without testing anything.
func eachSeed(t *testing.T, few uint64, goals []string, try func(*trial)) {
	t.Parallel()
	setting := func(name string, unset uint64) uint64 {
		n, err := strconv.ParseUint(cmp.Or(os.Getenv(name), fmt.Sprint(unset)), 10, 64)
		if err != nil {
			t.Fatalf("%s must be a number: %v", name, err)
		}
		return n
	}
	first, count := setting("NET_SEED", 0), setting("NET_SEEDS", few)
	if os.Getenv("NET_SEED") != "" {
		count = 1
	}
	var reached sync.Map
	t.Cleanup(func() {
		for _, goal := range goals {
			if _, ok := reached.Load(goal); !ok && count >= few && !t.Failed() {
				t.Errorf("no seed reached %q: the generator has lost its balance", goal)
			}
		}
	})
	for seed := first; seed < first+count; seed++ {
		t.Run(fmt.Sprint(seed), func(one *testing.T) {
			one.Parallel()
			tr := &trial{T: one, seed: seed, reached: &reached}
			defer func() {
				if one.Failed() {
					one.Logf("Run this again with: NET_SEED=%d go test ./e2e -run '^%s$'\n%s", seed, t.Name(), &tr.story)
				}
			}()
			try(tr)
		})
	}
}

// generator returns one of the seed's independent streams of choices.
func (t *trial) generator(stream uint64) generator {
	return generator{rand.New(rand.NewPCG(t.seed, stream))}
}

func (t *trial) reach(goal string) { t.reached.Store(goal, true) }

func (t *trial) tell(format string, args ...any) { fmt.Fprintf(&t.story, format+"\n", args...) }

// tellFiles adds the files that are new or changed to the story, as a txtar archive has them.
func (t *trial) tellFiles(before, after map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if after[name] != before[name] {
			t.tell("-- %s --\n%s", name, strings.TrimSpace(after[name]))
		}
	}
}

// must runs a command that takes -json, and returns its output if it succeeds.
func (t *trial) must(dir string, args ...string) []byte {
	t.Helper()
	out, ok := t.try(dir, args...)
	if !ok {
		t.Fatalf("tofu %v failed: %q", args, diagnostics(t.T, out, "error"))
	}
	return out
}

func (t *trial) try(dir string, args ...string) ([]byte, bool) {
	t.Helper()
	t.tell("$ tofu %s", strings.Join(args, " "))
	return run(t.T, candidate, dir, args...)
}

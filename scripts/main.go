// Command scripts applies, exports, builds, tests and releases the patch series.
// The Makefile calls it from the root of the project; docs/patches.md is its manual.
package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// Arguments come through the environment, where make puts the variables of its
// command line, so no shell reads them.
var commands = map[string]func(*project) error{
	"adversary":     (*project).adversary,
	"apply":         (*project).apply,
	"build":         (*project).build,
	"demo":          (*project).demo,
	"discard":       (*project).discard,
	"dist":          func(p *project) error { return p.dist(os.Getenv("PLATFORMS")) },
	"export":        (*project).export,
	"footprint":     func(p *project) error { return p.footprint(os.Stdout) },
	"install":       func(p *project) error { return p.install(os.Getenv("PREFIX")) },
	"lint":          (*project).lint,
	"standalone":    (*project).standalone,
	"stock":         (*project).stock,
	"test-patches":  (*project).testPatches,
	"test-race":     (*project).testRace,
	"test-upstream": (*project).testUpstream,
	"upgrade":       func(p *project) error { return p.upgrade(os.Getenv("TO")) },
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 1 || commands[args[0]] == nil {
		return fmt.Errorf("usage: go run ./scripts %s", strings.Join(slices.Sorted(maps.Keys(commands)), "|"))
	}
	p, err := openProject()
	if err != nil {
		return err
	}
	return commands[args[0]](p)
}

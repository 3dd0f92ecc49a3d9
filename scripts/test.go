package main

import (
	"errors"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

// coreSuites are the upstream suites that talk to loopback only. Those of the
// remote backends, cloud and key providers look for real services.
var coreSuites = []string{
	"./internal/addrs/...", "./internal/backend/local/...", "./internal/checks/...", "./internal/command/...",
	"./internal/configs/...", "./internal/dag/...", "./internal/initwd/...", "./internal/lang/...",
	"./internal/moduletest/...", "./internal/plans/...", "./internal/refactoring/...", "./internal/repl/...",
	"./internal/states/...", "./internal/tofu/...", "./cmd/tofu/...",
}

// failOnStock are the upstream tests that fail without our patches too.
var failOnStock = []string{
	"TestModuleInstaller_symlink",        // a module archive holds no symbolic links
	"TestFileExists",                     // root can read the file that should be unreadable
	"TestHelperProgramCredentialsSource", // a module archive drops its script's execute bit
}

func (p *project) testUpstream() error {
	if err := p.apply(); err != nil {
		return err
	}
	p.say("Running upstream's core suites on the patched tree. This takes about ten minutes.")
	return p.testInTree(coreSuites, "-timeout=30m", "-skip="+exactly(failOnStock))
}

var tofuSetting = regexp.MustCompile(`^(TF|TOFU|OPENTOFU|TERRAFORM|OTEL)_`)

// testInTree runs go test in the patched tree, without the user's settings for
// tofu. Upstream's tests start tofu with their own environment and compare all
// that it prints, and some go to the network when TF_ACC is set.
func (p *project) testInTree(packages []string, flags ...string) error {
	cmd := p.goInTree(slices.Concat([]string{"test"}, flags, packages)...)
	cmd.Env = append(slices.DeleteFunc(cmd.Env, tofuSetting.MatchString), "TF_CLI_CONFIG_FILE="+os.DevNull)
	return stream(cmd)
}

var testFunction = regexp.MustCompile(`(?m)^func (Test\w+)\(`)

// testPatches runs the tests in the files that the series adds, and no others.
func (p *project) testPatches() error {
	if err := p.apply(); err != nil {
		return err
	}
	files, err := p.changedFiles("A", "*_test.go")
	if err != nil {
		return err
	}
	var names []string
	for _, file := range files {
		source, err := os.ReadFile(p.path(treeDir, file))
		if err != nil {
			return err
		}
		for _, match := range testFunction.FindAllSubmatch(source, -1) {
			names = append(names, string(match[1]))
		}
	}
	if len(names) == 0 {
		return errors.New("the series adds no tests")
	}
	return p.testInTree(packagesOf(files), "-run="+exactly(names))
}

// changedFiles lists the files matching pattern that differ from the release
// in one of the ways that filter names, as in "git diff --diff-filter".
func (p *project) changedFiles(filter, pattern string) ([]string, error) {
	out, err := p.git("diff", "--name-only", "--no-renames", "--diff-filter="+filter, upstreamTag, "--", pattern)
	return strings.Fields(out), err
}

func packagesOf(files []string) []string {
	var packages []string
	for _, file := range files {
		packages = append(packages, "./"+path.Dir(file))
	}
	slices.Sort(packages)
	return slices.Compact(packages)
}

func exactly(names []string) string {
	return "^(" + strings.Join(names, "|") + ")$"
}

package main

import (
	"errors"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
)

// coreSuites are the upstream suites that talk to loopback only. Those of the
// remote backends, cloud and key providers look for real services.
var coreSuites = []string{
	"./internal/addrs/...", "./internal/backend/local/...", "./internal/checks/...", "./internal/command/...",
	"./internal/configs/...", "./internal/dag/...", "./internal/initwd/...", "./internal/instances/...",
	"./internal/lang/...", "./internal/logging/...", "./internal/moduletest/...", "./internal/plans/...",
	"./internal/plugin/convert", "./internal/plugin6/convert", "./internal/plugins",
	"./internal/refactoring/...", "./internal/repl/...", "./internal/states/...", "./internal/tofu/...", "./cmd/tofu/...",
}

// raceSuites are the core suites of the packages to which patches add concurrent code.
var raceSuites = []string{
	"./internal/dag/...", "./internal/instances/...", "./internal/lang/...", "./internal/logging/...",
	"./internal/plans/...", "./internal/states/...", "./internal/tofu/...",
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
	return stream(p.testInTree(coreSuites, "-timeout=30m", "-skip="+exactly(failOnStock)))
}

// testRace runs under the race detector the tests of our packages in the binary,
// the tests that the series adds, and raceSuites.
func (p *project) testRace() error {
	if err := p.apply(); err != nil {
		return err
	}
	ours := []string{"test", "-race"}
	for _, folder := range linkedFolders {
		ours = append(ours, "./"+folder+"/...")
	}
	added, err := p.addedTests("-race")
	if err != nil {
		return err
	}
	p.say("Running tests under the race detector. This needs a C compiler, and the first run compiles OpenTofu anew.")
	for _, cmd := range []*exec.Cmd{
		goCommand(p.root, "off", ours...),
		added,
		p.testInTree(raceSuites, "-race", "-timeout=60m", "-skip="+exactly(failOnStock)),
	} {
		cmd.Env = append(cmd.Env, "CGO_ENABLED=1") // The detector needs cgo, which the Makefile turns off.
		if err := stream(cmd); err != nil {
			return err
		}
	}
	return nil
}

var tofuSetting = regexp.MustCompile(`^(NIGARI|TF|TOFU|OPENTOFU|TERRAFORM|OTEL)_`)

// testInTree prepares go test to run in the patched tree, without the user's
// settings for tofu. Upstream's tests start tofu with their own environment and
// compare all that it prints, and some go to the network when TF_ACC is set.
func (p *project) testInTree(packages []string, flags ...string) *exec.Cmd {
	cmd := p.goInTree(slices.Concat([]string{"test"}, flags, packages)...)
	cmd.Env = append(slices.DeleteFunc(cmd.Env, tofuSetting.MatchString), "TF_CLI_CONFIG_FILE="+os.DevNull)
	return cmd
}

var testFunction = regexp.MustCompile(`(?m)^func (Test\w+)\(`)

func (p *project) testPatches() error {
	if err := p.apply(); err != nil {
		return err
	}
	cmd, err := p.addedTests()
	if err != nil {
		return err
	}
	return stream(cmd)
}

// addedTests prepares a run of the tests in the files that the series adds, and no others.
func (p *project) addedTests(flags ...string) (*exec.Cmd, error) {
	files, err := p.changedFiles("A", "*_test.go")
	if err != nil {
		return nil, err
	}
	var names []string
	for _, file := range files {
		source, err := os.ReadFile(p.path(treeDir, file))
		if err != nil {
			return nil, err
		}
		for _, match := range testFunction.FindAllSubmatch(source, -1) {
			names = append(names, string(match[1]))
		}
	}
	if len(names) == 0 {
		return nil, errors.New("the series adds no tests")
	}
	return p.testInTree(packagesOf(files), append(flags, "-run="+exactly(names))...), nil
}

// changedFiles lists the files matching pattern that differ from the release
// in one of the ways that filter names, as in "git diff --diff-filter".
func (p *project) changedFiles(filter, pattern string) ([]string, error) {
	out, err := p.git("diff", "--name-only", "-z", "--no-renames", "--diff-filter="+filter, upstreamTag, "--", pattern)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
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

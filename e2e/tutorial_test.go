package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const tutorialPage = "docs/tutorial.md"

// tutorialBlock matches a fenced block with its language, and the file that the sentence before it ends with, as in "`main.tf`:".
var tutorialBlock = regexp.MustCompile("(?ms)(?:`([^`\n]+)`:\n\n)?^```(\\w*)\n(.*?)^```$")

// TestTutorialRunsAsWritten does what a reader does. It saves each hcl block, makes the change in each
// diff block, and runs the commands in each console block, whose output must be what the page shows.
func TestTutorialRunsAsWritten(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(filepath.Join(root, tutorialPage))
	if err != nil {
		t.Fatal(err)
	}
	dir, commands := t.TempDir(), 0
	for _, block := range tutorialBlock.FindAllStringSubmatch(string(page), -1) {
		switch file, language, text := block[1], block[2], block[3]; {
		case language == "hcl" && file != "":
			// A reader's editor creates no folder, so neither does this.
			if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		case language == "diff" && file != "":
			applyShownDiff(t, filepath.Join(dir, file), text)
		case language == "console":
			commands += runShownCommands(t, dir, text)
		default:
			t.Fatalf("this block is neither a console block, nor follows the name of its file and a colon:\n%s", block[0])
		}
	}
	if commands == 0 {
		t.Error("found no command in the tutorial")
	}
}

// applyShownDiff edits a file by a diff that has no headers or line numbers.
func applyShownDiff(t *testing.T, file, diff string) {
	t.Helper()
	var before, after string
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	replaceOnce(t, file, before, after)
}

func replaceOnce(t *testing.T, file, before, after string) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil || strings.Count(string(text), before) != 1 {
		t.Fatalf("%s does not hold this exactly once (%v):\n%s", file, err, before)
	}
	if err := os.WriteFile(file, []byte(strings.Replace(string(text), before, after, 1)), 0o644); err != nil {
		t.Fatal(err)
	}
}

// runShownCommands runs the commands of a console block, and returns how many there are.
// A command may fail only if the page shows an error, or goes on to show its exit status.
func runShownCommands(t *testing.T, dir, block string) int {
	t.Helper()
	steps, status := strings.Split("\n"+block, "\n$ ")[1:], 0
	for i, step := range steps {
		command, shown, _ := strings.Cut(step, "\n")
		var printed string
		printed, status = shell(t, dir, fmt.Sprintf("(exit %d); %s", status, command))
		if !shownOutput(shown).MatchString(strings.TrimSpace(printed)) {
			t.Fatalf("$ %s\nprinted:\n%s\nbut the page shows:\n%s", command, printed, shown)
		}
		showsStatus := i+1 < len(steps) && strings.HasPrefix(steps[i+1], "echo $?")
		if !showsStatus && (status != 0) != strings.Contains(shown, "Error: ") {
			t.Fatalf("$ %s\nexited with %d:\n%s", command, status, printed)
		}
	}
	return len(steps)
}

// shownOutput returns a pattern for the output that a page shows, in which "..." stands for any text.
func shownOutput(shown string) *regexp.Regexp {
	parts := regexp.MustCompile(`\n?\.\.\.`).Split(strings.TrimSpace(shown), -1)
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(part)
	}
	return regexp.MustCompile(`(?s)\A` + strings.Join(parts, ".*") + `\z`)
}

// shell runs a command line with the binaries in bin/ on its PATH, and returns all that it printed and its exit status.
func shell(t *testing.T, dir, command string) (printed string, status int) {
	t.Helper()
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir = dir
	cmd.Env = slices.Concat(isolated, []string{
		"HOME=" + t.TempDir(), "PATH=" + filepath.Dir(nigari) + string(os.PathListSeparator) + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@invalid", "GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@invalid",
	})
	out, err := cmd.CombinedOutput()
	if exit := (*exec.ExitError)(nil); err != nil && !errors.As(err, &exit) {
		t.Fatalf("%s: %v", command, err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// upgrade rebases the series onto another release, and moves the pin. The pin
// and patches/ change last, so until then "make discard" undoes everything.
func (p *project) upgrade(version string) error {
	if !strings.HasPrefix(version, "v") {
		return errors.New(`name the release by its tag, as in "make upgrade TO=vX.Y.Z". The pin is at ` + p.upstream.Version)
	}
	next, err := download(p.root, upstreamModule+"@"+version)
	if err != nil {
		return fmt.Errorf("%w\nCheck that OpenTofu has a release %s. Nothing has changed", err, version)
	}
	if next.Version == p.upstream.Version {
		p.say("The pin is at " + next.Version + " already.")
		return nil
	}
	if err := p.applySeries(); err != nil {
		return err
	}
	if !p.startsFrom(next.Version) {
		if err := p.rebase(next); err != nil {
			return err
		}
	}
	if dirty, err := p.isDirty(); err != nil {
		return err
	} else if dirty || p.isMidway() {
		return fmt.Errorf("the upgrade is not finished.\n"+upgradeHelp, next.Version)
	}
	// Resolving a conflict can leave commits that no export takes. Say so while the pin has not moved.
	if _, err := p.formatSeries(next.Version); err != nil {
		return fmt.Errorf("%w, and then \"make upgrade TO=%s\" again", err, next.Version)
	}
	if err := p.movePin(next); err != nil {
		return err
	}
	p.upstream = next
	if _, err := p.git("tag", "--force", upstreamTag, next.Version); err != nil {
		return err
	}
	if err := p.exportSeries(""); err != nil {
		return err
	}
	p.say("The pin is at " + next.Version + `. Run ".ci/run", correct the version in the docs, and commit.`)
	return nil
}

// rebase commits the next release without a parent, tags it with its version,
// and replays the series on it.
func (p *project) rebase(next release) error {
	if err := p.verifySeries(); err != nil {
		return err
	}
	p.say("Rebasing the series onto OpenTofu " + next.Version + ".")
	if err := p.gitEach([]string{"switch", "--quiet", "--orphan", "next"}, []string{"clean", "--quiet", "--force", "-dx"}); err != nil {
		return err
	}
	if err := os.CopyFS(p.path(treeDir), os.DirFS(next.Dir)); err != nil {
		return err
	}
	if err := p.commitRelease(next.Version, next.Version); err != nil {
		return err
	}
	if err := p.gitEach([]string{"switch", "--quiet", "nigari"}, []string{"branch", "--delete", "--force", "next"}); err != nil {
		return err
	}
	if _, err := p.git("rebase", "--onto", next.Version, upstreamTag); err == nil || !p.isMidway() {
		return err
	}
	subject, subjectErr := p.git("log", "-1", "--format=%s", "REBASE_HEAD")
	files, filesErr := p.git("diff", "--name-only", "--diff-filter=U")
	conflict := fmt.Errorf("the patch %[2]q conflicts with OpenTofu %[1]s in:\n%[3]s\n\n"+upgradeHelp, next.Version, subject, files)
	return errors.Join(conflict, subjectErr, filesErr)
}

// movePin makes go.mod require the release, and take its versions and
// replacements for every module that both use.
func (p *project) movePin(next release) error {
	mod, err := readGoMod(next.Dir)
	if err != nil {
		return err
	}
	edit := []string{"mod", "edit", "-require=" + upstreamModule + "@" + next.Version}
	for _, module := range mod.Require {
		edit = append(edit, "-droprequire="+module.Path)
	}
	ours, err := readGoMod(p.root)
	if err != nil {
		return err
	}
	for _, r := range ours.Replace {
		if !slices.ContainsFunc(mod.Replace, func(kept replacement) bool { return kept.Old == r.Old }) {
			edit = append(edit, "-dropreplace="+r.Old.String())
		}
	}
	for _, r := range mod.Replace {
		edit = append(edit, "-replace="+r.Old.String()+"="+r.New.String())
	}
	before, err := os.ReadFile(p.path("go.mod"))
	if err != nil {
		return err
	}
	for _, args := range [][]string{edit, {"mod", "tidy"}} {
		if _, err := output(goCommand(p.root, "off", args...)); err != nil {
			return errors.Join(err, os.WriteFile(p.path("go.mod"), before, 0o644))
		}
	}
	return nil
}

const upgradeHelp = `To go on, resolve the conflict in ` + treeDir + `, and run there:
  git add --all && git rebase --continue
When the rebase has ended, run "make upgrade TO=%[1]s" again.
To go back, run "make discard". The pin and patches/ have not changed`

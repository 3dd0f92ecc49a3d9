package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var errUpgrading = errors.New(treeDir + ` is on its way to another release. Finish with the same "make upgrade", or go back with "make discard"`)

// export writes the tree's commits to patches/.
func (p *project) export() error {
	st, err := p.readStamp()
	if err != nil {
		return err
	}
	if st == (stamp{}) {
		return errors.New(`there is no ` + treeDir + ` to export. Run "make apply" first`)
	}
	old, err := p.readSeries()
	if err != nil {
		return err
	}
	if st.Series != old.digest() || st.Upstream != p.upstream.Version {
		return errors.New(`patches/ or the pin has changed since the series was applied, and an export would undo that. Run "make apply" first`)
	}
	return p.exportSeries(st.Failed)
}

// exportSeries overwrites patches/. failed names a patch that did not apply, if any.
func (p *project) exportSeries(failed string) error {
	s, err := p.formatSeries()
	if err != nil {
		return err
	}
	if failed != "" && len(s) == 0 {
		return fmt.Errorf(`patches/%s was not mended, and an export would erase the series. Run "make discard" to try again`, failed)
	}
	if err := p.writeSeries(s); err != nil {
		return err
	}
	p.say(fmt.Sprintf("Exported %d patches.", len(s)))
	return p.writeStamp(s, "")
}

// blobHashes matches the lines that would change a patch whenever an earlier
// one touches the same file.
var blobHashes = regexp.MustCompile(`(?m)^index [0-9a-f]+\.\.[0-9a-f]+.*\n`)

// formatSeries renders the tree's commits as patches named after their subjects.
func (p *project) formatSeries() (series, error) {
	commits, err := p.commits()
	if err != nil {
		return nil, err
	}
	if p.isMidway() {
		return nil, errors.New(`a "git am" or "git rebase" has stopped in ` + treeDir + `. Finish it there, then run "make export"`)
	}
	if dirty, err := p.isDirty(); err != nil {
		return nil, err
	} else if dirty {
		return nil, errors.New(treeDir + ` has uncommitted changes. Commit or stash them there, then run "make export"`)
	}
	var s series
	for _, commit := range commits {
		subject, err := p.git("log", "-1", "--format=%f", commit)
		if err != nil {
			return nil, err
		}
		name := strings.ToLower(subject) + ".patch"
		if slices.ContainsFunc(s, func(other patch) bool { return other.name == name }) {
			return nil, fmt.Errorf(`two commits in %s would both be patches/%s. Reword or squash one with "git rebase -i %s"`, treeDir, name, upstreamTag)
		}
		text, err := output(p.gitCommand("format-patch", "-1", "--stdout", "--keep-subject", "--zero-commit", "--no-signature", "--no-stat", "--no-renames", commit))
		if err != nil {
			return nil, err
		}
		s = append(s, patch{name, blobHashes.ReplaceAllString(text, "")})
	}
	return s, nil
}

// commits lists the commits on top of the release, oldest first.
// During an upgrade that range would hold the next release itself.
func (p *project) commits() ([]string, error) {
	if !p.startsFrom(upstreamTag) {
		return nil, errUpgrading
	}
	out, err := p.git("rev-list", "--reverse", upstreamTag+"..HEAD")
	return strings.Fields(out), err
}

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

// apply makes the tree hold the series as commits, and makes it buildable.
func (p *project) apply() error {
	if err := p.applySeries(); err != nil {
		return err
	}
	if !p.startsFrom(upstreamTag) {
		p.say("Note: " + errUpgrading.Error() + ".")
	}
	return p.writeWorkspace()
}

// applyExported is apply, but refuses a tree that holds anything else than patches/.
func (p *project) applyExported() error {
	if err := p.apply(); err != nil {
		return err
	}
	return p.verifySeries()
}

// applySeries leaves alone a tree that already started from this series, with
// whatever work it holds.
func (p *project) applySeries() error {
	s, err := p.readSeries()
	if err != nil {
		return err
	}
	st, err := p.readStamp()
	if err != nil {
		return err
	}
	if st.Upstream == p.upstream.Version && st.Series == s.digest() && st.Failed == "" {
		return nil
	}
	if err := p.resetTree(st); err != nil {
		return err
	}
	p.say(fmt.Sprintf("Applying %d patches.", len(s)))
	if len(s) == 0 {
		return p.writeStamp(s, "")
	}
	return p.commitSeries(s)
}

// commitSeries hands all patches to one "git am", so that "git am --continue"
// after a mended patch applies the rest.
func (p *project) commitSeries(s series) error {
	dir, err := os.MkdirTemp(p.path(treeDir, ".git"), "mails")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	args := amArgs()
	for i, each := range s {
		mail, err := p.mail(each)
		if err != nil {
			return err
		}
		file := filepath.Join(dir, strconv.Itoa(i))
		if err := os.WriteFile(file, []byte(mail), 0o644); err != nil {
			return err
		}
		args = append(args, file)
	}
	if _, err := p.git(args...); err != nil {
		return p.failedPatch(s, err)
	}
	return p.writeStamp(s, "")
}

// amArgs applies patches exactly as they are written.
func amArgs() []string {
	return []string{"am", "--quiet", "--keep", "--keep-cr", "--whitespace=nowarn"}
}

// resetTree brings the tree to the unpatched release, unless that loses work.
func (p *project) resetTree(st stamp) error {
	if st == (stamp{}) {
		return p.createTree()
	}
	switch work, err := p.hasWork(st); {
	case err != nil:
		return err
	case work && st.Failed != "":
		return fmt.Errorf("patches/%s did not apply, and %s holds work on it.\n%s", st.Failed, treeDir, conflictHelp)
	case work:
		return errors.New(divergedHelp)
	}
	if st.Upstream != p.upstream.Version {
		if err := os.RemoveAll(p.path(treeDir)); err != nil {
			return err
		}
		return p.createTree()
	}
	if p.isMidway() {
		if _, err := p.git("am", "--quit"); err != nil {
			return err
		}
	}
	_, err := p.git("checkout", "--quiet", "-B", "nigari", upstreamTag)
	return err
}

// failedPatch records and explains where "git am" stopped.
func (p *project) failedPatch(s series, cause error) error {
	applied, err := p.commits(upstreamTag)
	if err != nil {
		return err
	}
	name := s[min(len(applied), len(s)-1)].name
	if err := p.writeStamp(s, name); err != nil {
		return err
	}
	return fmt.Errorf("patches/%s does not apply to OpenTofu %s.\n%w\n\n%s", name, p.upstream.Version, cause, conflictHelp)
}

// verifySeries checks that apply, then export, would change no byte.
func (p *project) verifySeries() error {
	want, err := p.readSeries()
	if err != nil {
		return err
	}
	got, err := p.formatSeries(upstreamTag)
	if err != nil {
		return err
	}
	if got.digest() != want.digest() {
		return errors.New(`patches/ is not what the commits in ` + treeDir + ` export to. Run "make export"`)
	}
	return nil
}

// The first command also writes the patch's new files, and --force adds those
// that upstream's .gitignore matches.
const conflictHelp = `To mend it, in ` + treeDir + `:
  git apply --reject .git/rebase-apply/patch
  (make the edits that the *.rej files show, and delete those files)
  git add --all --force && git am --continue
Then run "make export". To start over instead, correct the patch in its folder and run "make discard".`

const divergedHelp = `patches/ or the pin has changed, and ` + treeDir + ` holds work that was not exported. Neither was touched.
To keep the work: commit it there, save it with "git format-patch -o DIR", run "make discard", then "git am" it.
To drop the work: run "make discard"`

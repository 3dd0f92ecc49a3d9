package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
)

// upstreamTag marks the tree's first commit, which is the unpatched release.
const upstreamTag = "upstream"

const stampFile = treeDir + "/.git/nigari.json"

// stamp records the last apply or export. Whatever the tree holds beyond it
// is somebody's work.
type stamp struct {
	Upstream string // the release that the tree copies
	Series   string // the digest of patches/
	Head     string // the commit at which it ended
	Failed   string // the patch that did not apply, if any
}

// readStamp returns the zero stamp if there is no tree.
func (p *project) readStamp() (stamp, error) {
	var st stamp
	if !exists(p.path(treeDir)) {
		return st, nil
	}
	data, err := os.ReadFile(p.path(stampFile))
	if err != nil {
		return st, errors.New(treeDir + ` was not set up completely. Save anything you need from it, then run "make discard"`)
	}
	return st, json.Unmarshal(data, &st)
}

func (p *project) writeStamp(s series, failed string) error {
	head, err := p.git("rev-parse", "HEAD")
	if err != nil {
		return err
	}
	data, err := json.Marshal(stamp{p.upstream.Version, s.digest(), head, failed})
	if err != nil {
		return err
	}
	return os.WriteFile(p.path(stampFile), data, 0o644)
}

// createTree copies the release and commits it.
func (p *project) createTree() error {
	p.say("Copying OpenTofu " + p.upstream.Version + " to " + treeDir + ".")
	if err := os.CopyFS(p.path(treeDir), os.DirFS(p.upstream.Dir)); err != nil {
		return err
	}
	if err := p.gitEach(
		[]string{"init", "--quiet", "--initial-branch=nigari"},
		[]string{"config", "user.name", "Nigari"},
		[]string{"config", "user.email", "nigari@invalid"},
		[]string{"config", "gc.auto", "0"},
	); err != nil {
		return err
	}
	return p.commitRelease(p.upstream.Version, upstreamTag)
}

// commitRelease commits and tags the tree's files, which are an unpatched release.
func (p *project) commitRelease(version, tag string) error {
	return p.gitEach(
		[]string{"add", "--all", "--force"},
		[]string{"commit", "--quiet", "--message", "OpenTofu " + version},
		[]string{"tag", "--force", tag},
	)
}

// startsFrom reports whether the tree's commits stand on the release with this tag.
func (p *project) startsFrom(tag string) bool {
	_, err := p.git("merge-base", "--is-ancestor", tag, "HEAD")
	return err == nil
}

func (p *project) isDirty() (bool, error) {
	status, err := p.git("status", "--porcelain")
	return status != "", err
}

// isMidway reports whether a "git am" or "git rebase" has stopped in the tree.
func (p *project) isMidway() bool {
	return exists(p.path(treeDir, ".git/rebase-apply")) || exists(p.path(treeDir, ".git/rebase-merge"))
}

// hasWork reports whether the tree holds edits or commits that patches/ lacks.
func (p *project) hasWork(st stamp) (bool, error) {
	if dirty, err := p.isDirty(); dirty || err != nil {
		return dirty, err
	}
	head, err := p.git("rev-parse", "HEAD")
	return head != st.Head || (p.isMidway() && st.Failed == ""), err
}

// discard deletes the tree, with any work in it, and applies the series anew.
func (p *project) discard() error {
	if err := os.RemoveAll(p.path(treeDir)); err != nil {
		return err
	}
	return p.apply()
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

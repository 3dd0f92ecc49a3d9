package main

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
)

// formatSeries renders the commits on top of the release with this tag as patches.
func (p *project) formatSeries(tag string) (series, error) {
	commits, err := p.commits(tag)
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
	for _, hash := range commits {
		c, err := p.readCommit(hash)
		if err != nil {
			return nil, err
		}
		if err := c.check(s); err != nil {
			return nil, fmt.Errorf("the commit %q in %s %w\nTo change the commits, run \"git rebase -i %s\" there", c.subject, treeDir, err, tag)
		}
		each, err := p.formatPatch(c)
		if err != nil {
			return nil, err
		}
		s = append(s, each)
	}
	return s, nil
}

// commits lists the commits on top of the release with this tag, oldest first.
// During an upgrade the range from upstreamTag would hold the next release itself.
func (p *project) commits(tag string) ([]string, error) {
	if !p.startsFrom(tag) {
		return nil, errUpgrading
	}
	out, err := p.git("rev-list", "--reverse", tag+"..HEAD")
	return strings.Fields(out), err
}

type commit struct {
	hash, subject string
	folder        string // below patches/, named after the subject
	changes       []change
}

// change is what a commit does to one file.
type change struct {
	path  string
	mode  string // git's, after the commit
	added bool
}

// rawChange matches one file in "git diff --raw -z": ":MODE MODE HASH HASH STATUS", and its path.
var rawChange = regexp.MustCompile(`:\d+ (\d+) \w+ \w+ (\w)\x00([^\x00]+)\x00`)

func (p *project) readCommit(hash string) (commit, error) {
	names, namesErr := p.git("log", "-1", "--format=%s%n%f", hash)
	raw, rawErr := p.git("diff", "--raw", "-z", "--no-renames", hash+"^", hash)
	subject, slug, _ := strings.Cut(names, "\n")
	c := commit{hash: hash, subject: subject, folder: strings.ToLower(slug)}
	if strings.HasPrefix(subject, optionalPrefix) {
		c.folder = strings.Replace(c.folder, optionalFolder+"-", optionalFolder+"/", 1)
	}
	for _, match := range rawChange.FindAllStringSubmatch(raw, -1) {
		c.changes = append(c.changes, change{path: match[3], mode: match[1], added: match[2] == "A"})
	}
	return c, errors.Join(namesErr, rawErr)
}

// fileModes are git's modes for ordinary files, and for one that is deleted.
var fileModes = map[string]fs.FileMode{"100644": 0o644, "100755": 0o755, "000000": 0}

// check says why the commit cannot be the next patch, in words that follow its subject.
func (c commit) check(earlier series) error {
	if slices.Contains([]string{"", "series", "go.mod", optionalFolder}, c.folder) || earlier.index(c.folder) >= 0 {
		return fmt.Errorf("would be patches/%s, which is taken: reword or squash it", c.folder)
	}
	if len(c.changes) == 0 {
		return errors.New("changes no file: drop it")
	}
	for _, each := range c.changes {
		if _, ordinary := fileModes[each.mode]; !ordinary {
			return fmt.Errorf("makes %s a link, and a patch holds ordinary files only: commit a copy instead", each.path)
		}
		if each.added && each.path == editsFile {
			return fmt.Errorf("adds %s, which is the name of a patch's own file: rename it", editsFile)
		}
		for _, owner := range earlier {
			if _, owned := owner.files[each.path]; owned {
				return fmt.Errorf("edits or deletes %s, which patches/%s adds.\n"+
					"A new file belongs to one patch, whose folder shows it as it is compiled: move the change into that patch's commit, or into a new file", each.path, owner.name)
			}
		}
	}
	return nil
}

// blobHashes matches the lines that would change a patch whenever an earlier
// one touches the same file.
var blobHashes = regexp.MustCompile(`(?m)^index [0-9a-f]+\.\.[0-9a-f]+.*\n`)

// formatPatch takes a commit apart into its edits and its new files.
func (p *project) formatPatch(c commit) (patch, error) {
	mail, err := output(p.gitCommand("format-patch", "-1", "--stdout", "--keep-subject", "--zero-commit", "--no-signature", "--no-stat", "--no-renames", c.hash))
	if err != nil {
		return patch{}, err
	}
	files := map[string]newFile{}
	for _, each := range c.changes {
		if !each.added {
			continue
		}
		text, err := output(p.gitCommand("cat-file", "blob", c.hash+":"+each.path))
		if err != nil {
			return patch{}, err
		}
		files[each.path] = newFile{fileModes[each.mode], text}
	}
	return patch{c.folder, blobHashes.ReplaceAllString(withoutNewFiles(mail), ""), files}, nil
}

// withoutNewFiles cuts the diffs that add a file out of a mail. Git's own filters
// will not do: they leave out the message too when no diff remains.
func withoutNewFiles(mail string) string {
	const start = "\ndiff --git "
	parts := slices.DeleteFunc(strings.Split(strings.TrimSuffix(mail, "\n"), start), func(part string) bool {
		_, rest, _ := strings.Cut(part, "\n")
		return strings.HasPrefix(rest, "new file mode ")
	})
	return strings.TrimRight(strings.Join(parts, start), "\n") + "\n"
}

package main

import (
	"fmt"
	"io"
	"strings"
)

// footprint prints the lines that each patch adds to and removes from
// upstream's own files. Those are the lines that can conflict in an upgrade.
func (p *project) footprint(w io.Writer) error {
	if err := p.applySeries(); err != nil {
		return err
	}
	commits, err := p.commits(upstreamTag)
	if err != nil {
		return err
	}
	ours, err := p.changedFiles("A", ".")
	if err != nil {
		return err
	}
	paths := []string{"--", "."}
	for _, file := range ours {
		paths = append(paths, ":(exclude,literal)"+file)
	}
	var report []byte
	var needed, all int
	for _, commit := range commits {
		subject, err := p.git("log", "-1", "--format=%s", commit)
		if err != nil {
			return err
		}
		stat, err := p.git(append([]string{"diff", "--numstat", "--no-renames", commit + "^", commit}, paths...)...)
		if err != nil {
			return err
		}
		var files []byte
		lines := 0
		for line := range strings.Lines(stat) {
			var added, removed int
			var file string
			if _, err := fmt.Sscan(line, &added, &removed, &file); err != nil {
				return fmt.Errorf("%q changes a file that is not text: %s", subject, line)
			}
			files = fmt.Appendf(files, "        +%-3d -%-3d %s\n", added, removed, file)
			lines += added + removed
		}
		report = fmt.Appendf(report, "%4d  %s\n%s", lines, subject, files)
		if all += lines; !strings.HasPrefix(subject, optionalPrefix) {
			needed += lines
		}
	}
	_, err = fmt.Fprintf(w, "%s\n%4d  upstream lines added or removed for the experiments\n%4d  with the speed patches\n", report, needed, all)
	return err
}

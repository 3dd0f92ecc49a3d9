package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var noticeFile = regexp.MustCompile(`(?i)^(licen[cs]e|notice|copying|copyright)([-_]\w+)?(\.(md|txt))?$`)

// notices joins the licence and notice files of OpenTofu, which comes first,
// and of the other modules in its binary.
func (p *project) notices(t platform) ([]byte, error) {
	const format = `{{with .Module}}{{if not (or .Main (eq .Path "nigari"))}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}`
	out, err := output(t.target(p.goInTree("list", "-deps", "-f", format, "./cmd/tofu")))
	if err != nil {
		return nil, err
	}
	modules := slices.Compact(slices.Sorted(strings.Lines(out)))
	var text []byte
	for _, line := range slices.Insert(modules, 0, upstreamModule+"@"+p.upstream.Version+" "+p.upstream.Dir) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !noticeFile.MatchString(entry.Name()) {
				continue
			}
			notice, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			text = fmt.Appendf(text, "===== %s: %s\n\n%s\n", module, entry.Name(), notice)
		}
	}
	return text, nil
}

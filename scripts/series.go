package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// seriesFile lists the patches in order. Their names carry no numbers, so that
// adding or dropping one renames no other.
const seriesFile = "patches/series"

type patch struct {
	name string
	text string
}

type series []patch

// readSeries reads patches/, and refuses a patch that the series does not list.
func (p *project) readSeries() (series, error) {
	list, err := os.ReadFile(p.path(seriesFile))
	if err != nil {
		return nil, err
	}
	names := strings.Fields(string(list))
	present, err := p.patchFiles()
	if err != nil {
		return nil, err
	}
	for _, name := range present {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("patches/%s is not listed in %s: list it or delete it", name, seriesFile)
		}
	}
	var s series
	for _, name := range names {
		text, err := os.ReadFile(p.path("patches", name))
		if err != nil {
			return nil, fmt.Errorf("%s lists %s: restore that file or delete the line: %w", seriesFile, name, err)
		}
		s = append(s, patch{name, string(text)})
	}
	return s, nil
}

// writeSeries makes patches/ hold s and no other patch.
func (p *project) writeSeries(s series) error {
	stale, err := p.patchFiles()
	if err != nil {
		return err
	}
	var list strings.Builder
	for _, each := range s {
		if err := os.WriteFile(p.path("patches", each.name), []byte(each.text), 0o644); err != nil {
			return err
		}
		list.WriteString(each.name + "\n")
		stale = slices.DeleteFunc(stale, func(name string) bool { return name == each.name })
	}
	for _, name := range stale {
		p.say("Removing patches/" + name + ", which no commit matches.")
		if err := os.Remove(p.path("patches", name)); err != nil {
			return err
		}
	}
	return os.WriteFile(p.path(seriesFile), []byte(list.String()), 0o644)
}

func (p *project) patchFiles() ([]string, error) {
	entries, err := os.ReadDir(p.path("patches"))
	var names []string
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".patch" {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// digest changes with the order, name or text of any patch.
func (s series) digest() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", s)))
}

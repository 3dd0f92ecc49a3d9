package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

// seriesFile lists the patches' folders in order. Their names carry no numbers,
// so that adding or dropping one renames no other.
const seriesFile = "patches/series"

// A patch that no experiment needs has a subject that starts with
// optionalPrefix, and lives below patches/ in optionalFolder.
const (
	optionalPrefix = "Speed: "
	optionalFolder = "speed"
)

type series []patch

// readSeries reads patches/, and refuses a patch that the series does not list.
func (p *project) readSeries() (series, error) {
	list, err := os.ReadFile(p.path(seriesFile))
	if err != nil {
		return nil, err
	}
	names := strings.Fields(string(list))
	folders, loose, err := p.listPatches()
	if err != nil {
		return nil, err
	}
	if len(loose) > 0 {
		return nil, fmt.Errorf("patches/%s is in no patch's folder: move it into one or delete it", loose[0])
	}
	for _, name := range folders {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("patches/%s is not listed in %s: list it or delete it", name, seriesFile)
		}
	}
	var s series
	for _, name := range names {
		each, err := p.readPatch(name)
		if err != nil {
			return nil, err
		}
		s = append(s, each)
	}
	return s, nil
}

// writeSeries makes patches/ hold s and no other patch.
func (p *project) writeSeries(s series) error {
	folders, loose, err := p.listPatches()
	if err != nil {
		return err
	}
	for _, name := range slices.Concat(folders, loose) {
		p.sayWhatGoes(name, s)
		if err := os.RemoveAll(p.path("patches", name)); err != nil {
			return err
		}
	}
	var list strings.Builder
	for _, each := range s {
		if err := p.writePatch(each); err != nil {
			return err
		}
		list.WriteString(each.name + "\n")
	}
	return os.WriteFile(p.path(seriesFile), []byte(list.String()), 0o644)
}

// sayWhatGoes names what patches/name holds and s does not.
func (p *project) sayWhatGoes(name string, s series) {
	i := s.index(name)
	if i < 0 {
		p.say("Removing patches/" + name + ", which no commit matches.")
	} else if old, err := p.readPatch(name); err == nil {
		for _, file := range slices.Sorted(maps.Keys(old.files)) {
			if _, kept := s[i].files[file]; !kept {
				p.say("Removing patches/" + name + "/" + file + ", which its commit does not add.")
			}
		}
	}
}

// listPatches names the patches' folders, and the patch and Go files that lie
// beside them, where nothing would apply them.
func (p *project) listPatches() (folders, loose []string, err error) {
	for _, parent := range []string{".", optionalFolder} {
		entries, err := os.ReadDir(p.path("patches", parent))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, nil, err
		}
		for _, entry := range entries {
			switch name := path.Join(parent, entry.Name()); {
			case entry.IsDir() && name != optionalFolder:
				folders = append(folders, name)
			case path.Ext(name) == ".patch" || path.Ext(name) == ".go":
				loose = append(loose, name)
			}
		}
	}
	return folders, loose, nil
}

func (s series) index(name string) int {
	return slices.IndexFunc(s, func(each patch) bool { return each.name == name })
}

// digest changes with the order of the patches, and with the name, mode or text of any of their files.
func (s series) digest() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%#v", s)))
}

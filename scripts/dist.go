package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"nigari/version"
)

const releaseName = "nigari_" + version.Number

// dist writes an archive for each platform in the list, and their checksums.
func (p *project) dist(list string) error {
	platforms, err := parsePlatforms(list)
	if err != nil {
		return err
	}
	source, err := p.source()
	if err != nil {
		return err
	}
	if err := p.applyExported(); err != nil {
		return err
	}
	if err := os.MkdirAll(p.path("dist"), 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, t := range platforms {
		members, err := p.contents(t)
		if err != nil {
			return err
		}
		pack, extension := packTarGz, "tar.gz"
		if t.os == "windows" {
			pack, extension = packZip, "zip"
		}
		archive, err := pack(append(members, source...))
		if err != nil {
			return err
		}
		name := fmt.Sprintf("%s_%s_%s.%s", releaseName, t.os, t.arch, extension)
		if err := os.WriteFile(p.path("dist", name), archive, 0o644); err != nil {
			return err
		}
		p.say("Wrote dist/" + name + ".")
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return os.WriteFile(p.path("dist", releaseName+"_SHA256SUMS"), sums, 0o644)
}

// contents builds the binary for t, and returns it with its licences.
func (p *project) contents(t platform) ([]member, error) {
	name := t.executable("tofu")
	path := p.path(".build", t.os+"_"+t.arch, name)
	if err := p.compilePatched(path, t); err != nil {
		return nil, err
	}
	binary, binaryErr := os.ReadFile(path)
	licence, licenceErr := os.ReadFile(p.path("LICENSE"))
	notices, noticesErr := p.notices(t)
	return []member{{name, 0o755, binary}, {"LICENSE", 0o644, licence}, {"NOTICES", 0o644, notices}},
		errors.Join(binaryErr, licenceErr, noticesErr)
}

// source returns our source and a line on where all of it is, which the licence
// asks of whoever hands out a binary. A copy stays true wherever the archive goes.
func (p *project) source() ([]member, error) {
	git := func(args ...string) (string, error) {
		cmd := exec.Command("git", append([]string{"-c", "tar.umask=022", "-c", "core.autocrlf=false"}, args...)...)
		cmd.Dir = p.root
		return output(cmd)
	}
	changes, err := git("status", "--porcelain")
	if err != nil {
		return nil, err
	}
	if changes != "" {
		return nil, errors.New("a release is built from a commit. Commit or stash these changes first:\n" + changes)
	}
	commit, commitErr := git("rev-parse", "HEAD")
	files, filesErr := git("archive", "--format=tar", "--prefix=nigari/", "HEAD")
	line := fmt.Appendf(nil, "The source of this binary is OpenTofu %s (https://%s) as changed by Nigari %s (source.tar, commit %s).\n",
		p.upstream.Version, upstreamModule, version.Number, strings.TrimSpace(commit))
	return []member{{"SOURCE", 0o644, line}, {"source.tar", 0o644, []byte(files)}}, errors.Join(commitErr, filesErr)
}

package e2e

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^ *```.*?^ *```$")
	inlineCode  = regexp.MustCompile("`[^`\n]*`")
	linkTarget  = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	headingText = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

// anchors returns the anchor of each heading of a page, as GitHub and GitLab make it.
func anchors(page string) []string {
	var all []string
	for _, heading := range headingText.FindAllStringSubmatch(fencedBlock.ReplaceAllString(page, ""), -1) {
		all = append(all, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return all
}

// TestDocsLinksResolve checks that each relative link leads to a file, and to a heading there if it names one.
func TestDocsLinksResolve(t *testing.T) {
	project := os.DirFS(root)
	var pages []string
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md", "examples/*/*.md"} {
		found, err := fs.Glob(project, pattern)
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, found...)
	}
	links := 0
	for _, page := range pages {
		text, err := fs.ReadFile(project, page)
		if err != nil {
			t.Fatal(err)
		}
		prose := inlineCode.ReplaceAllString(fencedBlock.ReplaceAllString(string(text), ""), "")
		for _, link := range linkTarget.FindAllStringSubmatch(prose, -1) {
			if strings.Contains(link[1], "://") {
				continue
			}
			links++
			file, anchor, _ := strings.Cut(link[1], "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			if _, err := fs.Stat(project, target); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, link[1])
			} else if linked, _ := fs.ReadFile(project, target); anchor != "" && !slices.Contains(anchors(string(linked)), anchor) {
				t.Errorf("%s links to %s, but %s has no such heading", page, link[1], target)
			}
		}
	}
	if links == 0 {
		t.Error("found no links in the docs")
	}
}

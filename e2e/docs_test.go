package e2e

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

var hclBlock = regexp.MustCompile("(?s)```hcl\n(.*?)```")

// TestDocsQuoteTestedCode keeps the manual true: each HCL block in it is a
// quotation from an example or a script, all of which run. The tutorial is
// left out, because its own blocks are run.
func TestDocsQuoteTestedCode(t *testing.T) {
	var tested strings.Builder
	pages := map[string]string{}
	project := os.DirFS(root)
	for _, top := range []string{"README.md", "docs", "examples", "testdata"} {
		err := fs.WalkDir(project, top, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := fs.ReadFile(project, name)
			if path.Ext(name) == ".md" {
				pages[name] = string(text)
			} else {
				tested.Write(text)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	delete(pages, tutorialPage)
	blocks := 0
	for name, text := range pages {
		for _, block := range hclBlock.FindAllStringSubmatch(text, -1) {
			if blocks++; !strings.Contains(tested.String(), block[1]) {
				t.Errorf("%s has a block that no example or script holds:\n%s", name, block[1])
			}
		}
	}
	if blocks == 0 {
		t.Error("found no HCL in the docs")
	}
}

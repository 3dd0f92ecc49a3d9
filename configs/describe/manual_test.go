package describe

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

// TestManualListsStepsAndRefinements finds the values of stepKind in the source, so that nobody has to list a new one here.
func TestManualListsStepsAndRefinements(t *testing.T) {
	read := func(name string) string {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	manual := read("../../docs/interface-json.md")
	rows := func(fields string) string {
		return strings.Join(regexp.MustCompile("(?m)^\\| `("+fields+")` \\|.*").FindAllString(manual, -1), "\n")
	}

	files, _ := filepath.Glob("*.go")
	constant, found := regexp.MustCompile(`\w +stepKind = "(\w+)"`), 0
	for _, file := range files {
		for _, match := range constant.FindAllStringSubmatch(read(file), -1) {
			found++
			if !strings.Contains(rows("kind|caller_steps"), "`"+match[1]+"`") {
				t.Errorf("add %s to the row for kind in docs/interface-json.md, or to that for caller_steps", match[1])
			}
		}
	}
	if found == 0 {
		t.Error("no value of stepKind was found in the source")
	}

	for field := range reflect.TypeFor[refinement]().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && !strings.Contains(rows("refinements"), "`"+name+"`") {
			t.Errorf("add %s to the row for refinements in docs/interface-json.md", name)
		}
	}
}

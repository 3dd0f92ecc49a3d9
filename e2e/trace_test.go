package e2e

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
)

// tracedPart is a value in the trace, or one of its keys.
type tracedPart struct {
	Path               []json.RawMessage
	Value              json.RawMessage
	Sensitive, Unknown bool
	Origin             struct {
		Filename string
		Line     int
	}
}

// TestTraceAgreesWithAnApply compares each part of each traced value with what the
// base receives in a real apply, and looks for it in the line that the trace names.
func TestTraceAgreesWithAnApply(t *testing.T) {
	eachSeed(t, 6, []string{"a known key", "an unknown part", "a secret part", "a line"}, func(t *trial) {
		c := chainOf(t)
		files := c.files()
		t.tellFiles(nil, files)
		dir := writeFiles(t.T, files)
		t.must(dir, "get", "-json")
		args := []string{"interface", "-json", "-name=*", "module.chain"}
		if c.asRoot {
			args = args[:3]
		}
		out, complaints, ok := runWith(t.T, nil, candidate, dir, args...)
		if !ok {
			t.Fatalf("tofu interface failed: %s", complaints)
		}
		var traced struct {
			Variables map[string]struct {
				Evaluation struct {
					Received []struct {
						tracedPart
						Keys    []tracedPart
						Missing []struct{ Reason string }
					}
				}
			}
		}
		decode(t.T, out, &traced)

		applied := appliedChain(t, dir)["base"]
		for _, v := range c.variables {
			received := traced.Variables[c.nameIn(0, v)].Evaluation.Received
			if len(received) != 1 {
				t.Fatalf("%s ends in %d places", v.name, len(received))
			}
			r, written := received[0], c.only(v)
			if r.Value != nil && plainly(t, r.Value) != plainly(t, applied[v.name]) {
				t.Errorf("%s is traced as %s, and applied as %s\n%s", v.name, plainly(t, r.Value), plainly(t, applied[v.name]), written)
			}
			if r.Unknown != (len(r.Missing) > 0) || (r.Unknown && r.Missing[0].Reason != "terraform_data.later needs a provider or state") {
				t.Errorf("%s is unknown: %t, for %v\n%s", v.name, r.Unknown, r.Missing, written)
			}
			if len(r.Keys) == 0 {
				r.Keys = []tracedPart{r.tracedPart}
			}
			for _, part := range r.Keys {
				checkTracedPart(t, part, applied[v.name], files, written)
			}
		}
	})
}

// writesKeysAnew matches the generated lines that give a key or an element a value from elsewhere.
var writesKeysAnew = regexp.MustCompile(`\{ \w+ = super[.[]|= \[for `)

func checkTracedPart(t *trial, part tracedPart, applied json.RawMessage, files map[string]string, written string) {
	switch {
	case part.Sensitive:
		if t.reach("a secret part"); part.Value != nil || !strings.Contains(written, "sensitive(") {
			t.Errorf("%s is secret, with the value %s\n%s", part.Path, part.Value, written)
		}
		return
	case part.Unknown:
		t.reach("an unknown part")
		return
	}
	for _, step := range part.Path {
		t.reach("a known key")
		var key string
		if json.Unmarshal(step, &key) == nil {
			var object map[string]json.RawMessage
			decode(t.T, applied, &object)
			applied = object[key]
		} else {
			var index int
			var list []json.RawMessage
			decode(t.T, step, &index)
			decode(t.T, applied, &list)
			applied = list[index]
		}
	}
	if got, want := plainly(t, part.Value), plainly(t, applied); got != want {
		t.Errorf("%s is traced as %s, and applied as %s\n%s", part.Path, got, want, written)
	}
	// Each generated string is unique. One that was joined from several comes from where the last was added.
	if text := string(part.Value); strings.HasPrefix(text, `"`) {
		t.reach("a line")
		line := strings.Split(files[part.Origin.Filename], "\n")[part.Origin.Line-1]
		if !strings.Contains(line, text[strings.LastIndex(text, "+")+1:]) && !writesKeysAnew.MatchString(line) {
			t.Errorf("%s = %s is said to come from %v, which is:\n%s\n%s", part.Path, text, part.Origin, line, written)
		}
	}
}

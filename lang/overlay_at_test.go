package lang

import (
	"slices"
	"strings"
	"testing"
)

func pathOf(t *testing.T, text string) Path {
	t.Helper()
	path, err := ParsePath(text)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOverlayAt(t *testing.T) {
	const groups = `map(object({disks = map(object({a = string, b = string}))}))`
	for _, c := range []struct {
		name, ty, path, under, over, want string
		needed                            bool
	}{
		{"every place", groups, "*.disks.*", `{a = "u"}`, `{g = {disks = {x = {}, y = {a = "o"}}}}`, `{g = {disks = {x = {a = "u"}, y = {a = "o"}}}}`, true},
		{"nothing on the way", groups, "*.disks.*", `{a = "u"}`, `{g = {}, h = {disks = null}, i = null}`, `{g = {}, h = {disks = null}, i = null}`, false},
		{"a null last step", groups, "*.disks.*", `{a = "u"}`, `{g = {disks = {x = null}}}`, `{g = {disks = {x = {a = "u"}}}}`, true},
		{"an absent last step", groups, "*.disks.x", `{a = "u"}`, `{g = {disks = {}}}`, `{g = {disks = {x = {a = "u"}}}}`, true},
		{"a null key inside the place wins", `list(map(string))`, "*", `{k = "u"}`, `[{k = null}]`, `[{k = null}]`, true},
		{"a given leaf does not need it", `list(map(string))`, "*.k", `"u"`, `[{k = "o"}]`, `[{k = "o"}]`, false},
		{"a set", `set(map(string))`, "*.k", `"u"`, `toset([{j = "o"}])`, `[{j = "o", k = "u"}]`, true},
		{"one element of a tuple", `tuple([string, string])`, "1", `"u"`, `[null, null]`, `[null, "u"]`, true},
		{"a tuple that is too long passes", `tuple([string])`, "*", `"u"`, `[null, null]`, `["u", null]`, true},
		{"any takes each shape as it comes", `any`, "*.k", `1`, `[{}, "s", [{}], null]`, `[{k = 1}, "s", [{}], null]`, true},
		{"the wrong shape passes", groups, "*.disks.*", `{}`, `{g = {disks = [null]}, h = "o"}`, `{g = {disks = [null]}, h = "o"}`, false},
		{"an unknown map hides only itself", `map(map(string))`, "*.k", `"u"`, `{g = map, h = {}}`, `{g = map, h = {k = "u"}}`, true},
		{"an unknown leaf is a leaf", `map(string)`, "k", `"u"`, `{k = string}`, `{k = some_string}`, false},
		{"an unknown default is a leaf", `map(string)`, "k", `string`, `{j = "o"}`, `{j = "o", k = string}`, true},
		{"secrets stay where they are", `map(map(string))`, "*.k", `secret("u")`, `{g = secret({}), h = {k = "o"}}`,
			`{g = secret({k = secret("u")}), h = {k = "o"}}`, true},
		{"an unknown may come to hold a secret", `map(string)`, "k", `secret("u")`, `map`, `secret(map)`, false},
	} {
		got, needed := OverlayAt(constraint(t, c.ty), pathOf(t, c.path), value(t, c.under), value(t, c.over))
		if want := value(t, c.want); !got.RawEquals(want) || needed != c.needed {
			t.Errorf("%s:\n got %#v, %t\nwant %#v, %t", c.name, got, needed, want, c.needed)
		}
	}
}

func TestPathOrder(t *testing.T) {
	want := []string{"z", "*", "a.b", "a.*", "*.b", "*.*", "a.a.a"}
	got := slices.SortedFunc(slices.Values(slices.Sorted(slices.Values(want))), func(a, b string) int { return pathOf(t, a).Compare(pathOf(t, b)) })
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestBadPaths(t *testing.T) {
	ty := constraint(t, `map(object({size = number, disks = set(any), pair = tuple([string, any])}))`)
	for text, want := range map[string]string{
		"":             "The path is empty.",
		"*..size":      "Step 2 of the path is empty.",
		"*.":           "Step 2 of the path is empty.",
		"*.disks[*]":   `The step "disks[*]" has brackets.`,
		"web*":         `The step "web*" has * beside other text.`,
		"*. size":      `The step " size" starts or ends with a space.`,
		"*.disk":       `The value at "*" is an object without the attribute "disk". Did you mean "disks"?`,
		"*.*":          `The value at "*" is an object, and * is for`,
		"*.size.x":     `The value at "*.size" is a number, which has no parts. End the path before "x".`,
		"*.disks.root": `The value at "*.disks" is a set, whose elements have no names.`,
		"*.pair.2":     `The value at "*.pair" is a tuple of length 2, and has no element "2".`,
		"*.pair.*.x":   `The value at "*.pair.*" is a string`,
	} {
		path, err := ParsePath(text)
		if err == nil {
			_, err = path.TypesIn(ty)
		}
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

package steps_test

import (
	"strings"
	"testing"
)

func TestDropsNull(t *testing.T) {
	for name, c := range map[string]struct {
		chain chain
		want  bool
	}{
		"no step":                          {chain{``, text}, false},
		"merge":                            {chain{`merge = true`, tags}, true},
		"not nullable":                     {chain{`nullable = false`, text}, true},
		"constant default":                 {chain{`default = "a"`, text}, false},
		"constant default, not nullable":   {chain{`default = "a"`, text + `; nullable = false`}, true},
		"computed default":                 {chain{`default = local.here`, text}, true},
		"element default":                  {chain{`element_default = local.here`, tags}, false},
		"required":                         {chain{`required = true`, text}, false},
		"required, not nullable":           {chain{`required = true`, text + `; nullable = false`}, true},
		"required over a merge":            {chain{`required = true`, `merge = true`, tags}, true},
		"required over a computed default": {chain{`required = true`, `default = local.here`, text}, true},
		"type, rule and argument":          {chain{`type = string; v = var.v; ` + rule(`var.v != ""`, "Empty."), `default = "a"`}, false},
	} {
		layer := c.chain.layer(t)
		if got := layer.DropsNull(); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
		if c.want {
			expect(t, name+": null is as good as no value", summary(c.chain.run(t, unset)), summary(c.chain.run(t, `null`)))
		}
	}
}

// summary drops the place from an error, which depends on whether a value was given.
func summary(result string) string {
	_, rest, isError := strings.Cut(result, ".tf:1: ")
	if isError {
		return rest
	}
	first, _, _ := strings.Cut(result, " > ")
	return first
}

func TestCheckNull(t *testing.T) {
	const skips, satisfies = "caller.tf:1: Null skips a wrapper's default", "caller.tf:1: Null satisfies a required variable"
	for name, c := range map[string]struct {
		chain chain
		want  string
	}{
		"constant default":              {chain{`default = "a"`, text}, skips},
		"in a layer below":              {chain{``, `default = "a"`, text}, skips},
		"over a computed default":       {chain{`default = "a"`, `default = local.here`, text}, skips},
		"nullable only below":           {chain{`default = "a"`, `nullable = true`, text}, skips},
		"required":                      {chain{`required = true`, text}, satisfies},
		"the base's default":            {chain{``, text}, ""},
		"null default":                  {chain{`default = null`, `default = "a"`, text}, ""},
		"computed default":              {chain{`default = local.here`, `default = "a"`, text}, ""},
		"merge":                         {chain{`merge = true`, `default = {}`, tags}, ""},
		"nullable":                      {chain{`default = "a"; nullable = true`, `default = "b"`, text}, ""},
		"nullable above":                {chain{`nullable = true`, `required = true`, text}, ""},
		"not nullable":                  {chain{`default = "a"; nullable = false`, text}, ""},
		"not nullable above":            {chain{`nullable = false`, `default = "a"`, text}, ""},
		"not nullable in the base":      {chain{`default = "a"`, text + `; nullable = false`}, ""},
		"required, and null is refused": {chain{`required = true`, `default = local.here`, text}, ""},
	} {
		layer := c.chain.layer(t)
		for _, other := range []string{unset, `unknown`, `{}`} {
			expect(t, name+", given "+other, "", listed(layer.CheckNull(given(t, other))))
		}
		got, _, _ := strings.Cut(listed(layer.CheckNull(given(t, `null`))), ": This")
		expect(t, name, c.want, got)
		expect(t, name+", a second time", "", listed(layer.CheckNull(given(t, `null`))))
	}
}

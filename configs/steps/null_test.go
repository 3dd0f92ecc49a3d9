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

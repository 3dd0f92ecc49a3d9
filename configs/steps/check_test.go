package steps_test

import "testing"

const unsuited = `w1.tf:3: Invalid default value for variable: This default does not suit the variable "v", declared at base.tf:1. Change it to match that declaration.` + "\n\n"

type checks map[string]struct {
	chain chain
	want  string
}

func TestChecksOnLoading(t *testing.T) {
	for name, c := range (checks{
		"wrong type":         {chain{`default = "x"`, `type = number`}, unsuited + `It does not fit the type: a number is required.`},
		"wrong type in JSON": {chain{`{"default": "x"}`, `type = number`}, unsuited + `It does not fit the type: a number is required.`},
		"extra attribute":    {chain{`default = { sise = 1 }`, `type = object({ size = optional(number) })`}, unsuited + `The type has no attribute "sise". Did you mean "size"?`},
		"in a secret":        {chain{`default = { hunter2 = 1 }`, options + `; sensitive = true`}, unsuited + `The sensitive or ephemeral value has an attribute that the type lacks.`},
		"incomplete":         {chain{`default = {}`, `type = object({ a = number })`}, unsuited + `It does not fit the type: attribute "a" is required.`},
		"incomplete, merged": {chain{`default = {}; merge = true`, `type = object({ a = number })`}, ``},
		"element": {chain{`element_default = []`, tags},
			"w1.tf:3: Invalid default value for variable: This element_default does not suit the variable \"v\", declared at base.tf:1. Change it to match that declaration.\n\nIt does not fit the type: string required, but have tuple."},
		"against a narrower type": {chain{`default = "x"`, `type = number`, ``},
			"w2.tf:3: Invalid default value for variable: This default does not suit the variable \"v\", declared at base.tf:1 with the type at w1.tf:3. Change it to match that declaration.\n\nIt does not fit the type: a number is required."},

		"super without a default": {chain{`default = super`, ``},
			`w1.tf:3: No default for super: super is the default that the variable has without this block, but "v", declared at base.tf:1, is required. Write the whole default here, without super.`},
		"super over required": {chain{`{"default": "${super}"}`, `required = true`, text},
			`w2.tf:3: No default for super: super is the default that the variable has without this block, but "v", declared at base.tf:1, is required by the wrapper at w1.tf:3. Write the whole default here, without super.`},
		"computed super under count": {chain{`default = super`, `count`, `default = local.here`, text},
			`w3.tf:3: super has no single value: The default at w1.tf:3 is computed in each instance of module.base, which has count or for_each at w2.tf:1. Write the default here without super, or repeat the call of this wrapper instead.`},
		"count below the computed default": {chain{`default = super`, `count; default = local.here`, text}, ``},
		"super in an element default": {chain{`element_default = super`, tags},
			`w1.tf:3: super is not available here: Only a default can read super. The element defaults of the layers below w1.tf:1 apply by themselves, after this one, so give only what this layer adds.`},
	}) {
		_, diags := c.chain.build(t)
		expect(t, name, c.want, listed(diags))
	}
}

// A computed default is checked whether or not it is needed, for what holds of any value.
func TestCheckDefaults(t *testing.T) {
	for name, c := range (checks{
		"good":                   {chain{`default = local.here`, text}, ``},
		"unknown":                {chain{`default = dynamic`, text}, ``},
		"fails for its values":   {chain{`default = parseint(local.here, 10)`, text}, ``},
		"fails for a null":       {chain{`default = upper(local.null)`, text}, ``},
		"fails for a short list": {chain{`default = [super[3]]`, `type = list(string); default = []`}, ``},
		"bad reference":          {chain{`default = local.there`, text}, `w1.tf:3: Unsupported attribute: This object does not have an attribute named "there".`},
		"bad attribute of super": {chain{`default = { a = super.c }`, options}, `w1.tf:3: Unsupported attribute: This object does not have an attribute named "c".`},
		"bad argument":           {chain{`default = upper([])`, text}, `w1.tf:3: Invalid function argument: Invalid value for "str" parameter: string required, but have tuple.`},
		"wrong type":             {chain{`default = [local.here]`, text}, unsuited + `It does not fit the type: string required, but have tuple.`},
		"wrong type, and fails":  {chain{`default = parseint(local.here, 10)`, tags}, unsuited + `It does not fit the type: map of string required, but have number.`},
		"wrong type in JSON":     {chain{`{"default": ["${local.here}"]}`, text}, unsuited + `It does not fit the type: string required, but have tuple.`},
		"incomplete":             {chain{`default = { a = unknown }`, `type = object({ a = string, b = string })`}, unsuited + `It does not fit the type: attribute "b" is required.`},
		"ephemeral":              {chain{`default = ephemeral("x")`, text}, unsuited + `It is ephemeral, and the variable is not.`},
	}) {
		layer := c.chain.layer(t)
		expect(t, name, c.want, listed(layer.CheckDefaults(scopeOf(layer))))
	}
}

func TestCheckDefaultAgainstRules(t *testing.T) {
	short := rule(`var.v == "ok"`, "Not ${var.v}.")
	broken := func(at, message, rule string) string {
		return at + ": Default breaks a rule of the base: " + message + `This default of "v" breaks the validation rule at ` + rule + ", so a call that does not set the variable fails. Change the default."
	}
	for name, c := range (checks{
		"kept":                     {chain{`default = "ok"`, short}, ``},
		"broken":                   {chain{`default = "bad"`, short}, broken("w1.tf:3", "Not bad.\n\n", "base.tf:1")},
		"in JSON":                  {chain{`{"default": "bad"}`, short}, broken("w1.tf:3", "Not bad.\n\n", "base.tf:1")},
		"a wrapper's rule":         {chain{`default = "bad"`, short, ``}, broken("w2.tf:3", "Not bad.\n\n", "w1.tf:3")},
		"a secret":                 {chain{`default = "bad"; sensitive = true`, short}, broken("w1.tf:3", "", "base.tf:1")},
		"computed":                 {chain{`default = local.here`, short}, ``},
		"transformed":              {chain{`default = "bad"; v = upper(var.v)`, short}, ``},
		"a call with count":        {chain{`default = "bad"; count`, short}, ``},
		"a call with enabled":      {chain{`default = "bad"`, `enabled`, short}, ``},
		"another layer's default":  {chain{``, `default = "bad"`, short}, ``},
		"its own layer's rule":     {chain{`default = "bad"; ` + short, ``}, ``},
		"a rule that reads others": {chain{`default = "bad"`, rule(`var.v == var.other`, "No.")}, ``},
		"a rule that fails":        {chain{`default = "bad"`, rule(`var.v > 1`, "No.")}, ``},
	}) {
		expect(t, name, c.want, listed(c.chain.layer(t).CheckDefaultAgainstRules(functions)))
	}
}

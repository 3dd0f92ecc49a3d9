package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// mergeType keeps any out of maps, whose elements must have one type.
func (g generator) mergeType(depth int, inMap bool) mergeType {
	switch kind := g.IntN(8); {
	case depth == 0 || kind == 0:
		return mergeType{kind: oneOf(g, []mergeKind{mergeString, mergeString, mergeList})}
	case kind < 3 && !inMap:
		return mergeType{kind: mergeAny}
	case kind < 5:
		element := g.mergeType(depth-1, true)
		return mergeType{mergeMap, map[string]mergeType{"a": element, "for": element, "key": element}}
	}
	object := mergeType{mergeObject, map[string]mergeType{}}
	for _, key := range mergeKeys {
		object.parts[key] = g.mergeType(depth-1, inMap)
	}
	return object
}

// mergeValue returns a value of a type. depth limits the maps under any.
func (g generator) mergeValue(ty mergeType, depth int) mergeValue {
	v := mergeValue{kind: ty.kind, text: fmt.Sprint("s", g.IntN(100_000)), secret: g.oneIn(14), unknown: g.oneIn(8)}
	switch {
	case g.oneIn(8):
		return mergeValue{}
	case ty.kind == mergeAny && (depth <= 0 || g.oneIn(4)):
		v.kind = oneOf(g, []mergeKind{mergeString, mergeList})
	case ty.kind != mergeString && ty.kind != mergeList:
		v.kind, v.parts = mergeMap, map[string]mergeValue{}
		for _, key := range mergeKeys {
			if !g.oneIn(3) {
				v.parts[key] = g.mergeValue(ty.part(key), depth-1)
			}
		}
	}
	return v
}

// mergeCase is a root module, and the leaves that the model predicts in the input of each terraform_data.
type mergeCase struct {
	generator
	main strings.Builder
	want map[string]string
}

// written returns the text of values. It hides some of them from "tofu expand", behind a conditional.
func (c *mergeCase) written(values []mergeValue) []string {
	var texts []string
	for _, v := range values {
		texts = append(texts, fmt.Sprintf(c.pick("%s", "(true ? %s : null)"), v))
	}
	return texts
}

func (c *mergeCase) addDeepMerge(name string) {
	anything, want := mergeType{kind: mergeAny}, mergeValue{kind: mergeMap, parts: map[string]mergeValue{}}
	var values []mergeValue
	for range c.IntN(5) {
		v := c.mergeValue(mergeType{mergeMap, map[string]mergeType{"a": anything, "for": anything, "key": anything}}, 1+c.IntN(4))
		values, want = append(values, v), v.laidOn(want, anything, false)
	}
	texts := c.written(values)
	if rest := c.IntN(2*len(texts) + 1); rest <= len(texts) {
		texts = append(texts[:rest:rest], "["+strings.Join(texts[rest:], ", ")+"]...")
	}
	fmt.Fprintf(&c.main, "resource \"terraform_data\" %q {\n  input = deepmerge(%s)\n}\n", name, strings.Join(texts, ", "))
	want.addTo(c.want, "terraform_data."+name, anything, false)
}

// addCall adds a module whose variables are the attributes of an object type, a wrapper of it, and a call of one of the two.
func (c *mergeCase) addCall(name string, files map[string]string) {
	variables := mergeType{mergeObject, map[string]mergeType{}}
	base := "resource \"terraform_data\" \"this\" {\n  input = { a = var.a, \"for\" = var.for, key = var.key }\n}\n"
	for _, key := range mergeKeys {
		variables.parts[key] = c.mergeType(3, false)
		base += fmt.Sprintf("variable %q {\n  type = %s\n  default = null\n}\n", key, variables.parts[key])
	}
	files[name+"/base/main.tf"] = base
	files[name+"/main.tf"] = "terraform { experiments = [module_inherits] }\nmodule \"base\" {\n  source = \"./base\"\n  inherits {}\n}\n"

	want := mergeValue{kind: mergeMap, parts: map[string]mergeValue{}}
	var objects []mergeValue
	for range 1 + c.IntN(4) {
		object := c.mergeValue(variables, 4)
		objects = append(objects, object)
		for key, part := range object.parts {
			part.secret = part.secret || object.secret
			want.parts[key] = part.laidOn(want.parts[key], variables.parts[key], false)
		}
	}
	from, repetition, address := "["+strings.Join(c.written(objects), ", ")+"]", "", "module."+name
	switch c.IntN(3) {
	case 0:
		from, repetition, address = "each.value", "for_each = { one = "+from+" }", address+`["one"]`
	case 1:
		repetition, address = "count = 1", address+"[0]"
	}
	source := "./" + name + "/base"
	if c.oneIn(2) {
		source, address = "./"+name, address+".module.base"
	}
	fmt.Fprintf(&c.main, "module %q {\n  source = %q\n  %s\n  arguments {\n    from = %s\n    merge = true\n  }\n}\n", name, source, repetition, from)
	want.addTo(c.want, address+".terraform_data.this", variables, false)
}

// plannedInputs returns the leaves of each terraform_data's input in a plan, as the model writes them.
func plannedInputs(t *testing.T, binary, dir string) map[string]string {
	mustRun(t, binary, dir, "plan", "-out=saved")
	type part struct{ Input ctyjson.SimpleJSONValue }
	var plan struct {
		Resources []struct {
			Address string
			Change  struct {
				After     part
				Unknown   part `json:"after_unknown"`
				Sensitive part `json:"after_sensitive"`
			}
		} `json:"resource_changes"`
	}
	decode(t, mustRun(t, binary, dir, "show", "-json", "saved"), &plan)
	at := func(val, key cty.Value) cty.Value {
		if val.RawEquals(cty.True) {
			return val
		}
		if !val.IsNull() && val.CanIterateElements() {
			for other, element := range val.Elements() {
				if other.RawEquals(key) {
					return element
				}
			}
		}
		return cty.NullVal(cty.DynamicPseudoType)
	}
	leaves := map[string]string{}
	var visit func(path string, val, unknown, secret cty.Value)
	visit = func(path string, val, unknown, secret cty.Value) {
		switch {
		case unknown.RawEquals(cty.True):
			leaves[path] = mergeLeaf("", true, secret.RawEquals(cty.True))
		case val.IsNull():
			leaves[path] = "null"
		case val.Type() == cty.String:
			leaves[path] = mergeLeaf(val.AsString(), false, secret.RawEquals(cty.True))
		case val.Type().IsTupleType():
			visit(path+".0", at(val, cty.Zero), at(unknown, cty.Zero), at(secret, cty.Zero))
		default:
			leaves[path] = "map"
			for _, name := range mergeKeys {
				if key := cty.StringVal(name); val.Type().HasAttribute(name) || at(unknown, key).RawEquals(cty.True) {
					visit(path+"."+name, at(val, key), at(unknown, key), at(secret, key))
				}
			}
		}
	}
	for _, r := range plan.Resources {
		if c := r.Change; r.Address != "terraform_data.later" {
			orNull := func(p part) cty.Value {
				if p.Input.Type() == cty.NilType {
					return cty.NullVal(cty.DynamicPseudoType)
				}
				return p.Input.Value
			}
			visit(r.Address, orNull(c.After), orNull(c.Unknown), orNull(c.Sensitive))
		}
	}
	return leaves
}

func TestMergesAgreeWithTheModel(t *testing.T) {
	engines := peers(t)
	eachSeed(t, 3, []string{"null", "unknown", "unknown, sensitive"}, func(t *trial) {
		c, files := &mergeCase{generator: t.generator(0), want: map[string]string{}}, map[string]string{}
		c.main.WriteString("terraform { experiments = [deepmerge_function, module_arguments] }\nresource \"terraform_data\" \"later\" {}\n")
		for i := range 12 {
			c.addDeepMerge(fmt.Sprint("merge", i))
			c.addCall(fmt.Sprint("call", i), files)
		}
		files["main.tf"] = c.main.String()
		t.tellFiles(nil, files)
		for _, leaf := range c.want {
			t.reach(leaf)
		}
		dir := writeFiles(t.T, files)
		mustRun(t.T, candidate, dir, "get")
		if diff := cmp.Diff(c.want, plannedInputs(t.T, candidate, dir)); diff != "" {
			t.Fatalf("-model +Nigari:\n%s", diff)
		}
		for _, p := range engines {
			if diff := cmp.Diff(c.want, plannedInputs(t.T, p.binary, expanded(t.T, dir, p))); diff != "" {
				t.Errorf("-model +%s:\n%s", p, diff)
			}
		}
	})
}

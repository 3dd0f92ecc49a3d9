package moves

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/inherit"
)

// calls holds a module's children. module declares resources, each on its own line of DIR/main.tf.
type calls = map[string]*Module

func module(dir string, children calls, resources ...string) *Module {
	m := &Module{Dir: dir, Local: true, Children: children, Resources: map[string]hcl.Range{}}
	for i, name := range resources {
		m.Resources[name] = hcl.Range{Filename: dir + "/main.tf", Start: hcl.Pos{Line: i + 1}}
	}
	for _, child := range children {
		child.CallRange = hcl.Range{Filename: dir + "/calls.tf", Start: hcl.Pos{Line: 1}}
	}
	return m
}

func inherited(m *Module, keys KeyKind) *Module {
	m.Inherited, m.Keys = true, keys
	return m
}

var changePattern = regexp.MustCompile(`^(.) (?:(.*)/)?([^\[]+)(.*)$`)

// nesting stands for the summary that does not speak of wrappers.
const nesting = "Nesting: "

// advise takes changes such as `- app/base["a"]/t.x[0]`, where the action is
// one of = ~ ± + - and the path is that of the module.
func advise(root *Module, lines ...string) string {
	var changes []*Change
	var inState []Path
	for _, line := range lines {
		parts := changePattern.FindStringSubmatch(line)
		c := &Change{Resource: parts[3], Key: parts[4], Action: map[string]Action{"=": Keep, "~": Update, "±": Replace, "+": Create, "-": Destroy}[parts[1]]}
		for step := range strings.FieldsFuncSeq(parts[2], func(r rune) bool { return r == '/' }) {
			name, _, _ := strings.Cut(step, "[")
			c.Module = append(c.Module, Step{name, step[len(name):]})
		}
		if changes = append(changes, c); c.Action != Create {
			c.Before, inState = c.Module, append(inState, c.Module)
		}
	}
	inState = slices.CompactFunc(inState, slices.Equal)
	diag := Advise(root, changes, inState)
	if diag == nil {
		return ""
	}
	switch {
	case diag.Severity != hcl.DiagWarning:
	case diag.Summary == "Objects would be destroyed because wrapper layers changed":
		return diag.Detail
	case diag.Summary == "Objects would be destroyed because a level of module nesting is gone":
		return nesting + diag.Detail
	}
	return diag.Error()
}

func block(from, to string) string {
	return "\n    moved {\n      from = " + from + "\n      to   = " + to + "\n    }"
}

func TestAdvise(t *testing.T) {
	const keep = "\n\nTo keep them, add these blocks, and plan again. They can go once every state has been applied."
	destroys := func(old, fresh string) string {
		return "This plan destroys " + old + " and creates " + fresh + ". The two addresses differ only in the module calls around the object."
	}
	base := func() *Module { return module("base", nil, "t.x", "t.y") }
	app := func(m *Module) *Module { return module(".", calls{"app": m}) }
	wrapper := func(keys KeyKind, own ...string) *Module {
		return module("wrapper", calls{"base": inherited(base(), keys)}, own...)
	}
	remote := wrapper(NoKeys)
	remote.Local = false
	constant := wrapper(StringKeys)
	constant.Children["base"].ConstantKeys = true
	orInlined := func(call string) string {
		return "\n\nThat is the right place if you have changed the source of " + call + ". " +
			"But if the module in base has dropped its own call of module.base, put the blocks in that module, " +
			"where they serve all its callers. It needs one for each resource and call that has moved."
	}
	orWithKeys := func(from, to string) string {
		return "\n\nOther callers of the module in wrapper may have other keys. If all have the same, put the blocks in that module instead, " +
			"where they serve them all. In that module, the first block has from = " + from + " and to = " + to + "."
	}

	for name, c := range map[string]struct {
		root    *Module
		changes []string
		want    string
	}{
		"a module is removed":         {module(".", nil), []string{"- app/base/t.x"}, ""},
		"a resource is renamed":       {app(wrapper(NoKeys)), []string{"- app/base/t.old", "+ app/base/t.x"}, ""},
		"an instance has another key": {app(wrapper(StringKeys)), []string{`- app/base["a"]/t.x`, `+ app/base["b"]/t.x`}, ""},
		"a plain call is renamed":     {app(base()), []string{"- old/t.x", "+ app/t.x"}, ""},
		"the wrapper's own was there": {app(wrapper(NoKeys, "t.x")), []string{"~ app/t.x", "+ app/base/t.x", "= app/base/t.y"}, ""},

		"back to the base": {app(base()), []string{"- app/base/t.x", "- app/base/t.y", "+ app/t.x", "+ app/t.y"},
			nesting + destroys("module.app.module.base.t.x", "module.app.t.x") + " The same holds for 1 more." + keep +
				"\n\nIn the root module:" + block("module.app.module.base", "module.app") + orInlined("module.app")},
		"a plain module's call goes back to the base": {module(".", calls{"team": module("team", calls{"app": base()})}),
			[]string{"- team/app/base/t.x", "+ team/app/t.x"},
			nesting + destroys("module.team.module.app.module.base.t.x", "module.team.module.app.t.x") + keep +
				"\n\nIn the module in team:" + block("module.app.module.base", "module.app") + orInlined("module.team.module.app")},
		"a plain module takes over its child's object": {app(base()), []string{"- app/child/t.x", "+ app/t.x", "= app/t.y"},
			nesting + destroys("module.app.module.child.t.x", "module.app.t.x") + keep + "\n\nIn the module in base:" + block("module.child.t.x", "t.x")},
		"a call with for_each is renamed": {app(wrapper(StringKeys)),
			[]string{`- app/old["a"]/t.x`, `- app/old["b"]/t.x`, `+ app/base["a"]/t.x`, `+ app/base["b"]/t.x`},
			destroys(`module.app.module.old["a"].t.x`, `module.app.module.base["a"].t.x`) + " The same holds for 1 more." + keep +
				"\n\nIn the module in wrapper:" + block("module.old", "module.base")},
		"for_each with constant keys": {app(constant), []string{"- app/base/t.x", `+ app/base["a"]/t.x`},
			destroys("module.app.module.base.t.x", `module.app.module.base["a"].t.x`) + keep +
				"\n\nIn the module in wrapper:" + block("module.base", `module.base["a"]`)},
		"back to the base, as the root": {base(), []string{"- base/t.x[0]", "- base/t.x[1]", "+ t.x[0]", "+ t.x[1]"},
			nesting + destroys("module.base.t.x[0]", "t.x[0]") + " The same holds for 1 more." + keep + "\n\nIn the root module:" + block("module.base.t.x", "t.x")},
		"the base's call is renamed": {app(wrapper(NoKeys)), []string{"- app/old/t.x", "+ app/base/t.x"},
			destroys("module.app.module.old.t.x", "module.app.module.base.t.x") + keep + "\n\nIn the module in wrapper:" + block("module.old", "module.base")},
		"in a wrapper that is not the user's": {app(remote), []string{"- app/old/t.x", "+ app/base/t.x"},
			destroys("module.app.module.old.t.x", "module.app.module.base.t.x") + keep + "\n\nIn the root module:" + block("module.app.module.old", "module.app.module.base") +
				"\n\nThe better place is the source of module.app, where the blocks serve all its callers. Its next release should have:" +
				block("module.old", "module.base")},
		"for_each with one key": {app(wrapper(StringKeys)), []string{"- app/base/t.x", `+ app/base["a"]/t.x`},
			destroys("module.app.module.base.t.x", `module.app.module.base["a"].t.x`) + keep +
				"\n\nIn the root module:" + block("module.app.module.base", `module.app.module.base["a"]`) + orWithKeys("module.base", `module.base["a"]`)},
		"for_each with a choice": {app(wrapper(StringKeys)), []string{"- app/t.x", `+ app/base["a"]/t.x`, `+ app/base["b"]/t.x`},
			destroys("module.app.t.x", `module.app.module.base["a"].t.x`) + keep + ` Which instance of the base keeps the objects? Replace KEY with its key: "a", "b".` +
				"\n\nIn the root module:" + block("module.app.t.x", `module.app.module.base["KEY"].t.x`) + orWithKeys("t.x", `module.base["KEY"].t.x`)},
		"a captured name": {app(wrapper(NoKeys, "t.x")), []string{"± app/t.x", "+ app/base/t.x"},
			"The wrapper's own t.x, at wrapper/main.tf:1, has the name of the base's, at base/main.tf:1. So it takes over module.app.t.x, and the base's module.app.module.base.t.x is created anew. " +
				"If that object is the base's, rename the wrapper's own, or hand the object over with the block below." + keep +
				"\n\nIn the module in wrapper:" + block("t.x", "module.base.t.x")},
		"the new address is held": {app(base()), []string{"- app/base/t.x", "± app/t.x"},
			nesting + `module.app.module.base.t.x is destroyed, and its new address is held by another object, module.app.t.x, which is replaced. No moved block can swap the two. ` +
				`Move that other object out of the way with "tofu state mv", and plan again.`},
	} {
		if got := advise(c.root, c.changes...); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestAdopts(t *testing.T) {
	for name, c := range map[string]struct {
		into *inherit.Call
		want bool
	}{
		"there already": {nil, false},
		"one instance":  {&inherit.Call{}, true},
		"count":         {&inherit.Call{Repeated: true, Counted: true}, true},
		"for_each":      {&inherit.Call{Repeated: true}, false},
	} {
		if got := Adopts([]Hop{{Name: "app"}, {"base", c.into}}); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestAmbiguousHome(t *testing.T) {
	through := func(name string, line int) []Hop {
		call := &inherit.Call{Name: name, DeclRange: hcl.Range{Filename: "w.tf", Start: hcl.Pos{Line: line}}}
		return []Hop{{Name: "app"}, {name, call}, {Name: "kms"}}
	}
	got := AmbiguousHome("module.app.module.kms.t.x", "t.x", through("a", 1), through("b", 5))
	want := "The state holds module.app.module.kms.t.x, which the wrapper does not declare. Both module.a, here, and module.b at w.tf:5 do, so it is unclear where it belongs.\n\n" +
		"Say which with a moved block in the wrapper, for example:" + block("module.kms.t.x", "module.a.module.kms.t.x")
	if got.Summary != "Two bases could adopt an object" || got.Subject.Start.Line != 1 || got.Detail != want {
		t.Errorf("got %s", got)
	}
}

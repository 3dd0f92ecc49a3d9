package e2e

import (
	"fmt"
	"slices"
	"strings"
)

// stack is a base under some wrappers, which come and go.
type stack struct {
	caller   *stackLayer   // a root module without flags, or nil if the outermost layer is the root
	wrappers []*stackLayer // the outermost first
	serial   int
}

type stackLayer struct {
	dir    string
	call   string // the name of its call of the next layer
	repeat string // that call's count, for_each or lifecycle block
	own    string // objects of its own, with names that the base has too
}

const twoInstances = `for_each = toset(["a", "b"])`

// interchangeable are the ways to call a module between which OpenTofu moves objects by itself.
var interchangeable = []string{"", "count = 1", "lifecycle { enabled = true }"}

// Each object is replaced if another owner's block takes it over, so that a plan shows that too as a destroy.
func ownResource(owner string) string {
	return fmt.Sprintf("resource \"terraform_data\" \"this\" { triggers_replace = %q }\n", owner)
}

func ownCall(owner string) string {
	return fmt.Sprintf("module \"kms\" {\nsource = \"TOP/kms\"\npurpose = %q\n}\n", owner)
}

func (g generator) stack(asRoot bool) *stack {
	s := &stack{}
	if !asRoot {
		s.caller = &stackLayer{call: "app", repeat: g.pick("", "", "count = 1", twoInstances)}
	}
	for range g.IntN(3) {
		g.addLayer(s)
	}
	return s
}

func (g generator) callName() string { return g.pick("base", "base", "this", "inner") }

func (g generator) addLayer(s *stack) string {
	s.serial++
	l := &stackLayer{dir: fmt.Sprint("w", s.serial), call: g.callName(), repeat: g.pick("", "", "", "count = 1", `for_each = toset(["a"])`, twoInstances)}
	l.own = g.sometimes(4, g.pick(ownResource(l.dir), ownCall(l.dir)))
	s.wrappers = slices.Insert(s.wrappers, g.IntN(len(s.wrappers)+1), l)
	return "added a layer"
}

// relayer makes one change after which every object still has a place, and says which.
func (g generator) relayer(s *stack) string {
	for {
		choice := g.IntN(7)
		if choice < 2 && len(s.wrappers) < 3 {
			return g.addLayer(s)
		}
		if choice == 2 && s.caller != nil && g.recount(s.caller) {
			return "changed a count"
		}
		if len(s.wrappers) == 0 {
			continue
		}
		i := g.IntN(len(s.wrappers))
		switch l, name := s.wrappers[i], g.callName(); {
		case choice == 3 && g.recount(l):
			return "changed a count"
		case choice == 4 && name != l.call:
			l.call = name
			return "renamed a call"
		case choice > 4 && l.own == "" && l.repeat != twoInstances:
			s.wrappers = slices.Delete(s.wrappers, i, i+1)
			return "removed a layer"
		}
	}
}

func (g generator) recount(l *stackLayer) bool {
	repeat := oneOf(g, interchangeable)
	if repeat == l.repeat || !slices.Contains(interchangeable, l.repeat) {
		return false
	}
	l.repeat = repeat
	return true
}

func (s *stack) files() map[string]string {
	files := map[string]string{"kms/main.tf": "variable \"purpose\" {}\nresource \"terraform_data\" \"key\" { triggers_replace = var.purpose }\n"}
	// The first module to be written is the root, whichever it is.
	write := func(dir, text string) {
		name, top := dir+"/main.tf", ".."
		if files["main.tf"] == "" {
			name, top = "main.tf", "."
		}
		files[name] = formatted(strings.ReplaceAll(text, "TOP", top))
	}
	call := func(l *stackLayer, next int, inherits string) string {
		dir := "base"
		if next < len(s.wrappers) {
			dir = s.wrappers[next].dir
		}
		return fmt.Sprintf("module %q {\nsource = \"TOP/%s\"\n%s\n%s}\n", l.call, dir, l.repeat, inherits)
	}
	if s.caller != nil {
		write("", call(s.caller, 0, ""))
	}
	for i, l := range s.wrappers {
		write(l.dir, "terraform { experiments = [module_inherits] }\n"+call(l, i+1, "inherits {}\n")+l.own)
	}
	write("base", ownResource("base")+ownCall("base")+"resource \"terraform_data\" \"many\" {\ncount = 2\ninput = terraform_data.this.id\n}\n")
	return files
}

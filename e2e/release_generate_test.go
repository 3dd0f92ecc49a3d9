package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// releasedCatalogue is a set of modules by folder. Callers use "top", a wrapper that
// leads to "base". That calls "leaf", and top takes a name from the shared "naming".
type releasedCatalogue map[string]*releasedModule

type releasedModule struct {
	resources []releasedBlock
	calls     []releasedBlock
	suffix    string // the value of a local that its resources and its output read
	keys      string // the default of var.keys, if the module declares that
	extra     string // moved and removed blocks
	restyled  bool   // It has comments, other spacing and another file name.
}

// releasedBlock is a resource, or a call if it has a folder.
type releasedBlock struct {
	name, repetition, input string
	folder                  string
	inherits                bool
}

var repetitions = []string{
	"", "", "", "count = 1", "count = 2", `count = var.app == "" ? 0 : 1`, "count = length(var.keys)",
	`for_each = toset(["a"])`, `for_each = { a = 1, b = 2 }`, "for_each = var.keys", "lifecycle { enabled = var.app != \"\" }",
}

func (g generator) releasedCatalogue() releasedCatalogue {
	resources := func(least int) []releasedBlock {
		var all []releasedBlock
		for _, name := range []string{"this", "log", "db"}[:least+g.IntN(2)] {
			all = append(all, releasedBlock{name: name, repetition: g.pick(repetitions...), input: fmt.Sprint(g.IntN(1000))})
		}
		return all
	}
	c := releasedCatalogue{
		"naming": {suffix: "acme"},
		"leaf":   {resources: resources(1), suffix: "leaf"},
		"base":   {resources: resources(2), suffix: "base", calls: []releasedBlock{{name: "leaf", folder: "leaf", repetition: g.pick(repetitions...)}}},
		"top":    {suffix: "top", calls: []releasedBlock{{name: "b", folder: "base", inherits: true, repetition: g.sometimes(3, g.pick(repetitions...))}}},
	}
	for _, folder := range []string{"naming", "leaf", "base"} {
		c[folder].keys = `["a", "b"]`
	}
	c["top"].calls[0].input = "module.naming.id"
	c["top"].calls = append(c["top"].calls, releasedBlock{name: "naming", folder: "naming"})
	if g.oneIn(2) {
		c["top"].resources = []releasedBlock{{name: "own", input: "0"}}
	}
	if g.oneIn(2) {
		c.addLayer("top", 0, "mid", "inner")
	}
	return c
}

// addLayer puts a new wrapper between a call and its module.
func (c releasedCatalogue) addLayer(folder string, call int, layer, name string) {
	c[layer] = &releasedModule{suffix: layer, calls: []releasedBlock{{name: name, folder: c[folder].calls[call].folder, inherits: true}}}
	c[folder].calls[call].folder = layer
}

func (c releasedCatalogue) clone() releasedCatalogue {
	copied := releasedCatalogue{}
	for folder, m := range c {
		module := *m
		module.resources, module.calls = slices.Clone(m.resources), slices.Clone(m.calls)
		copied[folder] = &module
	}
	return copied
}

func (c releasedCatalogue) files() map[string]string {
	files := map[string]string{}
	for folder, m := range c {
		text := "terraform { experiments = [module_inherits] }\n"
		if m.keys != "" {
			text += "variable \"app\" {}\nvariable \"label\" { default = \"\" }\nvariable \"keys\" {\ntype = set(string)\ndefault = " + m.keys + "\n}\n" +
				"output \"id\" { value = \"${var.app}-${local.suffix}\" }\n"
		}
		text += fmt.Sprintf("locals { suffix = %q }\n", m.suffix)
		for _, r := range m.resources {
			label := map[bool]string{true: "var.label", false: "null"}[m.keys != ""]
			text += fmt.Sprintf("resource \"terraform_data\" %q {\n%s\ninput = [%s, local.suffix, %s]\n}\n", r.name, r.repetition, r.input, label)
		}
		for _, call := range m.calls {
			arguments := "app = var.app"
			if call.inherits {
				arguments = "inherits {}"
			}
			if call.input != "" {
				arguments += "\nlabel = " + call.input
			}
			text += fmt.Sprintf("module %q {\nsource = \"../%s\"\n%s\n%s\n}\n", call.name, call.folder, call.repetition, arguments)
		}
		if text += m.extra; m.restyled {
			text = strings.NewReplacer(" = ", "   =  ", "{\n", "{ # A comment.\n\n", ", local", ",\n/* another */ local").Replace(text)
			files[folder+"/other.tf"] = strings.ReplaceAll(text, "\n", "\r\n")
		} else {
			files[folder+"/main.tf"] = text
		}
	}
	return files
}

// The kinds of edit, by what -diff may say of them.
const (
	layoutEdit  = "an edit of layout"
	coveredEdit = "an edit that adoption, a moved block or a removed block covers"
	valueEdit   = "an edit of a value"
	riskyEdit   = "an edit of addresses"
)

// editRelease makes one random edit, and returns its kind. Each name that it makes ends in serial.
func (g generator) editRelease(c releasedCatalogue, serial int) string {
	folder := g.pick(slices.Sorted(maps.Keys(c))...)
	m, fresh := c[folder], fmt.Sprint("new", serial)
	cover := func(format string, args ...any) string {
		if g.oneIn(2) {
			return riskyEdit
		}
		m.extra += fmt.Sprintf(format, args...)
		return coveredEdit
	}
	const moved = "moved {\nfrom = %s\nto = %s\n}\n"
	var resource, call *releasedBlock
	if len(m.resources) > 0 {
		resource = &m.resources[g.IntN(len(m.resources))]
	}
	if len(m.calls) > 0 {
		call = &m.calls[0]
	}
	switch choice := g.IntN(14); {
	case choice == 0:
		m.restyled = !m.restyled
		return layoutEdit
	case choice == 1:
		m.suffix = fresh
		return valueEdit
	case choice == 2 && resource != nil:
		resource.input += "1"
		return valueEdit
	case choice == 3:
		m.resources = append(m.resources, releasedBlock{name: fresh, input: fmt.Sprint(1000 + serial)})
		return valueEdit
	case choice == 4 && m.keys != "":
		m.keys = g.pick(`["a"]`, `["a", "b", "c"]`, `["b", "c"]`)
		return riskyEdit
	case choice == 5 && resource != nil:
		old := resource.name
		resource.name = fresh
		return cover(moved, "terraform_data."+old, "terraform_data."+fresh)
	case choice == 6 && resource != nil:
		old := resource.name
		m.resources = slices.DeleteFunc(m.resources, func(r releasedBlock) bool { return r.name == old })
		return cover("removed {\nfrom = terraform_data.%s\nlifecycle { destroy = false }\n}\n", old)
	case choice == 7 && resource != nil:
		resource.repetition = g.pick(repetitions...)
		return riskyEdit
	case choice == 8 && call != nil:
		call.repetition = g.pick(repetitions...)
		return riskyEdit
	case (choice == 9 || choice == 10) && call != nil:
		old := call.name
		call.name = fresh
		return cover(moved, "module."+old, "module."+fresh)
	case choice == 11 && call != nil:
		c.addLayer(folder, 0, fresh, fresh)
		return coveredEdit
	case choice == 12 && call != nil && c[call.folder].keys == "":
		call.folder = c[call.folder].calls[0].folder
		return riskyEdit
	case choice == 13 && resource != nil && call != nil:
		taken := *resource
		m.resources = slices.DeleteFunc(m.resources, func(r releasedBlock) bool { return r.name == taken.name })
		if !slices.ContainsFunc(c[call.folder].resources, func(r releasedBlock) bool { return r.name == taken.name }) {
			c[call.folder].resources = append(c[call.folder].resources, taken)
		}
		return riskyEdit
	}
	return g.editRelease(c, serial)
}

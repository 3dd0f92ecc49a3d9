package describe

import (
	"nigari/configs/inherit"
	"nigari/configs/internal/contents"
	"nigari/configs/internal/source"
	"nigari/internal/sorted"
)

func describeOutput(m *source.Module, o *inherit.Output) *output {
	result := &output{entry: entry{o.Description, o.Sensitive, o.Ephemeral, o.Deprecated, originOf(o.DeclRange), ""}}
	result.PreviousNames = inherit.NamesOf(o.Previous)
	for ; o.Base != nil; o = o.Base {
		call := m.Called[o.Call.Name]
		add := func(kind stepKind, text string, at origin) {
			result.Steps = append(result.Steps, step{Kind: kind, Module: result.InheritedFrom, Name: o.Name, Source: text, Origin: at})
		}
		if r := o.Call.RefinedOutputs[o.Base.Name]; r != nil && r.Name.IsSet() {
			add(renameStep, o.Base.Name, originOf(r.Name.Range))
		} else if o.Name != o.Base.Name {
			add(renameStep, o.Base.Name, originOf(o.Call.Prefix.Range))
		}
		switch {
		case call.Count != nil:
			add(countStep, "", originOf(call.Count.Range))
		case call.ForEach != nil:
			add(forEachStep, "", originOf(call.ForEach.Range))
		case call.Enabled != nil:
			add(enabledStep, "", originOf(call.Enabled.Range))
		}
		m, result.InheritedFrom = call.Callee, below(result.InheritedFrom, call.Name)
		result.parts = append(result.parts, contents.Part{Module: result.InheritedFrom, Name: "output." + o.Base.Name})
	}
	result.Steps = append(result.Steps, step{Kind: declarationStep, Module: result.InheritedFrom, Name: o.Name, Origin: result.Origin})
	return result
}

// addLeftOutOutputs adds the outputs that m, or a wrapper below it, does not pass on.
func (in *Interface) addLeftOutOutputs(m *source.Module, path, prefix string) {
	for _, c := range m.Calls {
		base, basePath := m.Called[c.Name].Callee, below(path, c.Name)
		for _, name := range sorted.Keys(base.Outputs) {
			if base.Outputs[name].Current != nil {
				continue
			}
			if o := m.Outputs[c.OutputName(name)]; o == nil || (o.Base != nil && o.Base != base.Outputs[name]) {
				cause, _ := c.Outputs.WhyNot(name, c.DeclRange)
				left := &withheld{Module: basePath, Origin: originOf(cause)}
				for _, old := range base.Outputs[name].Previous {
					left.PreviousNames = append(left.PreviousNames, prefix+c.Prefix.Value+old.Name)
				}
				left.addTo(in.LeftOutOutputs, prefix+c.OutputName(name))
			}
		}
		in.addLeftOutOutputs(base, basePath, prefix+c.Prefix.Value)
	}
}

// shape says how count, for_each and enabled on the way wrap an inherited output. It is empty if none does.
func (o *output) shape() string {
	var text string
	for _, s := range o.Steps {
		text += map[stepKind]string{countStep: "a list of ", forEachStep: "a map of ", enabledStep: "null or "}[s.Kind]
	}
	if text == "" {
		return ""
	}
	return text + "the base's value"
}

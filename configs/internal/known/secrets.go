package known

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"nigari/internal/sorted"
)

// A sensitive value has OpenTofu's own mark, so that issensitive() and nonsensitive()
// act as in a plan. "tofu interface" hides more than a plan does: also a variable or
// local that goes into a secret. Such a value gets hiddenMark, as an ephemeral one does.
type hiddenMark struct{}

func (c *configuration) markSensitive(val cty.Value) cty.Value {
	if sensitive, exists := c.functions["sensitive"]; exists {
		if marked, err := sensitive.Call([]cty.Value{val}); err == nil {
			return marked
		}
	}
	return val.Mark(hiddenMark{})
}

// markAs returns a value as a variable or output with these settings has it.
func (c *configuration) markAs(v *Value, sensitive, ephemeral bool) *Value {
	marked := *v
	marked.past = nil
	if sensitive {
		marked.Value = c.markSensitive(marked.Value)
	}
	if ephemeral {
		marked.Value = marked.Mark(hiddenMark{})
	}
	return &marked
}

// hiddenIf marks a value that goes into a secret. A collection stays unmarked, since
// often only one attribute does, and a mark would hide the others too. Its secret
// parts are found by their values instead, in withoutSecrets.
func (v *Value) hiddenIf(feedsSecret bool) *Value {
	switch {
	case !feedsSecret:
	case v.Type().IsPrimitiveType():
		v.Value = v.Mark(hiddenMark{})
	default:
		v.holdsSecrets = true
	}
	return v
}

// secretValues are the strings and numbers in all secret variables and outputs, as text.
type secretValues struct {
	whole map[string]bool
	long  []string // those that are also looked for inside other strings

	searched map[*Value]bool // by addSources
}

// shortestPart keeps a short secret from hiding every word that has its letters.
const shortestPart = 4

func (s *secretValues) areIn(text string) bool {
	return s.whole[text] || slices.ContainsFunc(s.long, func(secret string) bool { return strings.Contains(text, secret) })
}

func (s *secretValues) addMarked(val cty.Value, marked bool) {
	marked = marked || val.IsMarked()
	val, _ = val.Unmark()
	if text, isText := keyText(val); isText && marked && text != "" && !s.whole[text] {
		if s.whole[text] = true; len(text) >= shortestPart {
			s.long = append(s.long, text)
		}
	}
	if val.IsKnown() && !val.IsNull() && val.CanIterateElements() {
		for _, element := range val.AsValueSlice() {
			s.addMarked(element, marked)
		}
	}
}

// add takes the marked parts of a value. If all of it is secret, so are the strings
// and numbers that it was made from, such as var.db.password in "${var.db.password}-2".
func (s *secretValues) add(v *Value) {
	if s.addMarked(v.Value, false); v.IsMarked() {
		s.addSources(v)
	}
}

func (s *secretValues) addSources(v *Value) {
	if s.searched[v] || v.isPart {
		return
	}
	s.searched[v] = true
	for _, reference := range v.references {
		if part, _ := reference.TraverseAbs(v.context); part.Type().IsPrimitiveType() {
			s.addMarked(part, true)
		}
	}
	for _, read := range v.reads {
		s.addSources(read)
	}
}

func (s *secretValues) findIn(i *Instance) {
	for _, name := range sorted.Keys(i.Module.Variables) {
		if i.Module.IsSecret(i.Module.Variables[name]) {
			s.add(i.variable(name))
		}
	}
	for _, name := range sorted.Keys(i.Module.Outputs) {
		if o := i.Module.Outputs[name]; o.Sensitive || o.Ephemeral {
			s.add(i.output(name))
		}
	}
	for _, call := range sorted.Keys(i.Module.Called) {
		for _, child := range i.Instances(call) {
			s.findIn(child)
		}
	}
}

// withoutSecrets marks the parts of a value that repeat a secret, if it was made from a collection that holds any.
func (c *configuration) withoutSecrets(v *Value) *Value {
	if !v.history().holdsSecrets {
		return v
	}
	if c.secrets == nil {
		c.secrets = &secretValues{whole: map[string]bool{}, searched: map[*Value]bool{}}
		c.secrets.findIn(c.root)
	}
	shown := *v
	shown.Value, _ = cty.Transform(v.Value, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		bare, _ := part.Unmark()
		var texts []string
		if text, isText := keyText(bare); isText {
			texts = []string{text}
		} else if ty := bare.Type(); (ty.IsMapType() || ty.IsObjectType()) && bare.IsKnown() && !bare.IsNull() {
			texts = sorted.Keys(bare.AsValueMap())
		}
		if slices.ContainsFunc(texts, c.secrets.areIn) {
			return part.Mark(hiddenMark{}), nil
		}
		return part, nil
	})
	return &shown
}

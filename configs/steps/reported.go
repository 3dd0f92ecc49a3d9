package steps

import "github.com/zclconf/go-cty/cty"

// Reported returns the value that a plan shows for a root module's variable:
// the one that it used, after the defaults and merges of all layers.
//
// walked returns var.name of a layer as the plan worked it out, or cty.NilVal if
// it did not. What neither that nor the constants tell is unknown, never null.
func (l *Layer) Reported(given Input, walked func(calls []Call, name string) cty.Value) cty.Value {
	p := l.Preview(given)
	if p.Err == nil && !p.Hidden {
		return p.Effective
	}
	// The first layer that sees the whole value has it, unless it changed on the way.
	seer := l
	for seer.Blind() != nil && seer.Find(Transform) == nil && !seer.Call.Repeated {
		seer = seer.Below
	}
	for _, layer := range []*Layer{seer, l} {
		val := walked(l.CallsTo(layer), layer.Name)
		if val.Type() != cty.NilType && (!val.IsNull() || layer.Blind() == nil) {
			return val
		}
	}
	return l.unknown()
}

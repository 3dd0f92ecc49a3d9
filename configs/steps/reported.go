package steps

import "github.com/zclconf/go-cty/cty"

// Reported returns the value that a plan shows for a root module's variable:
// the one that it used, after the defaults and merges of all layers.
//
// walked returns var.name of the layer that calls lead to, as the plan worked it out,
// or cty.NilVal if it did not. If neither that nor the constant defaults give the
// value, the result is unknown.
func (l *Layer) Reported(given Input, walked func(calls []Call, name string) cty.Value) cty.Value {
	p := l.Preview(given)
	if p.Err == nil && !p.Hidden {
		return p.Effective
	}
	// Find the first layer from which nothing is hidden. Below a transforming argument
	// the value is another, and below count or for_each there are many.
	sighted := l
	for sighted.Blind() != nil && sighted.Find(Transform) == nil && !sighted.Call.Repeated {
		sighted = sighted.Below
	}
	for _, layer := range []*Layer{sighted, l} {
		val := walked(l.CallsTo(layer), layer.Name)
		if val.Type() != cty.NilType && (!val.IsNull() || layer.Blind() == nil) {
			return val
		}
	}
	return l.unknown()
}

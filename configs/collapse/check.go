package collapse

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/inherit"
	"nigari/configs/internal/source"
	"nigari/configs/internal/traverse"
	"nigari/configs/steps"
	"nigari/internal/sorted"
)

// rewriteUntilEqual rewrites the wrapper and loads the result, until that offers what
// the wrapper did. A copy that comes out differently stays hand-written in the next round.
func (w *wrapper) rewriteUntilEqual() ([]rewritten, *source.Module, hcl.Diagnostics) {
	for {
		files, edits := w.rewrite(), map[string][]byte{}
		if len(files) == 0 {
			return nil, w.Module, nil
		}
		for _, f := range files {
			edits[f.name] = f.bytes()
		}
		loaded, diags := w.host.Load(edits)
		if diags.HasErrors() {
			if !keepRefused(files, diags) {
				return nil, nil, unsound(diags[0].Summary + ". " + diags[0].Detail)
			}
			continue
		}
		after := source.Index(loaded)
		if problem := w.checkWhole(after); problem != "" {
			return nil, nil, unsound(problem)
		}
		going := w.going("")
		for _, c := range going {
			c.kept = w.checkCopy(c, after)
		}
		if len(w.going("")) == len(going) {
			return files, after, nil
		}
	}
}

// unsound is the error for a result that differs in a way that no single copy explains.
func unsound(problem string) hcl.Diagnostics {
	return failure("The collapsed module fails its check", "Nothing was written, because the result would not do what this module does:\n\n"+problem+
		"\n\nAdd the inherits block by hand instead, and compare the two with \"tofu interface -diff\".")
}

// keepRefused keeps the copies whose nested blocks have errors, and reports whether there were any.
func keepRefused(files []rewritten, diags hcl.Diagnostics) bool {
	found := false
	for _, diag := range diags {
		for _, f := range files {
			at := diag.Subject
			if at == nil || at.Filename != f.name || at.Start.Line > len(f.result) {
				continue
			}
			if c := f.result[at.Start.Line-1].nestedFor; c != nil {
				c.kept, found = fmt.Sprintf("a nested block would be refused (%s)", diag.Summary), true
			}
		}
	}
	return found
}

// checkWhole compares the names that are offered, and where each argument of the base comes from.
func (w *wrapper) checkWhole(after *source.Module) string {
	if !slices.Equal(sorted.Keys(w.Variables), sorted.Keys(after.Variables)) || !slices.Equal(sorted.Keys(w.Outputs), sorted.Keys(after.Outputs)) {
		return "It would offer other names."
	}
	call, sources := after.Called[w.call.Name], after.Sources()
	for _, name := range sorted.Keys(call.Callee.Variables) {
		if received(w.call, name, w.sources) != received(call, name, sources) {
			return fmt.Sprintf("The base's variable %q would get another value.", name)
		}
	}
	return ""
}

// received says what a call gives one of the base's variables, however that is written.
func received(call *source.Call, name string, sources map[string]*hcl.File) string {
	if call.Arguments[name] == nil {
		if call.Inherits == nil || call.Inherits.Inherited(name) == nil {
			return ""
		}
		return "var." + call.Inherits.Inherited(name).Name
	}
	expr := call.Arguments[name].Expr
	if traversal := source.Bare(expr); len(traversal) == 2 && traverse.NameAfter("var", traversal) != "" {
		return "var." + traverse.NameAfter("var", traversal)
	}
	rng := expr.Range()
	return source.Normal(string(rng.SliceBytes(sources[rng.Filename].Bytes)), "")
}

// checkCopy returns why a copy must be kept after all, or "".
func (w *wrapper) checkCopy(c *copied, after *source.Module) string {
	var aspect string
	if c.kind == "output" {
		was, is := w.Outputs[c.name], after.Outputs[c.name]
		if aspect = c.changedDocumentation(ofOutput(was), ofOutput(is)); is.Base == nil || is.Call.Name != w.call.Name || is.Base.Name != c.baseName {
			aspect = "value"
		}
	} else {
		is := after.Variables[c.name]
		if is.Layer().CheckDefaultAgainstRules(w.host.Functions).HasErrors() {
			return "its default breaks a rule of the base, which validate refuses in a nested block"
		}
		aspect = changedVariable(c, w.Variables[c.name], is)
	}
	if aspect == "" {
		return ""
	}
	return "inheriting it would change its " + aspect
}

func (c *copied) changedDocumentation(was, is documentation) string {
	switch {
	case was.description != "" && !c.losesDescription && !sameProse(was.description, is.description):
		return "description"
	case was.deprecated != is.deprecated:
		return "deprecation"
	case was.sensitive != is.sensitive || was.ephemeral != is.ephemeral:
		return "secrecy"
	}
	return ""
}

func changedVariable(c *copied, was, is *inherit.Variable) string {
	switch {
	case !sameType(was, is):
		return "type"
	case was.Required() != is.Required() || (!was.Required() && !c.refusesNullNow && !was.Default.RawEquals(is.Default)):
		return "default"
	case was.Nullable != is.Nullable && !c.refusesNullNow:
		return "handling of null"
	case is.Base == nil || len(is.Refinement.Rules) != len(c.rules):
		return "rules"
	}
	// Layers can only differ for no value, for null and for a default. For each of
	// those, compare what the wrapper reads and what the base receives.
	for _, given := range []cty.Value{cty.NilVal, cty.NullVal(cty.DynamicPseudoType), was.Default, is.Base.Default} {
		before, after := was.Layer().Preview(steps.Input{Value: given}), is.Layer().Preview(steps.Input{Value: given})
		replacedNull := c.refusesNullNow && before.Err == nil && before.Effective.IsNull()
		if !replacedNull && !sameResult(before, after) {
			return "value for some callers"
		}
		base := is.Base.Layer()
		if before.Err == nil && !c.transformed && !sameResult(base.Preview(steps.Input{Value: before.Effective}), base.Preview(after.Handed)) {
			return "value in the base"
		}
	}
	return c.changedDocumentation(ofVariable(was), ofVariable(is))
}

func sameResult(a, b steps.Preview) bool {
	if a.Err != nil || b.Err != nil {
		return a.Err != nil && b.Err != nil
	}
	return a.Effective.RawEquals(b.Effective)
}

package template

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// renderer serves one outermost call, and all that nest in it.
type renderer struct {
	Host
	budget
	functions *hcl.EvalContext // made when a template first needs it
}

// rendering is one template with its arguments.
type rendering struct {
	*renderer
	*parsed
	vars                   map[string]cty.Value
	secretText, secretVars bool
	unavailable            map[string]error // why a provider's function cannot be called
}

var (
	errText        = &message{"The template is null. Give a string, which may be empty"}
	errNoProviders = &message{"No provider runs where this template is rendered, so it cannot call a provider's function. Pass the result in through vars"}
	errVars        = &message{"The vars must be a map or an object, such as { name = \"x\" }, or {} for none"}
)

func (r *renderer) render(text, vars cty.Value) (cty.Value, error) {
	source, textMarks := text.Unmark()
	names, varsMarks := vars.Unmark()
	if source.IsNull() {
		return cty.NilVal, function.NewArgError(0, errText)
	}
	if ty := names.Type(); names.IsNull() || (!ty.IsMapType() && !ty.IsObjectType() && ty != cty.DynamicPseudoType) {
		return cty.NilVal, function.NewArgError(1, errVars)
	}
	if !source.IsKnown() {
		_, mayUse := vars.UnmarkDeep()
		return cty.DynamicVal.WithMarks(textMarks, mayUse), nil
	}

	t := rendering{
		renderer: r, parsed: cache.parse(source.AsString()), vars: entries(names),
		secretText: r.IsSecret(text), secretVars: r.IsSecret(cty.True.WithMarks(varsMarks)),
	}
	if t.limit != nil {
		r.exceeded = t.limit
		return cty.NilVal, t.limit
	}
	if len(t.syntax) > 0 {
		return cty.NilVal, function.NewArgError(0, t.report("The template has invalid syntax.", t.syntax))
	}
	if names.IsKnown() || names.Type().IsObjectType() {
		if err := t.missingNames(); err != nil {
			return cty.NilVal, function.NewArgError(1, err)
		}
	}
	if !names.IsKnown() {
		return t.unknownResult().WithMarks(textMarks, varsMarks), nil
	}

	ctx := r.context().NewChild()
	ctx.Variables = t.vars
	if len(t.providers) > 0 {
		ctx.Functions, t.unavailable = r.providerFunctions(t.providers)
	}
	result, diags := t.expr.Value(ctx)
	switch {
	case r.exceeded != nil:
		return cty.NilVal, r.exceeded
	case diags.HasErrors():
		return cty.NilVal, function.NewArgError(0, t.evaluationError(diags))
	}
	return result.WithMarks(textMarks, varsMarks), nil
}

// providerFunctions is what starts a provider, so one that no template calls is not started.
func (r *renderer) providerFunctions(names []string) (map[string]function.Function, map[string]error) {
	functions, unavailable := map[string]function.Function{}, map[string]error{}
	for _, name := range names {
		if r.ProviderFunction == nil {
			unavailable[name] = errNoProviders
		} else if fn, err := r.ProviderFunction(name); err != nil {
			unavailable[name] = err
		} else {
			functions[name] = fn
		}
	}
	return functions, unavailable
}

// entries never returns nil, which hcl would take for "no variables allowed".
func entries(vars cty.Value) map[string]cty.Value {
	if vars.IsKnown() && vars.LengthInt() > 0 {
		return vars.AsValueMap()
	}
	result := map[string]cty.Value{}
	if vars.Type().IsObjectType() {
		for name, ty := range vars.Type().AttributeTypes() {
			result[name] = cty.UnknownVal(ty)
		}
	}
	return result
}

// unknownResult is a string, unless the template is a lone interpolation.
func (t rendering) unknownResult() cty.Value {
	if _, lone := t.expr.(*hclsyntax.TemplateWrapExpr); lone {
		return cty.DynamicVal
	}
	return cty.UnknownVal(cty.String).RefineNotNull()
}

// context has the module's functions, with those that render templates replaced
// by ones that share this call's budget.
func (r *renderer) context() *hcl.EvalContext {
	if r.functions == nil {
		r.functions = (&hcl.EvalContext{Functions: r.Functions}).NewChild()
		nested, file := newFunction("text", r.renderNested), newFunction("path", r.renderFile)
		r.functions.Functions = map[string]function.Function{
			"template": nested, "core::template": nested,
			"templatestring": nested, "core::templatestring": nested,
			"templatefile": file, "core::templatefile": file,
			"try": tryOnce, "core::try": tryOnce,
		}
	}
	return r.functions
}

func (r *renderer) renderNested(text, vars cty.Value) (cty.Value, error) {
	r.calls++
	r.depth++
	defer func() { r.depth-- }()
	if r.carry(text, vars); r.exceeded != nil {
		return cty.NilVal, r.exceeded
	}
	result, err := r.render(text, vars)
	r.carry(result)
	return result, err
}

func (r *renderer) renderFile(path, vars cty.Value) (cty.Value, error) {
	if r.exceeded != nil {
		return cty.NilVal, r.exceeded
	}
	text, err := r.Functions["file"].Call([]cty.Value{path})
	if err != nil {
		return cty.NilVal, fmt.Errorf("reading the template: %w", err)
	}
	return r.renderNested(text.WithSameMarks(path), vars)
}

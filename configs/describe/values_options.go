package describe

import (
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/internal/known"
	"nigari/configs/internal/source"
	"nigari/configs/internal/traverse"
	"nigari/configs/report"
	"nigari/configs/tree"
	"nigari/internal/sorted"
	"nigari/internal/suggest"
)

// variableOptions are the -var and -var-file options, in their order.
type variableOptions []tree.VariableOption

func (v *variableOptions) register(flags *flag.FlagSet) {
	for _, name := range []string{"var", "var-file"} {
		flags.Func(name, "", func(value string) error {
			*v = append(*v, tree.VariableOption{Name: "-" + name, Value: value})
			return nil
		})
	}
}

// addValues gives each variable that -name picks its [evaluation]. The root module has
// no caller, so it gets them only if some value is given to it.
func (o options) addValues(in *Interface, host tree.Host, d *describer) hcl.Diagnostics {
	if len(o.names) == 0 || host.Inputs == nil {
		return nil
	}
	root := d.root
	inputs, diags := host.Inputs(o.variables)
	if diags = withoutSourceText(diags); diags.HasErrors() && len(o.variables) == 0 {
		// A file that nobody asked for must not keep the steps from being shown.
		return hcl.Diagnostics{{Severity: hcl.DiagWarning, Summary: "Values are not shown", Detail: diags[0].Summary + ". " + diags[0].Detail}}
	}
	if diags = diags.Extend(o.variables.check(root)); diags.HasErrors() {
		return diags
	}
	isDeclared := func(name string) bool { return root.Accepting(name) != nil }
	if len(o.path) == 0 && len(o.variables) == 0 && !slices.ContainsFunc(sorted.Keys(inputs.Variables), isDeclared) {
		return nil
	}
	t := &tracer{describer: d, top: known.Root(root, inputs, host.Functions, &d.secrets), noOrigins: o.noOrigins}
	instances, absent, warnings := t.instancesAt(o.address)
	if warnings != nil {
		return warnings
	}
	m, picks := root, o.names.matcher().MatchString
	for _, call := range o.path {
		m = m.Called[call].Callee
	}
	// evaluate is for a variable of the module at a path such as module.a.module.b, below the described one.
	evaluate := func(path, name string) *evaluation {
		m, instances, absent := m, instances, absent
		for _, call := range strings.Split("."+path, ".module.")[1:] {
			m = m.Called[call].Callee
			instances, absent = instancesOf(instances, call, absent)
		}
		e := t.evaluate(instances, m.Accepting(name))
		for _, address := range absent {
			e.Received = append(e.Received, received{Module: address, Name: name, NoInstance: true})
		}
		return e
	}
	for _, name := range sorted.Keys(in.Variables) {
		if v := in.Variables[name]; picks(name) || slices.ContainsFunc(v.PreviousNames, picks) {
			v.Evaluation = evaluate("", name)
			v.Evaluation.CallerSteps = t.completed(t.callerSteps(o.path, m.Accepting(name), false))
		}
	}
	for _, all := range []map[string]*withheld{in.Fixed, in.LeftOut} {
		for _, name := range sorted.Keys(all) {
			if w := all[name]; picks(name) {
				w.Evaluation = evaluate(w.Module, w.Steps[0].Name)
			}
		}
	}
	for _, call := range sorted.Keys(in.ArgumentBlocks) {
		for _, name := range sorted.Keys(in.ArgumentBlocks[call].Variables) {
			if picks(call) || picks(call+"."+name) {
				in.ArgumentBlocks[call].Variables[name].Evaluation = evaluate(call, name)
			}
		}
	}
	return nil
}

// withoutSourceText keeps the errors about given values from showing any. It is not yet known which are secret.
func withoutSourceText(diags hcl.Diagnostics) hcl.Diagnostics {
	var found hcl.Diagnostics
	for _, diag := range diags {
		safe := &hcl.Diagnostic{Severity: diag.Severity, Summary: diag.Summary, Detail: diag.Detail}
		if diag.Subject != nil {
			safe.Detail = fmt.Sprintf("Correct %s. The line is not shown, since it may hold a secret.", report.Place(*diag.Subject))
		} else if diag.Summary == "Invalid -var option" {
			safe.Detail = "Write each as -var=NAME=VALUE, with no space after the name."
		}
		found = found.Append(safe)
	}
	return found
}

// check refuses a -var for a name that the root module lacks, as a plan does.
func (v variableOptions) check(root *source.Module) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, option := range v {
		name, _, hasValue := strings.Cut(option.Value, "=")
		if option.Name == "-var" && hasValue && root.Accepting(name) == nil {
			hint := suggest.Sentence(name, sorted.Keys(root.Variables))
			if meant := root.Meant(name); len(meant) > 0 {
				hint = fmt.Sprintf(" Did you mean %q?", meant[0].CurrentName())
			}
			diags = diags.Append(&hcl.Diagnostic{Severity: hcl.DiagError, Summary: "Value for undeclared variable", Detail: fmt.Sprintf(
				"-var sets %q, and the root module has no such variable.%s As in a plan, -var is for the root module, whichever module is described.",
				name, hint)})
		}
	}
	return diags
}

// instancesOf returns the instances of a call in each of some instances. It adds
// the address of the call to absent wherever that has none.
func instancesOf(callers []*known.Instance, call string, absent []string) ([]*known.Instance, []string) {
	var found []*known.Instance
	for _, caller := range callers {
		if found = append(found, caller.Instances(call)...); len(caller.Instances(call)) == 0 {
			absent = append(slices.Clip(absent), caller.AddressOf(call))
		}
	}
	return found, absent
}

// instancesAt returns the instances that a valid address names. A call without a key stands for all its instances.
func (t *tracer) instancesAt(address string) (instances []*known.Instance, absent []string, diags hcl.Diagnostics) {
	instances = []*known.Instance{t.top}
	rest, _ := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
	for len(rest) > 0 {
		index, isKey := rest[0].(hcl.TraverseIndex)
		if !isKey {
			instances, absent = instancesOf(instances, traverse.Name(rest[1]), absent)
			rest = rest[2:]
			continue
		}
		var addresses []string
		instances = slices.DeleteFunc(slices.Clone(instances), func(i *known.Instance) bool {
			addresses = append(addresses, i.Address)
			key, _ := i.Key.Unmark()
			return key == cty.NilVal || (key.IsKnown() && !key.RawEquals(index.Key))
		})
		if rest = rest[1:]; len(instances) == 0 && len(addresses) > 0 {
			return nil, nil, hcl.Diagnostics{{Severity: hcl.DiagWarning, Summary: "No such module instance", Detail: fmt.Sprintf(
				"The configuration has no %s, so no values are shown. It has %s. Leave the key out to see all instances.", address, aFew(addresses))}}
		}
	}
	return instances, absent, nil
}

// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"cmp"
	"fmt"
	"slices"

	"nigari/configs/block"
	"nigari/configs/inherit"
	"nigari/configs/report"

	"github.com/hashicorp/hcl/v2"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/tfdiags"
)

// expectedBelow holds the entries of a run's expect_failures that name a resource of a base.
// OpenTofu's own entries reach no further than the module that is tested.
type expectedBelow struct {
	resources []expectedResource
	mistakes  hcl.Diagnostics
}

type expectedResource struct {
	written addrs.AbsResourceInstance // which may skip calls, and leave out keys
	module  addrs.Module              // with all the calls
	at      hcl.Range
}

// takeExpectedBelow moves each entry that names a resource of a base out of the expect_failures of the tests.
func (c *Config) takeExpectedBelow() {
	for _, file := range c.Module.Tests {
		for _, run := range file.Runs {
			if tested := cmp.Or(run.ConfigUnderTest, c); len(tested.Module.InheritingCalls()) > 0 {
				run.ExpectFailures = slices.DeleteFunc(run.ExpectFailures, func(entry hcl.Traversal) bool { return run.below.take(tested, entry) })
			}
		}
	}
}

// take reports whether an entry leads into a base.
func (e *expectedBelow) take(tested *Config, entry hcl.Traversal) bool {
	isBase := func(calls []string) bool {
		return len(calls) > 0 && slices.ContainsFunc(tested.Module.InheritingCalls(), func(c *inherit.Call) bool { return c.Name == calls[0] })
	}
	mistake := func(format string, args ...any) bool {
		e.mistakes = e.mistakes.Append(report.Error(entry.SourceRange(), "Invalid `expect_failures` reference", fmt.Sprintf(format, args...)))
		return true
	}
	target, diags := addrs.ParseTarget(entry)
	if diags.HasErrors() {
		return false
	}
	var written addrs.AbsResourceInstance
	switch subject := target.Subject.(type) {
	case addrs.AbsResource:
		written = subject.Instance(addrs.NoKey)
	case addrs.AbsResourceInstance:
		written = subject
	default:
		return false
	}
	calls, name, modules := written.Module.Module(), written.Resource.Resource.String(), tested.forLifecycle()
	switch found := modules.Find(calls, name); {
	case len(found) > 1:
		return mistake("Two bases have %s. Write the whole address: %s or %s.",
			name, block.Address(found[0], name), block.Address(found[1], name))
	case len(found) == 1 && isBase(found[0]):
		e.resources = append(e.resources, expectedResource{written, found[0], entry.SourceRange()})
		return true
	case isBase(calls):
		return mistake("The base has no managed resource %s.%s Correct the address.",
			block.Address(calls, name), modules.Suggest(calls[1:], name))
	}
	return false
}

// names reports whether the entry stands for an instance. Where it has no key, it stands for all.
func (e expectedResource) names(instance addrs.AbsResourceInstance) bool {
	fits := func(written, actual addrs.InstanceKey) bool { return written == addrs.NoKey || written == actual }
	steps := e.written.Module
	for _, step := range instance.Module {
		if len(steps) > 0 && steps[0].Name == step.Name && fits(steps[0].InstanceKey, step.InstanceKey) {
			steps = steps[1:]
		}
	}
	return len(steps) == 0 && instance.Module.IsForModule(e.module) &&
		instance.Resource.Resource.Equal(e.written.Resource.Resource) && fits(e.written.Resource.Key, instance.Resource.Key)
}

// UnmetRequirement is the extra information of the error for required = true. It lists the resources that have no instance.
type UnmetRequirement []addrs.AbsResourceInstance

// DropExpectedBelow takes out the errors that the run expects of a base's resources, and adds one for each that did not come.
func (run *TestRun) DropExpectedBelow(diags tfdiags.Diagnostics) tfdiags.Diagnostics {
	if len(run.below.resources) == 0 {
		return diags
	}
	var kept tfdiags.Diagnostics
	came := make([]bool, len(run.below.resources))
	for _, diag := range diags {
		failed := tfdiags.ExtraInfo[UnmetRequirement](diag)
		if rule, ok := addrs.DiagnosticOriginatesFromCheckRule(diag); ok {
			if instance, ok := rule.Container.(addrs.AbsResourceInstance); ok {
				failed = append(failed, instance)
			}
		}
		isExpected := false
		for i, expected := range run.below.resources {
			if diag.Severity() == tfdiags.Error && slices.ContainsFunc(failed, expected.names) {
				came[i], isExpected = true, true
			}
		}
		if !isExpected {
			kept = kept.Append(diag)
		}
	}
	for i, expected := range run.below.resources {
		if !came[i] {
			kept = kept.Append(report.Error(expected.at, "Missing expected failure",
				fmt.Sprintf("The checkable object, %s, was expected to report an error but did not.", expected.written)))
		}
	}
	return kept
}

// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/dag"
	"github.com/opentofu/opentofu/internal/plans"
	"github.com/opentofu/opentofu/internal/states"
)

// manyToMany has resources that read each other in the root module, in the instances of a module, and across the two.
var manyToMany = map[string]string{
	"main.tf": `
provider "test" { alias = "other" }
resource "test_object" "a" { count = 3 }
locals { all = test_object.a }
module "m" {
  source = "./m"
  count  = 2
  text   = local.all[count.index].test_string
}
resource "test_object" "b" {
  provider    = test.other
  count       = 3
  test_string = "${test_object.a[count.index].test_string}${module.m[0].text}"
}
resource "test_object" "c" {
  count      = 3
  depends_on = [test_object.b, test_object.a[1]]
}`,
	"m/main.tf": `
variable "text" {}
resource "test_object" "a" {
  count       = 3
  test_string = var.text
}
resource "test_object" "b" {
  count       = 3
  test_string = "${test_object.a[count.index].test_string}${test_object.a[0].test_string}"
}
output "text" { value = test_object.b[0].test_string }`,
}

// randomApply plans something for most instances of manyToMany. Their dependencies in state are some of the real ones.
func randomApply(r *rand.Rand, b *ApplyGraphBuilder) {
	b.Changes, b.State, b.Operation, b.Targets, b.Excludes = plans.NewChanges(), states.NewState(), walkApply, nil, nil
	actions := []plans.Action{
		plans.Create, plans.Update, plans.Delete, plans.NoOp, plans.Forget,
		plans.DeleteThenCreate, plans.DeleteThenCreate, plans.CreateThenDelete,
	}[:4+r.IntN(5)]
	if r.IntN(6) == 0 {
		b.Operation, actions = walkDestroy, []plans.Action{plans.Delete}
	}
	var earlier []addrs.ConfigResource
	for _, pattern := range []string{"@a[K]", "module.m[M].@a[K]", "module.m[M].@b[K]", "@b[K]", "@c[K]"} {
		var addr addrs.AbsResourceInstance
		cbd := len(actions) == 8 && len(earlier) < 2
		for i := range 3 + 3*strings.Count(pattern, "M") {
			addr = mustResourceInstanceAddr(strings.NewReplacer("@", "test_object.", "K", fmt.Sprint(i%3), "M", fmt.Sprint(i/3)).Replace(pattern))
			action := actions[r.IntN(len(actions))]
			if action.IsReplace() {
				action = map[bool]plans.Action{true: plans.CreateThenDelete, false: plans.DeleteThenCreate}[cbd]
			}
			b.Changes.Resources = append(b.Changes.Resources,
				&plans.ResourceInstanceChangeSrc{Addr: addr, ChangeSrc: plans.ChangeSrc{Action: action}})
			if action != plans.Create {
				b.State.EnsureModule(addr.Module).SetResourceInstanceCurrent(addr.Resource, &states.ResourceInstanceObjectSrc{
					Status: states.ObjectReady, CreateBeforeDestroy: cbd,
					Dependencies: slices.DeleteFunc(slices.Clone(earlier), func(addrs.ConfigResource) bool { return r.IntN(4) == 0 }),
				}, mustProviderConfig(`provider["registry.opentofu.org/hashicorp/test"]`), addrs.NoKey)
			}
		}
		earlier = append(earlier, addr.ConfigResource())
	}
	switch some := []addrs.Targetable{b.Changes.Resources[r.IntN(len(b.Changes.Resources))].Addr}; r.IntN(5) {
	case 0:
		b.Targets = some
	case 1:
		b.Excludes = some
	}
}

var deposedDigits = regexp.MustCompile(`[0-9a-f]{8}`)

// orderOf lists all that each vertex waits for, by name, and counts the junctions.
func orderOf(g *Graph) (order map[string][]string, junctions int) {
	name := func(v dag.Vertex) string { return deposedDigits.ReplaceAllString(dag.VertexName(v), "") }
	order = map[string][]string{}
	for _, v := range g.Vertices() {
		if _, ok := v.(*junction); ok {
			junctions++
			continue
		}
		names := []string{}
		ancestors, _ := g.Ancestors(v)
		for _, ancestor := range ancestors {
			if _, ok := ancestor.(*junction); !ok {
				names = append(names, name(ancestor))
			}
		}
		slices.Sort(names)
		order[name(v)] = names
	}
	return order, junctions
}

func TestJunctionsKeepTheOrderOfAnApply(t *testing.T) {
	r, joined := rand.New(rand.NewPCG(24, 24)), 0
	b := &ApplyGraphBuilder{Config: testModuleInline(t, manyToMany), Plugins: simpleMockPluginLibrary()}
	for round := range 150 {
		randomApply(r, b)
		shown, diags := b.Build(t.Context(), addrs.RootModuleInstance)
		assertNoErrors(t, diags)
		walked, diags := b.Build(forWalk(t.Context()), addrs.RootModuleInstance)
		assertNoErrors(t, diags)
		want, none := orderOf(shown)
		got, some := orderOf(walked)
		if diff := cmp.Diff(want, got); diff != "" || none > 0 {
			t.Fatalf("round %d, with %d junctions in the graph that is shown:\n%s", round, none, diff)
		}
		joined += min(some, 1)
	}
	if joined < 100 {
		t.Errorf("only %d graphs had a junction", joined)
	}
}

func TestEdgesGrowInStepWithTheInstances(t *testing.T) {
	const count = 100
	b := &ApplyGraphBuilder{Plugins: simpleMockPluginLibrary(), Changes: plans.NewChanges(), State: states.NewState(), Operation: walkApply}
	b.Config = testModuleInline(t, map[string]string{"main.tf": `
resource "test_object" "a" { count = 100 }
resource "test_object" "b" {
  count      = 100
  depends_on = [test_object.a]
}`})
	var dependencies []addrs.ConfigResource
	for _, name := range []string{"a", "b"} {
		var addr addrs.AbsResourceInstance
		for i := range count {
			addr = mustResourceInstanceAddr(fmt.Sprintf("test_object.%s[%d]", name, i))
			b.Changes.Resources = append(b.Changes.Resources,
				&plans.ResourceInstanceChangeSrc{Addr: addr, ChangeSrc: plans.ChangeSrc{Action: plans.DeleteThenCreate}})
			b.State.RootModule().SetResourceInstanceCurrent(addr.Resource, &states.ResourceInstanceObjectSrc{Dependencies: dependencies},
				mustProviderConfig(`provider["registry.opentofu.org/hashicorp/test"]`), addrs.NoKey)
		}
		dependencies = append(dependencies, addr.ConfigResource())
	}
	g, diags := b.Build(forWalk(t.Context()), addrs.RootModuleInstance)
	assertNoErrors(t, diags)
	if edges := len(g.Edges()); edges > 30*count {
		t.Errorf("%d edges for twice %d instances", edges, count)
	}
}

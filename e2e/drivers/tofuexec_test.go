// Package drivers tests the binary through libraries that drive it. It is a
// module of its own, so that they cannot move a version in the binary.
package drivers

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/opentofu/tofu-exec/tfexec"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// driver runs a binary of bin/ in a copy of the wrapper example.
func driver(t *testing.T, name string) *tfexec.Tofu {
	binary, err := filepath.Abs(filepath.Join("..", "..", "bin", name))
	must(t, err)
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join("..", "..", "examples", "wrapper"))))
	tofu, err := tfexec.NewTofu(dir, binary)
	must(t, err)
	must(t, tofu.SetEnv(map[string]string{"HOME": dir, "TF_CLI_CONFIG_FILE": os.DevNull}))
	return tofu
}

func TestVersionIsStocks(t *testing.T) {
	ours, _, err := driver(t, "tofu").Version(t.Context(), true)
	must(t, err)
	stock, _, err := driver(t, "tofu-stock").Version(t.Context(), true)
	must(t, err)
	if ours.String() != stock.String() || ours.Prerelease() != "" {
		t.Errorf("version %s, and stock's is %s", ours, stock)
	}
}

func TestPlanShowAndApply(t *testing.T) {
	ctx, tofu := t.Context(), driver(t, "tofu")
	must(t, tofu.Init(ctx))
	if changes, err := tofu.Plan(ctx, tfexec.Out("saved")); err != nil || !changes {
		t.Fatalf("first plan: changes %t, %v", changes, err)
	}
	plan, err := tofu.ShowPlanFile(ctx, "saved")
	must(t, err)
	var created []string
	for _, change := range plan.ResourceChanges {
		if change.Change.Actions.Create() {
			created = append(created, change.Address)
		}
	}
	const base = "module.shop.module.network.terraform_data."
	if diff := cmp.Diff([]string{base + "network", base + "subnet[0]", base + "subnet[1]"}, created); diff != "" {
		t.Error(diff)
	}
	if cidr := plan.Config.RootModule.ModuleCalls["shop"].Module.Variables["cidr"]; cidr == nil || cidr.Default != "10.0.0.0/16" {
		t.Errorf("the wrapper's inherited variable cidr is %+v", cidr)
	}

	must(t, tofu.Apply(ctx, tfexec.DirOrPlan("saved")))
	outputs, err := tofu.Output(ctx)
	must(t, err)
	var subnets map[string]string
	must(t, json.Unmarshal(outputs["subnets"].Value, &subnets))
	if diff := cmp.Diff(map[string]string{"a": "10.0.0.0/24", "b": "10.0.1.0/24"}, subnets); diff != "" {
		t.Error(diff)
	}
	if changes, err := tofu.Plan(ctx); err != nil || changes {
		t.Errorf("second plan: changes %t, %v", changes, err)
	}
}

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const demoExample = "examples/wrapper"

// demo applies an example in a scratch copy, so that it leaves no state behind,
// and then plans its expansion on the same state.
func (p *project) demo() error {
	scratch, err := os.MkdirTemp("", "nigari-demo")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	dir := filepath.Join(scratch, "example")
	if err := os.CopyFS(dir, os.DirFS(p.path(demoExample))); err != nil {
		return err
	}
	wrapper, err := os.ReadFile(filepath.Join(dir, "company-network", "main.tf"))
	if err != nil {
		return err
	}
	p.say("This is the whole wrapper in " + demoExample + ":\n\n" + string(wrapper))
	for _, line := range []string{
		"get", "apply -auto-approve -concise",
		"expand -out=../plain", "-chdir=../plain get", "-chdir=../plain plan -concise -detailed-exitcode -state=../example/terraform.tfstate",
	} {
		if strings.HasPrefix(line, "expand") {
			p.say("\nFor stock OpenTofu, Terraform and scanners, the same as plain HCL. It plans no change on the same state:")
		}
		p.say("\n$ tofu " + line)
		cmd := exec.Command(p.binary("tofu"), strings.Fields(line)...)
		cmd.Dir = dir
		cmd.Env = append(cmd.Environ(), "TF_CLI_CONFIG_FILE="+os.DevNull) // The example needs none of the user's settings.
		if err := stream(cmd); err != nil {
			return err
		}
	}
	return nil
}

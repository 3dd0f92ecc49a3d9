//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// wrappers returns the kinds of layer of a chain of that depth.
func wrappers(depth int) []string {
	return slices.Repeat([]string{inherits}, depth)
}

// calls has distinct calls of the wide base through a chain of wrappers. Each
// sets 20 variables and reads one output.
func calls(count, depth int) workload {
	return workload{name: fmt.Sprintf("calls-%d-depth-%d", count, depth), command: "plan", files: func() map[string]string {
		files := modules("plan", 1, wrappers(depth)...).files()
		files["main.tf"] = ""
		for i := range count {
			files["main.tf"] += fmt.Sprintf("module \"m%[1]d\" {\n  source = \"./inner\"\n%[2]s}\noutput \"o%[1]d\" { value = module.m%[1]d.o0 }\n",
				i, each(20, fmt.Sprintf(`  v%%[1]d = "call %d, value %%[1]d"`, i)))
		}
		return files
	}}
}

// fromObjects has instances that each set 20 of the wide base's variables from an
// object: with an arguments block, or else with an argument for each.
func fromObjects(count int, block bool) workload {
	return workload{name: fmt.Sprint("objects-", count, "-", block), command: "plan", files: func() map[string]string {
		files, arguments := modules("plan", 1).files(), each(20, "  v%[1]d = each.value.v%[1]d")
		if block {
			arguments = "  arguments { from = each.value }\n"
		}
		files["main.tf"] = fmt.Sprintf(`terraform { experiments = [module_arguments] }
			module "m" {
			  source   = "./inner"
			  for_each = { for i in range(%d) : i => { for v in range(20) : "v${v}" => "${i}-${v}" } }
			%s}
			output "all" { value = { for key, m in module.m : key => m.o0 } }
			`, count, arguments)
		return files
	}}
}

// countedOutputs reads all outputs of a wrapper whose base has count.
func countedOutputs(count int) workload {
	return workload{name: fmt.Sprint("outputs-", count), command: "plan", files: func() map[string]string {
		return map[string]string{
			"main.tf":             "module \"m\" { source = \"./inner\" }\noutput \"all\" { value = sha1(jsonencode(module.m)) }\n",
			"inner/main.tf":       strings.Replace(wrapper(inherits), "  inherits {}", "  count = 10\n  inherits {}", 1),
			"inner/inner/main.tf": each(count, `output "o%[1]d" { value = "value %[1]d" }`),
		}
	}}
}

// mergedMap lays a map of objects over a wrapper's defaults.
func mergedMap(count int) workload {
	return workload{name: fmt.Sprint("map-", count), command: "plan", files: func() map[string]string {
		return map[string]string{
			"main.tf": "module \"m\" {\n  source = \"./inner\"\n  groups = {\n" + each(count, `    g%[1]d = { name = "group %[1]d" }`) + "  }\n}\n" +
				"output \"count\" { value = module.m.count }\n",
			"inner/main.tf": strings.Replace(wrapper(inherits), "  inherits {}", `  inherits {
				  variable "groups" {
				    merge           = true
				    default         = { system = { name = "system" } }
				    element_default = { tags = { Owner = "platform" } }
				  }
				}`, 1),
			"inner/inner/main.tf": `variable "groups" {
				  type = map(object({ name = string, size = optional(number, 2), tags = optional(map(string), {}) }))
				}
				output "count" { value = length(var.groups) }
				`,
		}
	}}
}

// sharedLocal has variables whose rules all read one local that is made of them all.
func sharedLocal(count int) workload {
	return workload{name: fmt.Sprint("local-", count), command: "plan", files: func() map[string]string {
		return map[string]string{"main.tf": "terraform { experiments = [variable_validation_crossref] }\n" +
			"locals {\n  total = sum([\n" + each(count, "    var.v%[1]d,") + "  ])\n}\n" +
			each(count, "variable \"v%[1]d\" {\n  default = %[1]d\n  validation {\n    condition = var.v%[1]d <= local.total\n    error_message = \"Too large.\"\n  }\n}")}
	}}
}

const manyInstances = "resource \"terraform_data\" \"this\" { count = %d }\n"

// applied creates the instances of one resource.
func applied(count int) workload {
	return workload{name: fmt.Sprint("apply-", count), command: "apply", files: func() map[string]string {
		return map[string]string{"main.tf": fmt.Sprintf(manyInstances, count)}
	}}
}

// unchanged plans the instances of one resource, which state has already.
func unchanged(count int) workload {
	return workload{name: fmt.Sprint("state-", count), command: "plan", files: func() map[string]string {
		instances := each(count, `{"index_key": %[1]d, "schema_version": 0, "attributes": {"id": "%[1]d", "input": null, "output": null, "triggers_replace": null}},`)
		return map[string]string{
			"main.tf": fmt.Sprintf(manyInstances, count),
			"terraform.tfstate": `{"version": 4, "terraform_version": "1.0.0", "serial": 1, "lineage": "bench", "outputs": {}, "resources": [{
				"mode": "managed", "type": "terraform_data", "name": "this", "provider": "provider[\"terraform.io/builtin/terraform\"]",
				"instances": [` + strings.TrimSuffix(instances, ",\n") + "]}]}\n",
		}
	}}
}

// realModule is a copy of the AWS VPC module, and a filesystem mirror that holds its provider.
type realModule struct {
	dir, mirror string
}

// calls has distinct calls of the module, of 23 resources each, through a chain of wrappers.
func (r realModule) calls(count, depth int) (workload, error) {
	source := map[string]string{}
	names, err := fs.Glob(os.DirFS(r.dir), "*.tf")
	if err != nil || len(names) == 0 {
		return workload{}, fmt.Errorf("-vpc: %s holds no .tf files", r.dir)
	}
	for _, name := range names {
		text, err := fs.ReadFile(os.DirFS(r.dir), name)
		if err != nil {
			return workload{}, err
		}
		source[name] = string(text)
	}
	return workload{name: fmt.Sprintf("vpc-%d-depth-%d", count, depth), command: "plan", mirror: r.mirror, files: func() map[string]string {
		files := map[string]string{"main.tf": offlineProvider + each(count, `module "m%[1]d" {
			  source             = "./inner"
			  name               = "vpc-%[1]d"
			  cidr               = "10.%[1]d.0.0/16"
			  azs                = ["eu-west-1a", "eu-west-1b", "eu-west-1c"]
			  private_subnets    = ["10.%[1]d.1.0/24", "10.%[1]d.2.0/24", "10.%[1]d.3.0/24"]
			  public_subnets     = ["10.%[1]d.101.0/24", "10.%[1]d.102.0/24", "10.%[1]d.103.0/24"]
			  enable_nat_gateway = true
			  single_nat_gateway = true
			}
			output "o%[1]d" { value = module.m%[1]d.vpc_id }`)}
		dir := "inner/"
		for range depth {
			files[dir+"main.tf"], dir = wrapper(inherits), dir+"inner/"
		}
		for name, text := range source {
			files[dir+name] = text
		}
		return files
	}}, nil
}

// offlineProvider, with offlineSettings in the environment, reaches nothing but loopback.
const offlineProvider = `provider "aws" {
  region                      = "eu-west-1"
  access_key                  = "fake"
  secret_key                  = "fake"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  skip_metadata_api_check     = true
  skip_region_validation      = true
  max_retries                 = 1
}
`

var offlineSettings = []string{
	"AWS_EC2_METADATA_DISABLED=true", "AWS_ENDPOINT_URL=http://127.0.0.1:9",
	"AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
}

// nestedCalls has instances of a module that each read an output of a repeated call of their own.
func nestedCalls(count int) workload {
	return workload{name: fmt.Sprint("nested-", count), command: "plan", files: func() map[string]string {
		return map[string]string{
			"main.tf":             fmt.Sprintf("module \"m\" {\n  source = \"./inner\"\n  count = %d\n}\n", count),
			"inner/main.tf":       "module \"m\" {\n  source = \"./inner\"\n  count = 1\n}\noutput \"o\" { value = module.m[*].o }\n",
			"inner/inner/main.tf": "output \"o\" { value = 1 }\n",
		}
	}}
}

terraform { experiments = [module_inherits] }

module "network" {
  source    = "../network"
  flow_logs = true # fixed: callers cannot change it

  inherits { # every other variable, and every output
    variable "subnets" {
      default = [for i, _ in var.zones : cidrsubnet(var.cidr, 8, i)]
    }
    variable "tags" {
      default = { Owner = "platform" }
      merge   = true
    }
  }
}

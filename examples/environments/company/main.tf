terraform { experiments = [module_inherits] }

module "network" {
  source    = "../network"
  flow_logs = true

  inherits {
    # Not "*": that would offer log_days, and log_days = 0 switches the logs off.
    variables = ["name", "cidr", "zones", "subnets", "tags"]

    variable "subnets" { default = [for i, _ in var.zones : cidrsubnet(var.cidr, 8, i)] }
    variable "tags" {
      default = { Network = var.name, Owner = "platform" }
      merge   = true
    }
  }
}

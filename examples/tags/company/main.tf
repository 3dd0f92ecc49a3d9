terraform { experiments = [module_inherits] }

module "bucket" {
  source = "../bucket"
  tags   = merge(var.tags, { ManagedBy = "tofu" }) # enforced: laid on last

  inherits {
    variable "tags" { # defaults: callers can override them
      default = { Company = "acme", Env = "dev" }
      merge   = true
    }
  }
}

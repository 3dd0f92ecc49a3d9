terraform { experiments = [module_inherits] }

module "bucket" {
  source = "../company"

  inherits {
    variable "tags" {
      default = { Team = "payments", Env = "staging" }
      merge   = true
    }
  }
}

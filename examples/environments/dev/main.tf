terraform { experiments = [module_inherits] }

module "company" {
  source = "../company"

  inherits {
    variable "zones" {
      default  = ["a"]
      nullable = false
    }
    variable "tags" {
      default = { Env = "dev" }
      merge   = true
    }
  }
}

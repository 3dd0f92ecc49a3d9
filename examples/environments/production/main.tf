terraform { experiments = [module_inherits] }

module "company" {
  source = "../company"
  tags   = merge(var.tags, { Env = "prod" })

  inherits {
    variable "cidr" { required = true }
    variable "tags" { default = super }

    variable "subnets" {
      default = super # what the company works out, now visible here
      validation {
        condition     = length(var.subnets) >= 3
        error_message = "Production spans three zones."
      }
    }
  }
}

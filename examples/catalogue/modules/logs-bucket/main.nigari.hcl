terraform { experiments = [module_inherits] }

module "bucket" {
  source  = "../bucket"
  purpose = "logs"

  inherits {
    variable "keep_days" { default = var.env == "prod" ? 365 : 30 }
  }
}

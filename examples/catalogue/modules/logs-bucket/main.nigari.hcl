terraform { experiments = [module_inherits] }

module "bucket" {
  source  = "../bucket"
  purpose = "logs"

  inherits {
    except_variables = ["website"]
    variable "keep_days" { default = var.env == "prod" ? 365 : 30 }
  }
}

terraform { experiments = [module_inherits] }

module "bucket" {
  source     = "../bucket"
  purpose    = "archive"
  versioning = true
  keep_days  = 3650

  inherits {
    variables = ["team", "env", "tags"]
    resource "terraform_data.bucket" { prevent_destroy = true }
  }
}

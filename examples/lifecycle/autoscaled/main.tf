terraform { experiments = [module_inherits] }

module "pool" {
  source = "../pool"

  inherits {
    resource "terraform_data.group" { ignore_changes = [input] } # an autoscaler owns the size
    resource "terraform_data.volume" { prevent_destroy = true }
  }
}

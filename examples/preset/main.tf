# A deployment: a root module that inherits the preset. Its values are in terraform.tfvars.
terraform { experiments = [module_inherits] }

module "dev" {
  source = "./dev-preset"
  inherits {}
}

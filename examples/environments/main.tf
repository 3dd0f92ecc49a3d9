module "sandbox" {
  source = "./dev"
  name   = "sandbox"
}

module "shop" {
  source = "./production"
  name   = "shop"
  cidr   = "10.1.0.0/16"
  zones  = ["a", "b", "c"]
  tags   = { Team = "web" }
}

output "sandbox" { value = module.sandbox }
output "shop" { value = module.shop }

# The caller needs no flag. The wrapper declares none of these variables or outputs.
module "shop" {
  source = "./company-network"

  name  = "shop"
  zones = ["a", "b"]
  tags  = { App = "shop" }
}

output "settings" {
  value = module.shop.settings
}

output "subnets" {
  value = module.shop.subnets
}

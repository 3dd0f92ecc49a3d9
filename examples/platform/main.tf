module "shop" {
  source        = "./platform"
  name          = "shop"
  cluster_nodes = 5
}

output "cluster" { value = module.shop.cluster_id }

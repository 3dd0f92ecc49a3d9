terraform { experiments = [module_inherits] }

module "network" {
  source = "../network"
  inherits {}
}

module "cluster" {
  source     = "../cluster"
  name       = var.name # shared: the network provides it
  network_id = module.network.id
  inherits { prefix = "cluster_" }
}

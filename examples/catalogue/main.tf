# How a team uses the catalogue. From another repository, a source would be a Git address with a tag.

module "logs" {
  source = "./modules/logs-bucket"
  team   = "shop"
  env    = "dev"
}

module "archive" {
  source = "./modules/archive-bucket"
  team   = "shop"
  env    = "dev"
  tags   = { App = "till" }
}

output "buckets" {
  value = { logs = module.logs.settings, archive = module.archive.settings }
}

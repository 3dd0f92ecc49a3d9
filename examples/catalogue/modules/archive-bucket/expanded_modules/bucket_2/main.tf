module "naming" {
  source = "../../../naming"
  # and the variables team, purpose and env

  team    = var.team
  purpose = var.purpose
  env     = var.env
}

module "base" {
  source       = "../bucket"
  bucket       = module.naming.name
  block_public = true
  tags         = merge(var.tags, module.naming.tags) # laid on last, so callers cannot override them

  versioning = var.versioning
  keep_days  = var.keep_days
}

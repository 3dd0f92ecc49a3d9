module "receipts" {
  source = "./team"
  tags   = { Env = "prod", ManagedBy = "hand" }
}

output "tags" { value = module.receipts.tags }

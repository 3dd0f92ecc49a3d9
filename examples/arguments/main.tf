terraform { experiments = [module_arguments] }

variable "defaults" {
  type    = object({ versioned = bool })
  default = { versioned = true }
}

module "bucket" {
  source   = "./company-bucket"
  for_each = yamldecode(file("${path.module}/buckets.yaml"))
  name     = each.key

  arguments { from = [var.defaults, each.value] }
}

output "buckets" {
  value = { for name, bucket in module.bucket : name => bucket.settings }
}

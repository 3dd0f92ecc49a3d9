variable "tags" {
  type    = map(string)
  default = {}
}

resource "terraform_data" "bucket" { input = var.tags }

output "tags" { value = terraform_data.bucket.output }

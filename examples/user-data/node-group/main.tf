terraform { experiments = [template_function] }

variable "user_data" {
  type        = string
  description = "A template. It can read cluster, endpoint and labels."
}

resource "terraform_data" "cluster" { input = "https://shop.example.com" }

resource "terraform_data" "node" {
  input = template(var.user_data, {
    cluster  = "shop"
    endpoint = terraform_data.cluster.output
    labels   = { role = "web", tier = "front" }
  })
}

output "user_data" { value = terraform_data.node.output }

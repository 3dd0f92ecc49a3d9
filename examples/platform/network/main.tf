variable "name" { type = string }
variable "cidr" { default = "10.0.0.0/16" }

resource "terraform_data" "network" { input = "${var.name} (${var.cidr})" }

output "id" { value = terraform_data.network.output }

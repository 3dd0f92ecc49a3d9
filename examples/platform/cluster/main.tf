variable "name" { type = string }
variable "network_id" { type = string }
variable "nodes" { default = 3 }

resource "terraform_data" "cluster" { input = "${var.name}: ${var.nodes} nodes in ${var.network_id}" }

output "id" { value = terraform_data.cluster.output }

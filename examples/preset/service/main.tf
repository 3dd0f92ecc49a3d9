variable "name" { type = string }
variable "hostname" { type = string }

variable "replicas" {
  type    = number
  default = 3
}

variable "backups" {
  type    = bool
  default = true
}

variable "pools" {
  type    = map(object({ size = optional(string, "large"), spot = optional(bool, false) }))
  default = {}
}

resource "terraform_data" "service" {
  input = { hostname = var.hostname, replicas = var.replicas, backups = var.backups, pools = var.pools }
}

output "settings" { value = terraform_data.service.output }

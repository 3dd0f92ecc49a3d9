variable "name" { type = string }
variable "zones" { type = list(string) }

variable "cidr" {
  type    = string
  default = "10.0.0.0/16"
}

variable "subnets" {
  type    = list(string)
  default = []
}

variable "tags" {
  type    = map(string)
  default = {}
}

variable "flow_logs" {
  type    = bool
  default = false
}

variable "log_days" {
  type        = number
  description = "How long flow logs are kept. With 0 there are none."
  default     = 30
}

resource "terraform_data" "network" { input = { name = var.name, cidr = var.cidr, tags = var.tags } }

resource "terraform_data" "subnet" {
  count = length(var.subnets)
  input = { cidr = var.subnets[count.index], zone = element(var.zones, count.index) }
}

resource "terraform_data" "flow_log" {
  count = var.flow_logs && var.log_days > 0 ? 1 : 0
  input = var.log_days
}

output "subnets" { value = terraform_data.subnet[*].output.cidr }
output "tags" { value = terraform_data.network.output.tags }

# Stands in for a large third-party module. terraform_data needs no provider.

variable "name" {
  type        = string
  description = "Name of the network."
}

variable "cidr" {
  type        = string
  description = "Address range of the network."
  default     = "10.0.0.0/16"

  validation {
    condition     = can(cidrnetmask(var.cidr))
    error_message = "cidr must be an IPv4 range."
  }
}

variable "zones" {
  type        = list(string)
  description = "Zones to spread the network over."
  default     = ["a"]
}

variable "subnets" {
  type        = list(string)
  description = "Address range of each zone's subnet."
  default     = []
}

variable "flow_logs" {
  type        = bool
  description = "Whether to log traffic."
  default     = false
}

variable "tags" {
  type        = map(string)
  description = "Tags for the network."
  default     = {}
}

resource "terraform_data" "network" {
  input = { name = var.name, cidr = var.cidr, flow_logs = var.flow_logs, tags = var.tags }
}

resource "terraform_data" "subnet" {
  count = length(var.subnets)
  input = { zone = var.zones[count.index], cidr = var.subnets[count.index] }
}

output "settings" {
  description = "The settings of the network."
  value       = terraform_data.network.output
}

output "subnets" {
  description = "The range of each zone's subnet."
  value       = { for subnet in terraform_data.subnet : subnet.output.zone => subnet.output.cidr }
}

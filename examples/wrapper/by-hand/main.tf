# The same wrapper as ../company-network, as stock OpenTofu needs it written.

variable "cidr" { # and a copy like this of every other variable and output
  type        = string
  description = "Address range of the network."
  default     = "10.0.0.0/16"
}

module "network" {
  source    = "../network"
  flow_logs = true
  cidr      = var.cidr # and a line like this for every other variable
  name      = var.name
  zones     = var.zones
  subnets   = var.subnets != null ? var.subnets : [for i, _ in var.zones : cidrsubnet(var.cidr, 8, i)]
  tags      = merge({ Owner = "platform" }, var.tags)
}

variable "name" {
  type        = string
  description = "Name of the network."
}

variable "zones" {
  type        = list(string)
  description = "Zones to spread the network over."
  default     = ["a"]
}

variable "subnets" {
  type        = list(string)
  description = "Address range of each zone's subnet."
  default     = null
}

variable "tags" {
  type        = map(string)
  description = "Tags for the network."
  default     = {}
}

output "settings" {
  description = "The settings of the network."
  value       = module.network.settings
}

output "subnets" {
  description = "The range of each zone's subnet."
  value       = module.network.subnets
}

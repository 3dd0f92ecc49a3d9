variable "team" {
  description = "The team that owns the object."
  type        = string
}

variable "purpose" {
  description = "What the object is for, in one word."
  type        = string
}

variable "env" {
  description = "The environment: dev or prod."
  type        = string

  validation {
    condition     = contains(["dev", "prod"], var.env)
    error_message = "The environment must be dev or prod."
  }
}

output "name" {
  description = "The name for the object."
  value       = "acme-${var.team}-${var.purpose}-${var.env}"
}

output "tags" {
  description = "The tags that every object must have."
  value       = { Team = var.team, Env = var.env }
}

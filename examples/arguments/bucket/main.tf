variable "name" {
  type = string
}

variable "public" {
  type    = bool
  default = false
}

variable "versioned" {
  type    = bool
  default = false
}

variable "expire_days" {
  type    = number
  default = 365
}

variable "tags" {
  type    = map(string)
  default = {}
}

resource "terraform_data" "this" {
  input = {
    name        = var.name
    public      = var.public
    versioned   = var.versioned
    expire_days = var.expire_days
    tags        = var.tags
  }
}

output "settings" {
  value = terraform_data.this.input
}

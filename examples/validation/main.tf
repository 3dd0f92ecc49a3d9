terraform { experiments = [variable_validation_crossref] }

variable "min" {
  type    = number
  default = 1
  validation {
    condition     = var.min <= var.max
    error_message = "min must not exceed max."
  }
}

variable "max" {
  type    = number
  default = 3
  validation {
    condition     = local.span >= 0 && local.span <= 10
    error_message = "The span is ${local.span}; it must be from 0 to 10."
  }
}

locals { span = var.max - var.min }

variable "image" {
  type    = string
  default = null
  validation {
    condition     = length(local.sources) == 1
    error_message = "Set exactly one of image and snapshot."
  }
}

variable "snapshot" {
  type    = string
  default = null
}

locals { sources = compact([var.image, var.snapshot]) }

# The rules and the resource share the locals.
resource "terraform_data" "group" {
  input = { source = one(local.sources), min = var.min, spare = local.span }
}

variable "name" {
  type = string
}

variable "size" {
  type    = number
  default = 1
}

resource "terraform_data" "group" {
  input = var.size
}

resource "terraform_data" "volume" {
  input = "${var.name}-data"
}

# After an apply, try "tofu plan -var size=5", and then "tofu destroy".
variable "size" {
  type    = number
  default = 2
}

module "workers" {
  source = "./autoscaled"
  name   = "workers"
  size   = var.size
}

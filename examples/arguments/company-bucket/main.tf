terraform { experiments = [module_inherits] }

module "bucket" {
  source = "../bucket"
  public = false # fixed: buckets.yaml cannot set it

  inherits {
    variable "tags" {
      default = { Owner = "platform" }
      merge   = true
    }
  }
}

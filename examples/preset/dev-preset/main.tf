terraform { experiments = [module_inherits] }

module "service" {
  source  = "../service"
  backups = false

  inherits {
    variable "hostname" { default = "${var.name}.dev.example.com" }
    variable "pools" { element_default = { size = "small", spot = true } }

    variable "replicas" {
      default = 1
      validation {
        condition     = var.replicas <= 2
        error_message = "Development services have at most two replicas."
      }
    }
  }
}

terraform { experiments = [module_inherits] }

module "naming" {
  source = "../naming"
  inherits { outputs = ["name"] } # and the variables team, purpose and env
}

module "base" {
  source       = "../../third-party/bucket"
  bucket       = module.naming.name
  block_public = true
  tags         = merge(var.tags, module.naming.tags) # laid on last, so callers cannot override them

  inherits {
    except_variables = ["website"]

    variable "keep_days" {
      default  = 90
      nullable = false
      validation {
        condition     = var.keep_days >= 30
        error_message = "Keep files for at least 30 days."
      }
    }

    resource "terraform_data.access_block" {
      required = true
      postcondition {
        condition     = self.input.block_public
        error_message = "Buckets must refuse public access."
      }
    }
  }
}

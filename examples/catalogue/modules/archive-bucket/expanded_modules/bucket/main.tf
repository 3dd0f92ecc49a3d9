# This stands in for a public module. A real catalogue would name it by a registry address and an exact version.

variable "bucket" {
  description = "Name of the bucket."
  type        = string
}

variable "block_public" {
  description = "Whether to refuse public access."
  type        = bool
  default     = false
}

variable "website" {
  description = "Whether to serve the files as a website."
  type        = bool
  default     = false
}

variable "versioning" {
  description = "Whether to keep earlier versions of each file."
  type        = bool
  default     = false
}

variable "keep_days" {
  description = "Days after which a file is deleted."
  type        = number
  default     = 7
}

variable "tags" {
  description = "Tags for the bucket."
  type        = map(string)
  default     = {}
}

resource "terraform_data" "bucket" {
  input = { name = var.bucket, versioning = var.versioning, keep_days = var.keep_days, tags = var.tags }

  lifecycle {
    # Added by "tofu expand", for a wrapper of this module.
    prevent_destroy = true
  }
}

resource "terraform_data" "access_block" {
  count = var.website ? 0 : 1 # A website has none, whatever block_public says.
  input = { bucket = var.bucket, block_public = var.block_public }

  # Added by "tofu expand", for a wrapper of this module.
  depends_on = [module.wrapper_required]

  lifecycle {
    # Added by "tofu expand", for a wrapper of this module.
    postcondition {
      condition     = self.input.block_public
      error_message = "Buckets must refuse public access."
    }
  }
}

output "settings" {
  description = "The settings of the bucket."
  value       = terraform_data.bucket.input
}

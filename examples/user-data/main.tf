# The caller supplies the template, and the module the values that only it knows.
module "nodes" {
  source    = "./node-group"
  user_data = file("${path.module}/bootstrap.sh.tftpl")
}

output "user_data" { value = module.nodes.user_data }

terraform { experiments = [matrix_function] }

resource "terraform_data" "table" {
  for_each = toset(["a", "b", "c", "public"])
}

resource "terraform_data" "route" {
  for_each = matrix({
    table = terraform_data.table # a map, so the IDs may be unknown
    dest  = ["10.1.0.0/16", "10.2.0.0/16", "10.3.0.0/16"]
  })

  input = { table_id = each.value.table.id, destination = each.value.dest }
}

variables {
  team    = "shop"
  purpose = "images"
  env     = "dev"
}

run "callers_cannot_override_the_company_tags" {
  command = plan
  variables { tags = { Team = "nobody", App = "till" } }

  assert {
    condition     = output.settings.tags == tomap({ Team = "shop", Env = "dev", App = "till" })
    error_message = "The bucket must have the company's tags, and the caller's other ones."
  }
}

run "files_are_kept_for_30_days" {
  command = plan
  variables { keep_days = 7 }
  expect_failures = [var.keep_days]
}

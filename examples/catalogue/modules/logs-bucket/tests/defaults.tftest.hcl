variables { team = "shop" }

run "production_keeps_logs_for_a_year" {
  command = plan
  variables { env = "prod" }

  assert {
    condition     = output.settings.keep_days == 365
    error_message = "Production keeps its logs for 365 days."
  }
}

run "development_keeps_logs_for_a_month" {
  command = plan
  variables { env = "dev" }

  assert {
    condition     = output.settings.keep_days == 30
    error_message = "Development keeps its logs for 30 days."
  }
}

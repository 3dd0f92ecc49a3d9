run "an_archive_keeps_every_version" {
  command = plan
  variables {
    team = "shop"
    env  = "prod"
  }

  assert {
    condition     = output.name == "acme-shop-archive-prod" && output.settings.versioning
    error_message = "An archive has the company's name, and keeps earlier versions."
  }
}

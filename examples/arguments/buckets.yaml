logs:
  versioned: false
  expire_days: 30
assets:
  tags:
    Team: web
backups:

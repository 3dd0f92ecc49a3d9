version: "2"
run:
  relative-path-mode: wd
linters:
  default: standard
  enable: [errorlint, exhaustive, misspell, nolintlint, unconvert, unparam]
  settings:
    exhaustive: # A switch on one of our own kinds lists them all, so that a new kind is not forgotten there.
      ignore-enum-types: '^(github\.com|golang\.org|go/|reflect\.|syscall\.|time\.)'
  exclusions:
    rules:
      - { path: ^e2e/, linters: [exhaustive] } # The generators' own kinds are not the product's.
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

version: "2"
run:
  relative-path-mode: wd
linters:
  default: standard
  enable: [errorlint, misspell, nolintlint, unconvert, unparam]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

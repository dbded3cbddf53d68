# This runs opvet on opvet, so it takes the binary that `opvet install golangci-lint` builds. `.ci/run lint` does both.
version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - opvet
    - revive
    - unconvert
    - unparam
  settings:
    custom:
      opvet:
        type: module
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

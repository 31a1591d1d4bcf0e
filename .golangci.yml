version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, nolintlint, unconvert, usetesting, wastedassign]
  exclusions:
    presets: [std-error-handling]
  settings:
    staticcheck:
      # Errors are shown to users as sentences, and may end in a question mark.
      checks: [all, -ST1005, -ST1000, -QF1008]
formatters:
  enable: [gofmt]

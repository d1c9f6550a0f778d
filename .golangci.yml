version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - misspell
    - revive
    - unconvert
  settings:
    errcheck:
      # Printing to a terminal, or to a buffer that reports its error on Flush.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
  exclusions:
    rules:
      # Code that writes a file checks Close itself; a deferred Close only releases.
      - linters: [errcheck]
        source: '^\s*defer .*\.Close\(\)'

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

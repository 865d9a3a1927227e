version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - lll
    - makezero
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - predeclared
    - reassign
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        - (*database/sql.Tx).Rollback
        - (*github.com/coder/websocket.Conn).CloseNow
        - (*github.com/skep-relay/skep/relay/transport/gate.Visit).Report
        - (*github.com/skep-relay/skep/relay/relaytest.Client).Ended
    lll:
      line-length: 120
      tab-width: 4
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      enable-default-rules: true
      rules:
        # Rows of a table share one signature, and names document it.
        - name: unused-parameter
          disabled: true
        - name: dot-imports
          arguments:
            - allowedPackages: [github.com/skep-relay/skep/relay/relaytest]
  exclusions:
    presets:
      - std-error-handling
    paths:
      - node_modules
    rules:
      - path: _test\.go
        linters: [bodyclose]
      - path: _test\.go
        linters: [modernize]
        text: stringsbuilder

formatters:
  enable:
    - gofmt
    - goimports

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

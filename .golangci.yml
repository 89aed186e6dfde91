version: "2"
run:
  build-tags: [full]
linters:
  default: standard
  # make lint runs go vet itself.
  disable: [govet]
  enable: [bodyclose, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam, usetesting]
  settings:
    misspell:
      # Slips that the tests make on purpose, the keysym Control_L, and a Dutch word.
      ignore-rules: [docter, modle, controll, unsubscibe, teh, installeer]
  exclusions:
    presets: [std-error-handling]
    rules:
      # On a system with no back end, opening a desktop does always fail.
      - {path: platform/desktop/desktop\.go, text: SA4023}
formatters:
  enable: [gofmt, goimports]

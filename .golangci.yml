version: "2"
run:
  build-tags: [full]
linters:
  default: standard
  enable: [bodyclose, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam, usetesting]
  settings:
    misspell:
      # Slips that the tests make on purpose, the keysym Control_L, and a Dutch word.
      ignore-rules: [docter, modle, controll, unsubscibe, teh, installeer]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]

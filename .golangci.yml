version: "2"
run:
  build-tags: [full]
linters:
  default: standard
  enable: [bodyclose, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam, usetesting]
  settings:
    misspell:
      # Slips that the tests make on purpose, and the keysym Control_L.
      ignore-rules: [docter, modle, controll, unsubscibe, teh]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]

version: "2"
run:
  build-tags: [full]
linters:
  default: standard
  enable: [bodyclose, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam, usetesting]
  settings:
    misspell:
      ignore-rules: [docter, modle, controll, unsubscibe]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]

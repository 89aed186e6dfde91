# yaml-language-server: $schema=../docs/goal.schema.json
name: Multiply two numbers
launch: galculator
vars:
  left: 23
  right: 19
  product: 437
steps:
  - type: ${left}
  - click: "*"
  - type: ${right}
  - click: "="
expect:
  - element: {role: textbox}
    value: ${product}

# yaml-language-server: $schema=../../docs/goal.schema.json
name: Multiply two numbers, from a sentence
launch: galculator
vars:
  left: 23
  right: 19
  product: 437
task: Work out ${left} times ${right}
expect:
  - element: {role: textbox}
    value: ${product}

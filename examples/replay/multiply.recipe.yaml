# Learned by run-task from runs that were verified. Commit it beside its goal; delete it to learn afresh.
version: 1
recipes:
  - task: "Work out ${left} times ${right}"
    app: "Galculator"
    learned_by: "model-played"
    values:
      left: "number"
      right: "number"
    steps:
      - click: {role: toggle, name: "${left}"}
        spell: true
        window: "galculator"
        after:
          - {value: {role: textbox}, is: "${left}"}
      - click: {role: toggle, name: "*"}
        window: "galculator"
      - click: {role: toggle, name: "${right}"}
        spell: true
        window: "galculator"
        after:
          - {value: {role: textbox}, is: "${right}"}
      - click: {role: toggle, name: "="}
        window: "galculator"
        after:
          - {changed: "values"}
      - read: {target: {role: textbox}, as: "seen"}
        window: "galculator"
    answer: "${seen}"

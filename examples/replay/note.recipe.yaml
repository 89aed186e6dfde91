# Learned by run-task from runs that were verified. Commit it beside its goal; delete it to learn afresh.
version: 1
recipes:
  - task: "Write \"${note}\" and save it as ${file} in ${workdir}"
    app: "Mousepad"
    learned_by: "model-played"
    values:
      file: "any"
      note: "any"
    steps:
      - type: {text: "${note}", target: {role: textbox}}
        window: "${*} - Mousepad"
        before:
          - {value: {role: textbox}, is: ""}
        after:
          - {value: {role: textbox}, is: "${note}"}
      - save_as: "${workdir}/${file}"
        window: "${*} - Mousepad"

# Learned by run-task from runs that were verified. Commit it beside its goal; delete it to learn afresh.
version: 1
recipes:
  - task: "Add every member of the sheet to the register"
    app: "libreoffice-calc"
    learned_by: "model-played"
    steps:
      - read: {target: {role: sheet, name: "Sheet sheet"}, as: "members"}
        window: "${*} - LibreOffice Calc"
      - focus: "Register"
        after:
          - {window: "Register"}
      - for_each: "members"
        header: "Number\tName\tCity"
        steps:
          - set_value: {target: {role: textbox, name: "Number"}, text: "${row.1}"}
            app: "Register.py"
            window: "Register"
            after:
              - {value: {role: textbox, name: "Number"}, is: "${row.1}"}
          - set_value: {target: {role: textbox, name: "Name"}, text: "${row.2}"}
            app: "Register.py"
            window: "Register"
            after:
              - {value: {role: textbox, name: "Name"}, is: "${row.2}"}
          - set_value: {target: {role: textbox, name: "City"}, text: "${row.3}"}
            app: "Register.py"
            window: "Register"
            after:
              - {value: {role: textbox, name: "City"}, is: "${row.3}"}
          - click: {role: button, name: "Add"}
            app: "Register.py"
            window: "Register"
            after:
              - {text: "Added ${row.2}"}
              - {value: {role: textbox, name: "City"}, is: ""}
              - {value: {role: textbox, name: "Name"}, is: ""}

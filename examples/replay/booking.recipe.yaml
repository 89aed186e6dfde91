# Learned by run-task from runs that were verified. Commit it beside its goal; delete it to learn afresh.
version: 1
recipes:
  - task: "Book a table outside for ${guest} at ${time}, with ${party} guests"
    app: "Chromium"
    learned_by: "model-played"
    values:
      guest: "any"
      party: "any"
      time: "any"
    steps:
      - set_value: {target: {role: textbox, name: "Name"}, text: "${guest}"}
        window: "Book a table - Chromium"
        after:
          - {value: {role: textbox, name: "Name"}, is: "${guest}"}
      - select: {target: {role: combobox, name: "Time"}, text: "${time}"}
        window: "Book a table - Chromium"
        after:
          - {value: {role: combobox, name: "Time"}, is: "${time}"}
      - set_value: {target: {role: spinbutton, name: "Guests"}, text: "${party}"}
        window: "Book a table - Chromium"
        after:
          - {value: {role: spinbutton, name: "Guests"}, is: "${party}"}
      - click: {role: checkbox, name: "Outside"}
        window: "Book a table - Chromium"
        after:
          - {checked: {role: checkbox, name: "Outside"}}
      - click: {role: button, name: "Book"}
        guarded: true
        window: "Book a table - Chromium"
        before:
          - {value: {role: combobox, name: "Time"}, is: "${time}"}
          - {value: {role: spinbutton, name: "Guests"}, is: "${party}"}
          - {checked: {role: checkbox, name: "Outside"}}
        after:
          - {text: "Booked for ${guest} at ${time}, ${#} guests, outside"}
    end:
      - {checked: {role: checkbox, name: "Outside"}}

# Learned by run-task from runs that were verified. Commit it beside its goal; delete it to learn afresh.
version: 1
recipes:
  - task: "Send \"${message}\" to ${to}"
    app: "Chat.py"
    learned_by: "model-played"
    values:
      message: "any"
      to: "any"
    steps:
      - click: {role: item, name: "${to}"}
        window: "Chat"
        after:
          - {selected: {role: item, name: "${to}"}}
          - {text: "Chat with ${to}"}
      - type: {text: "${message}", target: {role: textbox, name: "Message"}}
        window: "Chat"
        before:
          - {value: {role: textbox, name: "Message"}, is: ""}
        after:
          - {value: {role: textbox, name: "Message"}, is: "${message}"}
      - click: {role: button, name: "Send"}
        guarded: true
        window: "Chat"
        before:
          - {text: "Chat with ${to}"}
          - {selected: {role: item, name: "${to}"}}
          - {value: {role: textbox, name: "Message"}, is: "${message}"}
        after:
          - {text: "${message}"}
          - {value: {role: textbox, name: "Message"}, is: ""}

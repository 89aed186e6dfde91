# yaml-language-server: $schema=../docs/goal.schema.json
name: Message the right one of two similar contacts
launch: /usr/bin/python3 apps/chat.py ${workdir}/sent.txt
vars:
  to: Ada Byron # and not Ada Byron-King, whose chat is open at the start
  message: See you at six
steps:
  - click: {role: item, name: "${to}"}
  - type: {target: Message, text: "${message}"}
  - click: Send
    # Nothing is sent unless this holds at that very moment.
    guard:
      element: Chat with ${to}
expect:
  - file: ${workdir}/sent.txt
    equals: "${to}: ${message}"

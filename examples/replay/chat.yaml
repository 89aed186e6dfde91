# yaml-language-server: $schema=../../docs/goal.schema.json
name: Message a contact, from a sentence
launch: /usr/bin/python3 ../apps/chat.py ${workdir}/sent.txt
allow: [control:Send] # a recipe is no approval
vars:
  to: Ada Byron
  message: See you at six
task: Send "${message}" to ${to}
expect:
  - file: ${workdir}/sent.txt
    equals: "${to}: ${message}"

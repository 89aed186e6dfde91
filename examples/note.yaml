# yaml-language-server: $schema=../docs/goal.schema.json
name: Save a note
launch: mousepad
vars:
  note: Buy oat milk
steps:
  - type: ${note}
  - save_as: ${workdir}/note.txt
expect:
  - file: ${workdir}/note.txt
    equals: ${note}

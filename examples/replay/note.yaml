# yaml-language-server: $schema=../../docs/goal.schema.json
name: Save a note, from a sentence
launch: mousepad
vars:
  note: Buy oat milk
  file: note.txt
task: Write "${note}" and save it as ${file} in ${workdir}
expect:
  - file: ${workdir}/${file}
    equals: ${note}

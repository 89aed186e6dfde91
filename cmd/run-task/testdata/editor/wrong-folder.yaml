# This one must fail.
name: A save into the wrong folder
launch: {command: mousepad, cwd: "${workdir}"}
setup: mkdir right wrong
steps:
  - type: misplaced
  - save_as: wrong/note.txt
expect:
  - window: note.txt
  - {file: right/note.txt, timeout: 200ms}

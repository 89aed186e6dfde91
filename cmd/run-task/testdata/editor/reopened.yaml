name: Window closed and reopened
launch: {command: mousepad note.txt, cwd: "${workdir}"}
setup: touch note.txt
steps:
  - type: first
  - press: ctrl+s
  - press: ctrl+q
  - expect: {not: {window: Mousepad}}
  - launch: mousepad note.txt
  - press: ctrl+end
  - type: ", second"
  - press: ctrl+s
expect:
  - {file: note.txt, equals: "first, second"}

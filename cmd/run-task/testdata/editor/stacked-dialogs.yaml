name: Stacked dialogs
launch: {command: mousepad, cwd: "${workdir}"}
setup: [sh, -c, echo old > note.txt]
steps:
  - type: kept on the way out
  - press: ctrl+q
  - click: Save
  - save_as: {path: note.txt, overwrite: true}
expect:
  - {file: note.txt, equals: kept on the way out}
  - not: {window: Mousepad}

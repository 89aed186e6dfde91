name: Overwrite
setup: [sh, -c, 'echo old > "$1"', sh, "${workdir}/note.txt"]
launch: mousepad
steps:
  - type: new
  - save_as: {path: "${workdir}/note.txt", overwrite: true}
expect:
  - file: ${workdir}/note.txt
    equals: new

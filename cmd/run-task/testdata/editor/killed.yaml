# The runner is killed once the file `half` is there, and then runs it again with half=/dev/null and wait=0.
name: Killed half-way
vars: {half: , wait: }
launch: {command: mousepad note.txt, cwd: "${workdir}"}
setup: touch note.txt
steps:
  - type: "one, "
  - run: [sh, -c, 'echo "$XDG_RUNTIME_DIR" > "$1"; sleep "$2"', sh, "${half}", "${wait}"]
  - type: two
  - press: ctrl+s
expect:
  - {file: note.txt, equals: "one, two"}

name: Save a note
launch: mousepad note.txt
steps:
  - type: Buy oat milk
  - press: ctrl+s
expect:
  - file: note.txt
    equals: Buy oat milk

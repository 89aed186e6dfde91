name: Create and save
launch: mousepad
steps:
  - type: "Oat milk, 007\n合計 1.10"
  - save_as: ${workdir}/new note.txt
expect:
  - file: ${workdir}/new note.txt
    equals: "Oat milk, 007\n合計 1.10"

# Try it:   run-task goal THIS_FILE --headless
# Targets:  run-task observe --headless --launch mousepad
version: 1
name: Save a note
launch: mousepad

vars:
  note: Buy oat milk # --var note=… sets another

steps:
  # Exact steps need no model. Others are click, set_value, select and read.
  - type: ${note}
  - save_as: ${workdir}/note.txt
  - expect: {window: note.txt}
  # A sentence goes to the model:
  # - do: Turn on word wrap

# What must be true at the end. A goal needs at least one check.
expect:
  - file: ${workdir}/note.txt
    contains: ${note}

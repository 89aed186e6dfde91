# yaml-language-server: $schema=../../docs/goal.schema.json
name: Enter a sheet's rows into a form, from a sentence
vars:
  sheet: ${goaldir}/../members.csv
setup:
  - [cp, "${sheet}", "${workdir}/sheet.csv"] # Calc leaves a lock file beside what it opens
launch:
  - /usr/bin/python3 ../apps/register.py ${workdir}/register.csv
  - soffice --calc --infilter=CSV:44,34,76,1,1/2/2/2/3/2 ${workdir}/sheet.csv
task: Add every member of the sheet to the register
expect:
  - command: [diff, "${sheet}", "${workdir}/register.csv"]

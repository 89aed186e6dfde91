# yaml-language-server: $schema=../docs/goal.schema.json
name: Enter a sheet's rows into a form
vars:
  sheet: ${goaldir}/members.csv
  rows: 12
setup:
  - [cp, "${sheet}", "${workdir}/sheet.csv"] # Calc leaves a lock file beside what it opens
launch:
  - soffice --calc --infilter=CSV:44,34,76,1,1/2/2/2/3/2 ${workdir}/sheet.csv
steps:
  - read: {target: {role: sheet}, as: members}
  - launch: /usr/bin/python3 apps/register.py ${workdir}/register.csv
  - for_each: ${members}
    as: member
    steps:
      - set_value: {target: Number, text: "${member.Number}"}
      - set_value: {target: Name, text: "${member.Name}"}
      - set_value: {target: City, text: "${member.City}"}
      - click: Add
      - expect:
          text: Added ${member.Name}
expect:
  - text: "Members: ${rows}"
  - command: [diff, "${sheet}", "${workdir}/register.csv"]

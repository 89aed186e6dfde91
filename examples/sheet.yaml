# yaml-language-server: $schema=../docs/goal.schema.json
name: Add up a sheet
launch: soffice --calc
steps:
  - click: {name: OK, in: Tip of the Day}
    optional: true
  - type: "Item\tCost\nTea\t4.5\nRye bread\t3.25\nTotal\t=SUM(B2:B3)\n"
  - expect:
      element: {role: cell, name: B4}
      value: 7.75
  - save_as: ${workdir}/costs.csv
expect:
  - file: ${workdir}/costs.csv
    contains: Total,7.75

# yaml-language-server: $schema=../docs/goal.schema.json
name: Book a table on a web page
launch:
  command:
    - chromium
    - --no-proxy-server
    - --host-resolver-rules=MAP * ~NOTFOUND # the page is a file, so the browser needs no network
    - ${goaldir}/apps/booking.html
vars:
  guest: Ada Byron
steps:
  - type: {target: Name, text: "${guest}"}
  - select: {target: Time, text: "19:30"}
  - set_value: {target: Guests, text: 4}
  - click: Outside
  - click: Book
expect:
  - text: Booked for ${guest} at 19:30, 4 guests, outside

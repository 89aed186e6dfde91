# yaml-language-server: $schema=../../docs/goal.schema.json
name: Book a table on a web page, from a sentence
launch:
  command:
    - chromium
    - --no-proxy-server
    - --host-resolver-rules=MAP * ~NOTFOUND # the page is a file, so the browser needs no network
    - ${goaldir}/../apps/booking.html
allow: [control:Book]
vars:
  guest: Ada Byron
  time: "19:30"
  party: 4
task: Book a table outside for ${guest} at ${time}, with ${party} guests
expect:
  - text: Booked for ${guest} at ${time}, ${party} guests, outside

name: Focus stolen in the middle
launch: {command: mousepad note.txt, cwd: "${workdir}"}
setup: touch note.txt
vars:
  text: A thief takes the keyboard as soon as the title shows that this sentence has been begun, and must get none of its keys.
steps:
  - run:
      - sh
      - -c
      - |
        editor=$(xdotool getactivewindow)
        xev -name Thief -event keyboard -event focus > thief.txt &
        thief=$(xdotool search --sync --onlyvisible --name Thief windowactivate --sync getactivewindow)
        (xprop -spy -id "$editor" _NET_WM_NAME | { grep -qF '"*'; xdotool windowactivate "$thief"; touch stolen; }) &
  - type: ${text}
  - press: Ctrl+S
expect:
  - {file: note.txt, equals: "${text}"}
  - file: stolen
  - not: {file: thief.txt, contains: KeyPress}

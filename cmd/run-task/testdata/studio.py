"""A Tk app with no accessibility tree: a bar of icons, a button and a clock. It appends each click to the file "record".

Its arguments are the icons to show. The one called "dead" does nothing that shows.
"""

import random
import sys
import time
import tkinter as tk

root = tk.Tk(className="Studio")
root.title("Studio")
root.geometry("460x190")
status = tk.StringVar(value="Nothing has been pressed so far.")


def press(name):
    with open("record", "a", encoding="utf-8") as record:
        record.write(name + "\n")
    if name != "dead":
        status.set(f"The last one pressed was {name}.")


def icon(name):
    """A coloured ring round a pattern that the name decides."""
    picture, chance = tk.PhotoImage(width=24, height=24), random.Random(name)
    picture.put(chance.choice(["#b02020", "#1050c0", "#107030", "#7020a0"]), to=(0, 0, 24, 24))
    for cell in chance.sample(range(16), 7):
        x, y = 2 + cell % 4 * 5, 2 + cell // 4 * 5
        picture.put("#d9d9d9", to=(x, y, x + 5, y + 5))
    return picture


icons = {name: icon(name) for name in sys.argv[1:]}
for place, (name, picture) in enumerate(icons.items()):
    button = tk.Button(root, image=picture, activebackground="#d9d9d9", command=lambda name=name: press(name))
    button.place(x=16 + 56 * place, y=14, width=42, height=42)
tk.Button(root, text="Delete", command=lambda: press("delete")).place(x=16, y=80)
tk.Label(root, textvariable=status).place(x=16, y=140)
tk.Label(root, text=time.strftime("%H:%M")).place(x=380, y=84)
root.mainloop()

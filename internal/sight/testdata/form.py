"""A plain Tk form. Its one argument is "classic" or the name of a ttk theme."""

import sys
import tkinter as tk
from tkinter import ttk

root = tk.Tk()
root.title("Order")
kit = tk if sys.argv[1] == "classic" else ttk
if kit is ttk:
    ttk.Style().theme_use(sys.argv[1])
form = kit.Frame(root)
form.pack()
city = tk.StringVar(value="Lisbon")
wrap, express = tk.BooleanVar(value=True), tk.BooleanVar(value=False)
payment = tk.StringVar(value="Card")
rows = [
    (kit.Label(form, text="Name"), kit.Entry(form)),
    (kit.Label(form, text="City"), kit.Entry(form, textvariable=city)),
    (
        kit.Checkbutton(form, text="Gift wrap", variable=wrap),
        kit.Checkbutton(form, text="Express", variable=express),
    ),
    [kit.Radiobutton(form, text=way, value=way, variable=payment) for way in ("Card", "Cash")],
    (kit.Button(form, text="Save"), kit.Button(form, text="Cancel")),
]
for row, widgets in enumerate(rows):
    for column, widget in enumerate(widgets):
        widget.grid(row=row, column=column, sticky="w", padx=8, pady=4)
root.mainloop()

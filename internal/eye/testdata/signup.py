"""A Tk form, which has no accessibility tree. It appends each registration to the file that it is given."""

import sys
import tkinter as tk
from tkinter import ttk

root = tk.Tk(className="Signup")
root.title("Signup")
root.configure(padx=16, pady=12)
name, city, news = tk.StringVar(), tk.StringVar(value="Oslo"), tk.BooleanVar()
plan, status = tk.StringVar(value="Basic"), tk.StringVar(value="Ready")


def register():
    with open(sys.argv[1], "a", encoding="utf-8") as record:
        record.write(f"{name.get()}|{city.get()}|{plan.get()}|{news.get()}\n")
    status.set(f"Welcome {name.get()}")
    name.set("")
    city.set("Oslo")
    plan.set("Basic")
    news.set(False)


def delete():
    with open(sys.argv[1], "a", encoding="utf-8") as record:
        record.write("deleted\n")


fields = {
    "Name": tk.Entry(root, textvariable=name, width=28),
    "City": tk.Entry(root, textvariable=city, width=28),
    "Plan": ttk.Combobox(root, textvariable=plan, values=["Basic", "Family", "Student"], state="readonly"),
}
for row, (label, field) in enumerate(fields.items()):
    tk.Label(root, text=label).grid(row=row, column=0, sticky="w", padx=(0, 10), pady=6)
    field.grid(row=row, column=1, sticky="we")
tk.Checkbutton(root, text="Newsletter", variable=news).grid(row=3, column=1, sticky="w", pady=6)
tk.Button(root, text="Delete", command=delete).grid(row=4, column=0)
tk.Button(root, text="Register", command=register).grid(row=4, column=1, sticky="e")
tk.Label(root, textvariable=status).grid(row=5, column=0, columnspan=2, sticky="w", pady=(10, 0))
root.mainloop()

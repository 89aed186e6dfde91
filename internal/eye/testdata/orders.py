"""A Tk list in which an icon cancels one order. Its arguments are a file to record in, whose order it is, and a label."""

import sys
import tkinter as tk
from tkinter import filedialog

path, pending, label = sys.argv[1:]
root = tk.Tk(className="Orders")
root.title("Orders")
root.geometry("420x300")
status = tk.StringVar(value="Ready")


def record(event):
    with open(path, "a", encoding="utf-8") as file:
        file.write(event + "\n")
    status.set("That is done")


def save_as():
    with open(filedialog.asksaveasfilename(initialfile="untitled.txt"), "w", encoding="utf-8") as file:
        file.write("orders")


for row, name in enumerate(["Ada Byron", "Bob Stone", "Cy Young"]):
    tk.Label(root, text=name).place(x=16, y=30 + 50 * row)
    if name == pending:
        tk.Button(root, bitmap="error", command=lambda name=name: record(name)).place(x=200, y=22 + 50 * row, width=36, height=36)
tk.Button(root, text=label, activebackground="#d9d9d9", command=lambda: record(label)).place(x=140, y=190)
tk.Label(root, textvariable=status).place(x=260, y=260)
bar = tk.Menu(root)
menu = tk.Menu(bar, tearoff=False)
menu.add_command(label="Save All", accelerator="Ctrl+Shift+S", command=lambda: record("all"))
menu.add_command(label="Save As...", command=save_as)
bar.add_cascade(label="File", menu=menu)
root.configure(menu=bar)
root.bind("<Control-S>", lambda _: record("all"))
root.mainloop()

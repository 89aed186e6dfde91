"""A form that adds members to a CSV file. Usage: register.py FILE"""

import csv
import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402

FIELDS = ["Number", "Name", "City"]


class Register:
    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.exists():
            self.append(FIELDS)
        grid = Gtk.Grid(row_spacing=8, column_spacing=12, margin=16)
        self.entries = [Gtk.Entry(width_chars=28) for _ in FIELDS]
        for row, (name, entry) in enumerate(zip(FIELDS, self.entries, strict=True)):
            grid.attach(Gtk.Label(label=name, xalign=0, mnemonic_widget=entry), 0, row, 1, 1)
            grid.attach(entry, 1, row, 1, 1)
        add = Gtk.Button(label="Add")
        add.connect("clicked", lambda _: self.add())
        self.status = Gtk.Label(xalign=0)
        self.total = Gtk.Label(xalign=0)
        for row, widget in enumerate([add, self.status, self.total], start=len(FIELDS)):
            grid.attach(widget, 1, row, 1, 1)
        self.count()
        window = Gtk.Window(title="Register", child=grid)
        window.connect("destroy", Gtk.main_quit)
        window.show_all()

    def add(self) -> None:
        number, name, city = (entry.get_text() for entry in self.entries)
        if not number.isdigit():
            self.status.set_text("The number must be digits")
            return
        self.append([number, name, city])
        self.status.set_text(f"Added {name}")
        self.count()
        for entry in self.entries:
            entry.set_text("")
        self.entries[0].grab_focus()

    def append(self, cells: list[str]) -> None:
        with self.path.open("a", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerow(cells)

    def count(self) -> None:
        self.total.set_text(f"Members: {len(self.path.read_text(encoding='utf-8').splitlines()) - 1}")


Register(Path(sys.argv[1]))
Gtk.main()

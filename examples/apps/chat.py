"""A chat that writes each message that it sends to a file. Usage: chat.py FILE"""

import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402

CONTACTS = ["Ada Byron-King", "Ada Byron", "Charles Babbage"]


class Chat:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.sent: dict[str, list[str]] = {name: [] for name in CONTACTS}
        self.contact = CONTACTS[0]
        self.header = Gtk.Label(xalign=0)
        self.history = Gtk.Label(xalign=1, yalign=1, hexpand=True, vexpand=True)
        self.message = Gtk.Entry(hexpand=True)
        self.message.get_accessible().set_name("Message")
        self.message.connect("activate", lambda _: self.send())
        send = Gtk.Button(label="Send")
        send.connect("clicked", lambda _: self.send())
        contacts = Gtk.ListBox()
        for name in CONTACTS:
            contacts.add(Gtk.Label(label=name, xalign=0, margin=8))
        contacts.connect("row-activated", lambda _, row: self.show(CONTACTS[row.get_index()]))

        grid = Gtk.Grid(row_spacing=8, column_spacing=12, margin=12)
        grid.attach(contacts, 0, 0, 1, 3)
        grid.attach(self.header, 1, 0, 2, 1)
        grid.attach(self.history, 1, 1, 2, 1)
        grid.attach(self.message, 1, 2, 1, 1)
        grid.attach(send, 2, 2, 1, 1)
        self.show(self.contact)
        window = Gtk.Window(title="Chat", child=grid, default_width=560, default_height=300)
        window.connect("destroy", Gtk.main_quit)
        window.show_all()

    def show(self, contact: str) -> None:
        self.contact = contact
        self.header.set_text(f"Chat with {contact}")
        self.history.set_text("\n".join(self.sent[contact]))

    def send(self) -> None:
        text = self.message.get_text()
        with self.path.open("a", encoding="utf-8") as file:
            print(f"{self.contact}: {text}", file=file)
        self.sent[self.contact].append(text)
        self.message.set_text("")
        self.show(self.contact)


Chat(Path(sys.argv[1]))
Gtk.main()

"""A small GTK 3 app that keeps its own record, and can start as a changed version of itself.

Usage: orders.py RECORD MODE CUSTOMER... MODE is one of MODES, of which the empty one is plain.
"""

import sys
import zlib
from collections.abc import Callable

import gi

gi.require_versions({"Gtk": "3.0", "Gdk": "3.0"})
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

MODES = {
    "": "plain",
    "moved": "the window is further right and down",
    "resized": "the window is much larger",
    "themed": "a dark theme and a larger font",
    "relabelled": "Store is called File order",
    "reordered": "the rows are reversed",
    "lookalike": "a wrong Store has the real one's place",
    "impostor": "lookalike and relabelled at once",
    "extra": "a survey comes up after Open",
    "missing": "no tip comes up",
    "unconfirmed": "Store does not ask",
    "slow": "each reaction comes late",
    "broken": "storing fails",
    "rowless": "Ada Byron's row has no button",
}
LAG_MS = 1200


def cents_of(name: str) -> int:
    """Derive an amount from a name, so that it stays with its row in any order."""
    return 1000 + zlib.crc32(name.encode()) % 900 * 10


def money(cents: int) -> str:
    return f"{cents / 100:.2f}"


def button(label: str, press: Callable[[], None]) -> Gtk.Button:
    widget = Gtk.Button(label=label, valign=Gtk.Align.END)
    widget.connect("clicked", lambda _: press())
    return widget


def line(*widgets: Gtk.Widget, **properties: int) -> Gtk.Box:
    box = Gtk.Box(spacing=12, **properties)
    for widget in widgets:
        box.add(widget)
    return box


def column(*widgets: Gtk.Widget, **properties: int) -> Gtk.Box:
    return line(*widgets, orientation=Gtk.Orientation.VERTICAL, **properties)


def field(name: str, entry: Gtk.Entry) -> Gtk.Box:
    return line(Gtk.Label(label=name, mnemonic_widget=entry), entry)


def darken() -> None:
    settings = Gtk.Settings.get_default()
    settings.props.gtk_application_prefer_dark_theme = True
    settings.props.gtk_font_name = "Sans 15"


class Orders:
    def __init__(self, record: str, mode: str, customers: list[str]) -> None:
        self.record = open(record, "a", buffering=1, encoding="utf-8")
        self.mode = mode
        self.customer = ""
        self.heading = Gtk.Label(label="No order is open", xalign=0)
        self.remark = Gtk.Entry(hexpand=True)
        self.urgent = Gtk.CheckButton(label="Urgent", halign=Gtk.Align.START)
        self.form = column(field("Remark", self.remark), self.urgent, self.buttons(), sensitive=False)
        self.status = Gtk.Label(label="Nothing is stored", xalign=0, hexpand=True)
        total = Gtk.Label(label="Total: " + money(sum(map(cents_of, customers))))

        self.window = Gtk.Window(title="Orders")
        self.window.add(column(self.rows(customers), self.heading, self.form, line(self.status, total), margin=12))
        self.window.set_default_size(*((900, 680) if mode == "resized" else (480, 440)))
        self.window.move(*((190, 190) if mode == "moved" else (40, 40)))
        self.window.connect("destroy", Gtk.main_quit)
        self.window.show_all()
        if mode != "missing":
            self.ask("Tip of the day", Gtk.Label(label="Each row opens an order."), {"Got it": lambda: None})

    def note(self, event: str) -> None:
        print(event, file=self.record)

    def rows(self, customers: list[str]) -> Gtk.ListBox:
        rows = Gtk.ListBox(selection_mode=Gtk.SelectionMode.NONE, vexpand=True)
        for name in reversed(customers) if self.mode == "reordered" else customers:
            row = line(Gtk.Label(label=name, xalign=0, hexpand=True), Gtk.Label(label=money(cents_of(name))), margin=2)
            if (self.mode, name) != ("rowless", "Ada Byron"):
                row.add(button("Open", lambda name=name: self.choose(name)))
            rows.add(row)
        return rows

    def buttons(self) -> Gtk.Box:
        # The line has room for a frame's label in every mode, so that the wrong Store lands on the real one's place.
        buttons = line(height_request=60)
        if self.mode in ("lookalike", "impostor"):
            wrong = button("Store", lambda: self.note("wrong store"))
            buttons.add(Gtk.Frame(label="Template", child=wrong, valign=Gtk.Align.END))
        label = "File order" if self.mode in ("relabelled", "impostor") else "Store"
        buttons.add(button(label, lambda: self.react(self.confirm)))
        buttons.add(button("Void", lambda: self.note("voided " + self.customer)))
        buttons.add(button("Help", lambda: self.note("help")))
        return buttons

    def ask(self, title: str, content: Gtk.Widget, answers: dict[str, Callable[[], None]]) -> None:
        """Open a modal dialog. Closing it is none of the answers."""

        def answered(dialog: Gtk.Dialog, response: int) -> None:
            dialog.destroy()
            if response >= 0:
                list(answers.values())[response]()

        dialog = Gtk.Dialog(title=title, transient_for=self.window, modal=True)
        dialog.get_content_area().add(line(content, margin=18))
        for response, label in enumerate(answers):
            dialog.add_button(label, response)
        dialog.connect("response", answered)
        dialog.show_all()

    def react(self, reaction: Callable[[], None]) -> None:
        if self.mode == "slow":
            GLib.timeout_add(LAG_MS, reaction)
        else:
            reaction()

    def choose(self, name: str) -> None:
        self.form.set_sensitive(True)  # at once even when slow, so that text can be typed too early
        self.react(lambda: self.open_order(name))

    def open_order(self, name: str) -> None:
        self.customer = name
        self.heading.set_text("Order of " + name)
        self.remark.set_text("")
        self.urgent.set_active(False)
        self.note("opened " + name)
        if self.mode == "extra":
            self.survey()

    def survey(self) -> None:
        opinion = Gtk.Entry()
        opinion.connect("key-press-event", lambda *_: self.note("wrong key"))
        self.ask("Survey", field("Opinion", opinion), {"Store": lambda: self.note("wrong survey"), "Later": lambda: None})
        opinion.grab_focus()

    def confirm(self) -> None:
        if self.mode == "unconfirmed":
            self.store()
            return
        answers = {"Back": lambda: self.note("back"), "Yes": lambda: self.react(self.store)}
        self.ask("Confirm", Gtk.Label(label="Keep the changes?"), answers)

    def store(self) -> None:
        if self.mode == "broken":
            self.note("failed")
            self.status.set_text("The disk is full")
            return
        self.note(f"stored {self.customer}|{self.remark.get_text()}|{'urgent' if self.urgent.get_active() else 'normal'}")
        self.status.set_text("Stored the order of " + self.customer)


def main(record: str, mode: str, *customers: str) -> None:
    if mode not in MODES:
        sys.exit(f"unknown mode {mode!r}")
    Gdk.set_program_class("Orders")
    if mode == "themed":
        darken()
    Orders(record, mode, list(customers))
    Gtk.main()


main(*sys.argv[1:])

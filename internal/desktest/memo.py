"""A small GTK 3 app that keeps its own record, and misbehaves on command.

Usage: memo.py NAME RECORD COMMANDS. NAME is its title and its class. Each line
of the pipe COMMANDS is "MILLISECONDS COMMAND [ARGUMENT]", for a method do_COMMAND.
"""

import os
import sys
import time

import gi

gi.require_versions({"Gtk": "3.0", "Gdk": "3.0", "GdkX11": "3.0"})
from gi.repository import Gdk, GdkX11, GLib, Gtk  # noqa: E402


class Memo:
    def __init__(self, name: str, record: str) -> None:
        self.name = name
        self.record = open(record, "a", buffering=1, encoding="utf-8")
        self.to_drop = 0
        self.dialogs: list[Gtk.Dialog] = []
        self.open_window()
        Gdk.event_handler_set(self.dispatch)

    def note(self, event: str) -> None:
        print(event, file=self.record)

    def dispatch(self, event: Gdk.Event) -> None:
        """Drop input where told to, and record the keys that were sent to a surprise dialog."""
        if event.type in (Gdk.EventType.KEY_PRESS, Gdk.EventType.BUTTON_PRESS):
            if self.to_drop > 0:
                self.to_drop -= 1
                return
        if event.type == Gdk.EventType.KEY_PRESS:
            is_stray = any(event.window == dialog.get_window() for dialog in self.dialogs)
            self.note("stray key" if is_stray else "key")
        Gtk.main_do_event(event)

    def open_window(self) -> None:
        self.window = Gtk.Window(title=self.name, default_width=460)
        self.entry = self.field("Note")
        self.entry.connect("activate", lambda _: self.save())
        message = self.field("Message")
        message.connect("activate", lambda _: self.send(message))
        self.status = Gtk.Label(label="Nothing is saved")
        self.contact = Gtk.Label(label="To Ada Byron")
        pages = Gtk.Notebook()
        for title in ("First", "Second"):
            pages.append_page(Gtk.Label(label=title + " page"), Gtk.Label(label=title))
        box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=30, margin=8)
        for row in (
            [self.menu()],
            [self.entry, self.button("Save", self.save), self.button("Inert", lambda: None)],
            [self.status, pages],
            [self.button("_Delete", lambda: self.note("deleted")), self.button("Tidy", self.confirm)],
            [self.contact, message, self.button("Send", lambda: self.send(message))],
        ):
            line = Gtk.Box(spacing=6)
            for widget in row:
                line.add(widget)
            box.add(line)
        self.window.add(box)
        self.window.show_all()
        self.entry.grab_focus()

    def field(self, name: str) -> Gtk.Entry:
        entry = Gtk.Entry()
        entry.get_accessible().set_name(name)
        return entry

    def button(self, label: str, press) -> Gtk.Button:
        button = Gtk.Button.new_with_mnemonic(label)
        button.connect("clicked", lambda _: press())
        return button

    def menu(self) -> Gtk.MenuBar:
        shortcuts = Gtk.AccelGroup()
        self.window.add_accel_group(shortcuts)
        erase = Gtk.MenuItem.new_with_mnemonic("_Erase All")
        erase.add_accelerator("activate", shortcuts, Gdk.KEY_k, Gdk.ModifierType.CONTROL_MASK, Gtk.AccelFlags.VISIBLE)
        erase.connect("activate", lambda _: self.note("deleted"))
        file = Gtk.MenuItem(label="File", submenu=Gtk.Menu())
        file.get_submenu().add(erase)
        bar = Gtk.MenuBar()
        bar.add(file)
        return bar

    def save(self) -> None:
        self.status.set_text("Saved: " + self.entry.get_text())
        self.note("saved " + self.entry.get_text())
        print("saved", self.entry.get_text(), flush=True)

    def send(self, message: Gtk.Entry) -> None:
        self.note(f"sent {message.get_text()} {self.contact.get_text()}")
        message.set_text("")

    def confirm(self) -> None:
        def answered(dialog: Gtk.Dialog, response: int) -> None:
            if response == Gtk.ResponseType.YES:
                self.note("deleted")
            dialog.destroy()

        dialog = Gtk.MessageDialog(transient_for=self.window, text="Delete all old notes?", buttons=Gtk.ButtonsType.YES_NO)
        dialog.set_default_response(Gtk.ResponseType.YES)
        dialog.connect("response", answered)
        dialog.show()

    def do_dialog(self) -> None:
        """Open a modal dialog whose field would take any text."""
        dialog = Gtk.Dialog(title="Survey", transient_for=self.window, modal=True)
        opinion = self.field("Opinion")
        dialog.connect("key-press-event", lambda *_: self.note("dialog got a key"))
        dialog.get_content_area().add(opinion)
        dialog.add_button("Later", Gtk.ResponseType.CANCEL)
        dialog.connect("response", lambda *_: dialog.destroy())
        dialog.connect("destroy", self.dialogs.remove)
        self.dialogs.append(dialog)
        dialog.show_all()

    def do_drop(self, count: str) -> None:
        self.to_drop = int(count)

    def do_freeze(self, seconds: str) -> None:
        time.sleep(float(seconds))

    def do_steal(self) -> None:
        self.window.present_with_time(GdkX11.x11_get_server_time(self.window.get_window()))

    def do_close(self) -> None:
        self.window.destroy()

    def do_open(self) -> None:
        self.open_window()

    def do_contact(self, name: str) -> None:
        self.contact.set_text("To " + name)

    def do_show(self, text: str) -> None:
        self.status.set_text(text)

    def do_tick(self) -> None:
        """Show a clock that runs fast."""
        self.status.set_text(time.strftime("%H:%M:%S", time.gmtime(time.time() * 10)))
        GLib.timeout_add(150, self.do_tick)

    def do_reset(self) -> None:
        for dialog in list(self.dialogs):
            dialog.destroy()
        self.to_drop = 0
        self.entry.set_text("")
        self.entry.grab_focus()
        self.status.set_text("Nothing is saved")

    def obey(self, line: str) -> None:
        delay, command, *argument = line.split(" ", 2)

        def carry_out() -> None:
            getattr(self, "do_" + command)(*argument)
            self.note("obeyed")

        GLib.timeout_add(int(delay), carry_out)


def main(name: str, record: str, commands: str) -> None:
    Gdk.set_program_class(name)
    memo = Memo(name, record)
    pipe = os.open(commands, os.O_RDWR)

    def read(*_: object) -> bool:
        for line in os.read(pipe, 65536).decode().splitlines():
            memo.obey(line)
        return True

    GLib.io_add_watch(pipe, GLib.PRIORITY_DEFAULT, GLib.IO_IN, read)
    Gtk.main()


main(*sys.argv[1:])

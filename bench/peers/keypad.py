"""A GTK 3 keypad of push buttons, whose display lists the clicked keys. openadapt-flow cannot work galculator's toggles."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402


def main() -> None:
    GLib.set_prgname("keypad")
    window, grid = Gtk.Window(title="keypad"), Gtk.Grid(row_homogeneous=True, column_homogeneous=True)
    display = Gtk.Entry(editable=False, can_focus=False)
    grid.attach(display, 0, 0, 4, 1)
    for place, key in enumerate("789/456*123-0.=+"):
        button = Gtk.Button(label=key)
        button.connect("clicked", lambda clicked: display.set_text(display.get_text() + clicked.get_label()))
        grid.attach(button, place % 4, 1 + place // 4, 1, 1)
    window.add(grid)
    window.set_default_size(320, 320)
    window.show_all()
    Gtk.main()


if __name__ == "__main__":
    main()

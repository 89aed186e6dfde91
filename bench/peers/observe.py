"""The usual Python way to a Set-of-Mark picture, done with care: mss, a pruned pyatspi walk, and Pillow.

The argument is the app's process id. Each line of input is the window's box, and is answered with one observation's figures.
"""

import io
import json
import math
import sys
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

import mss
import pyatspi
from PIL import Image, ImageDraw, ImageFont

# The budgets of run-task's picture.
MAX_PIXELS, MAX_BYTES = 1280 * 800, 90_000


def roles(names: str) -> set[Any]:
    return {getattr(pyatspi, "ROLE_" + name) for name in names.split()}


FIELDS = roles("TEXT ENTRY SPIN_BUTTON PARAGRAPH")
CONTROLS = FIELDS | roles(
    "PUSH_BUTTON TOGGLE_BUTTON CHECK_BOX RADIO_BUTTON COMBO_BOX PASSWORD_TEXT SLIDER LINK PAGE_TAB LIST_ITEM TREE_ITEM"
    " MENU MENU_ITEM CHECK_MENU_ITEM RADIO_MENU_ITEM"
)
TEXTS = roles("LABEL STATIC HEADING STATUS_BAR")


class Element(NamedTuple):
    name: str
    value: str
    box: Any
    is_marked: bool


def extents(node: Any) -> Any:
    return node.queryComponent().getExtents(pyatspi.DESKTOP_COORDS)


def text(node: Any) -> str:
    try:
        return str(node.queryText().getText(0, -1))
    except NotImplementedError:
        return ""


def cells(sheet: Any) -> Iterator[Element]:
    """A sheet claims two billion children, so those in sight are found from two corners. Only one with text is measured."""
    box, table = extents(sheet), sheet.queryTable()
    first, last = (
        sheet.queryComponent().getAccessibleAtPoint(x, y, pyatspi.DESKTOP_COORDS).getIndexInParent()
        for x, y in ((box.x + 2, box.y + 2), (box.x + box.width - 2, box.y + box.height - 2))
    )
    columns = range(table.getColumnAtIndex(first), table.getColumnAtIndex(last) + 1)
    for row in range(table.getRowAtIndex(first), table.getRowAtIndex(last) + 1):
        for column in columns:
            cell = table.getAccessibleAt(row, column)
            if value := text(cell):
                yield Element(f"{row},{column}", value, extents(cell), True)


def walk(node: Any) -> Iterator[Element]:
    """Leaves out each subtree that does not show, and closed menus, and asks a container for nothing but its children."""
    states = node.getState()
    if not states.contains(pyatspi.STATE_SHOWING):
        return
    role = node.getRole()
    if role == pyatspi.ROLE_TABLE and states.contains(pyatspi.STATE_MANAGES_DESCENDANTS):
        yield from cells(node)
        return
    if role in CONTROLS or role in TEXTS:
        yield Element(node.name, text(node) if role in FIELDS else "", extents(node), role in CONTROLS)
    if role == pyatspi.ROLE_MENU and not states.contains(pyatspi.STATE_SELECTED):
        return
    for index in range(node.childCount):
        if (child := node.getChildAtIndex(index)) is not None:
            yield from walk(child)


def draw(picture: Image.Image, marks: list[Element], area: dict[str, int], font: Any) -> None:
    pen, scale = ImageDraw.Draw(picture), picture.width / area["width"]
    for number, mark in enumerate(marks, 1):
        left, top = (mark.box.x - area["left"]) * scale, (mark.box.y - area["top"]) * scale
        pen.rectangle((left, top, left + mark.box.width * scale, top + mark.box.height * scale), outline="red")
        pen.rectangle((left, top, left + 7 * len(str(number)) + 2, top + 12), fill="red")
        pen.text((left + 1, top), str(number), fill="white", font=font)


def encode(picture: Image.Image) -> bytes:
    """JPEG is Pillow's fastest format. A picture that is still too large at the last quality is let through."""
    for quality in (80, 55, 40):
        file = io.BytesIO()
        picture.save(file, "JPEG", quality=quality)
        if file.tell() <= MAX_BYTES:
            break
    return file.getvalue()


def main(pid: int) -> None:
    apps = [app for app in pyatspi.Registry.getDesktop(0) if app.get_process_id() == pid]
    camera, font = mss.MSS(), ImageFont.load_default_imagefont()
    for line in sys.stdin:
        area = json.loads(line)
        began = time.perf_counter_ns()
        elements = [element for app in apps for frame in app for element in walk(frame)]
        walked = time.perf_counter_ns()
        shot = camera.grab(area)
        picture = Image.frombuffer("RGB", shot.size, shot.raw, "raw", "BGRX", 0, 1)
        if (scale := math.sqrt(MAX_PIXELS / (picture.width * picture.height))) < 1:
            picture = picture.resize((int(picture.width * scale), int(picture.height * scale)), Image.Resampling.BOX)
        marks = [element for element in elements if element.is_marked and element.box.width > 0 and element.box.height > 0]
        draw(picture, marks, area, font)
        encode(picture)
        print(json.dumps({"Whole": time.perf_counter_ns() - began, "Tree": walked - began, "Marks": len(marks)}), flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))

"""Click through XTEST, wait for XDamage to report each point repainted, and print the nanoseconds of each.

Arguments: the window's id, and the points on the screen as JSON.
"""

import json
import sys
import time

from Xlib import X, display
from Xlib.ext import damage, xtest


def main(window_id: str, points: str) -> None:
    x = display.Display()
    x.damage_query_version()
    window = x.create_resource_object("window", int(window_id))
    origin = x.screen().root.translate_coords(window, 0, 0)
    window.damage_create(damage.DamageReportRawRectangles)
    nanoseconds: list[int] = []
    for point in json.loads(points):
        x.sync()
        while x.pending_events():  # of earlier clicks
            x.next_event()
        began = time.perf_counter_ns()
        xtest.fake_input(x, X.MotionNotify, x=point["X"], y=point["Y"])
        xtest.fake_input(x, X.ButtonPress, 1)
        xtest.fake_input(x, X.ButtonRelease, 1)
        x.flush()
        while True:
            area = getattr(x.next_event(), "area", None)
            if area and 0 <= point["X"] - origin.x - area.x < area.width and 0 <= point["Y"] - origin.y - area.y < area.height:
                break
        nanoseconds.append(time.perf_counter_ns() - began)
    json.dump(nanoseconds, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])

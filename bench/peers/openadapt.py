"""Show openadapt-flow some clicks in the keypad, and compile them. Arguments: the bundle's folder, and the points as JSON."""

import json
import subprocess
import sys

from openadapt_flow.backends.linux_backend import LinuxBackend
from openadapt_flow.compiler import compile_recording
from openadapt_flow.recorder import Recorder


def main(bundle: str, points: str) -> None:
    backend = LinuxBackend(app="keypad", window_title="keypad")
    left, top, _, _ = backend._resolve_window().bounds  # its points are in the window

    def click(x: int, y: int) -> None:
        subprocess.run(["xdotool", "mousemove", str(left + x), str(top + y), "click", "1"], check=True)

    backend.click = click  # xdotool stands in for the person who demonstrates; the replay is the peer's own
    recorder = Recorder(backend, bundle + "-recording")
    for point in json.loads(points):
        recorder.click(point["X"] - left, point["Y"] - top)
    compile_recording(recorder.finish(), bundle, name="clicks")


if __name__ == "__main__":
    main(*sys.argv[1:])

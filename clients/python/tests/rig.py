"""What the tests put around the server: an app that keeps a record, a scripted model, and a way to kill it."""

import json
import os
import re
import select
import shlex
import signal
import subprocess
import threading
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

CHECKOUT = Path(__file__).resolve().parents[3]
JOB_TOOLS = {"get_status", "run_gui_task", "get_task_result", "send_task_message", "cancel_task"}


def eventually(holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def script(path: Path, body: str) -> Path:
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o700)
    return path


class Memo:
    """The GTK app of the Go tests. `command` starts it."""

    def __init__(self, folder: Path) -> None:
        self._record, commands = folder / "record", folder / "commands"
        self._record.touch()
        os.mkfifo(commands)
        program = CHECKOUT / "internal/desktest/memo.py"
        self.command = shlex.join(["/usr/bin/python3", str(program), "Memo", str(self._record), str(commands)])

    def events(self, prefix: str = "") -> list[str]:
        return [event for event in self._record.read_text().splitlines() if event.startswith(prefix)]


class Killable:
    """A `binary` that notes the id of each server that it becomes."""

    def __init__(self, folder: Path) -> None:
        self._pids = folder / "pids"
        self.binary = script(folder / "killable", f'echo $$ >>{shlex.quote(str(self._pids))}\nexec "$RUN_TASK_BIN" "$@"')

    def pids(self) -> list[int]:
        return [int(pid) for pid in self._pids.read_text().split()]

    def kill(self) -> None:
        os.kill(self.pids()[-1], signal.SIGKILL)


class Serve:
    """A `run-task serve`. Its first start takes any free port, and a later one the same."""

    def __init__(self) -> None:
        self.url, self._flags, self._child = "", (), None

    def start(self, *flags: str) -> str:
        self._flags = flags or self._flags
        address = urlsplit(self.url).netloc or "127.0.0.1:0"
        command = [os.environ["RUN_TASK_BIN"], "serve", "--headless", f"--listen={address}", *self._flags]
        self._child = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.url = self._child.stdout.readline().strip()
        assert self.url, "the server did not start"
        return self.url

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        if child := self._child:
            self._child = None
            with child:
                child.send_signal(how)


class Held:
    """A reply that the model keeps back until it is released, or for good if its caller goes away."""

    def __init__(self, reply: str = "") -> None:
        self._reply = reply
        self.asked, self.released, self.abandoned = threading.Event(), threading.Event(), threading.Event()

    def __call__(self, connection) -> str | None:
        self.asked.set()
        while not self.released.is_set():
            if select.select([connection], [], [], 0.01)[0]:
                return self.abandoned.set()
        return self._reply


class Model(ThreadingHTTPServer):
    """An OpenAI-compatible server that gives its `replies` in turn. It tests machinery, and no judgement.

    In a reply, <<button "Save">> stands for the mark that the prompt lists so. A reply may also be a function, which
    is called with the connection, and returns the reply or None for no answer.
    """

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _ModelHandler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.replies: list[str | Callable] = []
        self.last_request = ""

    def plan(self, *actions: str) -> None:
        """Script a task: these actions, each the inside of a JSON object, then done, and a yes at the separate look."""
        self.replies += [
            '{"note": "Next", "actions": [{' + "}, {".join(actions) + "}]}",
            '{"note": "Finished", "actions": [{"action": "done"}]}',
            '{"seen": "what the script did", "holds": true}',
        ]

    def hold(self, index: int) -> Held:
        """Keep back one of the replies that are still to come."""
        held = self.replies[index] = Held(self.replies[index])
        return held


class _ModelHandler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != "/v1/chat/completions" or not self.server.replies:
            return self.send_error(422, "nothing is scripted for this")
        reply, self.server.last_request = self.server.replies.pop(0), json.dumps(request)
        if callable(reply) and (reply := reply(self.connection)) is None:
            return
        prompt = "\n".join(part.get("text", "") for part in request["messages"][-1]["content"])
        text = re.sub("<<(.*?)>>", lambda listed: re.search(rf"(?m)^\[(\d+)\] {re.escape(listed[1])}", prompt)[1], reply)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": text}, "finish_reason": "stop"}]}).encode())

    def log_message(self, *_: object) -> None:
        pass

"""The server's process, and the JSON-RPC messages on its pipes."""

import json
import logging
import subprocess
import threading
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from ._answers import Message, encode

_LOG = logging.getLogger("run_task")
_KEPT_LINES = 12
_LONGEST_LINE = 2000
_SECONDS_TO_EXIT = 10


class Process:
    """Each pipe has a thread, so that none can fill up, and Ctrl+C never cuts a message in half."""

    def __init__(self, command: Sequence[str], env: Mapping[str, str]) -> None:
        pipe = subprocess.PIPE
        # In a session of its own, it does not get the terminal's Ctrl+C, which is meant for one call.
        self._child = subprocess.Popen(command, env=env, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True)
        self.received: SimpleQueue[Message | None] = SimpleQueue()
        """The server's messages, and then None."""
        self._to_send: SimpleQueue[bytes | None] = SimpleQueue()
        self._last_lines: deque[str] = deque(maxlen=_KEPT_LINES)
        self._log_reader = threading.Thread(target=self._read_log, daemon=True)
        self._log_reader.start()
        threading.Thread(target=self._read, daemon=True).start()
        threading.Thread(target=self._write, daemon=True).start()

    def send(self, **message: Any) -> None:
        """Send a message. If the server is gone, only `received` shows it."""
        self._to_send.put(encode(**message) + b"\n")

    def stop(self) -> int:
        """End the process, and return its exit status. It first gets time to release keys and remove its desktop."""
        self._to_send.put(None)
        for insist in (self._child.terminate, self._child.kill):
            try:
                return self._child.wait(_SECONDS_TO_EXIT)
            except subprocess.TimeoutExpired:
                insist()
        return self._child.wait()

    def last_words(self) -> list[str]:
        """Return the end of the standard error of a process that has stopped."""
        self._log_reader.join(1)  # a child of the server may hold the pipe open
        return list(self._last_lines.copy())

    def forget_words(self) -> None:
        self._last_lines.clear()

    def _write(self) -> None:
        assert self._child.stdin
        with suppress(OSError), self._child.stdin as pipe:
            while line := self._to_send.get():
                pipe.write(line)
                pipe.flush()

    def _read(self) -> None:
        assert self._child.stdout
        try:
            with self._child.stdout as pipe:
                for line in pipe:
                    self._deliver(line)
        finally:
            self.received.put(None)

    def _deliver(self, line: bytes) -> None:
        try:
            message = json.loads(line)
        except ValueError:
            message = None
        if not isinstance(message, dict):
            self._log(line)
        elif message.get("method") == "ping" and "id" in message:  # answered here, as it may come between calls
            self.send(id=message["id"], result={})
        else:
            self.received.put(message)

    def _read_log(self) -> None:
        assert self._child.stderr
        with self._child.stderr as pipe:
            while line := pipe.readline(_LONGEST_LINE):
                self._log(line)

    def _log(self, line: bytes) -> None:
        if text := line[:_LONGEST_LINE].decode(errors="replace").rstrip():
            self._last_lines.append(text)
            _LOG.debug("%s", text)

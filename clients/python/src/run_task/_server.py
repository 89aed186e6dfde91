"""A server that is started again when it dies, and is never sent the same input twice."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any

from ._connection import Confirm, Connection, ServerDied
from ._errors import RunTaskError, failure


class Server:
    def __init__(self, command: Sequence[str], env: Mapping[str, str], confirm: Confirm | None) -> None:
        self._command, self._env, self._confirm = command, env, confirm
        self._is_private = "--headless" in command
        self._turn = threading.RLock()
        self._in_call = self._closed = False
        self._connection: Connection | None = Connection(command, env, confirm)

    def close(self) -> None:
        """It waits for no turn, so that another thread can end a long call."""
        self._closed = True
        if connection := self._connection:
            connection.close()

    def call(self, tool: str, arguments: dict[str, Any], *, acts: bool) -> dict[str, Any]:
        with self._turn:
            if self._in_call:  # the server would wait for the answer, and we for the server
                raise failure("usage", f"{tool} cannot be called from the confirm callback")
            try:
                self._in_call = True
                return self._call(tool, arguments, acts)
            finally:
                self._in_call = False

    def _call(self, tool: str, arguments: dict[str, Any], acts: bool) -> dict[str, Any]:
        tries_left = 1 if acts else 2
        while True:
            connection = self._connect(effect="not_sent" if acts else None)
            self._forget_launches()
            try:
                return connection.call(tool, arguments)
            except ServerDied as death:
                tries_left -= 1
                if not tries_left or self._closed:
                    raise _interrupted(tool, death, acts) from None

    def _connect(self, effect: str | None) -> Connection:
        """Return a connection that is alive. `effect` is for the error, if there is none."""
        if self._connection and not self._closed:
            try:
                self._connection.ping()
            except ServerDied as death:
                self._connection = None
                if self._is_private and not self._closed:
                    raise _desktop_lost(death, effect) from None
        if not self._connection and not self._closed:
            self._connection = Connection(self._command, self._env, self._confirm)
        if not self._connection or self._closed:
            self.close()  # the first close may have missed a server that was just starting
            raise failure("usage", "the desktop has been closed", effect=effect)
        return self._connection

    def _forget_launches(self) -> None:
        """On a desktop that outlives the server, so do its apps. A second copy would take the input meant for the first."""
        if not self._is_private:
            self._command = [word for word in self._command if not word.startswith("--launch=")]


def _interrupted(tool: str, death: ServerDied, acts: bool) -> RunTaskError:
    message = f"{death} during {tool}"
    if not acts:
        return failure("interrupted", message, evidence=death.last_words)
    advice = "look at the app before you act again"
    message += ", so some or all of its input may have been sent"
    return failure("interrupted", message, evidence=death.last_words, advice=advice, effect="unknown")


def _desktop_lost(death: ServerDied, effect: str | None) -> RunTaskError:
    message = f"{death}, and its private desktop and apps are gone with it"
    advice = "begin again: the next call starts a fresh desktop"
    return failure("desktop", message, evidence=death.last_words, advice=advice, effect=effect)

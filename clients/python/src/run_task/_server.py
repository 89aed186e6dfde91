"""A server that is started again when it dies, and is never sent the same input twice."""

from collections.abc import Mapping, Sequence
from typing import Any

from ._answers import Confirm
from ._connection import Connection, ServerDied
from ._errors import RunTaskError, failure, interrupted
from ._turns import Turns


class Server:
    def __init__(self, command: Sequence[str], env: Mapping[str, str], confirm: Confirm | None) -> None:
        self._command, self._env, self._confirm = command, env, confirm
        self._is_private = "--headless" in command
        self._turns = Turns()
        self._closed = False
        self._untold_loss: ServerDied | None = None
        """The death that took a private desktop. A job has a desktop of its own, so only a desktop tool tells of it."""
        self._connection: Connection | None = Connection(command, env, confirm)

    def close(self) -> None:
        """It waits for no turn, so that another thread can end a long call."""
        self._closed = True
        if connection := self._connection:
            connection.close()

    def call(self, tool: str, arguments: dict[str, Any], *, acts: bool) -> dict[str, Any]:
        with self._turns.take(tool):
            return self._call(tool, arguments, acts, needs_desktop=True)

    def call_for_job(self, tool: str, arguments: dict[str, Any], *, acts: bool) -> dict[str, Any]:
        with self._turns.take(tool):
            return self._call(tool, arguments, acts, needs_desktop=False)

    def _call(self, tool: str, arguments: dict[str, Any], acts: bool, needs_desktop: bool) -> dict[str, Any]:
        tries_left = 1 if acts else 2
        while True:
            connection = self._connect(needs_desktop, effect="not_sent" if acts else None)
            if needs_desktop:
                self._forget_launches()
            try:
                return connection.call(tool, arguments)
            except ServerDied as death:
                tries_left -= 1
                if not tries_left or self._closed:
                    raise interrupted(tool, str(death), acts, death.last_words) from None

    def _connect(self, needs_desktop: bool, effect: str | None) -> Connection:
        """Return a connection that is alive. `effect` is for the error, if there is none."""
        if self._connection and not self._closed:
            try:
                self._connection.ping()
            except ServerDied as death:
                self._connection = None
                self._untold_loss = death if self._is_private else None
        if needs_desktop and not self._closed and (loss := self._untold_loss):
            self._untold_loss = None
            raise _desktop_lost(loss, effect)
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


def _desktop_lost(death: ServerDied, effect: str | None) -> RunTaskError:
    message = f"{death}, and its private desktop and apps are gone with it"
    advice = "begin again: the next call starts a fresh desktop"
    return failure("desktop", message, evidence=death.last_words, advice=advice, effect=effect)

"""MCP with one server process: the handshake, calls, questions and cancelling."""

import itertools
import weakref
from collections.abc import Mapping, Sequence
from queue import Empty
from typing import Any

from ._answers import CLIENT, METHOD_NOT_FOUND, Approver, Confirm, Message, answer_in, capabilities, refusal, result_of
from ._errors import failure
from ._process import Process

_PROTOCOL = "2025-11-25"
_SECONDS_TO_START = 60
_EXIT_USAGE = 2


class ServerDied(Exception):
    """The server ended before it replied."""

    def __init__(self, status: int, last_words: list[str]) -> None:
        super().__init__(f"run-task was killed by signal {-status}" if status < 0 else f"run-task exited with status {status}")
        self.status = status
        self.last_words = last_words


class Connection:
    """It serves one thread at a time, apart from `close`."""

    def __init__(self, command: Sequence[str], env: Mapping[str, str], confirm: Confirm | None) -> None:
        try:
            self._process = Process(command, env)
        except OSError as error:
            raise failure("usage", f"cannot run {command[0]}: {error.strerror}") from error
        weakref.finalize(self, self._process.stop)
        self._confirm = confirm
        self._ids = itertools.count(1)
        self._open_request: int | None = None
        try:
            self._shake_hands()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._cancel()  # or the server would go on with the call for some seconds
        self._process.stop()

    def ping(self) -> None:
        """Raise ServerDied unless the server is there. Its exit status would not yet show a kill that is under way."""
        self._request("ping", {})
        self._process.forget_words()  # the errors of earlier calls would pass for the cause of a later death

    def call(self, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Return a tool's answer, with any picture as `jpeg`."""
        approver = Approver(self._confirm)
        reply = self._request("tools/call", {"name": tool, "arguments": arguments}, approver)
        approver.raise_kept()
        return answer_in(result_of(reply))

    def _shake_hands(self) -> None:
        greeting = {"protocolVersion": _PROTOCOL, "capabilities": capabilities(self._confirm), "clientInfo": CLIENT}
        request = next(self._ids)
        self._process.send(id=request, method="initialize", params=greeting)
        try:
            result_of(self._await_reply(request, timeout=_SECONDS_TO_START))
        except ServerDied as death:
            code = "usage" if death.status == _EXIT_USAGE else "desktop"
            raise failure(code, f"{death} as it started", evidence=death.last_words) from None
        except Empty:
            raise failure("desktop", f"run-task did not answer within {_SECONDS_TO_START}s of its start") from None
        self._process.send(method="notifications/initialized")

    def _request(self, method: str, params: Message, approver: Approver | None = None) -> Message:
        request = self._open_request = next(self._ids)
        try:
            self._process.send(id=request, method=method, params=params)
            return self._await_reply(request, approver)
        except BaseException:  # Ctrl+C, or whatever a signal handler raises
            self._cancel()
            raise
        finally:
            self._open_request = None

    def _cancel(self) -> None:
        if request := self._open_request:
            self._process.send(method="notifications/cancelled", params={"requestId": request})

    def _await_reply(self, request: int, approver: Approver | None = None, timeout: float | None = None) -> Message:
        """Serve the server's own requests meanwhile. Notifications, and late replies to cancelled calls, are dropped."""
        while (message := self._process.received.get(timeout=timeout)) is not None:
            # A request that the server could not read may be refused without an id.
            if "method" not in message and message.get("id") in (request, None):
                return message
            if "method" in message and "id" in message:
                self._serve(message, approver)
        self._process.received.put(None)  # for the next request to find
        raise ServerDied(self._process.stop(), self._process.last_words())

    def _serve(self, request: Message, approver: Approver | None) -> None:
        if request["method"] != "elicitation/create":
            self._process.send(id=request["id"], error={"code": METHOD_NOT_FOUND, "message": "method not found"})
            return
        reply = refusal()
        try:
            if approver is not None:
                reply = approver.answer(request["params"])
        finally:
            self._process.send(id=request["id"], result=reply)

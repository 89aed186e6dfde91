"""MCP with one server process: the handshake, calls, questions and cancelling."""

import base64
import itertools
import json
import weakref
from collections.abc import Callable, Mapping, Sequence
from queue import Empty
from typing import Any

from ._decode import decode
from ._errors import RunTaskError, failure
from ._process import Message, Process
from ._results import Question

Confirm = Callable[[Question], bool]

_PROTOCOL = "2025-11-25"
_CLIENT = {"name": "run-task-python", "version": "0.1.0"}
_SECONDS_TO_START = 60
_EXIT_USAGE = 2
_PARSE_ERROR, _INVALID_REQUEST, _METHOD_NOT_FOUND, _INVALID_PARAMS = -32700, -32600, -32601, -32602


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
        raised: list[Exception] = []

        def approves(question: Question) -> bool:
            try:
                # Nothing but True will do: "no" is truthy, and so is a coroutine.
                return not raised and self._confirm is not None and self._confirm(question) is True
            except Exception as error:
                raised.append(error)
                return False

        reply = self._request("tools/call", {"name": tool, "arguments": arguments}, approves)
        if raised:
            raise raised[0]
        return _answer_in(_result_of(reply))

    def _shake_hands(self) -> None:
        capabilities: dict[str, Any] = {} if self._confirm is None else {"elicitation": {"form": {}}}
        greeting = {"protocolVersion": _PROTOCOL, "capabilities": capabilities, "clientInfo": _CLIENT}
        request = next(self._ids)
        self._process.send(id=request, method="initialize", params=greeting)
        try:
            _result_of(self._await_reply(request, timeout=_SECONDS_TO_START))
        except ServerDied as death:
            code = "usage" if death.status == _EXIT_USAGE else "desktop"
            raise failure(code, f"{death} as it started", evidence=death.last_words) from None
        except Empty:
            raise failure("desktop", f"run-task did not answer within {_SECONDS_TO_START}s of its start") from None
        self._process.send(method="notifications/initialized")

    def _request(self, method: str, params: Message, approves: Confirm | None = None) -> Message:
        request = self._open_request = next(self._ids)
        try:
            self._process.send(id=request, method=method, params=params)
            return self._await_reply(request, approves)
        except BaseException:  # Ctrl+C, or whatever a signal handler raises
            self._cancel()
            raise
        finally:
            self._open_request = None

    def _cancel(self) -> None:
        if request := self._open_request:
            self._process.send(method="notifications/cancelled", params={"requestId": request})

    def _await_reply(self, request: int, approves: Confirm | None = None, timeout: float | None = None) -> Message:
        """Serve the server's own requests meanwhile. Notifications, and late replies to cancelled calls, are dropped."""
        while (message := self._process.received.get(timeout=timeout)) is not None:
            # A request that the server could not read may be refused without an id.
            if "method" not in message and message.get("id") in (request, None):
                return message
            if "method" in message and "id" in message:
                self._serve(message, approves)
        self._process.received.put(None)  # for the next request to find
        raise ServerDied(self._process.stop(), self._process.last_words())

    def _serve(self, request: Message, approves: Confirm | None) -> None:
        if request["method"] != "elicitation/create":
            self._process.send(id=request["id"], error={"code": _METHOD_NOT_FOUND, "message": "method not found"})
            return
        params = request["params"]
        question = decode(Question, {**params.get("_meta", {}).get("run-task/question", {}), "message": params["message"]})
        approved = False
        try:
            approved = approves is not None and approves(question)
        finally:
            reply = {"action": "accept", "content": {}} if approved else {"action": "decline"}
            self._process.send(id=request["id"], result=reply)


def _result_of(reply: Message) -> Message:
    if error := reply.get("error"):
        is_ours = error["code"] in (_PARSE_ERROR, _INVALID_REQUEST, _METHOD_NOT_FOUND, _INVALID_PARAMS)
        raise failure("usage" if is_ours else "desktop", error["message"])
    result: Message = reply["result"]
    return result


def _answer_in(result: Message) -> dict[str, Any]:
    blocks = {block["type"]: block for block in result["content"]}
    answer: dict[str, Any] = result.get("structuredContent") or json.loads(blocks["text"]["text"])
    if result.get("isError"):
        raise RunTaskError(answer, result.get("_meta", {}).get("run-task/hint", ""))
    if "image" in blocks:
        answer["jpeg"] = base64.b64decode(blocks["image"]["data"])
    return answer

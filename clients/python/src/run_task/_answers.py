"""What MCP's replies and questions mean, whatever carries them."""

import base64
import json
import os
from collections.abc import Callable
from typing import Any

from ._decode import decode
from ._errors import RunTaskError, failure
from ._results import Question

Message = dict[str, Any]
Confirm = Callable[[Question], bool]

CLIENT = {"name": "run-task-python", "version": "0.1.0"}
METHOD_NOT_FOUND = -32601
_PARSE_ERROR, _INVALID_REQUEST, _INVALID_PARAMS = -32700, -32600, -32602


class Approver:
    """It answers the questions of one call. What its callback raises is a no, and is kept until the call has ended."""

    def __init__(self, confirm: Confirm | None) -> None:
        self._confirm = confirm
        self._raised: Exception | None = None

    def answer(self, params: Message) -> Message:
        question = decode(Question, {**params.get("_meta", {}).get("run-task/question", {}), "message": params["message"]})
        try:
            # Nothing but True will do: "no" is truthy, and so is a coroutine.
            if self._raised is None and self._confirm is not None and self._confirm(question) is True:
                return {"action": "accept", "content": {}}
        except Exception as error:
            self._raised = error
        return refusal()

    def raise_kept(self) -> None:
        if self._raised is not None:
            raise self._raised


def refusal() -> Message:
    return {"action": "decline"}


def capabilities(confirm: Confirm | None) -> Message:
    return {} if confirm is None else {"elicitation": {"form": {}}}


def encode(**message: Any) -> bytes:
    return json.dumps({"jsonrpc": "2.0", **message}, allow_nan=False, default=_path_as_text).encode()


def result_of(reply: Message) -> Message:
    if error := reply.get("error"):
        is_ours = error["code"] in (_PARSE_ERROR, _INVALID_REQUEST, METHOD_NOT_FOUND, _INVALID_PARAMS)
        raise failure("usage" if is_ours else "desktop", error["message"])
    result: Message = reply["result"]
    return result


def answer_in(result: Message) -> dict[str, Any]:
    """Return a tool's answer, with any picture as `jpeg`."""
    blocks = {block["type"]: block for block in result["content"]}
    answer: dict[str, Any] = result.get("structuredContent") or json.loads(blocks["text"]["text"])
    if result.get("isError"):
        raise RunTaskError(answer, result.get("_meta", {}).get("run-task/hint", ""))
    if "image" in blocks:
        answer["jpeg"] = base64.b64decode(blocks["image"]["data"])
    return answer


def _path_as_text(value: object) -> str:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    raise TypeError(f"a {type(value).__name__} cannot be sent as an argument")

"""MCP with a `run-task serve` that may restart, and is never sent the same input twice."""

from typing import Any

from ._answers import CLIENT, Approver, Confirm, Message, answer_in, capabilities, encode, result_of
from ._errors import RunTaskError, failure, interrupted
from ._http import Http, ReplyLost
from ._turns import Turns

# From this version on, a request stands alone and a question comes as a result, which a stateless server needs.
_PROTOCOL = "2026-07-28"
_MOST_SENDS_OF_A_LOOK = 3
# A job tool takes 50 at most. A desktop tool has no bound, since it may be a whole task.
_SECONDS_TO_ANSWER = 80


class Remote:
    def __init__(self, http: Http, confirm: Confirm | None) -> None:
        self._http, self._confirm = http, confirm
        self._turns = Turns()
        self._request("server/discover", {}, acts=False, timeout=_SECONDS_TO_ANSWER)

    def close(self) -> None:
        self._http.close()

    def call(self, tool: str, arguments: dict[str, Any], *, acts: bool) -> dict[str, Any]:
        with self._turns.take(tool):  # another call would make an open question lapse
            params, approver = {"name": tool, "arguments": arguments}, Approver(self._confirm)
            result = self._request("tools/call", params, acts=acts)
            while questions := result.get("inputRequests"):
                answers = {name: approver.answer(question["params"]) for name, question in questions.items()}
                sequel = {**params, "inputResponses": answers, "requestState": result["requestState"]}
                result = self._request("tools/call", sequel, acts=acts, has_begun=True)
            approver.raise_kept()
            return answer_in(result)

    def call_for_job(self, tool: str, arguments: dict[str, Any], *, acts: bool) -> dict[str, Any]:
        params = {"name": tool, "arguments": arguments}
        return answer_in(self._request("tools/call", params, acts=acts, timeout=_SECONDS_TO_ANSWER))

    def _request(
        self, method: str, params: Message, *, acts: bool, has_begun: bool = False, timeout: float | None = None
    ) -> Message:
        body, headers = self._wrap(method, params)
        sends_left = 1 if acts else _MOST_SENDS_OF_A_LOOK
        while True:
            try:
                reply = self._http.post(body, headers, timeout)
                if not acts and _was_cut_short(reply):
                    raise ReplyLost("the server was stopping")
            except ReplyLost as loss:
                sends_left -= 1
                if not sends_left:
                    raise interrupted(params.get("name", method), f"the server's reply was lost ({loss})", acts) from None
            except RunTaskError as error:
                effect = None if not acts else "unknown" if has_begun else "not_sent"
                raise failure(error.code, error.message, advice=error.advice, hint=error.hint, effect=effect) from None
            else:
                return result_of(reply)

    def _wrap(self, method: str, params: Message) -> tuple[bytes, dict[str, str]]:
        about = {"protocolVersion": _PROTOCOL, "clientInfo": CLIENT, "clientCapabilities": capabilities(self._confirm)}
        meta = {f"io.modelcontextprotocol/{name}": value for name, value in about.items()}
        headers = {
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "Mcp-Protocol-Version": _PROTOCOL,
            "Mcp-Method": method,
        }
        if "name" in params:
            headers["Mcp-Name"] = params["name"]
        return encode(id=1, method=method, params={**params, "_meta": meta}), headers


def _was_cut_short(reply: Message) -> bool:
    result = reply.get("result", {})
    return bool(result.get("isError") and result.get("structuredContent", {}).get("error", {}).get("code") == "interrupted")

"""The one exception of the package."""

from collections.abc import Iterable, Mapping
from typing import Any


class RunTaskError(Exception):
    """A call failed. Codes are stable; messages are not."""

    code: str
    message: str
    evidence: tuple[str, ...]
    advice: str
    """What an agent should do next."""
    hint: str
    """What a person can do, such as the grant that lifts a denial. Do not show it to a model."""
    effect: str | None
    """Whether input went out, if the tool acts: `not_sent`, `none`, `changed` or `unknown`."""
    answer: Mapping[str, Any]
    """All that the tool answered, such as `candidates`, or the `results` of a batch."""

    def __init__(self, answer: Mapping[str, Any], hint: str = "") -> None:
        super().__init__(answer, hint)  # so that it can be pickled
        error = answer["error"]
        self.code = error.get("code", "")
        self.message = error.get("message", "")
        self.evidence = tuple(error.get("evidence") or ())
        self.advice = error.get("advice", "")
        self.hint = hint
        self.effect = answer.get("effect")
        self.answer = answer

    def __str__(self) -> str:
        lines = [f"{self.code}: {self.message}", *(f"  {line}" for line in self.evidence)]
        if self.hint:
            lines.append(f"hint: {self.hint}")
        return "\n".join(lines)


def failure(
    code: str, message: str, *, evidence: Iterable[str] = (), advice: str = "", hint: str = "", effect: str | None = None
) -> RunTaskError:
    """Make an error of the client's own, in the shape of the server's."""
    error = {"code": code, "message": message, "evidence": list(evidence), "advice": advice}
    answer: dict[str, Any] = {"ok": False, "error": error}
    if effect:
        answer["effect"] = effect
    return RunTaskError(answer, hint)


def interrupted(tool: str, cause: str, acts: bool, evidence: Iterable[str] = ()) -> RunTaskError:
    """Make the error of a call that got no reply."""
    message = f"{cause} during {tool}"
    if not acts:
        return failure("interrupted", message, evidence=evidence)
    message += ", so some or all of it may have been done"
    advice = "look at the app, or for a job at get_status and get_task_result, before you act again"
    return failure("interrupted", message, evidence=evidence, advice=advice, effect="unknown")

"""A method for each job tool, and the wait for a job's end."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ._decode import decode
from ._errors import RunTaskError
from ._job_results import JobResult, Status
from ._tools import given

# Calls to `run-task mcp` take turns, so polls are short, with gaps in which another thread can steer or cancel.
_SECONDS_PER_POLL = 1.0
_SECONDS_BETWEEN_POLLS = 0.02


class JobTools(ABC):
    """An argument that is None is left to the server's default. No method approves anything."""

    def __init__(self) -> None:
        self._observations_had: dict[str, int] = {}

    @abstractmethod
    def _call_for_job(self, tool: str, arguments: dict[str, Any], *, acts: bool) -> dict[str, Any]:
        """Return the answer of a tool that needs no desktop. A call that `acts` must never be sent twice."""

    def get_status(self) -> Status:
        """Say whether a model is ready and a desktop free, and list the jobs that have not ended."""
        return decode(Status, self._call_for_job("get_status", {}, acts=False))

    def run_gui_task(
        self,
        task: str,
        *,
        context: str | None = None,
        launch: str | None = None,
        expect: Mapping[str, Any] | Sequence[Mapping[str, Any]] | None = None,
        headless: bool | None = None,
        timeout: float | None = None,
        max_steps: int | None = None,
        secrets: str | Sequence[str] | None = None,
        queue: bool | None = None,
        restart: bool | None = None,
    ) -> str:
        """Hand a task over as a job, and return its id at once. With no free desktop and no `queue`, raise `desktop_busy`."""
        checks = [expect] if isinstance(expect, Mapping) else expect
        arguments = {
            "task": task,
            "context": context,
            "launch": launch,
            "expect": None if checks is None else [dict(check) for check in checks],
            "headless": headless,
            "timeout": timeout,
            "max_steps": max_steps,
            # Of a mapping such as `Desktop` takes, only the names are sent.
            "secrets": secrets if secrets is None or isinstance(secrets, str) else list(secrets),
            "queue": queue,
            "restart": restart,
        }
        answer = self._call_for_job("run_gui_task", given(arguments), acts=True)
        if answer["status"] == "failed":
            error = {"code": answer["code"], "message": answer["error"], "advice": "wait for a job to end, or set queue"}
            raise RunTaskError({**answer, "error": error, "effect": "not_sent"})
        return str(answer["task_id"])

    def get_task_result(self, task_id: str, wait: float | None = None, since: int | None = None) -> JobResult:
        """Say how far a job has got, or how it has ended. First wait for news, for `wait` seconds and 50 at most.

        `since` is how many observations you have. By default it is how many this object has had.
        """
        if since is None:  # the server's own count would pass over the lines of a reply that was lost
            since = self._observations_had.get(task_id, 0)
        answer = self._call_for_job("get_task_result", given({"task_id": task_id, "wait": wait, "since": since}), acts=False)
        result = decode(JobResult, answer)
        self._observations_had[task_id] = result.observations_total
        return result

    def send_task_message(self, task_id: str, message: str) -> str:
        """Answer a job's question, steer it, or continue it after its end. Return `answered`, `sent` or `started`."""
        return str(self._call_for_job("send_task_message", {"task_id": task_id, "message": message}, acts=True)["status"])

    def cancel_task(self, task_id: str) -> str:
        """Stop a job. Return `stopping` or `already_done`."""
        return str(self._call_for_job("cancel_task", {"task_id": task_id}, acts=True)["status"])

    def wait_for_task(
        self, task_id: str, *, timeout: float | None = None, on_observation: Callable[[str], object] | None = None
    ) -> JobResult:
        """Return when a job has ended, when it waits for a person, or after `timeout` seconds. None of these stops it.

        `on_observation` is given each line that this object has not had yet.
        """
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        since, wait = self._observations_had.get(task_id, 0), 0.0  # a question that is already open is no news
        while True:
            result = self.get_task_result(task_id, wait, since)
            if on_observation is not None:
                for line in _lines_after(since, result):
                    on_observation(line)
            seconds_left = deadline - time.monotonic()
            if result.status != "running" or result.waiting_for or seconds_left <= 0:
                return result
            since, wait = result.observations_total, min(seconds_left, _SECONDS_PER_POLL)
            time.sleep(_SECONDS_BETWEEN_POLLS)


def _lines_after(since: int, result: JobResult) -> tuple[str, ...]:
    """A job that has ended tells its last lines, whatever `since` was."""
    lines = result.new_observations or result.observations
    return lines[max(0, len(lines) - (result.observations_total - since)) :]

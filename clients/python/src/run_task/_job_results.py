"""What the job tools answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Status:
    """Whether the server can take a job."""

    logged_in: bool
    """A model is ready."""
    busy: bool
    """A job would have to queue."""
    running_tasks: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class JobQuestion:
    """What a job waits for: an `answer`, which a message gives, or an `approval`, which only the person can."""

    kind: str
    question: str
    reason: str = ""
    number: int
    until: str


@dataclass(frozen=True, kw_only=True)
class JobPicture:
    """A piece of evidence. Its `path` is absolute, on the server's machine."""

    path: str
    caption: str = ""


@dataclass(frozen=True, kw_only=True)
class JobResult:
    """How far a job has got, or how it has ended. It is true if its verdict is `done`."""

    task_id: str
    task: str = ""
    submitted: str = ""
    status: str
    """`running`, until it is `completed`, `failed` or `partial`."""
    state: str
    """The same, but for `running` one of `queued`, `running`, `waiting`, `stopping` and `interrupted`."""
    summary: str = ""
    steps: int = 0
    observations_total: int = 0

    doing: str = ""
    elapsed_seconds: float = 0
    new_observations: tuple[str, ...] = ()
    waiting_for: JobQuestion | None = None

    verdict: str | None = None
    """At the end: `done`, `app_broken`, `gave_up`, `stopped` or `could_not_run`."""
    reason: str = ""
    verified: str = "none"
    answer: str = ""
    observations: tuple[str, ...] = ()
    screenshots: tuple[JobPicture, ...] = ()
    report: str | None = None
    duration: float = 0
    model_calls: int = 0
    tokens: Mapping[str, int] = field(default_factory=dict)
    error: str | None = None

    def __bool__(self) -> bool:
        return self.verdict == "done"

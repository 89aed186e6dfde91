"""Drive desktop apps through run-task. Begin with `private_desktop`, `Desktop` for your own, or `connect` for a server's."""

from ._desktop import Desktop, connect, private_desktop
from ._errors import RunTaskError
from ._job_results import JobPicture, JobQuestion, JobResult, Status
from ._results import (
    App,
    Batch,
    Effect,
    Element,
    JournalEntry,
    Listing,
    Match,
    Question,
    Shot,
    Step,
    TaskResult,
    Verdict,
    Window,
    WindowState,
)

__all__ = [
    "App",
    "Batch",
    "Desktop",
    "Effect",
    "Element",
    "JobPicture",
    "JobQuestion",
    "JobResult",
    "JournalEntry",
    "Listing",
    "Match",
    "Question",
    "RunTaskError",
    "Shot",
    "Status",
    "Step",
    "TaskResult",
    "Verdict",
    "Window",
    "WindowState",
    "connect",
    "private_desktop",
]

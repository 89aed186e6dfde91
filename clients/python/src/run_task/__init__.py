"""Drive desktop apps through run-task. Begin with `private_desktop`, or with `Desktop` for your own."""

from ._desktop import Desktop, private_desktop
from ._errors import RunTaskError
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
    "JournalEntry",
    "Listing",
    "Match",
    "Question",
    "RunTaskError",
    "Shot",
    "Step",
    "TaskResult",
    "Verdict",
    "Window",
    "WindowState",
    "private_desktop",
]

"""What the tools answer. Words such as an `effect` are plain strings, since a later server may know more of them."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Question:
    """What the `confirm` callback is asked."""

    message: str
    """The whole question, for a person."""
    action: str = ""
    reason: str = ""
    grant: str | None = None
    """The entry of `allow` that would spare the question."""


@dataclass(frozen=True, kw_only=True)
class Element:
    """A control. Its `bbox` is left, top, right and bottom on the screen."""

    id: int = 0
    """It is 0 for a bare point that the model found, which only its `center` can address."""
    name: str = ""
    control_type: str = ""
    bbox: tuple[int, int, int, int]
    center: tuple[int, int]
    window_title: str = ""
    value: str = ""
    states: tuple[str, ...] = ()
    near: str | None = None
    drawn: bool = False
    """It was found in the picture, so its name may be misread."""


@dataclass(frozen=True, kw_only=True)
class Window:
    """A `window`, `dialog`, `menu` or `tooltip`, as its `kind` says."""

    id: int
    kind: str
    title: str = ""
    app: str = ""
    origin: tuple[int, int]
    bbox: tuple[int, int, int, int]
    active: bool = False
    minimized: bool = False
    owner: int | None = None
    modal: bool = False
    text: str = ""


@dataclass(frozen=True, kw_only=True)
class App:
    """An installed app."""

    name: str
    id: str
    running: bool = False
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Shot:
    """A picture. A pixel of it is at origin + scale × pixel on the screen."""

    jpeg: bytes = field(repr=False)
    width: int
    height: int
    quality: int
    origin: tuple[int, int]
    scale: float
    foreground_title: str = ""
    elements: tuple[Element, ...] = ()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture to a file, as a JPEG."""
        Path(path).write_bytes(self.jpeg)


@dataclass(frozen=True, kw_only=True)
class Listing:
    """The controls and the plain text of the front window."""

    foreground_title: str = ""
    elements: tuple[Element, ...] = ()
    text: tuple[str, ...] = ()
    gap: str | None = None
    """Why some of the window is missing."""


@dataclass(frozen=True, kw_only=True)
class WindowState:
    """A window, with its menus, tooltips and dialogs as `parts`."""

    window: Window
    parts: tuple[Window, ...] = ()
    screenshot: Shot | None = None
    elements: tuple[Element, ...] = ()
    text: tuple[str, ...] = ()
    gap: str | None = None
    detail: str = ""
    """Why a part of the picture is grey, if one is."""


@dataclass(frozen=True, kw_only=True)
class Match:
    """The outcome of a search. It is true if the element was found."""

    found: bool
    method: str
    element: Element | None = None
    detail: str = ""
    """Why it was not found."""

    def __bool__(self) -> bool:
        return self.found


@dataclass(frozen=True, kw_only=True)
class Effect:
    """What an action did."""

    action: str
    detail: str = ""
    effect: str
    """`changed`, `none`, `unknown`, or in a dry run `not_sent`."""
    seen: tuple[str, ...] = ()
    divergence: tuple[str, ...] = ()
    foreground_title: str = ""
    element: Element | None = None
    method: str | None = None
    """How `click_element` found the element."""


@dataclass(frozen=True, kw_only=True)
class Batch:
    """What each item answered, and the screen after the last."""

    results: tuple[Mapping[str, Any], ...] = ()
    """Plain maps, like the items, since each has the fields of its own tool."""
    effect: str = ""
    screenshot: Shot | None = None
    detail: str = ""
    """Why there is no screenshot, if there is none."""


@dataclass(frozen=True, kw_only=True)
class JournalEntry:
    """A past action on this desktop."""

    time: str
    action: str
    source: str = ""
    effect: str = ""
    seen: tuple[str, ...] = ()
    divergence: tuple[str, ...] = ()
    error: Mapping[str, Any] | None = None
    run_dir: str = ""


@dataclass(frozen=True, kw_only=True)
class Step:
    """An action of a task."""

    action: str
    description: str = ""
    note: str = ""
    source: str = ""
    effect: str = ""
    skipped: bool = False
    seen: tuple[str, ...] = ()
    divergence: tuple[str, ...] = ()
    diagnosis: str | None = None
    time: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """How a check of a task, or the separate look at it, last stood."""

    check: str
    holds: bool
    unknown: bool = False
    got: str = ""
    found: str = ""
    model_judged: bool = False
    held_before: bool = False


@dataclass(frozen=True, kw_only=True)
class TaskResult:
    """How a task ended. It is true if the task is done."""

    goal: str
    done: bool
    result: str = ""
    effect: str = ""
    status: str
    reason: str = ""
    diagnosis: str | None = None
    verified: str = "none"
    recipe: str | None = None
    summary: str = ""
    answer: str = ""
    steps: tuple[Step, ...] = ()
    checks: tuple[Verdict, ...] = ()
    model_calls: int = 0
    tokens: Mapping[str, int] = field(default_factory=dict)
    time: Mapping[str, int] = field(default_factory=dict)
    run_dir: str = ""
    error: Mapping[str, Any] | None = None

    def __bool__(self) -> bool:
        return self.done

"""A method for each tool, whatever carries the call."""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from ._decode import decode
from ._results import App, Batch, Effect, JournalEntry, Listing, Match, Shot, TaskResult, Window, WindowState


class Tools(ABC):
    """An argument that is None is left to the server's default."""

    @abstractmethod
    def _call(self, tool: str, arguments: dict[str, Any], *, acts: bool) -> dict[str, Any]:
        """Return the answer, with any picture as `jpeg`. A call that `acts` must never be sent twice."""

    def _look(self, tool: str, **arguments: Any) -> dict[str, Any]:
        return self._call(tool, given(arguments), acts=False)

    def _act(self, tool: str, **arguments: Any) -> dict[str, Any]:
        return self._call(tool, given(arguments), acts=True)

    def screenshot(self, annotate: bool | None = None, max_size: int | None = None, quality: int | None = None) -> Shot:
        """Take a picture of the whole screen. `annotate` draws the ids of the elements."""
        return decode(Shot, self._look("screenshot", annotate=annotate, max_size=max_size, quality=quality))

    def list_ui_elements(self) -> Listing:
        """List the controls of the front window."""
        return decode(Listing, self._look("list_ui_elements"))

    def click(self, x: int, y: int) -> Effect:
        """Click at a pixel of the screen."""
        return decode(Effect, self._act("click", x=x, y=y))

    def double_click(self, x: int, y: int) -> Effect:
        """Click twice at a pixel of the screen."""
        return decode(Effect, self._act("double_click", x=x, y=y))

    def right_click(self, x: int, y: int) -> Effect:
        """Click the right button at a pixel of the screen."""
        return decode(Effect, self._act("right_click", x=x, y=y))

    def click_scaled(self, x: int, y: int) -> Effect:
        """Click at a pixel of the last picture."""
        return decode(Effect, self._act("click_scaled", x=x, y=y))

    def click_element_id(self, element_id: int) -> Effect:
        """Click an element that was listed or found."""
        return decode(Effect, self._act("click_element_id", element_id=element_id))

    def type_text(self, text: str) -> Effect:
        """Type at the focus. A newline is Enter, and `{{NAME}}` is a secret."""
        return decode(Effect, self._act("type_text", text=text))

    def hotkey(self, keys: str) -> Effect:
        """Press a chord, such as `ctrl+s`."""
        return decode(Effect, self._act("hotkey", keys=keys))

    def press(self, key: str) -> Effect:
        """Press a key, such as `enter`."""
        return decode(Effect, self._act("press", key=key))

    def scroll(self, clicks: int, x: int | None = None, y: int | None = None) -> Effect:
        """Turn the wheel: up if `clicks` is positive."""
        return decode(Effect, self._act("scroll", clicks=clicks, x=x, y=y))

    def get_element_text(self, element_id: int) -> str:
        """Read all the text of a field, list, table or page."""
        return str(self._look("get_element_text", element_id=element_id)["text"])

    def set_element_text(self, element_id: int, text: str) -> Effect:
        """Replace what a field, cell or slider holds."""
        return decode(Effect, self._act("set_element_text", element_id=element_id, text=text))

    def do_actions(self, actions: Sequence[Mapping[str, Any]], interval: float | None = None) -> Batch:
        """Do items such as `{"action": "press", "key": "tab"}` in order, until one fails."""
        answer = self._act("do_actions", actions=[dict(action) for action in actions], interval=interval)
        return decode(Batch, _with_picture(answer))

    def find_element(self, description: str) -> Match:
        """Find an element by its name, or else by asking the model."""
        return decode(Match, self._look("find_element", description=description))

    def click_element(self, description: str) -> Effect:
        """Find an element as `find_element` does, and click it."""
        return decode(Effect, self._act("click_element", description=description))

    def read_screen(self, question: str) -> str:
        """Ask the model about the front window."""
        return str(self._look("read_screen", question=question)["answer"])

    def run_task(self, goal: str, max_steps: int | None = None) -> TaskResult:
        """Do a whole task, from the front window on. One that merely does not succeed raises nothing: see `done`."""
        return decode(TaskResult, self._act("run_task", goal=goal, max_steps=max_steps))

    def list_apps(self) -> list[App]:
        """List the installed apps."""
        return [decode(App, app) for app in self._look("list_apps")["apps"]]

    def list_windows(self) -> list[Window]:
        """List the windows from front to back."""
        return [decode(Window, window) for window in self._look("list_windows")["windows"]]

    def open_app(self, name: str, document: str | os.PathLike[str] | None = None) -> Effect:
        """Start an installed app, with a file or a URL."""
        return decode(Effect, self._act("open_app", name=name, document=document))

    def activate_window(self, window: str | int) -> Effect:
        """Bring a window to the front, by its title or id."""
        return decode(Effect, self._act("activate_window", window=window))

    def get_window_state(self, window: str | int | None = None, elements: bool | None = None) -> WindowState:
        """Describe a window and take its picture. With `elements`, list its controls too."""
        return decode(WindowState, _with_picture(self._look("get_window_state", window=window, elements=elements)))

    def hover(self, x: int | None = None, y: int | None = None, element_id: int | None = None) -> Effect:
        """Rest the pointer on a point or an element."""
        return decode(Effect, self._act("hover", x=x, y=y, element_id=element_id))

    def drag(
        self,
        x: int | None = None,
        y: int | None = None,
        element_id: int | None = None,
        to_x: int | None = None,
        to_y: int | None = None,
        to_element_id: int | None = None,
    ) -> Effect:
        """Drag from a point or an element to another, within one window."""
        answer = self._act("drag", x=x, y=y, element_id=element_id, to_x=to_x, to_y=to_y, to_element_id=to_element_id)
        return decode(Effect, answer)

    def wait_for(self, check: Mapping[str, Any], timeout: float | None = None) -> str:
        """Wait until a check such as `{"text": "Saved"}` holds, and return what it got. Else raise `check_failed`."""
        return str(self._look("wait_for", check=dict(check), timeout=timeout).get("got", ""))

    def wait_stable(self, quiet: float | None = None, timeout: float | None = None) -> bool:
        """Wait until the front window has painted nothing for `quiet` seconds, and say whether that happened."""
        return bool(self._look("wait_stable", quiet=quiet, timeout=timeout)["stable"])

    def detect_modals(self) -> list[Window]:
        """List the open dialogs."""
        return [decode(Window, window) for window in self._look("detect_modals")["modals"]]

    def save_as(self, path: str | os.PathLike[str], overwrite: bool | None = None) -> Effect:
        """Work the app's Save dialog, and check the file. The path is absolute."""
        return decode(Effect, self._act("save_as", path=path, overwrite=overwrite))

    def journal_recent(self, limit: int | None = None) -> list[JournalEntry]:
        """List the last actions of the tools on this desktop, oldest first."""
        return [decode(JournalEntry, entry) for entry in self._look("journal_recent", limit=limit)["entries"]]


def given(arguments: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if value is not None}


def _with_picture(answer: dict[str, Any]) -> dict[str, Any]:
    """Put the picture's bytes into the shot that describes it."""
    return {**answer, "screenshot": {**answer["screenshot"], "jpeg": answer["jpeg"]} if "jpeg" in answer else None}

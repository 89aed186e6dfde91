"""One call at a time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ._errors import failure


class Turns:
    def __init__(self) -> None:
        self._turn = threading.RLock()
        self._in_call = False

    @contextmanager
    def take(self, tool: str) -> Iterator[None]:
        with self._turn:
            if self._in_call:  # the server would wait for the answer, and we for the server
                raise failure("usage", f"{tool} cannot be called from the confirm callback")
            try:
                self._in_call = True
                yield
            finally:
                self._in_call = False

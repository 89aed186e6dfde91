"""Where a `run-task serve` is, and the token that may go there."""

import ipaddress
import os
import re
import sys
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path
from urllib.parse import urlsplit

from ._errors import failure

_VISIBLE_ASCII = re.compile("[!-~]+")
TOKEN_HINT = "give the server's token as token= or in RUN_TASK_TOKEN; the file `token` in its RUN_TASK_HOME has it"


class Endpoint:
    def __init__(self, url: str, token: str | None) -> None:
        try:
            parts = urlsplit(url.strip())
            self._host, port = (parts.hostname or "").encode("idna").decode(), parts.port
            is_usable = parts.scheme in ("http", "https") and self._host and "@" not in parts.netloc
        except ValueError:
            is_usable = False
        if not is_usable or not _VISIBLE_ASCII.fullmatch(url.strip()):  # it is not quoted, as it may hold a password
            raise failure("usage", "the URL must be like http://127.0.0.1:17342/mcp, as the first line of `run-task serve` is")
        self._kind = HTTPSConnection if parts.scheme == "https" else HTTPConnection
        self._port = self._kind.default_port if port is None else port
        self.path = parts.path if parts.path.strip("/") else "/mcp"
        self.url = f"{parts.scheme}://{parts.netloc}{self.path}"
        self._token = token or os.environ.get("RUN_TASK_TOKEN") or self._token_file()

    def connection(self, timeout: float) -> HTTPConnection:
        """Unlike urllib, it follows no redirect and knows no proxy, so the token goes nowhere else."""
        return self._kind(self._host, self._port, timeout=timeout)

    def token(self) -> str:
        """A file is read each time, since the server makes it as it starts."""
        token = self._token
        if isinstance(token, Path):
            try:
                token = token.read_text(encoding="utf-8", errors="replace")
            except OSError as error:
                raise failure("usage", f"cannot read the token in {token}: {error.strerror}", hint=TOKEN_HINT) from None
        token = token.removeprefix("\ufeff").strip()
        if not _VISIBLE_ASCII.fullmatch(token):
            raise failure("usage", "the token must be ASCII, with no space", hint=TOKEN_HINT)
        return token

    def _token_file(self) -> Path:
        if not _is_loopback(self._host):
            raise failure("usage", f"no token for {self.url}: this machine's own goes only to loopback", hint=TOKEN_HINT)
        return _home().absolute() / "token"


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _home() -> Path:
    """The folder that the program would choose."""
    if named := os.environ.get("RUN_TASK_HOME"):
        return Path(named)
    if sys.platform == "win32":
        return Path(os.environ.get("APPDATA", ""), "run-task")
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/run-task"
    data = Path(os.environ.get("XDG_DATA_HOME", ""))
    return (data if data.is_absolute() else Path.home() / ".local/share") / "run-task"

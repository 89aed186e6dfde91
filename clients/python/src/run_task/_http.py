"""One request to a `run-task serve`, which is waited for while it is down."""

import json
import socket
import ssl
import threading
import time
from contextlib import closing, suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException

from ._answers import Message
from ._endpoint import TOKEN_HINT, Endpoint
from ._errors import RunTaskError, failure

_SECONDS_TO_CONNECT = 5
_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 0.5
_LONGEST_EXCERPT = 300


class ReplyLost(Exception):
    """The request may have reached the server, and no reply has come."""


class Http:
    """Each request has a connection of its own. On one that was kept, a restart would look like a lost reply."""

    def __init__(self, endpoint: Endpoint, reconnect_timeout: float) -> None:
        self._endpoint, self._reconnect_timeout = endpoint, reconnect_timeout
        self._closed = threading.Event()
        self._sockets: set[socket.socket] = set()

    def close(self) -> None:
        """To hang up is to cancel a call."""
        self._closed.set()
        for open_socket in self._sockets.copy():
            with suppress(OSError):
                open_socket.shutdown(socket.SHUT_RDWR)

    def post(self, body: bytes, headers: dict[str, str], timeout: float | None) -> Message:
        """Send a request once. A `RunTaskError` means that the server has not acted on it."""
        with closing(self._connect()) as connection:
            open_socket = connection.sock
            self._sockets.add(open_socket)
            try:
                self._refuse_if_closed()  # `close` may have missed this socket
                headers = {**headers, "Authorization": f"Bearer {self._endpoint.token()}"}
                open_socket.settimeout(timeout)
                open_socket.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
                with suppress(BrokenPipeError, ConnectionResetError):  # a refusal may come before the body's end
                    connection.request("POST", self._endpoint.path, body, headers)
                with connection.getresponse() as response:
                    return self._reply_in(response.status, response.read())
            except (OSError, HTTPException) as error:
                raise ReplyLost(_why(error)) from None
            finally:
                self._sockets.discard(open_socket)

    def _connect(self) -> HTTPConnection:
        deadline, pause = time.monotonic() + self._reconnect_timeout, _FIRST_PAUSE
        while True:
            self._refuse_if_closed()
            connection = self._endpoint.connection(_SECONDS_TO_CONNECT)
            try:
                connection.connect()
                return connection
            except OSError as error:
                connection.close()
                if isinstance(error, ssl.SSLError) and not isinstance(error, ssl.SSLEOFError):
                    raise failure("usage", f"no secure connection to {self._endpoint.url}: {_why(error)}") from None
                if (seconds_left := deadline - time.monotonic()) <= 0:
                    raise self._unreachable(error) from None
            self._closed.wait(min(pause, seconds_left))
            pause = min(2 * pause, _LONGEST_PAUSE)

    def _refuse_if_closed(self) -> None:
        if self._closed.is_set():
            raise failure("usage", "the desktop has been closed")

    def _unreachable(self, error: OSError) -> RunTaskError:
        message = f"no server at {self._endpoint.url} for {self._reconnect_timeout:g}s: {_why(error)}"
        return failure("desktop", message, advice="tell the person", hint="start it with `run-task serve`")

    def _reply_in(self, status: int, body: bytes) -> Message:
        try:
            reply = json.loads(body)
        except ValueError:
            reply = None
        if isinstance(reply, dict) and "jsonrpc" in reply and ("result" in reply or "error" in reply):
            return reply
        words = reply.get("error", "") if isinstance(reply, dict) else body.decode(errors="replace")
        said = f"HTTP {status} {' '.join(str(words).split())[:_LONGEST_EXCERPT]}".rstrip()
        if not HTTPStatus.MULTIPLE_CHOICES <= status < HTTPStatus.INTERNAL_SERVER_ERROR:
            raise ReplyLost(said)  # as from a proxy whose server has died
        hint = TOKEN_HINT if status == HTTPStatus.UNAUTHORIZED else ""
        raise failure("usage", f"{self._endpoint.url} refused the request: {said}", hint=hint)


def _why(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error) or type(error).__name__

"""A web server inside this process: on loopback, on a free port, and gone when the process is."""

import socket
import threading
import time
from collections.abc import Callable
from typing import Any, Self

import uvicorn

from kit.protocols.failures import ProtocolError

START_SECONDS = 20
STOP_SECONDS = 1  # For requests that are still being answered.


class Hosted:
    """Serves `make_app(url)` until `stop()`, or the end of a `with` block."""

    def __init__(self, make_app: Callable[[str], Any], path: str = "/") -> None:
        listener = socket.create_server(("127.0.0.1", 0))  # Port 0: the system picks a free one.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}{path}"
        config = uvicorn.Config(
            make_app(self.url), log_config=None, timeout_graceful_shutdown=STOP_SECONDS, ws="none"
        )
        self._server = uvicorn.Server(config)
        # A daemon thread, so that shutting the kernel down is enough to stop it.
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()
        deadline = time.monotonic() + START_SECONDS
        while not self._server.started:
            if not self._thread.is_alive() or time.monotonic() > deadline:
                self.stop()
                listener.close()
                raise ProtocolError(f"The server at {self.url} did not start.")
            time.sleep(0.01)

    def stop(self) -> None:
        self._server.should_exit = True
        self._thread.join(STOP_SECONDS + 2)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def __repr__(self) -> str:
        return f"<{'Serving' if self._thread.is_alive() else 'Stopped'} at {self.url}>"

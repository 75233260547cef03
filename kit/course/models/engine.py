"""Starts the engine, llama.cpp's server from the xllamacpp wheel, or joins the one that is running.

Processes find each other by file locks, which the system releases however a process ends. The
engine holds one lock while it lives. Each user holds another, and with none held it ends.
"""

import hashlib
import importlib.util
import json
import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from filelock import BaseFileLock, FileLock

from kit.common.files import write_atomically
from kit.course.models import engine_process, store
from kit.course.models.engine_process import ADDRESS, RUNNING, SETTINGS, USERS, is_held
from kit.llms.errors import ServerUnavailable

CONTEXT = 8192  # Tokens, for a request and its reply together.
LINGER_SECONDS = 30  # With no user. A kernel that restarts is back sooner.
LOAD_SECONDS = 300

_leases: dict[Path, BaseFileLock] = {}  # Held until this process ends.


def is_available() -> bool:
    """False on a platform for which xllamacpp has no wheel."""
    return importlib.util.find_spec("xllamacpp") is not None


class Engine:
    """The engine for the model `name`, whose weights are in `file`."""

    def __init__(self, name: str, file: Path) -> None:
        self.name = name
        model = {"name": name, "file": str(file), "template": store.template(name, "jinja")}
        self._settings = json.dumps(model | {"context": CONTEXT, "linger": LINGER_SECONDS})
        # Several machines may share one home folder, and each needs an engine of its own.
        mark = hashlib.sha256(f"{platform.node()} {self._settings}".encode()).hexdigest()[:12]
        self.folder = store.home() / "engines" / mark
        self._log = self.folder / "log.txt"

    def start(self, say: Callable[[str], object] = print) -> tuple[str, str]:
        """Return its URL and key. If it has to load first, `say` so and wait."""
        try:
            self._become_user()
            if address := self._address():
                return address
            say(f"Loading {self.name} into the engine. This can take a minute.")
            return self._wait_for_address()
        except OSError as error:
            raise self._failed(str(error)) from None

    def _become_user(self) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # The key is kept in it.
        lease = self.folder / USERS / str(os.getpid())
        lease.parent.mkdir(exist_ok=True)
        lock = _leases.setdefault(lease, FileLock(lease, thread_local=False))
        if not lease.exists():  # The engine tidied it away in the instant before it was locked.
            lock.release(force=True)
        if not lock.is_locked:
            lock.acquire()

    def _address(self) -> tuple[str, str] | None:
        if not is_held(self.folder / RUNNING):
            return None
        try:
            url, key = (self.folder / ADDRESS).read_text("utf-8").split()
        except OSError:  # It is still loading.
            return None
        return url, key

    def _wait_for_address(self) -> tuple[str, str]:
        launcher, deadline = None, time.monotonic() + LOAD_SECONDS
        while time.monotonic() < deadline:
            if launcher is None or launcher.poll() is not None:
                if address := self._address():
                    return address
                if not is_held(self.folder / RUNNING):
                    if launcher:
                        raise self._failed(self._last_words())
                    launcher = self._launch()
            time.sleep(0.1)
        raise self._failed(f"It was still loading after {LOAD_SECONDS} seconds")

    def _launch(self) -> "subprocess.Popen[bytes]":
        if not (self.folder / SETTINGS).exists():
            write_atomically(self.folder / SETTINGS, self._settings)
        with self._log.open("wb") as log:
            # Apart from our terminal and our process group, so that no interrupt reaches it.
            return subprocess.Popen(
                [sys.executable, "-m", engine_process.__name__, "launch"],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                creationflags=engine_process.NO_WINDOW,
            )

    def _last_words(self) -> str:
        lines = self._log.read_text("utf-8", "replace").splitlines()
        errors = [line for line in lines if "error" in line.lower()]
        return errors[0][-200:] if errors else "It stopped, perhaps for lack of memory"

    def _failed(self, why: str) -> ServerUnavailable:
        return ServerUnavailable(
            f"The engine could not load {self.name}. {why.rstrip('.')}. Its log is {self._log}."
        )

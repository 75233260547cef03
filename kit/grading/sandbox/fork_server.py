"""A process with everything imported, which forks a runner for each socket that it is sent.

Only the fork reads the job, and only once it is inside its sandbox. So nothing of one submission
can reach the next.
"""

import gc
import importlib
import os
import pkgutil
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from typing import NoReturn

import kit
from kit.grading.engine.job import Job, News
from kit.grading.engine.runner import run_job, run_pytest
from kit.grading.sandbox.entering import drop_privileges, enter
from kit.grading.sandbox.forked_kernel import start_kernel

# What a kernel or a sheet would otherwise import for itself. None of it starts a thread.
PRELOADED = [
    *("kit.course.in_sheet", "kit.course.questions", "kit.widgets.watching"),
    *("ipykernel.debugger", "ipykernel.comm", "IPython.core.completerlib"),
    *("IPython.extensions.storemagic", "IPython.core.magics", "IPython.utils.PyColorize"),
]


def serve(control: socket.socket, privileged: bool) -> None:
    _warm_up()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        holder, descriptors, _, _ = socket.recv_fds(control, 32, 1)
        if not descriptors:
            return  # The grader has gone.
        with socket.socket(fileno=descriptors[0]) as channel:
            if os.fork() == 0:
                control.close()
                _run(channel, int(holder), privileged)


def _warm_up() -> None:
    for package in ("tools", "llms", "agents", "patterns", "examples"):
        for module in pkgutil.iter_modules([os.path.join(kit.__path__[0], package)]):
            if module.name != "openai_compatible":  # Its client is heavy, and no sheet needs it.
                importlib.import_module(f"kit.{package}.{module.name}")
    for name in PRELOADED:
        with suppress(ImportError):  # Another version may keep it elsewhere, and is only slower.
            importlib.import_module(name)
    run_pytest(["pass"], options=("--collect-only",))
    gc.collect()
    gc.freeze()  # So that forks go on sharing these pages.


def _run(channel: socket.socket, holder: int, privileged: bool) -> NoReturn:
    out = channel.makefile("wb")
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        enter(holder, privileged)
        if os.fork():
            os.close(channel.fileno())
            os.wait()
        else:
            drop_privileges(holder, privileged)
            os.setsid()
            os.environ["HOME"] = tempfile.tempdir = "/tmp"
            job = Job.model_validate_json(channel.makefile("rb").readline())
            start_kernel(job.limits, channel.fileno())
            run_job(job, out)
    except Exception as error:
        out.write(News(task=-1, fault=repr(error)).model_dump_json().encode() + b"\n")
        out.flush()
    finally:
        os._exit(0)


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])), privileged=sys.argv[2] == "True")

"""`kit setup`: gets a model into Ollama, or else ready for the engine, and tries a call with it.

Chapters are given only a model that has passed that trial, so a failure leaves them as they were.
"""

import platform
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from filelock import FileLock, Timeout

from kit.common.errors import KitError
from kit.course.models import COURSE_MODEL, SMALL_MODEL, engine, store, weights
from kit.course.models.connection import open_engine, open_ollama
from kit.course.models.discovery import NoLiveModel, calls_tools, reach_server
from kit.course.models.doctor import try_round_trip
from kit.course.models.steps import Report, Step
from kit.llms.base import BaseLLM
from kit.llms.transport.network import is_local
from kit.llms.transport.ollama_server import ollama, ollama_host

STEP_SECONDS = 1800  # Hashing gigabytes on a slow disk sends no progress.
GET_OLLAMA = "Install Ollama from https://ollama.com/download, start it, and run this again."


def set_up(report: Report, name: str = COURSE_MODEL, file: Path | None = None) -> str:
    """Set up the model `name`, or else the one in the GGUF `file`. Returns its name."""
    if file:
        report(Step(f"Reading {file}."))
        name = weights.name_of(file)
    ours = bool(file) or name in (COURSE_MODEL, SMALL_MODEL)
    try:
        client = reach_server(STEP_SECONDS)
    except NoLiveModel as problem:
        if not ours:
            advice = "Or get the course's model, which needs no Ollama: kit setup"
            raise KitError(f"{problem.cause} {name} needs one. {GET_OLLAMA} {advice}") from None
        _require_engine(problem.cause)
        report(Step(f"{problem.cause} The kit's own engine will run the model."))
        client = None
    with _alone(report), _explained(name):
        if client and not file and (calls_tools(client, name) or not ours):
            _pull(client, name, report)
        else:
            _install(client, name, file, report)
    return name


def _install(client: ollama.Client | None, name: str, given: Path | None, report: Report) -> None:
    runs_here = not client or is_local(f"//{ollama_host().rpartition('//')[2]}")
    copies = int(bool(client) and runs_here)  # Ollama keeps a copy of its own.
    if file := given or weights.if_whole(store.installed().get(name)):
        weights.check_memory(file.stat().st_size * runs_here, report)
        weights.check_disk(file.stat().st_size * copies)
    else:
        file = weights.fetch(name, report, runs_here, copies)
    if client and _into_ollama(client, name, file, report):
        if not given and file not in store.installed().values():
            file.unlink()
        return
    file = weights.keep(given, report) if given else file
    try:
        llm = open_engine(running := engine.Engine(name, file), {})
        running.start(lambda text: report(Step(text)))
        _try(llm, name, report)
    except BaseException:
        if given:  # A download is kept for the next try.
            with suppress(OSError):
                file.unlink()
        raise
    store.remember(name, file)


def _into_ollama(client: ollama.Client, name: str, file: Path, report: Report) -> bool:
    """Whether it works there. An Ollama may be too old for a model, or have no template for it."""
    report(Step("Handing it to Ollama."))
    is_new, template = not calls_tools(client, name), store.template(name, "template")
    try:
        steps = client.create(
            name,
            files={"model.gguf": client.create_blob(file)},
            template=template or None,
            parameters={"stop": ["<|im_end|>"]} if template else None,
            stream=True,
        )
        _follow(steps, report)
        _try(open_ollama(name, {}), name, report)
    except (ollama.ResponseError, NoLiveModel) as error:
        if is_new:  # Otherwise chapters would choose it, before a model that works.
            with suppress(ollama.ResponseError):
                client.delete(name)
        cause = f"Ollama cannot run {name}. {getattr(error, 'cause', error)}"
        if not is_new:
            raise KitError(f"{cause}\nRemove it with `ollama rm {name}`, then try again.") from None
        _require_engine(cause)
        report(Step(f"{cause}\nTrying the kit's own engine."))
        return False
    return True


def _pull(client: ollama.Client, name: str, report: Report) -> None:
    """Fetch `name` from Ollama's library, unless it is there. Ollama resumes its own downloads."""
    if not calls_tools(client, name):
        try:
            _follow(client.pull(name, stream=True), report)
        except ollama.ResponseError as error:
            raise KitError(
                f"Ollama could not fetch {name}: {error.error}\nCheck the name and your network, "
                "or get the course's own model from huggingface.co: kit setup"
            ) from None
    if not calls_tools(client, name):
        raise KitError(f"{name} is installed, but cannot call tools. Get one that can: kit setup")
    _try(open_ollama(name, {}), name, report)


def _try(llm: BaseLLM, name: str, report: Report) -> None:
    report(Step(f"Trying a tool call with {name}. With no GPU, this can take a minute."))
    report(Step(try_round_trip(llm)))


def _follow(steps: Iterable[ollama.ProgressResponse], report: Report) -> None:
    for step in steps:
        report(Step(step.status or "", step.completed or 0, step.total or 0))


def _require_engine(cause: str) -> None:
    if not engine.is_available():
        raise KitError(
            f"{cause} The kit's own engine, xllamacpp, is not installed. It is made for Linux, "
            "macOS 13 or later, and Windows on x86-64, and this is "
            f"{platform.platform(terse=True)} on {platform.machine()}. {GET_OLLAMA}"
        )


@contextmanager
def _alone(report: Report) -> Iterator[None]:
    """Two at once would write to the same download."""
    try:
        store.models_folder().mkdir(parents=True, exist_ok=True)
        lock = FileLock(store.home() / "setup.lock")
        try:
            held = lock.acquire(timeout=0)
        except Timeout:
            report(Step("A model is being set up in another window. Waiting for that to end."))
            held = lock.acquire()
        with held:
            yield
    except OSError as error:
        raise KitError(
            f"Could not store the model in {store.home()}: {error}\n"
            "Make room there, or set KIT_HOME to another folder."
        ) from None


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except (ConnectionError, httpx.TransportError):
        raise KitError(
            f"Ollama stopped answering before {name} was installed. Start it, and run this again."
        ) from None

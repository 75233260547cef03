"""`kit doctor`: finds what stops chapters from using a live model, and says how to fix it."""

import asyncio
import sys
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata

from packaging.version import Version

from kit.agents.loop import LLMAgent
from kit.common.errors import KitError
from kit.common.paths import course_dir
from kit.course.models import store
from kit.course.models.connection import chosen_mode, open_live
from kit.course.models.discovery import (
    NoLiveModel,
    base_url,
    calls_tools,
    choose,
    reach_server,
)
from kit.examples.hailstone import hailstone_step
from kit.llms.base import BaseLLM
from kit.llms.errors import ModelError
from kit.llms.messages import ChatRole, reply_problem
from kit.llms.transport.ollama_server import ollama_host
from kit.llms.transport.recordings import read_folders

OLDEST_KERNEL = "7.4"  # Before this, a cell that waits for a click waits for ever.
QUESTION = "Use the tool: what is the next Hailstone number after 3?"
TURNS = 3  # The call, the answer, and one for a small model's slip.


@dataclass(frozen=True)
class Finding:
    """One fact about the machine. It is a problem if it comes with a `fix`."""

    fact: str
    fix: str = ""
    blocks: bool = True  # False if the course runs live in spite of it.


def examine() -> Iterator[Finding]:
    """Every finding about this machine, in the order in which to fix the problems."""
    for part in (_kernel, _recordings, _mode, _proxy, _model):
        try:
            yield from part()
        except NoLiveModel as problem:
            yield Finding(problem.cause, problem.fix)
        except KitError as problem:
            yield Finding(str(problem), "Then run `kit doctor` again.")


def _kernel() -> Iterator[Finding]:
    version = metadata.version("ipykernel")
    if Version(version) < Version(OLDEST_KERNEL):
        yield Finding(
            f"ipykernel {version} is too old: buttons would not work while a cell waits.",
            f'Upgrade it: "{sys.executable}" -m pip install "ipykernel>={OLDEST_KERNEL}"',
        )
    else:
        yield Finding(f"ipykernel {version} is new enough.")


def _recordings() -> Iterator[Finding]:
    if read_folders([course_dir() / "notebooks" / "recordings"]):
        yield Finding("The recordings are readable, so every chapter runs without a model.")
    else:
        yield Finding(f"{course_dir()} has no recordings.", "Make some: kit record", blocks=False)


def _mode() -> Iterator[Finding]:
    if chosen_mode() == "replay":
        yield Finding("KIT_MODE is replay, so no live model is used.", "Undo that: unset KIT_MODE")


def _proxy() -> Iterator[Finding]:
    host = ollama_host().rpartition("//")[2].partition("/")[0].partition(":")[0] or "127.0.0.1"
    proxied = urllib.request.getproxies().keys() & {"http", "all"}
    if proxied and not urllib.request.proxy_bypass(host):
        yield Finding(
            f"A proxy is set for {host}. The kit goes around it, but your own code and other "
            "clients will use it, and may report that the model's server is not running.",
            f"Exempt the server: export NO_PROXY={host}",
            blocks=False,
        )


def _model() -> Iterator[Finding]:
    model, engine = choose()
    if base_url():
        yield Finding(f"The server that KIT_BASE_URL names has {model}.")
    elif engine:
        engine.start()
        yield Finding(f"Chapters will use {model} on the kit's own engine, from {store.home()}.")
    else:
        client = reach_server()
        yield Finding("Ollama answers.")
        if not calls_tools(client, model):
            raise NoLiveModel(
                f"KIT_MODEL names {model}, which cannot call tools.",
                "Get one that can: unset KIT_MODEL, then kit setup",
            )
        yield Finding(f"{model} can call tools, and chapters will use it.")
    yield Finding(try_round_trip(open_live()))


def try_round_trip(llm: BaseLLM) -> str:
    """Run the agent loop with one tool. Say what happened, or raise NoLiveModel.

    A server can say that it takes tools and still refuse them, so only a real call is proof.
    """
    try:
        run = asyncio.run(LLMAgent(llm, [hailstone_step], TURNS).run(QUESTION))
    except ModelError as error:
        raise _failed(str(error)) from None
    replies = [message for message in run.messages if message.role == ChatRole.ASSISTANT]
    results = [message for message in run.messages if message.role == ChatRole.TOOL]
    if run.finish_reason != "final_answer":
        problem = reply_problem(replies[-1]) if replies else None
        raise _failed(problem or f"The run ended with no answer ({run.finish_reason}).")
    if not results:
        raise _failed(f"The model made no call, and wrote {run.answer[:100]!r}.")
    if all(result.error for result in results):
        raise _failed(f"The model's call could not be run: {results[-1].content}")
    return f"A tool round trip worked, in {run.duration:.0f} s. It ended: {run.answer[:100]!r}"


def _failed(cause: str) -> NoLiveModel:
    return NoLiveModel(
        f"A tool round trip failed. {cause}",
        "Chapters would fail in the same way. Mend that, or name another model in KIT_MODEL.",
    )

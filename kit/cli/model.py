"""`kit setup`, `kit doctor` and `kit ask`: install a model, test it, and ask it a question."""

import asyncio
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from kit.common.errors import KitError
from kit.common.text import printable
from kit.course.models import COURSE_MODEL, COURSE_MODEL_SIZE, RECOMMENDED_MODEL, SMALL_MODEL
from kit.course.models.steps import Report, Step


def setup(
    model: Annotated[
        str | None,
        typer.Option(
            help=f"Another model: {SMALL_MODEL}, or one in Ollama's library, such as "
            f"{RECOMMENDED_MODEL}. Default: {COURSE_MODEL} ({COURSE_MODEL_SIZE})."
        ),
    ] = None,
    course_model: Annotated[
        bool, typer.Option("--course-model", help="The course's model, which is the default.")
    ] = False,
    gguf: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Use this model file, and no network.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", hidden=True)] = False,  # For the button.
) -> None:
    """Get a live model, and try one tool call. Ollama runs it, or else the kit's own engine."""
    from kit.course.models.connection import chosen_mode
    from kit.course.models.discovery import base_url, choose_model
    from kit.course.models.setup import set_up

    if (gguf and (model or course_model)) or (course_model and model not in (None, COURSE_MODEL)):
        raise KitError("Choose one of --model, --course-model and --gguf.")
    try:
        with _json_lines() if as_json else _bars() as report:
            name = set_up(report, model or COURSE_MODEL, gguf and gguf.expanduser())
    except KeyboardInterrupt:
        typer.echo("Stopped. Run the same command again to carry on.", err=True)
        raise typer.Exit(130) from None
    typer.echo(f"{name} is ready. In a notebook that is open, run its first cell again.")
    if base_url():
        typer.echo("Chapters will use the server that KIT_BASE_URL names unless you unset it.")
    elif chosen_mode() == "replay":
        typer.echo("Chapters will replay their recordings unless you unset KIT_MODE.")
    elif (chosen := choose_model()).removesuffix(":latest") != name.removesuffix(":latest"):
        typer.echo(f"Chapters will use {chosen} unless you set KIT_MODEL={name}")


@contextmanager
def _bars() -> Iterator[Report]:
    """One bar for each step that has a size, and one line for any other step."""
    from rich.markup import escape
    from rich.progress import DownloadColumn, Progress

    progress, showing = Progress(), ""

    def report(step: Step) -> None:
        nonlocal progress, showing
        if showing and step.text != showing:
            progress.stop()
        if not step.total:
            typer.echo(printable(step.text))
        elif step.text != showing:
            progress = Progress(*Progress.get_default_columns(), DownloadColumn())
            progress.add_task(escape(printable(step.text)), total=step.total, completed=step.done)
            progress.start()
        else:
            progress.update(progress.task_ids[0], completed=step.done)
        showing = step.text if step.total else ""

    try:
        yield report
    finally:
        if showing:
            progress.stop()


@contextmanager
def _json_lines() -> Iterator[Report]:
    last = None

    def report(step: Step) -> None:
        nonlocal last
        if last != (last := (step.text, 100 * step.done // (step.total or 1))):  # Each percent.
            typer.echo(json.dumps(step._asdict()))

    yield report


def doctor() -> None:
    """Say what stops the course from running live, and how to fix it. Exit 1 if anything does."""
    from kit.course.models.doctor import examine

    blocked = False
    for finding in examine():
        blocked |= bool(finding.fix) and finding.blocks
        label = "ok" if not finding.fix else "PROBLEM" if finding.blocks else "note"
        fix = f"\n{'':<8}{finding.fix}" if finding.fix else ""
        typer.echo(printable(f"{label:<8}{finding.fact}{fix}"))
    raise typer.Exit(int(blocked))


def ask(
    question: Annotated[
        list[str] | None,
        typer.Argument(help="Default: Apollo 13, and a transfer to the Moon's distance."),
    ] = None,
) -> None:
    """Ask about Moon missions and orbit transfers. Exit 1 if the run ends with no answer."""
    from kit.course.models.connection import connect
    from kit.examples.lunar import QUESTION, lunar_assistant
    from kit.llms.errors import NoRecording
    from kit.widgets.markup import call_text

    asked = " ".join(question or []).strip() or QUESTION
    agent = lunar_assistant(connect())
    typer.echo(printable(f"\nQuestion: {asked}"))
    try:
        result = asyncio.run(agent.run(asked))
    except NoRecording:
        raise KitError(
            "That question has no recording. Get a live model with `kit setup`, or run `kit ask` "
            "with no question."
        ) from None
    results = [message.content for message in result.messages if message.role == "tool"]
    lines = [
        f"Turns: {result.turns} of {agent.max_turns}",
        f"Tools used: {', '.join(dict.fromkeys(c.tool_name for c in result.calls)) or 'none'}",
        f"Trace: {' -> '.join(result.trace.path)}",
        *(
            f"Result of {call_text(call.tool_name, call.arguments)}:\n  {content}"
            for call, content in zip(result.calls, results, strict=True)
        ),
        f"Answer: {result.answer}" if result.answer else f"No answer: {result.finish_reason}",
    ]
    typer.echo(printable("\n".join(lines)))
    raise typer.Exit(int(result.finish_reason != "final_answer"))

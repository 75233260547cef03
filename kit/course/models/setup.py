"""`kit setup`: installs a model that can call tools into Ollama, and shows the progress."""

import tempfile
from collections.abc import Iterable
from importlib import resources
from pathlib import Path

import httpx
from huggingface_hub import snapshot_download
from rich.markup import escape
from rich.progress import DownloadColumn, Progress, TaskID

from kit.common.errors import KitError
from kit.course.models import SMALL_MODEL, SMALL_MODEL_REPO
from kit.llms.transport.ollama_server import ollama

MODEL_FILES = ["model.safetensors", "config.json", "tokenizer.json"]
DISK_ADVICE = "Check that 7 GB of disk are free."


def get_model(client: ollama.Client, name: str) -> None:
    """Install `name`: the course's own from huggingface.co, any other from Ollama's library."""
    try:
        if name == SMALL_MODEL:
            build_course_model(client)
        else:
            pull_model(client, name)
    except ollama.ResponseError as error:
        raise KitError(f"Ollama could not import {name}: {error.error}\n{DISK_ADVICE}") from None
    except (ConnectionError, httpx.TransportError):
        raise KitError(
            f"Ollama stopped answering before {name} was installed. Start it, and run this again."
        ) from None


def pull_model(client: ollama.Client, name: str) -> None:
    """Fetch `name` from Ollama's library. After an interruption it carries on where it stopped."""
    try:
        _show_progress(client.pull(name, stream=True))
    except ollama.ResponseError as error:
        raise KitError(
            f"Ollama could not fetch {name}: {error.error}\nCheck the name and your network, "
            "or get the course's own model from huggingface.co: kit setup --course-model"
        ) from None


def build_course_model(client: ollama.Client) -> None:
    """Download the course's model from huggingface.co, and hand it to Ollama as a GGUF file."""
    from kit.course.models.gguf_file import write_gguf

    try:
        folder = Path(snapshot_download(SMALL_MODEL_REPO, allow_patterns=MODEL_FILES))
    except (OSError, ImportError, ValueError, httpx.HTTPError) as error:  # A proxy can cause any.
        raise KitError(
            f"Could not download {SMALL_MODEL_REPO} from huggingface.co: {error}\n"
            "Check your network and that 7 GB of disk are free, then run the command again."
        ) from None
    # Beside the download, because the usual folder for temporary files may be a small one.
    with tempfile.TemporaryDirectory(dir=folder.parents[1]) as scratch, Progress() as progress:
        path = Path(scratch) / "model.gguf"
        try:
            write_gguf(folder, path, lambda names: progress.track(names, description="converting"))
        except OSError as error:
            raise KitError(f"Could not convert the model: {error}\n{DISK_ADVICE}") from None
        progress.add_task("handing it to Ollama", total=None)
        files = {path.name: client.create_blob(path)}
    # Ollama can offer tools to a model only through a template, and the weights include none.
    template = resources.files(__package__).joinpath("smollm2.template").read_text("utf-8")
    steps = client.create(
        SMALL_MODEL,
        files=files,
        template=template,
        parameters={"stop": ["<|im_end|>"]},
        stream=True,
    )
    _show_progress(steps)


def _show_progress(steps: Iterable[ollama.ProgressResponse]) -> None:
    """One bar for each step that Ollama reports a size for, and one line for any other step."""
    bars: dict[str | None, TaskID] = {}
    with Progress(*Progress.get_default_columns(), DownloadColumn()) as progress:
        for step in steps:
            if not step.total:
                progress.console.print(step.status, markup=False)
                continue
            if step.status not in bars:
                bars[step.status] = progress.add_task(escape(step.status or ""), total=step.total)
            progress.update(bars[step.status], completed=step.completed or 0)

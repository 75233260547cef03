"""The folder that holds the engine's models, and the list of those that have passed their trial."""

import os
import re
from contextlib import suppress
from importlib import resources
from pathlib import Path

import platformdirs
from pydantic import BaseModel

from kit.common.files import check_version, write_atomically
from kit.course.models import COURSE_MODEL, SMALL_MODEL

VERSION = 1
_TEMPLATES = {COURSE_MODEL: "smollm3", SMALL_MODEL: "smollm2"}


class _Listing(BaseModel):
    version: int = VERSION
    files: dict[str, str] = {}  # The name of each model's file. The latest to be set up is last.


def home() -> Path:
    """One folder for all of a user's workspaces, so that they share a download and an engine."""
    usual = platformdirs.user_data_dir("agent-teaching-kit", appauthor=False)
    return Path(os.environ.get("KIT_HOME") or usual).expanduser().resolve()


def models_folder() -> Path:
    return home() / "models"


def installed() -> dict[str, Path]:
    """The file of each model that the engine can run. A graded sheet is given none."""
    if os.environ.get("KIT_GRADING") == "1":
        return {}
    path = home() / "models.json"
    try:
        listing = _Listing.model_validate_json(path.read_text("utf-8-sig"))
    except (OSError, ValueError):  # Missing or damaged: `kit setup` writes a new one.
        return {}
    check_version(path, listing.version, VERSION)
    files = {name: models_folder() / Path(file).name for name, file in listing.files.items()}
    return {name: file for name, file in files.items() if file.is_file()}


def remember(name: str, file: Path) -> None:
    """Make `file`, in the models' folder, the engine's first choice. It replaces any `name`."""
    models = installed()
    earlier = models.pop(name, file)
    files = {each: path.name for each, path in (models | {name: file}).items()}
    write_atomically(home() / "models.json", _Listing(files=files).model_dump_json(indent=1))
    if earlier != file:
        with suppress(OSError):  # Windows refuses while an engine has it open.
            earlier.unlink()


def template(name: str, kind: str) -> str:
    """Our chat template for a model: "jinja" for the engine, "template" for Ollama. Or none.

    The makers' own cannot carry a conversation with calls in it.
    """
    if name not in _TEMPLATES:
        return ""
    return resources.files(__package__).joinpath(f"{_TEMPLATES[name]}.{kind}").read_text("utf-8")


def plain(text: str) -> str:
    """`text`, with only what both a file's name and an Ollama tag may hold."""
    return re.sub(r"[^a-z0-9_.]+", "-", text.lower()).strip("-.")[:60] or "model"

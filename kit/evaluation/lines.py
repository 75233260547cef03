"""Reads a JSON Lines file, and says on which line a problem is. You can skip this file."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from kit.common.errors import KitError
from kit.tools.validation import pydantic_problems

MAX_BYTES = 10_000_000

Rows = dict[int, dict[str, Any]]  # By line number.


def read_rows(path: Path) -> Rows:
    """The JSON object on each line that is not blank."""
    rows = {}
    for number, line in enumerate(_text_of(path).split("\n"), 1):
        if line.strip():
            with at_line(path, number):
                rows[number] = json.loads(line)
                if not isinstance(rows[number], dict):
                    raise ValueError("each line must be one JSON object, in braces")
    return rows


@contextmanager
def at_line(path: Path, number: int) -> Iterator[None]:
    """Turn an error in this block into a message that names the file and the line."""
    try:
        yield
    except (ValueError, TypeError, KitError, RecursionError) as error:
        raise KitError(f"{path}, line {number}: {_reason(error)}") from None


def _text_of(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise KitError(f"{path} is over {MAX_BYTES // 10**6} MB, too big for a task file.")
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise KitError(f"{path} cannot be opened: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise KitError(f"{path}, line {line}: this is not UTF-8. Save the file as UTF-8.") from None


def _reason(error: Exception) -> str:
    if isinstance(error, ValidationError):
        return "; ".join(pydantic_problems(error))
    if isinstance(error, json.JSONDecodeError):
        return f"not JSON ({error.msg}, at column {error.colno}). A task takes exactly one line."
    return str(error)

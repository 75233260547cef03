"""Technique: after an error the model may correct its call, but not ask about something else.

The tool's own error says what to correct. But told that there is no Fido, only Rex, a small model
looks up Rex and reports that as Fido. So each changed value must still be the same item.
"""

import json
import re
from typing import Any

from kit.patterns.careful.dialogue import Dialogue
from kit.patterns.careful.values import is_stated, numbers, pieces
from kit.patterns.guards.guard import error_type
from kit.tools.call import ToolCallResult

FINAL = ("Denied", "StillRunning", "Repeated")  # A person or a guard said no.


def error_message(result: ToolCallResult) -> str:
    try:
        return str(json.loads(result.text)["message"])
    except (ValueError, LookupError, TypeError):
        return result.text


def is_final(result: ToolCallResult, read_only: bool) -> bool:
    """Whether nothing more may be tried. An action that ran out of time may yet have happened."""
    return error_type(result) in FINAL or (error_type(result) == "TimeoutError" and not read_only)


def changes(old: dict[str, Any], new: dict[str, Any], known: str) -> list[tuple[Any, Any]]:
    """Each value that the task gave, and the one that has taken its place from somewhere else."""
    if len(old) == len(new) == 1:  # It may be a call to another tool, with another parameter.
        new = dict(zip(old, new.values(), strict=True))
    return [
        (old[name], new[name])
        for name in new
        if name in old and str(old[name]) != str(new[name])
        if pieces(old[name]) == pieces(new[name]) or not is_stated(new[name], known)
    ]


async def same_item(talk: Dialogue, old: Any, new: Any) -> bool:
    """Code judges where it can: 7 and b7 are B-07, but not B-08. Words need an opinion."""
    before, after = pieces(old), pieces(new)
    completed = numbers(old) and numbers(old) == numbers(new) and is_stated(old, str(new))
    if (before == after or completed) and _symbols(old) == _symbols(new):
        return True
    if numbers(old) and list(map(type, before)) == list(map(type, after)):
        return False  # Two codes of one pattern. The second is probably the error's own sample.
    return await talk.says_yes(f'Do "{old}" and "{new}" mean the same?')


def pairs_them(error: str, old: Any, new: Any) -> bool:
    """Whether the error has a key with both values in one item, as in "S (small), L (large)"."""
    both = {*pieces(old), *pieces(new)}
    items = (set(pieces(item)) for item in re.split(r"[,;:.]\s", error))
    return both != set(pieces(new)) and both in items


def _symbols(value: Any) -> list[str]:
    """What is neither a letter nor a digit and joins nothing, as in C++ or $5."""
    return re.findall(r"^\W+|\W+$", str(value).strip())

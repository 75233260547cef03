"""Turns the files of the Berkeley Function Calling Leaderboard (BFCL) into our own tasks."""

import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from kit.common.errors import KitError
from kit.evaluation.lines import Rows, at_line, read_rows
from kit.tools.schema import Schema
from kit.tools.validation import map_children

CATEGORIES = ("simple_python", "multiple", "parallel", "parallel_multiple", "irrelevance")
TYPES = {"dict": "object", "float": "number", "tuple": "array"}  # In JSON Schema's words.

Calls = list[dict[str, dict[str, list[Any]]]]  # Each is {function: {parameter: allowed values}}.


class Message(BaseModel):
    role: str
    content: str


class Function(BaseModel):
    name: str
    description: str = ""
    parameters: dict[str, Any]


class Question(BaseModel):
    id: str
    question: list[list[Message]]  # Turns, each a list of messages.
    function: Annotated[list[Function], Field(min_length=1)]


class Key(BaseModel):
    id: str
    ground_truth: Calls


def task_rows(path: Path) -> Rows:
    """The lines of a task file. If it is the leaderboard's, they are put in our own form."""
    if path.stem.endswith("_format_sensitivity"):  # The one file of theirs that is not in lines.
        raise _unsupported(path, "format_sensitivity")
    rows = read_rows(path)
    first = next(iter(rows.values()), {})
    if "ground_truth" in first and "question" not in first:
        raise KitError(f"{path} holds answers. Name the file of questions, in the folder above.")
    turns = first.get("question")  # A question of ours is text.
    return _converted(path, rows) if isinstance(turns, list) and list in map(type, turns) else rows


def _converted(path: Path, rows: Rows) -> Rows:
    categories = {number: _category(path, row) for number, row in rows.items()}
    key_file = path.absolute().parent / "possible_answer" / path.name
    keys = {} if set(categories.values()) == {"irrelevance"} else _read_keys(key_file)
    tasks = {}
    for number, row in rows.items():
        with at_line(path, number):
            asked, category = Question.model_validate(row), categories[number]
            if category != "irrelevance" and asked.id not in keys:
                raise ValueError(f"{key_file} has no answer for {asked.id!r}")
            tasks[number] = _task(asked, category, keys.get(asked.id, []))
    return tasks


def _category(path: Path, row: dict[str, Any]) -> str:
    by_id = re.sub(r"_\d.*", "", str(row.get("id")))
    for name in (by_id, re.sub(r"^BFCL_v\d+_", "", path.stem)):
        if name in CATEGORIES:
            return name
    raise _unsupported(path, by_id)


def _unsupported(path: Path, category: str) -> KitError:
    return KitError(
        f"{path} is of BFCL's category {category!r}, which the kit cannot score. It reads these "
        f"single-turn Python categories of version 4: {', '.join(CATEGORIES)}."
    )


def _read_keys(path: Path) -> dict[str, Calls]:
    if not path.exists():
        raise KitError(
            f"The answers to these tasks are missing: there is no {path}. The leaderboard "
            "publishes them in the folder possible_answer, beside the questions."
        )
    keys = {}
    for number, row in read_rows(path).items():
        with at_line(path, number):
            key = Key.model_validate(row)
            keys[key.id] = key.ground_truth
    return keys


def _task(asked: Question, category: str, calls: Calls) -> dict[str, Any]:
    if [[message.role for message in turn] for turn in asked.question] != [["user"]]:
        raise ValueError("the question must be one turn, with one message from the user")
    tools = [
        {"name": _name(f.name), "description": f.description, "parameters": _schema(f.parameters)}
        for f in asked.function
    ]
    # With one function on offer, the leaderboard ignores the name that the key gives it.
    only = asked.function[0].name if category == "simple_python" else None
    needed = [{"tool": _name(only or f), "allowed": call[f]} for call in calls for f in call]
    about = {"id": asked.id, "kind": category, "question": asked.question[0][0].content}
    return about | {"tools": tools, "calls": needed, "score": "bfcl"}


def _name(name: str) -> str:
    return name.replace(".", "_")  # Many servers refuse a dot.


def _schema(schema: Schema) -> Schema:
    schema = map_children(schema, _schema)
    if schema.get("type") == "any":
        del schema["type"]
    elif isinstance(schema.get("type"), str):
        schema["type"] = TYPES.get(schema["type"], schema["type"])
    return schema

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


def is_bfcl(rows: Rows) -> bool:
    """Whether these lines are the leaderboard's. A question of ours is text, never a list."""
    first = next(iter(rows.values()), {})
    turns = first.get("question")
    return "ground_truth" in first or (isinstance(turns, list) and list in map(type, turns))


def as_tasks(path: Path, rows: Rows) -> Rows:
    """The lines of a published file, as they would be written in a task file."""
    category = _category(path, next(iter(rows.values())))
    key_file = path.absolute().parent / "possible_answer" / path.name
    keys = None if category == "irrelevance" else _read_keys(key_file)
    tasks = {}
    for number, row in rows.items():
        with at_line(path, number):
            asked = Question.model_validate(row)
            if keys is not None and asked.id not in keys:
                raise ValueError(f"{key_file} has no answer for {asked.id!r}")
            tasks[number] = _task(asked, category, keys[asked.id] if keys else [])
    return tasks


def _category(path: Path, first: dict[str, Any]) -> str:
    if "question" not in first:
        raise KitError(f"{path} holds answers. Name the file of questions, in the folder above.")
    by_id = re.sub(r"_\d.*", "", str(first.get("id")))
    by_name = re.sub(r"^BFCL_v\d+_", "", path.stem)
    for name in (by_id, by_name):
        if name in CATEGORIES:
            return name
    raise KitError(
        f"{path} is of BFCL's category {by_id!r}, which the kit cannot score. It reads these "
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

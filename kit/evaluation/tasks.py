"""Reads task files. Each line is JSON: a question, its tools, and the answer to expect."""

import hashlib
import inspect
import json
import operator
import os
import re
import runpy
from collections.abc import Callable
from itertools import zip_longest
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from jsonschema import SchemaError
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from kit.common.errors import KitError
from kit.common.files import check_version
from kit.common.paths import course_dir
from kit.evaluation import bfcl, lines
from kit.evaluation.schema_tool import Definition, SchemaTool
from kit.tools.base import AnyTool
from kit.tools.registry import ToolLike, ToolRegistry
from kit.tools.validation import validator

FORMAT, VERSION = "kit-tasks", 1
HALVES = ("tuning", "testing")
MAX_FILE_BYTES = lines.MAX_BYTES
# A fingerprint leaves these lines out. The model never sees them, so they change no result.
_MARKS = re.compile(r"^(?:from kit import tool|@tool\(read_only=True\))\n", re.MULTILINE)

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class NeededCall(BaseModel):
    """A call that a good run makes."""

    model_config = ConfigDict(extra="forbid")

    tool: Text
    arguments: dict[str, Any] = {}
    # `exclude_if` keeps a field out of the fingerprint of a task that does not use it.
    allowed: dict[str, list[Any]] = Field({}, exclude_if=operator.not_)  # Any one of these values.
    optional: list[str] = Field([], exclude_if=operator.not_)  # These may be left out.

    @property
    def choices(self) -> dict[str, list[Any]]:
        """The right values of each argument that has any."""
        return {name: [value] for name, value in self.arguments.items()} | self.allowed

    def accepts(self, given: dict[str, Any], same: Callable[[Any, Any], bool]) -> bool:
        """Whether each of those arguments has a right value in `given`, or may be left out."""
        return all(
            any(same(given[name], v) for v in values) if name in given else name in self.optional
            for name, values in self.choices.items()
        )


class Task(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    id: Text
    question: Text
    kind: Text = "other"
    # Each is "file.py", beside the task file, or "package.module:function", or a schema alone.
    tools: list[Text | Definition] = []
    expect: list[Text | Annotated[list[Text], Field(min_length=1)]] = []  # A list means "any of".
    unanswerable: bool = False  # The right answer is to say so.
    calls: list[NeededCall] | None = None  # None leaves the path unscored; [] forbids any call.
    # With "calls", only the first reply's calls count. "bfcl" is that, by the leaderboard's rules.
    score: Literal["answer", "calls", "bfcl"] = Field("answer", exclude_if=lambda s: s == "answer")

    @model_validator(mode="after")
    def _checkable(self) -> Self:
        if self.score != "answer":
            if self.calls is None or self.expect or self.unanswerable:
                raise ValueError('a task scored by its calls has "calls", and no answer to expect')
        elif any(isinstance(tool, Definition) for tool in self.tools):
            raise ValueError('a tool with only a schema cannot run, so add "score": "calls"')
        elif bool(self.expect) == self.unanswerable:
            raise ValueError('give one of "expect", "unanswerable": true and "score": "calls"')
        return self

    @property
    def fingerprint(self) -> str:
        """A hash of the task and of its tool files. Moving the files does not change it."""
        fields = self.model_dump()
        fields["tools"] = [
            _MARKS.sub("", Path(n).read_text("utf-8")) if _is_file(n) else n
            for n in fields["tools"]
        ]
        return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()[:12]

    def load_tools(self) -> ToolRegistry:
        """The tools, with each file run afresh so that no task sees what another did."""
        return ToolRegistry(ToolRegistry(t for entry in self.tools for t in _tools_of(entry)))


def load_tasks(source: str | os.PathLike[str]) -> list[Task]:
    """The tasks of a file, ours or BFCL's, or of the course suite's half "tuning" or "testing"."""
    path = course_dir() / f"notebooks/suite/{source}.jsonl" if source in HALVES else Path(source)
    tasks: dict[str, Task] = {}
    offered: dict[str, ToolRegistry] = {}
    for number, fields in bfcl.task_rows(path).items():
        with lines.at_line(path, number):
            if task := _read_task(fields, path.resolve().parent):
                if task.id in tasks:
                    raise ValueError(f"the id {task.id!r} is already taken")
                if (key := repr(task.tools)) not in offered:
                    offered[key] = task.load_tools()
                _check_calls(task, offered[key])
                tasks[task.id] = task
    if not tasks:
        raise KitError(f"{path} holds no tasks.")
    return list(tasks.values())


def sample(tasks: list[Task], count: int) -> list[Task]:
    """The same `count` tasks every time: equal shares of the kinds, spread over the file."""
    kinds = [[t for t in tasks if t.kind == kind] for kind in dict.fromkeys(t.kind for t in tasks)]
    turns = [task for row in zip_longest(*kinds) for task in row if task][:count]
    chosen = set()
    for group in kinds:
        share = sum(task.kind == group[0].kind for task in turns)
        chosen |= {group[(2 * n + 1) * len(group) // (2 * share)].id for n in range(share)}
    return [task for task in tasks if task.id in chosen]


def _read_task(fields: dict[str, Any], folder: Path) -> Task | None:
    """The task on a line, or None for the optional line that gives the file's version."""
    if fields.get("format") == FORMAT:
        check_version("this file", fields.get("version", VERSION), VERSION)
        return None
    task = Task.model_validate(fields)
    task.tools = [str(folder / str(name)) if _is_file(name) else name for name in task.tools]
    return task


def _check_calls(task: Task, tools: ToolRegistry) -> None:
    """Refuse a task that no model could solve."""
    for call in task.calls or []:
        if call.tool not in tools:
            raise ValueError(f'"calls" names {call.tool!r}, which is not in "tools"')
        if twice := call.arguments.keys() & call.allowed.keys():
            raise ValueError(f'{min(twice)!r} is in both "arguments" and "allowed"')
        if task.score != "bfcl" and [] in call.allowed.values():
            raise ValueError('each list in "allowed" needs at least one value')
        if task.score == "calls":
            _check_names(call, tools[call.tool].parameters_json_schema)


def _check_names(call: NeededCall, schema: dict[str, Any]) -> None:
    try:
        validator(schema).check_schema(schema)
    except SchemaError as error:
        raise ValueError(f"{call.tool} has no valid JSON Schema: {error.message}") from None
    named = {*call.choices, *call.optional}
    if "properties" in schema and (unknown := named - set(schema["properties"])):
        raise ValueError(f"{call.tool} has no parameter {min(unknown)!r}")
    if missing := set(schema.get("required", [])) - named:
        raise ValueError(f'{call.tool} requires {min(missing)!r}, which "calls" does not name')


def _is_file(entry: object) -> bool:
    return isinstance(entry, str) and entry.endswith(".py")


def _tools_of(entry: str | Definition) -> list[ToolLike]:
    if isinstance(entry, Definition):
        return [SchemaTool(entry)]
    return _tools_in(entry) if _is_file(entry) else [entry]


def _tools_in(file: str) -> list[ToolLike]:
    """The tools of a Python file, and the public functions that it defines."""
    try:
        names = runpy.run_path(file, run_name="task_tools")
    except (Exception, SystemExit) as error:
        raise KitError(f"{Path(file).name} cannot be loaded: {error!r}") from None
    return [
        value
        for name, value in names.items()
        if not name.startswith("_")
        and (
            isinstance(value, AnyTool)
            or (inspect.isfunction(value) and value.__module__ == "task_tools")
        )
    ]

"""Scores a task by its calls alone: they must be exactly the needed ones, in any order."""

from collections.abc import Sequence
from typing import Any

from kit.evaluation import bfcl_rules
from kit.evaluation.tasks import NeededCall, Task
from kit.tools.call import ToolCall
from kit.tools.registry import ToolRegistry
from kit.tools.validation import validate_arguments


def calls_are_right(task: Task, calls: Sequence[ToolCall], tools: ToolRegistry) -> bool:
    """Whether each needed call can be paired with a call of its own, with none left over."""

    def fits(needed: NeededCall, call: ToolCall) -> bool:
        if call.tool_name != needed.tool or call.arguments is None:
            return False
        schema = tools[needed.tool].parameters_json_schema
        if task.score == "bfcl":
            return bfcl_rules.arguments_fit(call.arguments, needed.choices, schema)
        return (
            call.arguments.keys() <= {*needed.choices, *needed.optional}
            and needed.accepts(call.arguments, _same)
            and not validate_arguments(schema, call.arguments)
        )

    options = [[n for n, c in enumerate(calls) if fits(needed, c)] for needed in task.calls or []]
    return len(calls) == len(options) and _can_pair(options)


def _can_pair(options: list[list[int]]) -> bool:
    """Whether every list can be given one of its numbers, with no number given twice."""
    owners: dict[int, list[int]] = {}

    def place(wanted: list[int], tried: set[int]) -> bool:
        for number in wanted:
            if number not in tried:
                tried.add(number)
                if number not in owners or place(owners[number], tried):  # Its owner may move.
                    owners[number] = wanted
                    return True
        return False

    return all(place(wanted, set()) for wanted in options)


def _same(given: Any, wanted: Any) -> bool:
    """Equal, apart from case and outer spaces. 3 is 3.0, but it is not "3", and 1 is not true."""
    match given, wanted:
        case str(), str():
            return bool(given.strip().casefold() == wanted.strip().casefold())
        case list(), list():
            return len(given) == len(wanted) and all(map(_same, given, wanted))
        case dict(), dict():
            return given.keys() == wanted.keys() and all(_same(given[k], wanted[k]) for k in given)
    return bool(given == wanted) and isinstance(given, bool) == isinstance(wanted, bool)

"""Technique: a plan of several calls, nested, as in `age(author("Emma"))`.

A small model stops after the first of two dependent calls, yet it can write both on one line.
The text is read with `ast` and is never run: it only ever becomes ordinary tool calls.
"""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from kit.agents.tags import ParseError
from kit.patterns.careful.signatures import python_name
from kit.tools.call import ToolCallResult
from kit.tools.registry import ToolRegistry

LONGEST_PLAN = 10_000  # Characters.
MOST_CALLS = 20
# A model may put a call in quotes, or make up its result, as in `age("Ana") = 31`.
_DRESSED_CALL = re.compile(r'^("?)(\w+\(.*?\))\1(?: (?:=|failed:) .*)?$', re.MULTILINE)
JSON_WORDS = {"true": True, "false": False, "null": None}


@dataclass(eq=False)
class Node:
    """One call of a plan. Wherever an argument holds a value, it may hold an `Output`."""

    tool: str
    arguments: dict[str, Any]
    result: ToolCallResult | None = None  # Once it has been made.

    @property
    def worked(self) -> bool:
        return self.result is not None and not self.result.error

    @property
    def inputs(self) -> list["Node"]:
        """The calls whose results this one needs."""
        return [value.node for value in leaves(self.arguments) if isinstance(value, Output)]


@dataclass(frozen=True)
class Output:
    """What another call will give, or the part of that under `keys`, as in `loan(7)["book"]`."""

    node: Node
    keys: tuple[Any, ...] = ()


def leaves(value: Any) -> Iterator[Any]:
    """Every value inside nested lists and dicts."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    else:
        yield value


def sound_start(text: str, tools: ToolRegistry) -> str:
    """The lines of a faulty plan that come before the fault, if they hold a call."""
    lines = text[:LONGEST_PLAN].splitlines()
    for count in reversed(range(min(len(lines), MOST_CALLS))):
        with suppress(ParseError):
            start = "\n".join(lines[:count])
            return start if parse_plan(start, tools) else ""
    return ""


def parse_plan(text: str, tools: ToolRegistry) -> list[Node]:
    """The calls in `text`, each after those that it needs. Words alone give an empty plan."""
    code = re.sub(r"^\s*```\w*", "", text, flags=re.MULTILINE).strip("` \n")
    if not re.search(r"^\W*(?:\w+ *= *)?[\w.]+\(", code, flags=re.MULTILINE):
        return []
    if len(code) > LONGEST_PLAN:
        raise ParseError("That is too long for a plan.")
    reader = _Reader(tools)
    try:
        for line in ast.parse(_DRESSED_CALL.sub(r"\2", code)).body:
            reader.statement(line)
    except (SyntaxError, RecursionError, MemoryError, UnicodeError):
        raise ParseError("Write only simple calls, one to a line.") from None
    return reader.nodes


class _Reader:
    """Turns the few shapes of Python that a plan may have into nodes and plain values."""

    def __init__(self, tools: ToolRegistry) -> None:
        self.tools = {python_name(tool.name): tool for tool in tools}
        self.names: dict[str, Any] = dict(JSON_WORDS)
        self.nodes: list[Node] = []

    def statement(self, line: ast.stmt) -> None:
        match line:
            case ast.Expr(ast.Name("NONE")):
                pass
            case ast.Expr(ast.BinOp(left, _, right)):  # Make the calls. The sum is for the answer.
                self.statement(ast.Expr(left))
                self.statement(ast.Expr(right))
            case ast.Expr(value) if not isinstance(value, ast.Dict):  # That is a made-up result.
                self.value(value)
            case ast.Assign([ast.Name(name)], value):
                self.names[name] = self.value(value)
                # A list of lists may double on each line.
                if len(list(leaves(self.names[name]))) > LONGEST_PLAN:
                    raise ParseError("That is too long for a plan.")
            case _:
                raise SyntaxError

    def value(self, code: ast.expr) -> Any:
        match code:
            case ast.Call(ast.Name(name)):
                return Output(self.call(name, code))
            case ast.Constant(str() | int() | float() | None as constant):
                return constant
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
                return -number
            case ast.List(items) | ast.Tuple(items):
                return [self.value(item) for item in items]
            case ast.Dict(keys, values) if all(isinstance(key, ast.Constant) for key in keys):
                pairs = zip(keys, values, strict=True)
                return {str(self.value(k)): self.value(v) for k, v in pairs if k}
            case ast.Name(name) if name in self.names:
                return self.names[name]
            case ast.Name(name):
                raise ParseError(f'{name} needs quotes. Write "{name.replace("_", " ")}".')
            case ast.Subscript(whole, ast.Constant(key)) | ast.Attribute(whole, key):
                if isinstance(output := self.value(whole), Output):
                    return Output(output.node, (*output.keys, key))
        raise SyntaxError

    def call(self, name: str, code: ast.Call) -> Node:
        if name not in self.tools:
            raise ParseError(f"There is no function {name}. Use only: {', '.join(self.tools)}.")
        if len(self.nodes) >= MOST_CALLS:
            raise ParseError(f"A plan may have at most {MOST_CALLS} calls.")
        tool = self.tools[name]
        known = {python_name(key): key for key in tool.parameters_json_schema.get("properties", {})}
        if len(code.args) > len(known):
            raise ParseError(f"{name} takes only ({', '.join(known)}). Call it once for each item.")
        given = dict(zip(known.values(), code.args, strict=False))
        given |= {known.get(item.arg or "", str(item.arg)): item.value for item in code.keywords}
        self.nodes.append(Node(tool.name, {key: self.value(v) for key, v in given.items()}))
        return self.nodes[-1]

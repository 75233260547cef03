"""Part of review: fit a tool that the question asks for into a plan that left it out.

Told to add a call, a small model tends to repeat itself or to drop another. So code writes out
each place where the call could go, and the model only picks one.
"""

import copy
import re
from collections.abc import Callable
from typing import Any

from kit import trace
from kit.patterns.careful.dialogue import Dialogue
from kit.patterns.careful.plans import Node
from kit.patterns.careful.signatures import python_name
from kit.patterns.careful.words import SMALL, stem, stems, words
from kit.tools.base import AnyTool

MOST_CANDIDATES = 12


def unfold(plan: list[Node], tool: AnyTool) -> bool:
    """`age("the author of Emma")` has a call hidden in its text: make it `age(author("Emma"))`."""
    own, parameter = stems(tool.name), only_parameter(tool)
    for node in (node for root in plan for node in root.walk()):
        for name, value in node.arguments.items():
            if parameter and isinstance(value, str) and own and own <= stems(value):
                said = re.sub(r"['’]s\b", "", value).split()
                rest = [
                    w for w in said if w.casefold() not in SMALL and stem(w.casefold()) not in own
                ]
                if rest:
                    trace.emit("note", text=f"Review: {value!r} stands for a call to {tool.name}.")
                    node.arguments[name] = Node(tool.name, {parameter: " ".join(rest)})
                    return True
    return False


async def fit_in(
    talk: Dialogue, plan: list[Node], tool: AnyTool, question: str, unused: list[str]
) -> list[Node]:
    """The plan with `tool` in it, if it fits. `unused` are the question's values that it lacks."""
    if not (parameter := only_parameter(tool)):
        return plan
    for node in (node for root in plan for node in root.walk()):
        for name, value in node.arguments.items():
            closest = _said_together(value, tool.name, question)
            if closest and not _said_together(value, node.tool, question):
                node.arguments[name] = Node(tool.name, {parameter: value})
                return plan
    own = next((item for item in unused if _said_together(item, tool.name, question)), None)
    found = _candidates(plan, lambda inner: Node(tool.name, {parameter: own or inner}))
    if own:  # It has a value of its own, so it starts a chain: instead of a value, or alone.
        found = [each for each in found if _size(each) > _size(plan)]
        found.append([*plan, Node(tool.name, {parameter: own})])
    options = {" ; ".join(map(_text, each)): each for each in found}
    if not options or len(options) > MOST_CANDIDATES:
        return plan
    asked = f"Use {python_name(tool.name)} too.\nQuestion: {question}"
    return options.get(await talk.ask_json(asked, {"enum": list(options)}), plan)


def without_repeats(plan: list[Node]) -> list[Node]:
    """Leave out a line that only repeats a call inside another line."""
    inner = {_text(node) for root in plan for node in root.walk() if node is not root}
    return [root for root in plan if _text(root) not in inner]


def _said_together(value: object, tool: str, question: str) -> bool:
    """In "the author of Emma" or "Emma's author", English has said that Emma goes to `author`."""
    said, item = ([stem(w) for w in words(text) if w not in SMALL] for text in (question, value))
    own, size = stems(tool), len(item) + len(stems(tool))
    runs = (said[at : at + size] for at in range(len(said)))
    return (
        not isinstance(value, Node)
        and bool(item)
        and any(set(run) == own | set(item) for run in runs)
    )


def _candidates(plan: list[Node], wrap: Callable[[Any], Node]) -> list[list[Node]]:
    """A new call around each outermost call, or around the first argument of any call."""
    found = [[*plan[:at], wrap(root), *plan[at + 1 :]] for at, root in enumerate(plan)]
    for at in range(_size(plan)):
        changed = copy.deepcopy(plan)
        node = [node for root in changed for node in root.walk()][at]
        if first := next(iter(node.arguments), None):
            node.arguments[first] = wrap(node.arguments[first])
            found.append(changed)
    return found


def _size(plan: list[Node]) -> int:
    return sum(len(list(root.walk())) for root in plan)


def only_parameter(tool: AnyTool) -> str | None:
    required = tool.parameters_json_schema.get("required", [])
    return str(required[0]) if len(required) == 1 else None


def _text(node: Node) -> str:
    parts = (
        f"{python_name(name)}={_text(value) if isinstance(value, Node) else repr(value)}"
        for name, value in node.arguments.items()
    )
    return f"{python_name(node.tool)}({', '.join(parts)})"

"""Part of review: fit a tool that the question asks for into a plan that left it out.

Told to add a call, a small model tends to repeat itself or to drop another. So code writes out
each place where the call could go, and the model only picks one.
"""

import copy
import re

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
                    node.arguments[name] = Node(tool.name, {parameter: " ".join(rest)})
                    return True
    return False


async def fit_in(talk: Dialogue, plan: list[Node], tool: AnyTool, question: str) -> list[Node]:
    """The plan with `tool` where the model puts it; or as it was, if it fits nowhere."""
    for node in (node for root in plan for node in root.walk()):
        for name, value in node.arguments.items():
            closest = _said_together(value, tool.name, question)
            if (
                closest
                and not _said_together(value, node.tool, question)
                and (parameter := only_parameter(tool))
            ):
                node.arguments[name] = Node(tool.name, {parameter: value})
                return plan
    options = {" ; ".join(map(_text, each)): each for each in _candidates(plan, tool)}
    if not options or len(options) > MOST_CANDIDATES:
        return plan
    chosen = await talk.ask_json(
        f"Use {python_name(tool.name)} too.\nQuestion: {question}", {"enum": list(options)}
    )
    return options.get(chosen, plan)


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


def _candidates(plan: list[Node], tool: AnyTool) -> list[list[Node]]:
    """`tool` around each outermost call, or around the first argument of any call."""
    if not (parameter := only_parameter(tool)):
        return []
    found = [
        [*plan[:at], Node(tool.name, {parameter: root}), *plan[at + 1 :]]
        for at, root in enumerate(plan)
    ]
    for at in range(sum(len(list(root.walk())) for root in plan)):
        changed = copy.deepcopy(plan)
        node = [node for root in changed for node in root.walk()][at]
        if first := next(iter(node.arguments), None):
            node.arguments[first] = Node(tool.name, {parameter: node.arguments[first]})
            found.append(changed)
    return found


def only_parameter(tool: AnyTool) -> str | None:
    required = tool.parameters_json_schema.get("required", [])
    return str(required[0]) if len(required) == 1 else None


def _text(node: Node) -> str:
    parts = (
        f"{python_name(name)}={_text(value) if isinstance(value, Node) else repr(value)}"
        for name, value in node.arguments.items()
    )
    return f"{python_name(node.tool)}({', '.join(parts)})"

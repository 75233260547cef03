"""Part of repair: the value was right, but the chain of calls had a link too few, or too many."""

import re

from kit.patterns.careful.dialogue import Dialogue
from kit.patterns.careful.gaps import only_parameter
from kit.patterns.careful.plans import Node
from kit.patterns.careful.signatures import signature
from kit.patterns.careful.words import VERBS, stems
from kit.tools.registry import ToolRegistry
from kit.tools.validation import validate_arguments

# Nobody planned a detour, so it may use only a tool that is named like a look-up.
_LOOK_UP = re.compile(r"^(?:get|find|look_?up|resolve)|_(?:of|for|id|info|record)$", re.IGNORECASE)


def needless_link(failed: Node, outer: Node, tools: ToolRegistry, question: str) -> bool:
    """In `age(find_owner("Ana"))`: whether nothing in the question calls for the inner tool."""
    if (
        failed.inputs
        or len(failed.arguments) != 1
        or not {failed.tool, outer.tool} <= {*tools.names}
    ):
        return False
    own = stems(signature(tools[failed.tool])) - stems(signature(tools[outer.tool]))
    return not stems(question) & own - VERBS


async def missing_link(talk: Dialogue, failed: Node, name: str, tools: ToolRegistry) -> Node | None:
    """In `salary(id="Ana")`: a look-up that takes "Ana", and so may give the id."""
    value, options = failed.arguments[name], {}
    for tool in tools:
        if (
            tool.name != failed.tool
            and _LOOK_UP.search(tool.name)
            and (only := only_parameter(tool))
        ):
            takes_it = not validate_arguments(tool.parameters_json_schema, {only: value})
            if takes_it and only != name:  # What takes the same kind of thing would fail too.
                options[f"{tool.name}({only}={value!r})"] = Node(tool.name, {only: value})
    if len(options) < 2:
        return next(iter(options.values()), None)
    with talk.aside():
        asked = f"{value!r} is not a {name}. Which call looks it up first?"
        return options.get(await talk.ask_json(asked, {"enum": list(options)}))

"""Technique: an argument must come from somewhere, and must fit its schema.

Where a value is missing, a small model writes a likely one. Code can see that the value is nowhere
in the task. And where a value does not fit, a schema can leave the model only those that do.
"""

import json
from typing import Any

from kit.agents.steps import arguments_schema
from kit.llms.transport.schemas import schema_for_tool
from kit.patterns.careful.dialogue import Dialogue
from kit.patterns.careful.plans import Node, Output, leaves
from kit.patterns.careful.signatures import python_name
from kit.patterns.careful.values import all_pieces, pieces, resembles
from kit.patterns.guards.coerce import coerce
from kit.tools.base import AnyTool
from kit.tools.validation import validate_arguments

MOST_CHOICES = 50


def guesses(arguments: dict[str, Any], tool: AnyTool, known: str) -> list[Any]:
    """The required values of which no word or number is in `known`, or in the tool's definition."""
    sources = all_pieces(f"{known} {json.dumps(tool.definition, ensure_ascii=False)}")
    required = tool.parameters_json_schema.get("required", [])
    values = leaves([arguments[name] for name in arguments if name in required])
    return [
        value
        for value in values
        if type(value) in (str, int, float)
        and not any(resembles(piece, sources) for piece in pieces(value))
    ]


async def choose_fields(talk: Dialogue, tool: AnyTool, node: Node, given: dict[str, Any]) -> None:
    """Where a whole record was passed on, have the model pick the one field that is wanted."""
    shapes = schema_for_tool(tool.parameters_json_schema)["properties"]
    for name, shape in shapes.items():
        passed_on = isinstance(node.arguments.get(name), Output)
        if passed_on and isinstance(given[name], dict) and validate_arguments(shape, given[name]):
            fields = (coerce(field, shape, shape) for field in leaves(given[name]))
            fitting = [field for field in fields if not validate_arguments(shape, field)]
            if choices := list(dict.fromkeys(fitting))[:MOST_CHOICES]:
                asked = f"Which value is the {name} to pass to {python_name(tool.name)}?"
                given[name] = await talk.ask_aside(asked, {"enum": choices})


async def fit(talk: Dialogue, tool: AnyTool, arguments: dict[str, Any]) -> dict[str, Any]:
    """If the arguments break the tool's schema, have them written again under that schema."""
    if not (problems := validate_arguments(tool.parameters_json_schema, arguments)):
        return arguments
    asked = f"{'; '.join(problems)}.\nWrite the arguments of {python_name(tool.name)} as JSON."
    written = await talk.ask_aside(asked, arguments_schema(tool))
    return written if isinstance(written, dict) else arguments

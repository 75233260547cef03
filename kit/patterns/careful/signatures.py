"""Tools as Python signatures. A small model has read far more Python than JSON Schema."""

import json
import keyword
import re

from kit.llms.transport.schemas import schema_for_tool
from kit.tools.base import AnyTool
from kit.tools.call import ToolCall
from kit.tools.schema import Schema

TYPES = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}


def signature(tool: AnyTool) -> str:
    """One line, such as `price(item: str)  # What an item costs.`"""
    schema = schema_for_tool(tool.parameters_json_schema)
    parameters = ", ".join(
        f"{python_name(name)}: {_type(part)}" + " = ..." * (name not in schema["required"])
        for name, part in schema["properties"].items()
    )
    about = " ".join([tool.description, *_notes(schema)]).split()
    return f"{python_name(tool.name)}({parameters})  # {' '.join(about)}"


def call_text(call: ToolCall) -> str:
    """A call as the model would write it in a plan."""
    arguments = ", ".join(
        f"{python_name(name)}={json.dumps(value, ensure_ascii=False)}"
        for name, value in (call.arguments or {}).items()
    )
    return f"{python_name(call.tool_name)}({arguments})"


def python_name(name: str) -> str:
    """Names such as "get-time" and "from" are fine in JSON, but not in Python."""
    return re.sub(r"\W|^(?=\d)", "_", name) + "_" * keyword.iskeyword(name)


def _type(schema: Schema) -> str:
    if "enum" in schema:
        return " | ".join(json.dumps(value, ensure_ascii=False) for value in schema["enum"])
    if "anyOf" in schema:
        return " | ".join(_type(option) for option in schema["anyOf"] if isinstance(option, dict))
    if schema.get("properties"):
        fields = (f'"{name}": {_type(part)}' for name, part in schema["properties"].items())
        return f"{{{', '.join(fields)}}}"
    if isinstance(schema.get("items"), dict):
        return f"list[{_type(schema['items'])}]"
    kinds = schema.get("type", "any")
    names = TYPES | {"array": "list", "object": "dict"}
    return " | ".join(names.get(k, k) for k in ([kinds] if isinstance(kinds, str) else kinds))


def _notes(schema: Schema) -> list[str]:
    notes = []
    for name, part in schema.get("properties", {}).items():
        if not (about := part.get("description", "")).startswith("(default") and about:
            notes.append(f"{name}: {about}")
        notes += _notes(part)
    return notes

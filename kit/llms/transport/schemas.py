"""Reword a JSON Schema for a server that understands only part of the language."""

import json
from collections.abc import Callable
from typing import Any

from kit.tools.base import AnyTool
from kit.tools.schema import Schema

# All that Ollama keeps of a parameter. Anything else has to be said in its description.
KEPT = ("type", "description", "enum", "items", "properties", "required", "anyOf")
UNSPOKEN = {"title", "$defs", "definitions", "$schema", "$id", "$comment", "discriminator"}
LENGTH_BOUNDS = {"minLength", "maxLength", "minItems", "maxItems"}
LARGEST_SAFE_BOUND = 100

_HOLDS_ONE = {"items", "additionalProperties", "propertyNames", "contains", "not"}
_HOLDS_LIST = {"anyOf", "oneOf", "allOf", "prefixItems"}
_HOLDS_NAMED = {"properties", "patternProperties", "$defs", "definitions"}


def definition_for_server(tool: AnyTool) -> dict[str, Any]:
    """A tool's definition, with its schema reworded so that all of it reaches the model."""
    definition = tool.definition
    return definition | {"parameters": schema_for_tool(definition["parameters"])}


def schema_for_tool(schema: Schema) -> Schema:
    """The same parameters, using only what survives the trip into the model's prompt."""
    plain = _plain(schema, schema, frozenset())
    return {
        "type": "object",
        "properties": plain.get("properties", {}),
        "required": plain.get("required", []),
    }


def schema_for_format(schema: Schema) -> Schema:
    """Leave out what can crash the server's grammar. Whoever asked must validate the reply."""
    safe = {
        key: value
        for key, value in schema.items()
        if key not in ("pattern", "patternProperties", "title")
        and not (key in LENGTH_BOUNDS and value > LARGEST_SAFE_BOUND)
    }
    return _map_children(safe, schema_for_format)


def tidy_schema(schema: Schema) -> Schema:
    """For quoting in a prompt: no titles, and keywords in an order that no library can change."""
    ordered = {key: schema[key] for key in sorted(schema) if key != "title"}
    return _map_children(ordered, tidy_schema)


def _map_children(schema: Schema, change: Callable[[Schema], Schema]) -> Schema:
    """Apply `change` to each schema directly inside this one, and never to a name or a value."""

    def one(child: Any) -> Any:
        return change(child) if isinstance(child, dict) else child

    changed = dict(schema)
    for key, value in schema.items():
        if key in _HOLDS_NAMED:
            changed[key] = {name: one(child) for name, child in value.items()}
        elif key in _HOLDS_LIST:
            changed[key] = [one(child) for child in value]
        elif key in _HOLDS_ONE:
            changed[key] = one(value)
    return changed


def _plain(schema: Schema, root: Schema, open_refs: frozenset[str]) -> Schema:
    schema = {key: value for key, value in schema.items() if key not in UNSPOKEN}
    if ref := schema.pop("$ref", None):
        if ref in open_refs:  # A model that contains itself cannot be written out for ever.
            return {"type": "object", "description": f"another {ref.rpartition('/')[2]}, as above"}
        return _plain(follow_ref(ref, root) | schema, root, open_refs | {ref})
    if len(schema.get("allOf", [])) == 1:
        return _plain(schema.pop("allOf")[0] | schema, root, open_refs)
    if "const" in schema:
        schema["enum"] = [schema.pop("const")]
    if "oneOf" in schema:
        schema["anyOf"] = schema.pop("oneOf")
    schema = _map_children(schema, lambda child: _plain(child, root, open_refs))
    for name, child in schema.get("properties", {}).items():
        if isinstance(child, bool):  # A legal schema, which the server refuses.
            schema["properties"][name] = {}
    return _spell_out(_fold_null(schema))


def follow_ref(ref: str, root: Schema) -> Schema:
    """The part of `root` that a "$ref" points to."""
    target: Any = root
    try:
        for step in ref.removeprefix("#").split("/")[1:] if ref.startswith("#") else [ref]:
            target = target[step.replace("~1", "/").replace("~0", "~")]
    except (KeyError, TypeError):
        raise ValueError(f"The schema refers to {ref!r}, which it does not define.") from None
    return target if isinstance(target, dict) else {}


def _fold_null(schema: Schema) -> Schema:
    """`X | None` becomes X with the type list [X, "null"], which every template can show."""
    options = [option for option in schema.get("anyOf", []) if option != {"type": "null"}]
    if len(schema.get("anyOf", [])) != 2 or len(options) != 1 or not isinstance(options[0], dict):
        return schema
    [inner] = options
    if not isinstance(inner.get("type"), str):
        return schema
    folded: Schema = inner | {key: value for key, value in schema.items() if key != "anyOf"}
    folded["type"] = [inner["type"], "null"]
    if "enum" in inner:
        folded["enum"] = [*inner["enum"], None]
    if "description" in inner and "description" in schema:
        folded["description"] = f"{schema['description']} {inner['description']}"
    return folded


def _spell_out(schema: Schema) -> Schema:
    """Move limits and defaults, which the server would drop, into the description."""
    notes = ", ".join(
        f"{key}: {json.dumps(schema[key], ensure_ascii=False, sort_keys=True)}"
        for key in sorted(schema.keys() - set(KEPT))
        if not (key == "additionalProperties" and isinstance(schema[key], bool))
    )
    if notes:
        schema["description"] = f"{schema.get('description', '')} ({notes})".lstrip()
    return {key: schema[key] for key in KEPT if key in schema}

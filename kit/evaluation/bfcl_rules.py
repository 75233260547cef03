"""How the Berkeley Function Calling Leaderboard compares a call's arguments with its key.

The key lists the allowed values of each parameter, and so does every dict inside it.
"""

from typing import Any

from kit.tools.schema import Schema

LEFT_OUT = ""  # Among the allowed values, this means that the parameter need not be given.
_PLAIN = str.maketrans("'", '"', " ,./-_*^")


def arguments_fit(arguments: dict[str, Any], key: dict[str, list[Any]], schema: Schema) -> bool:
    """Whether the arguments have the names that the schema asks for, and values from the key."""
    required, known = set(schema.get("required", [])), set(schema.get("properties", {}))
    return required <= set(arguments) <= known and _fits(arguments, key, schema)


def _fits(value: Any, allowed: Any, schema: Schema) -> bool:
    kind = schema.get("type", "string")
    match value, allowed:
        case dict(), dict():
            return value.keys() <= allowed.keys() and all(
                _field_fits(value, name, options, schema) for name, options in allowed.items()
            )
        case list(), list():
            return len(value) == len(allowed) and all(
                _fits(*pair, schema.get("items", {})) for pair in zip(value, allowed, strict=True)
            )
        case str(), str() if kind == "string":
            return bool(value.lower().translate(_PLAIN) == allowed.lower().translate(_PLAIN))
        case _ if allowed == LEFT_OUT:
            return bool(kind == "array" and value == [])
        case float(), int() if kind == "integer":
            return False
    # Text where the schema wants another type is the name of a variable, and must be exact.
    return bool(value == allowed) and isinstance(value, bool) == isinstance(allowed, bool)


def _field_fits(given: dict[str, Any], name: str, options: Any, schema: Schema) -> bool:
    options = options if isinstance(options, list) else [options]
    if name not in given:
        return LEFT_OUT in options
    part = schema.get("properties", {}).get(name, {})
    return any(_fits(given[name], option, part) for option in options)

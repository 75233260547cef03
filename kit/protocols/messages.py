"""Put a protocol's messages in the trace, so that `kit.watch()` shows them."""

from typing import Any

from kit import trace

LONGEST_STRING = 2000
MOST_ITEMS = 100


def emit_message(protocol: str, sent: bool, about: str, message: Any) -> None:
    trace.emit("protocol", protocol=protocol, sent=sent, about=about, message=_clipped(message))


def _clipped(value: Any) -> Any:
    """A server may send megabytes, and a trace is kept in memory and saved in notebooks."""
    if isinstance(value, dict):
        return {key: _clipped(item) for key, item in list(value.items())[:MOST_ITEMS]}
    if isinstance(value, list):
        rest = [f"[{len(value) - MOST_ITEMS} more]"] * (len(value) > MOST_ITEMS)
        return [*map(_clipped, value[:MOST_ITEMS]), *rest]
    if isinstance(value, str) and len(value) > LONGEST_STRING:
        return f"{value[:LONGEST_STRING]}[{len(value) - LONGEST_STRING} more characters]"
    return value

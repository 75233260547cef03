"""Does a tool give a fact, or change something? Its name and description are all we have."""

import re

from kit.tools.base import AnyTool

# "Return the price" asks, and "Return a book" acts.
_ASKS = (
    r"(?:get|find|look|lookup|resolve|search|read|count|fetch|retrieve|show|say|describe"
    r"|the|an?|who|what|which|where|when|how|whether)s?(?![a-z])"
    r"|(?:return|list|check|give)s? (?:the|all|how|if|what|which|who|whether)\b"
)
_ACTS = (
    "add|assign|book|buy|cancel|change|create|delete|log|make|mark|move|order|pay|place|post"
    "|remove|renew|report|request|reserve|return|run|schedule|send|set|submit|update|write"
)


def is_look_up(tool: AnyTool) -> bool:
    """Whether it is described as giving a fact. Code may try only such a tool unasked."""
    asks = re.match(_ASKS, tool.name.casefold()) or re.match(_ASKS, tool.description.casefold())
    return bool(asks) and not is_action(tool)


def is_action(tool: AnyTool) -> bool:
    """Whether its name starts with a verb that changes things. Many tools are neither kind."""
    return bool(re.match(f"(?:{_ACTS})(?:[-_A-Z]|$)", tool.name))

"""Technique: only common knowledge may be answered from memory.

With tools in sight, a small model may refuse to name the capital of France. With no tool that
fits, it may make up tomorrow's weather. So when it makes no call, it sorts the question.
"""

from kit.patterns.careful.dialogue import Dialogue

RULE = (
    'Reply "common" if it is small talk, or if any educated person could answer it from memory. '
    'Reply "lookup" if it needs private records, live data or an action.'
)


async def is_common(talk: Dialogue, question: str) -> bool:
    """Ask with the task's tools out of sight, under a schema that allows just two replies."""
    asked = f"Sort this message: {question}\n{RULE}"
    kind = await talk.ask_aside(asked, {"enum": ["common", "lookup"]}, afresh=True)
    return bool(kind == "common")

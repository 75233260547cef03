"""Technique: only general knowledge may be answered from memory.

With tools in sight, a small model may look up the capital of France, or refuse to name it. With
no tool that fits, it may make up tomorrow's weather. So it sorts the question without them.
"""

from kit.patterns.careful.dialogue import Dialogue
from kit.patterns.careful.values import STEM, all_pieces, pieces, resembles
from kit.tools.registry import ToolRegistry

RULE = "Is that general knowledge?"


async def is_common(talk: Dialogue, question: str) -> bool:
    """Ask with the task's tools out of sight, under a schema that allows just two replies."""
    return await talk.says_yes(f"Question: {question}\n{RULE}")


def names_a_tool(question: str, tools: ToolRegistry) -> bool:
    """Then the tools get the first try: a `factorial` tool is there to be used."""
    words = [word for name in tools.names for word in pieces(name) if len(str(word)) >= STEM]
    asked = all_pieces(question)
    return any(resembles(word, asked) for word in words)

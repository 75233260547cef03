"""Technique: decide first whether any tool is needed.

A small model that has just read a list of tools calls one, even for the capital of France. Asked
to sort the question into one of two kinds, with that list out of sight, it chooses well.
"""

import re

from kit.patterns.careful.dialogue import Dialogue, as_turns, extra_chance
from kit.patterns.careful.examples import CHATTY_SORTS
from kit.patterns.careful.plans import Node, leaves
from kit.patterns.careful.words import VERBS, as_written, stems
from kit.tools.registry import ToolRegistry

CHATTY = r"[.!?:] \S| - "  # More than one sentence.
RULE = (
    "When asked to sort a question, reply 'common' if any educated person could answer it from "
    "memory, and 'lookup' if it needs private records, live data or an action."
)


async def is_common(talk: Dialogue, question: str) -> bool:
    """Any reply but "common" counts as "lookup": a needless call is the cheaper mistake."""
    reply = await talk.ask_afresh(asked := f"Sort: {question}")
    if reply == "lookup" and re.search(CHATTY, question) and talk.turns_left > 4:
        with extra_chance():  # Any talk of "I" and "we" sounds like private records to it.
            reply = await talk.ask_afresh(asked, CHATTY_SORTS)
    if common := reply.casefold().rstrip(".") == "common":
        talk.messages += as_turns([(asked, "common")])  # As in the examples, before an answer.
    return common


async def is_common_after_all(talk: Dialogue, question: str, plan: list[Node]) -> bool:
    """A plan that takes nothing from the question suggests that no tool was needed."""
    nodes = [node for root in plan for node in root.walk()]
    values = [value for node in nodes for value in leaves(node.arguments)]
    fits = any(not n.arguments for n in nodes) or any(as_written(v, question) for v in values)
    if not fits and talk.turns_left > 2:
        with extra_chance():
            return await talk.ask_afresh(f"Sort: {question}", CHATTY_SORTS) == "common"
    return False


def names_a_tool(question: str, tools: ToolRegistry) -> bool:
    """Whether it has a word of some tool's name, or two of its description."""
    asked = stems(question) - VERBS
    return any(asked & stems(t.name) or len(asked & stems(t.description)) > 1 for t in tools)

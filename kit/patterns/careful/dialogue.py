"""Holds what the model is sent. It only grows at the end, so a server reuses what it has read."""

import json
from collections.abc import Sequence
from typing import Any

from kit.agents.base import Run
from kit.llms.base import BaseLLM
from kit.llms.messages import ChatMessage, ChatRole
from kit.patterns.careful.signatures import call_text
from kit.tools.base import AnyTool
from kit.tools.schema import Schema
from kit.tools.validation import validate_arguments


class Stop(Exception):
    """Ends the run from wherever it has got to. Its one argument is the finish reason."""


class Objection(Exception):
    """Sends a reply back with `advice`. After so many `chances`, the run ends for this `reason`."""

    def __init__(self, reason: str, advice: str, chances: int = 1) -> None:
        self.reason, self.advice, self.chances = reason, advice, chances


class Dialogue:
    """Requests count as the run's turns. The run's own messages hold only calls and results."""

    def __init__(self, llm: BaseLLM, run: Run, max_turns: int, opening: list[ChatMessage]) -> None:
        self.llm, self.run, self.max_turns = llm, run, max_turns
        self.opening, self.messages = opening, list(opening)
        self._pending: list[str] = []

    def tell(self, text: str) -> None:
        """Add `text` to the next request."""
        self._pending.append(text)

    def start_again(self) -> None:
        """Forget this task's messages, and with them its tools."""
        self.messages, self._pending = list(self.opening), []

    async def ask(self, tools: Sequence[AnyTool] = ()) -> ChatMessage:
        """Send all that was told since the last reply, and keep the reply to that."""
        self.messages.append(ChatMessage(role=ChatRole.USER, content="\n".join(self._pending)))
        self._pending = []
        reply = await self._send(self.messages, tools)
        written = "\n".join(map(call_text, reply.tool_calls or [])) or reply.content
        self.messages.append(ChatMessage(role=ChatRole.ASSISTANT, content=written))
        return reply

    async def ask_aside(self, text: str, schema: Schema) -> Any:
        """A value that fits `schema`, or None. It is then forgotten, so no reply imitates it."""
        return await self._value(self.messages, "\n".join([*self._pending, text]), schema)

    async def says_yes(self, question: str) -> bool:
        """The model's judgement. It does not see this task, which would sway it."""
        return bool(await self._value(self.opening, question, {"enum": ["yes", "no"]}) == "yes")

    async def _value(self, before: list[ChatMessage], said: str, schema: Schema) -> Any:
        asked = [*before, ChatMessage(role=ChatRole.USER, content=said)]
        reply = await self._send(asked, schema=schema)
        try:
            value = json.loads(reply.content)
        except (ValueError, RecursionError):
            return None
        return None if validate_arguments(schema, value) else value  # Not every server enforces it.

    async def _send(
        self,
        messages: list[ChatMessage],
        tools: Sequence[AnyTool] = (),
        schema: Schema | None = None,
    ) -> ChatMessage:
        if self.run.turns >= self.max_turns:
            raise Stop("max_turns")
        reply = await self.run.send(self.llm, messages, tools, schema)
        if reply.stop_reason == "content_filter":
            raise Stop("content_filter")
        return reply

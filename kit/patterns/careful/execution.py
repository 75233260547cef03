"""Carries out a plan from the inside out. Every call goes through the registry, as in the loop."""

import json
from collections import Counter
from contextlib import suppress
from typing import Any

from kit import trace
from kit.llms.messages import ChatMessage, ChatRole
from kit.patterns.careful import grounding, repair
from kit.patterns.careful.dialogue import Dialogue, Objection, Stop
from kit.patterns.careful.plans import Node, Output
from kit.patterns.careful.signatures import call_text
from kit.patterns.guards.coerce import coerce
from kit.tools.call import ToolCall, ToolCallResult
from kit.tools.registry import ToolRegistry

TRIES = 2  # Of a call that fails. One that has worked is never made again.


class Execution:
    """The calls of one run, and what they gave."""

    def __init__(
        self, talk: Dialogue, tools: ToolRegistry, techniques: frozenset[str], task: str
    ) -> None:
        self.talk, self.tools, self.on, self.task = talk, tools, techniques, task
        self.made: dict[str, tuple[ToolCall, ToolCallResult]] = {}  # By signature.
        self.tries: Counter[str] = Counter()
        self.failed: list[ToolCall] = []  # Those of the latest plan that made any call.
        self.changes: dict[str, list[tuple[Any, Any]]] = {}  # The values that each call mended.

    @property
    def results(self) -> list[tuple[ToolCall, str]]:
        """The calls that worked, each with its result."""
        return [(call, result.text) for call, result in self.made.values() if not result.error]

    @property
    def known(self) -> str:
        """All that a value may come from: what the user said, and what tools have returned."""
        return "\n".join([self.task, *(text for _, text in self.results)])

    def line(self, call: ToolCall) -> str:
        """A call that was made and its result, as the model and the user read them."""
        _, result = self.made[call.signature]
        said = f"failed: {repair.error_message(result)}" if result.error else f"= {result.text}"
        return f"{call_text(call)} {said}"

    def remember(self, call: ToolCall, result: ToolCallResult) -> None:
        self.made[call.signature] = call, result
        self.tries[call.signature] += 1
        self.talk.tell(self.line(call))

    async def carry_out(self, plan: list[Node]) -> bool:
        """Run calls side by side as their inputs are ready. Return whether any was a new one."""
        before, failed = self.tries.total(), []
        while ready := [n for n in plan if not n.result and all(i.worked for i in n.inputs)]:
            calls = [await self._call_for(node) for node in ready]
            await self._make(calls)
            for node, call in zip(ready, calls, strict=True):
                _, node.result = self.made[call.signature]
                if node.result.error:
                    failed.append(call)
        if news := self.tries.total() > before:
            self.failed = failed
        for call in failed:
            read_only = call.tool_name in self.tools and self.tools[call.tool_name].read_only
            if "repair" not in self.on or repair.is_final(self.made[call.signature][1], read_only):
                raise Stop("gave_up")
        return news

    async def _make(self, calls: list[ToolCall]) -> None:
        due = {call.signature: call for call in calls if self._is_due(call.signature)}
        if calls := list(due.values()):
            run = self.talk.run
            run.messages.append(ChatMessage(role=ChatRole.ASSISTANT, content="", tool_calls=calls))
            for call, result in zip(calls, await run.answer_calls(self.tools), strict=True):
                self.remember(call, result)

    def _is_due(self, signature: str) -> bool:
        earlier = self.made.get(signature)
        return not earlier or (earlier[1].error and self.tries[signature] < TRIES)

    async def _call_for(self, node: Node) -> ToolCall:
        """The node's call, with results in the place of the calls inside it."""
        arguments = _filled(node.arguments)
        if node.tool not in self.tools:  # The registry's error will say so.
            return ToolCall(tool_name=node.tool, arguments=arguments)
        tool = self.tools[node.tool]
        schema = tool.parameters_json_schema
        if "grounding" in self.on:
            await grounding.choose_fields(self.talk, tool, node, arguments)
        arguments = coerce(arguments, schema, schema)
        call = ToolCall(tool_name=node.tool, arguments=arguments)
        if node.inputs:  # Its values come from results, so they are neither guesses nor swaps.
            return call
        if "grounding" in self.on:
            written = await grounding.fit(self.talk, tool, arguments)
            fitted = ToolCall(tool_name=node.tool, arguments=written)
            added = {name: written[name] for name in written if name not in arguments}
            if not grounding.guesses(added, tool, self.known) and await self._mends(fitted, call):
                call = fitted
        for failed in [old for old in self.failed if old.tool_name == node.tool] or self.failed:
            if await self._mends(call, failed):
                return call
        if self.failed:
            advice = "That asks about something else. Write the user's own value in the form that "
            advice += "the error asks for, or reply NONE."
            raise Objection("gave_up", advice, chances=2)
        return call

    async def _mends(self, new: ToolCall, old: ToolCall) -> bool:
        """Whether `new` asks about the same things as `old`."""
        changes = repair.changes(old.arguments or {}, new.arguments or {}, self.known)
        error = repair.error_message(self.made[old.signature][1]) if old in self.failed else ""
        for before, after in changes:
            paired = repair.pairs_them(error, before, after)
            if not paired and not await repair.same_item(self.talk, before, after):
                trace.emit("note", text=f"Repair refused: {after!r} is not {before!r}.")
                return False
        if changes:
            self.changes[new.signature] = changes
        return True


def _filled(value: Any) -> Any:
    """`value`, with a real result in the place of each `Output`."""
    if isinstance(value, Output) and value.node.result:
        part: Any = value.node.result.text
        # The model had not seen the result, so a key may be wrong. Then the whole is passed on.
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            if isinstance(record := json.loads(part), dict | list):
                part = record
                for key in value.keys:
                    part = part[key] if isinstance(part, dict | list) else part
        return part
    if isinstance(value, dict):
        return {key: _filled(item) for key, item in value.items()}
    return [_filled(item) for item in value] if isinstance(value, list) else value

"""Runs an agent only as far as its first calls, and runs no tool.

An agent can show its calls in three ways:

- It offers the model its tools. The reply holds the calls, so we stop there.
- It reads calls out of the model's text, as ReAct does. We stop it when it next asks the model.
- It has a client of its own, whose requests we cannot see. We hold its calls and never answer.
"""

import asyncio
import threading
import time
from collections.abc import Awaitable, Iterable

from kit import trace
from kit.agents.base import AgentResult
from kit.evaluation.schema_tool import NOT_RUN, Definition, SchemaTool
from kit.llms.messages import ChatMessage, TokenUsage
from kit.tools.base import AnyTool
from kit.tools.call import ToolCall
from kit.trace import Event, Trace

QUIET_SECONDS = 0.25  # Calls that start together have all arrived after this long with no new one.


class FirstReply:
    """Give an agent `stand_ins(tools)`, await `follow(agent.run(question))`, and read `calls`."""

    def __init__(self, events: Trace) -> None:
        self.calls: list[ToolCall] = []
        self.text, self.finish_reason = "", "first_reply"
        self.turns, self.usage = 0, TokenUsage()
        self._events = events
        self._offers: set[int] = set()  # The requests that offered tools, by span.
        self._replied = self._over = False
        self._loop, self._thread = asyncio.get_running_loop(), threading.current_thread()

    def stand_ins(self, tools: Iterable[AnyTool]) -> list[AnyTool]:
        """Tools that look the same to a model, and do nothing."""
        return [SchemaTool(Definition(**tool.definition), self._called) for tool in tools]

    async def follow(self, run: Awaitable[AgentResult]) -> None:
        """Let the run go on until its first calls are known, or it ends."""
        with trace.listen(self._hear):
            self._run = asyncio.ensure_future(run)
        try:
            result = await self._run
            self.text, self.finish_reason = result.answer, result.finish_reason
            self.turns, self.usage = result.turns, result.token_usage
        except asyncio.CancelledError:
            if (ours := asyncio.current_task()) and ours.cancelling():
                raise  # A timeout or an interrupt, and not our own stop.
        except Exception:
            if not self.calls:  # After a call, it may only have tripped over the missing result.
                raise
        finally:
            self._over = True

    def _hear(self, event: Event) -> None:
        data = event.data
        if event.kind == "model.start" and (self.calls or self._replied):
            self._stop()
            raise asyncio.CancelledError  # Here, so that the request is never sent.
        if self._over:
            return
        self._events.add(event)
        if event.kind == "model.start" and data["tools"]:
            self._offers.add(event.span)
        elif event.kind == "model.end" and "message" in data:
            self._read(ChatMessage(**data["message"]), event.span in self._offers)
        elif event.kind == "tool.start":
            asked = {name: data[name] for name in ("arguments", "raw_arguments")}
            self._add(ToolCall(id_=data["id"], tool_name=data["name"], **asked))
        elif event.kind == "tool.end" and not self.turns:  # Not held: it named no tool of ours.
            self._loop.call_soon_threadsafe(self._stop)

    def _read(self, reply: ChatMessage, offered_tools: bool) -> None:
        self.turns += 1
        self.usage += reply.usage or TokenUsage()
        if offered_tools:
            self.text, self._replied = reply.content, True
            if reply.tool_calls:
                self.calls = reply.tool_calls
                self._stop()

    def _add(self, call: ToolCall) -> None:
        if NOT_RUN in call.signature:  # It waited for another call, so it is not of the first.
            self._stop()
        if not self._over and call not in self.calls:
            self.calls.append(call)

    def _called(self, call: ToolCall) -> None:
        self._add(call)  # It may come from a thread whose events we do not hear.
        if self.turns:
            return
        if threading.current_thread() is not self._thread:  # Waiting there would block the rest.
            seen = 0
            while seen < len(self.calls):
                seen = len(self.calls)
                time.sleep(QUIET_SECONDS)
            self._stop()
        raise asyncio.CancelledError

    def _stop(self) -> None:
        if not self._over:
            self._over = True
            self._loop.call_soon_threadsafe(self._run.cancel)

"""Call an agent on another machine as a tool. Its card gives the name and the description."""

import asyncio
import json
import re
from contextlib import suppress
from typing import Any

import httpx
from a2a import types
from a2a.client import A2ACardResolver, ClientConfig, create_client
from a2a.helpers import new_text_message
from google.protobuf.json_format import MessageToDict

from kit.addresses import is_local
from kit.heartbeat import heartbeat
from kit.patterns.truncate import truncated
from kit.protocols.failures import MAX_CHARS, ProtocolError, first_cause
from kit.protocols.messages import emit_message
from kit.tools.base import AsyncBaseTool
from kit.tools.call import ToolCall, ToolCallResult, to_text
from kit.tools.schema import Schema

State = types.TaskState
CARD_SECONDS = 10
POLL_SECONDS = 0.5


async def remote_agent(url: str, name: str | None = None, timeout: float = 600) -> "RemoteAgent":
    """Read the card at `url`, and return the agent as a tool. `timeout` is for one task."""
    seconds = min(timeout, CARD_SECONDS)
    try:
        async with asyncio.timeout(seconds), _http(url) as http:
            card = await A2ACardResolver(http, url).get_agent_card()
    except Exception as error:
        why = f"no answer within {seconds:g} s" if isinstance(error, TimeoutError) else None
        raise ProtocolError(f"No A2A agent card at {url}: {why or first_cause(error)}") from None
    return RemoteAgent(url, card, name, timeout)


class RemoteAgent(AsyncBaseTool):
    """Each call starts a task. Whatever ends it other than an answer gives an error result."""

    def __init__(self, url: str, card: types.AgentCard, name: str | None, timeout: float) -> None:
        self.url, self.card, self.timeout, self._name = url, card, timeout, name

    @property
    def name(self) -> str:
        return self._name or re.sub(r"[^A-Za-z0-9_-]+", "_", self.card.name)[:64] or "agent"

    @property
    def description(self) -> str:
        return self.card.description

    @property
    def parameters_json_schema(self) -> Schema:
        task = {"type": "string", "description": "The whole task, in words."}
        return {"type": "object", "properties": {"task": task}, "required": ["task"]}

    async def __call__(self, tool_call: ToolCall, *args: Any, **kwargs: Any) -> ToolCallResult:
        if not isinstance(task := (tool_call.arguments or {}).get("task"), str):
            return ToolCallResult.failure(tool_call, "InvalidArguments", "task must be a string")
        try:
            with heartbeat():
                state, text = await asyncio.wait_for(self._send(task), self.timeout)
        except TimeoutError:
            late = f"no result within {self.timeout:g} s; it may or may not have taken effect"
            return ToolCallResult.failure(tool_call, "TimeoutError", late)
        except Exception as error:
            return ToolCallResult.failure(tool_call, "ServerError", first_cause(error))
        text = truncated(text, MAX_CHARS)
        if state == State.TASK_STATE_COMPLETED:
            return ToolCallResult(tool_call_id=tool_call.id_, content=text)
        if state == State.TASK_STATE_INPUT_REQUIRED:
            asks = f"{self.name} needs more: {text} Send the whole task again, with that in it."
            return ToolCallResult.failure(tool_call, "InputRequired", asks)
        ending = State.Name(state).removeprefix("TASK_STATE_").lower()
        return ToolCallResult.failure(tool_call, "TaskFailed", f"{ending}: {text}")

    async def _send(self, text: str) -> tuple[int, str]:
        request = types.SendMessageRequest(
            message=new_text_message(text, role=types.Role.ROLE_USER)
        )
        async with _http(self.url) as http:
            client = await create_client(
                self.card, ClientConfig(streaming=False, httpx_client=http)
            )
            [event] = [event async for event in client.send_message(request)]
            if event.WhichOneof("payload") == "message":  # A quick agent skips the task.
                return State.TASK_STATE_COMPLETED, _text(event.message.parts)
            task = event.task
            while task.status.state in (State.TASK_STATE_SUBMITTED, State.TASK_STATE_WORKING):
                await asyncio.sleep(POLL_SECONDS)
                task = await client.get_task(types.GetTaskRequest(id=task.id))
        made = _text([part for artifact in task.artifacts for part in artifact.parts])
        said, state = _text(task.status.message.parts), task.status.state
        return state, (made or said) if state == State.TASK_STATE_COMPLETED else said


def _text(parts: Any) -> str:
    def one(part: types.Part) -> str:
        kind = part.WhichOneof("content")
        if kind == "data":
            return to_text(MessageToDict(part.data))
        return part.text if kind == "text" else f"[file {part.filename or part.url}, not shown]"

    return "\n".join(map(one, parts))


def _http(url: str) -> httpx.AsyncClient:
    """A client that puts what passes in the trace. The SDK's own gives up after 5 seconds."""

    async def sent(request: httpx.Request) -> None:
        body = json.loads(request.content or "{}")
        emit_message("A2A", True, body.get("method") or f"GET {request.url.path}", body)

    async def received(response: httpx.Response) -> None:
        with suppress(ValueError):
            body = json.loads(await response.aread())
            emit_message("A2A", False, "reply" if response.request.content else "card", body)

    hooks: Any = {"request": [sent], "response": [received]}
    return httpx.AsyncClient(timeout=None, event_hooks=hooks, trust_env=not is_local(url))

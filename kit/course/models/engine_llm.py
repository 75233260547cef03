"""The model on the kit's own engine, which speaks OpenAI's chat format."""

import asyncio
import json
import logging
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import Any

import httpx

from kit import trace
from kit.course.models.engine import CONTEXT, Engine
from kit.llms.errors import ContextOverflow, ServerUnavailable
from kit.llms.messages import ChatMessage
from kit.llms.openai_compatible import OpenAICompatibleLLM
from kit.llms.output_schema import OutputSchema
from kit.llms.transport.openai_server import OpenAIServer, new_client
from kit.llms.transport.wire import PROMPT_SECONDS
from kit.tools.base import AnyTool

_NOT_YET_KNOWN = "http://127.0.0.1"  # The engine has another port and key each time that it starts.


class EngineLLM(OpenAICompatibleLLM):
    """Takes the settings that chapters give to Ollama. It starts `engine` whenever it needs it."""

    def __init__(
        self, engine: Engine, *, timeout: float = 300, think: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(engine.name, _NOT_YET_KNOWN, **kwargs)
        self.server, self._think = _EngineServer(engine, timeout), think

    async def respond(
        self,
        messages: Sequence[ChatMessage],
        tools: Sequence[AnyTool] | None = None,
        schema: OutputSchema | None = None,
        **kwargs: Any,
    ) -> ChatMessage:
        think = bool(kwargs.get("think", self._think))
        kwargs.setdefault("chat_template_kwargs", {"enable_thinking": think})
        return await super().respond(messages, tools, schema, **kwargs)


class _EngineServer(OpenAIServer):
    def __init__(self, engine: Engine, timeout: float) -> None:
        super().__init__(_NOT_YET_KNOWN, None, timeout, None)
        self._engine = engine

    async def chat(
        self, body: dict[str, Any], optional: Collection[str], take: Callable[[Any], None]
    ) -> bool:
        body = _with_bare_json(body) if body.get("logprobs") else body
        url, key = await asyncio.to_thread(self._engine.start, logging.getLogger("kit").warning)
        try:
            await OpenAIServer(url, key, self.timeout, None).chat(body, optional, take)
        except ContextOverflow:
            raise ContextOverflow(
                f"The conversation is too long for the engine, which reads {CONTEXT} tokens. None "
                "of it was dropped. Shorten the history or the tool results."
            ) from None
        except ServerUnavailable:
            raise ServerUnavailable(
                "The engine stopped before the reply was complete. It may have run out of memory, "
                "so close other programs. It starts again when you repeat the request."
            ) from None
        if trace.watched():
            await _show_prompt(url, key, body)
        return False


def _with_bare_json(body: dict[str, Any]) -> dict[str, Any]:
    """Give a schema as a grammar, so that every token is accounted for.

    With `response_format`, the model may put a code fence around its JSON, whose tokens are hidden.
    """
    if not (named := body.get("response_format", {}).get("json_schema")):
        return body
    rest = {name: value for name, value in body.items() if name != "response_format"}
    return rest | {"grammar": f"%llguidance {{}}\nstart: %json {json.dumps(named['schema'])}"}


async def _show_prompt(url: str, key: str, body: dict[str, Any]) -> None:
    """Emit the prompt as the model saw it. The engine fills in its template without the model."""
    with suppress(httpx.HTTPError, ValueError, KeyError):
        async with new_client(httpx.AsyncClient, use_proxy=False) as client:
            client.headers["authorization"] = f"Bearer {key}"
            filled = await client.post(f"{url}/apply-template", json=body, timeout=PROMPT_SECONDS)
        trace.emit("model.prompt", text=filled.json()["prompt"])

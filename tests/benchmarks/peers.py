"""pydantic-ai as an agent for `kit eval`. `docs/evaluation.md` has the commands.

It is set up as its own documentation advises for Ollama. Like ours, it has temperature 0, no
thinking and at most 512 tokens to a reply. Its calls go in the trace, so that paths are scored.
"""

import contextvars
import functools
import inspect
import os
import time

import pydantic_ai
from pydantic_ai.models.ollama import OllamaModel
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.providers.ollama import OllamaProvider

import kit
from kit import trace
from kit.evaluation.schema_tool import SchemaTool
from kit.llms.tracing import plain_message
from kit.tools.base import tool_span

MAX_TURNS = 10
EXTRA = {"max_tokens": 512, "reasoning_effort": "none"}


class Peer:
    def __init__(self, llm, tools):
        self.model, self.tools = llm.model, tools
        self.address = f"http://{os.environ.get('OLLAMA_HOST', '127.0.0.1:11434')}"

    async def run(self, task):
        started = time.perf_counter()
        answer, turns, tokens = await self.solve(task)
        usage = kit.TokenUsage(prompt_tokens=tokens[0], completion_tokens=tokens[1])
        reason = "max_turns" if answer is None else "final_answer"
        seconds = time.perf_counter() - started
        return kit.AgentResult(answer or "", reason, turns, [], usage, seconds, kit.Trace())


def traced(func, as_error=lambda error: error):
    """The task's own function, with each call put in the trace."""
    context = contextvars.copy_context()  # pydantic-ai runs tools in threads of its own.

    def call(*args, **kwargs):
        given = dict(zip(inspect.signature(func).parameters, args, strict=False)) | kwargs
        made = kit.ToolCall(tool_name=func.__name__, arguments=given)
        with tool_span(made) as results:
            try:
                value = func(*args, **kwargs)
            except Exception as error:
                raise as_error(error) from None
            results.append(kit.ToolCallResult(tool_call_id=made.id_, content=value))
        return value

    return functools.wraps(func)(lambda *args, **kwargs: context.copy().run(call, *args, **kwargs))


def pydantic_tool(tool):
    if isinstance(tool, SchemaTool):  # It never runs: the attempt ends at the first reply.
        schema = tool.parameters_json_schema
        return pydantic_ai.Tool.from_schema(lambda **_: "", tool.name, tool.description, schema)
    return traced(tool.func, lambda error: pydantic_ai.ModelRetry(str(error)))


class Reported(WrapperModel):
    """Puts each reply in the trace, so that `kit eval` can stop at the first, as it does ours."""

    async def request(self, messages, settings, parameters):
        tools = [{"name": tool.name} for tool in parameters.function_tools]
        with trace.span("model", messages=[], tools=tools) as outcome:
            got = await super().request(messages, settings, parameters)
            calls = [
                kit.ToolCall.from_text(c.tool_name, c.args_as_json_str()) for c in got.tool_calls
            ]
            usage = {
                "prompt_tokens": got.usage.input_tokens,
                "completion_tokens": got.usage.output_tokens,
            }
            reply = kit.ChatMessage(
                role="assistant", content=got.text or "", tool_calls=calls, usage=usage
            )
            outcome["message"] = plain_message(reply)
        return got


class PydanticAI(Peer):
    """A tool's exception is raised as ModelRetry, which is how it reaches the model."""

    async def solve(self, task):
        model = OllamaModel(self.model, provider=OllamaProvider(base_url=f"{self.address}/v1"))
        tools = list(map(pydantic_tool, self.tools))
        settings = {"temperature": 0, "seed": 0, "extra_body": EXTRA}
        agent = pydantic_ai.Agent(Reported(model), tools=tools, retries=2, model_settings=settings)
        usage, limits = pydantic_ai.RunUsage(), pydantic_ai.UsageLimits(request_limit=MAX_TURNS)
        try:
            answer = (await agent.run(task, usage=usage, usage_limits=limits)).output
        except (pydantic_ai.UsageLimitExceeded, pydantic_ai.UnexpectedModelBehavior):
            answer = None
        return answer, usage.requests, (usage.input_tokens, usage.output_tokens)

"""What every backend promises. A test class inherits this, and supplies the fixture `llm`.

`script(...)` gives a mock server the replies that a model would write. Live, it does nothing.
"""

from typing import Literal

import pytest
from pydantic import BaseModel

import kit
from kit import ChatMessage, trace
from kit.examples.hailstone import hailstone_step
from tests.support.fake_ollama import calls, says

TOOL = kit.tool(hailstone_step)


class Colour(BaseModel):
    name: Literal["red", "green"]


class Contract:
    async def test_a_reply_streams_and_is_counted_and_labelled(self, llm, script):
        script(says("Par", "is"))
        with trace.listen((events := []).append):
            _, reply = await llm.chat("Name the capital of France in one word.")
        assert "Paris" in reply.content and reply.stop_reason == "stop"
        assert "".join(e.data["text"] for e in events if e.kind == "model.token") == reply.content
        assert reply.usage.prompt_tokens > 0 < reply.usage.completion_tokens
        assert reply.source == f"live, {llm.model}"
        assert {"model.request", "model.response"} <= {event.kind for event in events}

    async def test_a_cut_off_reply_says_so(self, llm, script):
        script(says("One", reason="length"))
        asked = [ChatMessage(role="user", content="Count to fifty.")]
        assert (await llm.respond(asked, num_predict=2)).is_cut_off

    async def test_structured_output(self, llm, script):
        script(says('{"name":', ' "green"}'))
        assert await llm.structured_output("What colour is grass?", Colour) == Colour(name="green")

    async def test_a_whole_round_trip(self, llm, script):
        script(calls("hailstone_step", x=3), says("10"))
        asked, reply = await llm.chat("What is the next Hailstone number after 3?", tools=[TOOL])
        assert reply.tool_calls, reply
        [call] = reply.tool_calls
        assert (call.tool_name, call.arguments) == ("hailstone_step", {"x": 3})
        _, final = await llm.continue_chat_with_tool_results([TOOL(call)], [asked, reply], [TOOL])
        assert "10" in final.content

    async def test_tools_with_a_schema_are_refused(self, llm):
        with pytest.raises(ValueError, match="not both"):
            await llm.respond([ChatMessage(role="user", content="Hi")], [TOOL], Colour)

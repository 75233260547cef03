"""OllamaLLM against a mock server: what it sends, and each way in which a reply goes wrong."""

import asyncio
import enum
import json
import threading

import ollama
import pytest
from pydantic import BaseModel, Field

import kit
from kit import trace
from kit.llms.transport import wire
from tests.support.fake_ollama import DIE, MODEL, calls, done, says, token


class Address(BaseModel):
    street: str
    city: str


class Speed(enum.Enum):
    SLOW = "slow"
    FAST = "fast"


class Parcel(BaseModel):
    to: Address
    floor: int | None = None
    speed: Speed = Speed.SLOW
    kilos: float = Field(ge=0.1, le=30, description="Weight.")
    inside: list["Parcel"] = []


@kit.tool
def ship(params: Parcel):
    """Ship it."""


@pytest.fixture
def llm(server):
    return kit.OllamaLLM(MODEL)


async def test_a_reply_streams_and_is_joined(server, llm):
    server.replies = [says("Hel", "lo\u2028", "!")]
    events = []
    with trace.listen(events.append):
        _, reply = await llm.chat("Hi")
    assert (reply.content, reply.source) == ("Hello\u2028!", f"live, {MODEL}")
    assert (reply.usage.total_tokens, reply.stop_reason) == (18, "stop")
    assert [e.data["text"] for e in events if e.kind == "model.token"] == ["Hel", "lo\u2028", "!"]
    assert [e.data["body"] for e in events if e.kind == "model.request"] == server.requests


async def test_calls_are_collected_from_every_chunk_with_ids_of_their_own(server, llm):
    server.replies = [calls("add", b=1, a=2)[:1] + calls("add", a=2, b=1)]
    first, second = (await llm.chat("Add"))[1].tool_calls
    assert first.id_ != second.id_
    assert json.dumps(first.arguments) == json.dumps(second.arguments) == '{"a": 2, "b": 1}'


async def test_a_schema_reaches_the_server_whole(server, llm):
    server.replies = [says("ok")]
    await llm.chat("Ship", tools=[ship])
    sent = server.requests[0]["tools"][0]["function"]["parameters"]
    assert sent == kit.tool_to_ollama_tool(ship).model_dump()["function"]["parameters"]
    fields = sent["properties"]
    assert fields["to"]["properties"] == {"street": {"type": "string"}, "city": {"type": "string"}}
    assert fields["floor"]["type"] == ["integer", "null"]
    assert fields["speed"]["enum"] == ["slow", "fast"]
    assert fields["kilos"]["description"] == "Weight. (maximum: 30, minimum: 0.1)"
    assert "$ref" not in json.dumps(sent)
    assert isinstance(kit.tool_to_ollama_tool(ship), ollama.Tool)


async def test_every_request_is_bounded_and_keywords_are_forwarded(server, llm):
    server.replies = [says("a"), says("b")]
    await llm.complete("Hi", temperature=0.5, options={"top_k": 3}, keep_alive="1m")
    await llm.complete("Hi")
    first, second = server.requests
    assert (first["options"]["temperature"], first["options"]["top_k"]) == (0.5, 3)
    assert first["keep_alive"] == "1m"
    assert first["options"]["num_predict"] == second["options"]["num_predict"] == 512
    assert second["options"]["temperature"] == 0
    assert second["truncate"] is second["shift"] is False


async def test_patterns_and_large_bounds_are_checked_here_and_never_sent(server, llm):
    class Code(BaseModel):
        pattern: str = Field(pattern=r"^\d{3}$", max_length=3000)

    server.replies = [says('{"pattern": "12"}'), says('{"pattern": "123"}')]
    assert (await llm.structured_output("A code", Code)).pattern == "123"
    assert server.requests[0]["format"]["properties"] == {"pattern": {"type": "string"}}


def test_messages_survive_conversion_both_ways():
    call = kit.ToolCall(tool_name="add", arguments={"a": 1})
    ours = kit.ChatMessage(role="assistant", content="", tool_calls=[call], thinking="hm")
    back = kit.ollama_message_to_chat_message(kit.chat_message_to_ollama_message(ours))
    assert (back.role, back.thinking) == ("assistant", "hm")
    assert back.tool_calls[0].signature == call.signature


@pytest.mark.parametrize(
    "reply, expected",
    [
        ([token("Hel"), DIE], "hung up before the reply was complete"),
        ([token("Hel")], "hung up before the reply was complete"),
        ([], "hung up before the reply was complete"),
        ([token("Hel"), {"error": "error parsing tool call"}], f"ollama stop {MODEL}"),
        ((500, {"error": "XML syntax error"}), f"ollama stop {MODEL}"),
        ((500, {"error": "invalid JSON schema in format"}), "Simplify"),
        ((400, {"error": "mock does not support tools"}), "cannot call tools"),
        ((400, {"error": "the input length exceeds the context length"}), "none of it was dropped"),
        ((200, "<html>Sign in</html>"), "not a reply from Ollama"),
        ((502, "<html>Bad gateway</html>"), "kit doctor"),
    ],
)
async def test_each_failure_gives_its_cause_and_is_not_retried(server, llm, reply, expected):
    server.replies = [reply]
    with pytest.raises(kit.ModelError, match=expected):
        await llm.chat("Hi")
    assert len(server.requests) == 1


async def test_no_server_and_no_model(server, dead_host):
    with pytest.raises(kit.ModelError, match=f"No Ollama server answers at {dead_host}"):
        await kit.OllamaLLM(MODEL, dead_host).complete("Hi")
    with pytest.raises(kit.ModelError, match="kit setup --model absent"):
        await kit.OllamaLLM("absent").complete("Hi")


async def test_a_stuck_server_meets_the_timeout_and_the_wait_is_shown(server, monkeypatch, caplog):
    monkeypatch.setattr(wire, "NOTICE_SECONDS", 0)
    monkeypatch.setattr(wire, "PATIENCE_SECONDS", 0)
    server.replies, events = [[threading.Event()]], []
    with trace.listen(events.append), pytest.raises(kit.ModelError, match="ollama stop"):
        await kit.OllamaLLM(MODEL, timeout=0.5).complete("Hi")
    assert "model.waiting" in [event.kind for event in events]
    assert caplog.text.count("Waiting for the model") == 1


@pytest.mark.parametrize(
    "chunks, reason, warning",
    [
        (says("Once upon", reason="length"), "length", "cut off at its length limit"),
        ([token("ha")] * 31, "repetition", "kept repeating"),
        (
            [token("ha"), {"error": "prediction aborted, token repeat limit reached"}],
            "repetition",
            "kept repeating",
        ),
        (says(), "stop", "The reply is empty"),
        ([token("<tool_call>{bad", hidden=True), done()], "stop", "wrote '<tool_call>{bad'"),
    ],
)
async def test_a_flawed_reply_is_kept_and_explained(server, llm, caplog, chunks, reason, warning):
    server.replies = [chunks]
    _, reply = await llm.chat("Hi")
    assert reply.stop_reason == reason
    assert warning in caplog.text


def test_it_works_under_one_event_loop_after_another_and_ignores_proxies(
    server, dead_host, monkeypatch
):
    monkeypatch.setenv("HTTP_PROXY", f"http://{dead_host}")
    monkeypatch.setenv("NO_PROXY", "")
    llm, server.replies = kit.OllamaLLM(MODEL), [says(word) for word in "abc"]
    assert [asyncio.run(llm.complete("Hi")).response for _ in range(3)] == ["a", "b", "c"]


async def test_the_prompt_is_fetched_only_for_a_view(server, llm):
    server.replies, events = [says("a"), says("b")], []
    await llm.complete("Hi")
    assert server.rendered == 0
    with trace.listen_everywhere(events.append):
        await llm.complete("Hi")
    assert [e.data["text"] for e in events if e.kind == "model.prompt"] == ["<|user|>Hi"]

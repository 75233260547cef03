"""Tasks that are scored by their first calls, with agents that make them in every way."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import kit
from kit import ChatMessage, ScriptedLLM, TokenUsage, ToolCall, ToolRegistry
from kit.evaluation.attempt import attempt
from kit.evaluation.tasks import Task, load_tasks

PARTS = {"to": {"type": "number"}, "room": {"type": "string"}, "why": {"type": "string"}}
HEAT = {"name": "heat", "parameters": {"type": "object", "properties": PARTS, "required": ["to"]}}
TASK = {"id": "a", "question": "Heat?", "tools": [HEAT], "score": "calls"}


def heat(**arguments):
    return ToolCall(tool_name="heat", arguments=arguments)


def needing(*degrees):
    return Task(**TASK, calls=[{"tool": "heat", "arguments": {"to": to}} for to in degrees])


async def run(task, agent, *replies):
    llm = ScriptedLLM([*replies, AssertionError("one request too many")])
    scored, _ = await attempt(task, agent, llm)
    assert len(llm.requests) == len(replies) and scored.outcome != "failed", scored
    return scored


def own(solve):
    """An agent that is only a function of the model and the tools."""

    class Own:
        def __init__(self, llm, tools):
            self.run = lambda question: solve(llm, ToolRegistry(tools))

    return Own


@pytest.mark.parametrize(
    ("given", "solved"),
    [
        ({"to": -3}, True),
        ({"to": -3.0, "room": "HALL ", "why": "any words"}, True),
        ({"to": -3, "room": "B-04"}, True),
        ({"to": 3}, False),
        ({"to": "-3"}, False),
        ({"to": -3, "room": "B+04"}, False),
        ({"to": -3, "why": 1}, False),
        ({"to": -3, "fan": True}, False),
        ({"room": "hall"}, False),
    ],
)
async def test_allowed_and_optional_values(given, solved):
    choices = {"allowed": {"room": ["hall", "B-04"]}, "optional": ["room", "why"]}
    task = Task(**TASK, calls=[{"tool": "heat", "arguments": {"to": -3}, **choices}])
    scored = await run(task, kit.LLMAgent, heat(**given))
    assert scored.outcome == ("solved" if solved else "wrong")


@pytest.mark.parametrize("agent", [kit.LLMAgent, kit.GraphAgent])
async def test_a_loop_pays_for_one_reply_whatever_it_holds(agent):
    usage, both = TokenUsage(prompt_tokens=9), [heat(to=2), heat(to=1)]
    reply = ChatMessage(role="assistant", content="", tool_calls=both, usage=usage)
    scored = await run(needing(1, 2), agent, reply)
    assert (scored.solved, scored.turns, scored.token_usage) == (True, 1, usage)
    assert scored.answer == 'heat({"to": 2})\nheat({"to": 1})'
    unknown = ToolCall(tool_name="cool", arguments={})
    assert not (await run(needing(1), agent, [heat(to=1), unknown])).solved
    assert (await run(needing(1), agent, "")).outcome == "could_not"
    assert (await run(needing(1), agent, "Done.")).outcome == "wrong"
    assert (await run(needing(), agent, "")).solved


async def test_react_is_stopped_after_its_first_action():
    def step(action, value):
        return json.dumps({"action": action, "action_input": value})

    assert (await run(needing(1), kit.ReActAgent, "not a step", step("heat", {"to": 1}))).solved
    assert (await run(needing(), kit.ReActAgent, step("Final Answer", "No."))).solved
    for bad in (step("heat", {"to": "warm"}), step("cool", {})):
        assert not (await run(needing(), kit.ReActAgent, bad)).solved


async def test_a_plan_may_make_its_calls_in_turn_but_one_that_needs_a_result_is_left_out():
    async def solve(llm, tools):
        for to in json.loads((await llm.complete("Plan.")).response):
            result = await tools.dispatch(heat(to=to))
        await tools.dispatch(heat(to=result.text))
        await llm.complete("Answer.")

    assert (await run(needing(1, 2), own(solve), "[1, 2]")).solved


async def side_by_side(tools, calls):
    await tools.dispatch_all(calls)


async def in_threads(tools, calls):
    await asyncio.to_thread(lambda: list(ThreadPoolExecutor(3).map(tools["heat"], calls)))


async def directly(tools, calls):
    async def one(call):
        tools["heat"](call)

    await asyncio.gather(*map(one, calls))


@pytest.mark.parametrize(
    ("make", "calls", "solved"),
    [
        *((how, [heat(to=1), heat(to=2)], True) for how in (side_by_side, in_threads, directly)),
        (side_by_side, [heat(to="warm")], False),
        (side_by_side, [ToolCall(tool_name="cool", arguments={})], False),
        (side_by_side, [ToolCall(tool_name="cool", arguments={}), heat(to=1), heat(to=2)], False),
    ],
)
async def test_an_agent_with_a_client_of_its_own_never_gets_to_ask_again(make, calls, solved):
    later = []

    async def solve(llm, tools):
        await make(tools, calls)
        later.append("a second request")

    scored = await run(needing(1, 2), own(solve))
    assert (scored.solved, later, len(scored.answer.splitlines())) == (solved, [], len(calls))


async def test_a_hang_or_a_crash_is_not_a_wise_choice_to_call_nothing():
    for reply in (lambda _: asyncio.Event().wait(), ZeroDivisionError()):
        scored, _ = await attempt(needing(), kit.LLMAgent, ScriptedLLM([reply]), timeout=0.01)
        assert scored.outcome == "failed"


async def test_a_real_tool_runs_only_when_the_answer_is_scored(tmp_path):
    ran = tmp_path / "ran"
    code = f"from pathlib import Path\ndef heat(to: int = 0): Path({str(ran)!r}).touch()"
    (tools := tmp_path / "tools.py").write_text(code)
    calls = [{"tool": "heat", "allowed": {"to": [1, 2]}, "optional": ["to"]}]
    fields = {"id": "a", "question": "?", "tools": [str(tools)], "calls": calls}
    step = '{"action": "heat", "action_input": {"to": 2}}'
    assert (await run(Task(**fields, score="calls"), kit.ReActAgent, step)).solved
    assert not ran.exists()
    for call, solved in [(heat(to=2), True), (heat(), True), (heat(to=-2), False)]:
        assert (await run(Task(**fields, expect=["ok"]), kit.LLMAgent, call, "ok")).solved is solved
    assert ran.exists()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"score": "answer", "expect": ["x"]}, "cannot run"),
        ({"expect": ["x"]}, "no answer to expect"),
        ({"calls": None}, 'has "calls"'),
        ({"calls": [{"tool": "heat"}]}, "requires 'to'"),
        ({"calls": [{"tool": "heat", "allowed": {"too": [1]}}]}, "no parameter 'too'"),
        ({"calls": [{"tool": "heat", "allowed": {"to": []}}]}, "at least one"),
        ({"calls": [{"tool": "heat", "allowed": {"to": [1]}, "arguments": {"to": 1}}]}, "both"),
        ({"tools": [HEAT | {"parameters": {"type": "dict"}}]}, "no valid JSON Schema"),
        ({"tools": [HEAT | {"name": "a b"}]}, "cannot name a tool"),
    ],
)
def test_a_task_that_nobody_could_solve_is_refused(tmp_path, change, words):
    (path := tmp_path / "tasks.jsonl").write_text(json.dumps(needing(1).model_dump() | change))
    with pytest.raises(kit.KitError, match=f"line 1: .*{words}"):
        load_tasks(path)

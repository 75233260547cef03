"""Runs one agent on one task, and scores what it did."""

import asyncio
import time
from collections.abc import Callable
from typing import Any, Protocol, Self

from pydantic import BaseModel

from kit import trace
from kit.agents.base import AgentResult
from kit.evaluation.calls import calls_are_right
from kit.evaluation.first_reply import FirstReply
from kit.evaluation.scoring import Outcome, answer_is_right, outcome_of, path_is_right
from kit.evaluation.tasks import Task
from kit.llms.base import BaseLLM
from kit.llms.errors import NoRecording, ServerUnavailable
from kit.llms.messages import TokenUsage
from kit.tools.registry import ToolRegistry
from kit.trace import Trace

TIMEOUT_SECONDS = 300


class Runs(Protocol):
    async def run(self, task: str) -> AgentResult: ...


MakeAgent = Callable[[BaseLLM, Any], Runs]  # An agent class, or a function like one.


class Attempt(BaseModel):
    """The score of one run. `finish_reason` is the agent's own, or says what crashed."""

    id: str
    kind: str
    question: str
    fingerprint: str
    outcome: Outcome = "failed"
    right_answer: bool = False
    right_path: bool = False
    answer: str = ""
    finish_reason: str
    turns: int = 0
    token_usage: TokenUsage = TokenUsage()
    seconds: float

    @classmethod
    def at(cls, task: Task, **how: Any) -> Self:
        about = task.model_dump(include={"id", "kind", "question"})
        return cls(**about, fingerprint=task.fingerprint, **how)

    @property
    def solved(self) -> bool:
        return self.outcome == "solved"


async def attempt(
    task: Task, make_agent: MakeAgent, llm: BaseLLM, timeout: float = TIMEOUT_SECONDS
) -> tuple[Attempt, Trace]:
    """Run the task and score it. A crash or a timeout counts as a failed attempt.

    A model that cannot be reached is not the agent's fault, so that error is raised.
    """
    events, started = Trace(), time.perf_counter()
    try:
        tools = task.load_tools()
        first = None if task.score == "answer" else FirstReply(events)
        agent = make_agent(llm, first.stand_ins(tools) if first else list(tools))
        started = time.perf_counter()
        async with asyncio.timeout(timeout):
            if first:
                await first.follow(agent.run(task.question))
                score = _score_calls(task, first, tools)
            else:
                with trace.listen(events.add):
                    result = await agent.run(task.question)
                score = _score_run(task, result, events)
    except (ServerUnavailable, NoRecording):
        raise
    except Exception as error:
        seconds = time.perf_counter() - started
        why = f"no answer within {timeout:g} s" if seconds >= timeout else f"crashed: {error!r}"
        return Attempt.at(task, finish_reason=why, seconds=seconds), events
    return Attempt.at(task, **score, seconds=time.perf_counter() - started), events


def _score_run(task: Task, result: AgentResult, events: Trace) -> dict[str, Any]:
    answered = task.unanswerable or result.finish_reason == "final_answer"
    right_answer = answered and answer_is_right(task, result.answer)
    right_path = path_is_right(task, events)
    return {
        "outcome": outcome_of(result.answer, result.finish_reason, right_answer, right_path),
        "right_answer": right_answer,
        "right_path": right_path,
        "answer": result.answer,
        "finish_reason": result.finish_reason,
        "turns": result.turns,
        "token_usage": result.token_usage,
    }


def _score_calls(task: Task, first: FirstReply, tools: ToolRegistry) -> dict[str, Any]:
    """Here the calls are the answer, so wrong calls are a wrong answer."""
    right = calls_are_right(task, first.calls, tools)
    outcome = outcome_of(first.text, first.finish_reason, right, right)
    return {
        "outcome": "wrong" if first.calls and not right else outcome,
        "right_answer": right,
        "right_path": right,
        "answer": "\n".join(call.signature for call in first.calls) or first.text,
        "finish_reason": first.finish_reason,
        "turns": first.turns,
        "token_usage": first.usage,
    }

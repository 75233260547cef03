"""Plan, do one step, and plan again. The plan is data, so our code can show it and check it."""

import json
from dataclasses import dataclass, field

from kit import trace
from kit.agents.base import Agent
from kit.agents.flaws import find_flaw
from kit.agents.run import Run
from kit.llms.messages import ChatMessage, ChatRole, TokenUsage
from kit.tools.base import AnyTool
from kit.tools.schema import Schema
from kit.tools.validation import validate_arguments

MOST_STEPS = 6
STEPS: Schema = {
    "type": "object",
    "properties": {"steps": {"type": "array", "items": {"type": "string"}, "maxItems": MOST_STEPS}},
    "required": ["steps"],
}
PLANNER = """You plan tasks. List the steps that are still to do, as JSON. Each step is one short \
sentence, and needs one tool. Put in what has been found so far. When all is known, list no steps.
"""
EXAMPLE = [  # With other tools, so that there is nothing in it to copy.
    (
        "Tools: find_author, find_city\nTask: Where does the author of Low Tide live?",
        ["Find the author of Low Tide.", "Find the city of that author."],
    ),
    (
        "Done: Find the author of Low Tide. Result: Una Bright\nWhat is still to do?",
        ["Find the city of Una Bright."],
    ),
    ("Done: Find the city of Una Bright. Result: Oslo\nWhat is still to do?", []),
]


@dataclass
class Plan:
    todo: list[str] = field(default_factory=list)
    done: list[tuple[str, str]] = field(default_factory=list)  # Each step, with its result.

    def revise(self, steps: list[str], title: str) -> None:
        """Replace what is left to do. A step that is done stays done, whatever the model lists."""
        finished = {step.casefold() for step, _ in self.done}
        fresh = (step for step in map(str.strip, steps) if step and step.casefold() not in finished)
        old, self.todo = self.todo, list(dict.fromkeys(fresh))
        added = [step for step in self.todo if step not in old and self.done]
        dropped = [step for step in old if step not in self.todo]
        done = [list(pair) for pair in self.done]
        trace.emit("plan", title=title, done=done, todo=[*self.todo], added=added, dropped=dropped)

    @property
    def findings(self) -> str:
        return "".join(f"{step} Result: {result}\n" for step, result in self.done)


class PlanningAgent(Agent):
    """A step takes two turns, one to do it and one to revise the plan: ten allow four steps."""

    async def solve(self, run: Run) -> str:
        task, plan = task_of(run), Plan()
        planner = [_message(ChatRole.SYSTEM, PLANNER)]
        for asked, steps in EXAMPLE:
            said = json.dumps({"steps": steps})
            planner += [_message(ChatRole.USER, asked), _message(ChatRole.ASSISTANT, said)]
        tools = "".join(f"\n- {tool.name}: {tool.description}" for tool in self.tools)
        rules = f"{self.system}\n" if self.system else ""
        news, title = f"{rules}Tools:{tools or ' none'}\nTask: {task}", "Plan"
        while run.turns < self.max_turns:
            planner.append(_message(ChatRole.USER, news))
            planner.append(reply := await self._ask(run, planner, schema=STEPS))
            if (listed := _steps_in(reply.content)) is not None:
                plan.revise(listed, title)
            elif not plan.done:  # With no readable plan, the task is its own one step.
                plan.revise([task], title)
            if run.turns < self.max_turns and not plan.todo:
                return await self._answer(run, task, plan)
            if run.turns < self.max_turns:
                step = plan.todo.pop(0)
                plan.done.append((step, await self._do(run, step, plan)))
                news = f"Done: {step} Result: {plan.done[-1][1]}\nWhat is still to do?"
                title = "Plan, revised"
        return "max_turns"

    async def _do(self, run: Run, step: str, plan: Plan) -> str:
        """One request, which sees this step and what is known: a small task, for a small model."""
        reply = await self._ask(run, self._request(f"{plan.findings}{step}"), list(self.tools))
        if not reply.tool_calls:
            flaw = find_flaw(reply, self.tools)
            return f"failed ({flaw})" if flaw else reply.content
        run.messages.append(reply)
        results = await run.answer_calls(self.tools)
        return "; ".join(f"failed: {r.text}" if r.error else r.text for r in results)

    async def _answer(self, run: Run, task: str, plan: Plan) -> str:
        asked = f"{plan.findings}\nFrom these results, answer in one or two sentences: {task}"
        run.messages.append(
            reply := await self._ask(run, self._request(asked if plan.done else task))
        )
        if flaw := find_flaw(reply, self.tools) or ("call_as_text" if reply.tool_calls else None):
            return flaw
        run.answer = reply.content
        return "final_answer"

    def _request(self, text: str) -> list[ChatMessage]:
        rules = [_message(ChatRole.SYSTEM, self.system)] if self.system else []
        return [*rules, _message(ChatRole.USER, text)]

    async def _ask(
        self,
        run: Run,
        messages: list[ChatMessage],
        tools: list[AnyTool] | None = None,
        schema: Schema | None = None,
    ) -> ChatMessage:
        reply = await self.llm.respond(list(messages), tools=tools or None, schema=schema)
        run.turns += 1
        run.usage += reply.usage or TokenUsage()
        return reply


def task_of(run: Run) -> str:
    """The task; for a run that carries on from earlier messages, with what those said."""
    said = [m for m in run.messages if m.role != ChatRole.SYSTEM and m.content]
    return "\n".join(f"{m.role}: {m.content}" if len(said) > 1 else m.content for m in said)


def _steps_in(text: str) -> list[str] | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return None if validate_arguments(STEPS, value) else value["steps"]


def _message(role: ChatRole, content: str) -> ChatMessage:
    return ChatMessage(role=role, content=content)

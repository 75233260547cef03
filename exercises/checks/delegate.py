from typing import Any

from kit import ChatMessage, ChatRole, LLMAgent, ScriptedLLM, TokenUsage
from kit.course.cases import Answer, Check, Trial, fresh

from ._models import word

check = Check(
    points=2,
    names=["Desk"],
    hints=[
        "Which two things can you refuse before anybody starts? Which is known only afterwards?",
        "`result = await self.specialists[to].run(task)`. Pay for it on the very next line.",
        'Then raise unless `result.finish_reason == "final_answer"`, and return `result.answer`.',
    ],
)


class Office:
    """Two specialists, each of whose runs costs `price` tokens."""

    def __init__(self, answer: Answer, tokens: int, stop_reason: str = "stop") -> None:
        self.price, self.said, self.names = fresh.randint(20, 90), word(), [word(), word()]
        usage = TokenUsage(prompt_tokens=self.price - 7, completion_tokens=7)
        reply = ChatMessage(
            role=ChatRole.ASSISTANT, content=self.said, usage=usage, stop_reason=stop_reason
        )
        self.models = [ScriptedLLM(lambda _: reply) for _ in self.names]
        agents = [LLMAgent(model, []) for model in self.models]
        self.desk = answer["Desk"](dict(zip(self.names, agents, strict=True)), tokens)

    async def refusal(self, trial: Trial, to: str) -> str:
        try:
            got: Any = await self.desk.delegate(to, "Go.")
        except NotImplementedError:
            raise
        except Exception as error:
            return str(error)
        trial.fail(f"no exception, but {got!r}")


@check.case(
    "the named specialist answers", why="Run that one on the task, and return its `answer`."
)
async def answers(answer: Answer) -> None:
    with answer.trial("a task for the second of two specialists", "its answer") as trial:
        office, task = Office(answer, 1000), word()
        trial.equal(await office.desk.delegate(office.names[1], task), office.said)
        trial.equal(
            [[r.messages[-1].content for r in m.requests] for m in office.models], [[], [task]]
        )
        why = "Subtract the run's `token_usage.total_tokens`."
        trial.equal(office.desk.tokens_left, 1000 - office.price, why)


@check.case(
    "a wrong name gets the right ones", why="The model can fix a name only if it sees them."
)
async def unknown(answer: Answer) -> None:
    with answer.trial("a specialist who does not exist", "an error with both names") as trial:
        office = Office(answer, 1000)
        said = await office.refusal(trial, "nobody")
        trial.require(all(name in said for name in office.names), said)


@check.case(
    "a run with no answer is an error", why="Raise, and put the `finish_reason` in the message."
)
async def unfinished(answer: Answer) -> None:
    with answer.trial("a specialist whose reply is cut off", "an error that says cut_off") as trial:
        office = Office(answer, 1000, "length")
        trial.require("cut_off" in (said := await office.refusal(trial, office.names[0])), said)
        why = "A failed run used tokens too. Pay before you raise."
        trial.equal(office.desk.tokens_left, 1000 - office.price, why)


@check.case("an empty purse starts nobody", why="Look in the purse before the run: 0 is empty too.")
async def empty(answer: Answer) -> None:
    for tokens in (0, -5):
        with answer.trial(f"{tokens} tokens left", "an error, and no request") as trial:
            office = Office(answer, tokens)
            await office.refusal(trial, office.names[0])
            trial.require(not office.models[0].requests, "a request was made")

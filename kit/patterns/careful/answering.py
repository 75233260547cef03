"""Have the model word the answer. With review on, it reaches the user only if it holds up."""

from kit import trace
from kit.agents.flaws import find_flaw
from kit.llms.messages import ChatMessage, ChatRole
from kit.patterns.careful import review
from kit.patterns.careful.execution import Execution
from kit.patterns.careful.planning import Planner
from kit.patterns.careful.plans import Node
from kit.patterns.careful.second_try import Ending, SecondTry

TRIES = 2


async def answer(planner: Planner, work: Execution, plan: list[Node]) -> str:
    """Set the run's answer, and return its finish reason."""
    talk, checks, advice = planner.talk, "review" in planner.on, ""
    if checks and review.lacks_a_number(planner.question, plan):
        plan = await work.lengthen(plan)
    went_well = checks and plan and all(node.worked for node in plan)
    if went_well and (ending := await _second_try(planner, work, plan, plan_failed=False)):
        return _end(work, *ending)
    for tries_left in reversed(range(TRIES)):
        if checks and not all(node.worked for node in plan):
            # Asked to word a failure, a small model makes up the value that is missing.
            ending = await _second_try(planner, work, plan, plan_failed=True)
            return _end(work, *ending or ("gave_up", review.report(plan)))
        reply = await talk.ask(f"{advice}Answer in words: {planner.question}")
        last_try = not (tries_left and talk.turns_left)
        if flaw := find_flaw(reply, planner.tools) or ("call_as_text" if reply.tool_calls else ""):
            if last_try:
                return _end(work, flaw, review.report(plan))
            advice = "Write no calls. "
            continue
        if not checks or (not plan and planner.may_use_memory):
            return _end(work, "final_answer", reply.content)
        made_up = review.invented(reply.content, planner.known, plan, planner.tools)
        missing = review.left_out(reply.content, plan)
        if not made_up and (not missing or last_try):
            missing += review.ignored(reply.content, plan, planner.question)
            return _end(work, "final_answer", f"{reply.content}\n{review.report(missing)}".strip())
        if last_try:
            break
        if made_up:
            trace.emit("note", text=f"Review: no result holds {', '.join(made_up)}.")
            if talk.turns_left > 1:  # It guessed because a call is missing.
                asked = f"No result says {made_up[0]}. Write the calls that are still needed."
                more, faults = await planner.draft(f"{asked}\nQuestion: {planner.question}")
                calls_made = len(work.made)
                plan = await work.extend(plan, [] if faults else more)
                if len(work.made) == calls_made and not review.has_a_number(plan):
                    plan = await work.lengthen(plan)
            advice = "Use only the results. "
        else:
            advice = f"{review.report(missing)}. Say that too. "
    ending = await _second_try(planner, work, plan, plan_failed=True)
    return _end(work, *ending or ("unverified", review.unconfirmed(plan)))


async def _second_try(
    planner: Planner, work: Execution, plan: list[Node], plan_failed: bool
) -> Ending | None:
    if "repair" not in planner.on:
        return None
    return await SecondTry(planner, work, plan).ending(plan_failed)


def _end(work: Execution, finish_reason: str, text: str) -> str:
    run = work.talk.run
    run.answer = " ".join([text, *dict.fromkeys(work.changes)]).strip()
    if finish_reason == "final_answer":
        run.messages.append(ChatMessage(role=ChatRole.ASSISTANT, content=run.answer))
    return finish_reason

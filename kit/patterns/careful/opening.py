"""How the dialogue starts: the part that is the same for every task, and then this task's own."""

from kit.llms.messages import ChatMessage, ChatRole
from kit.patterns.careful import examples, triage
from kit.patterns.careful.dialogue import as_turns
from kit.tools.call import ToolCall, ToolCallResult

PLAN_RULE = (
    "When given a question, write the function calls that answer it, one to a line, and nothing "
    "else. To pass one call's result to another, nest them. Use only the latest list of functions. "
    "If none of them can help, write NONE."
)


def opening_messages(techniques: frozenset[str]) -> list[ChatMessage]:
    """The rules and the worked examples of the techniques that are on."""
    rules, shown = [], []
    if "plans" in techniques:
        rules.append(PLAN_RULE)
        shown += examples.PLANS
    if "triage" in techniques:
        rules.append(triage.RULE)
        shown += examples.SORTS
    messages = [ChatMessage(role=ChatRole.SYSTEM, content="\n".join(rules))] if rules else []
    return [*messages, *as_turns(shown if "examples" in techniques else [])]


def split_history(
    messages: list[ChatMessage],
) -> tuple[str, str, list[tuple[ToolCall, ToolCallResult]]]:
    """What was said before the question, the question, and the calls made for it so far."""
    asked = [at for at, message in enumerate(messages) if message.role == ChatRole.USER]
    if not asked:
        raise ValueError("The messages hold no user message, so there is no task.")
    # A user message straight after results is the loop's advice, not a new question.
    at = next(n for n in reversed(asked) if n == asked[0] or messages[n - 1].role != ChatRole.TOOL)
    before = [m for m in messages[:at] if m.content]
    context = "\n".join(
        m.content if m.role == ChatRole.SYSTEM else f"Earlier, {m.role}: {m.content}"
        for m in before
    )
    calls = {call.id_: call for message in messages[at:] for call in message.tool_calls or []}
    results = [m.to_tool_call_result() for m in messages[at:] if m.tool_call_id in calls]
    return context, messages[at].content, [(calls[r.tool_call_id], r) for r in results]

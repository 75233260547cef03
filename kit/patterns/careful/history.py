"""Reads the messages that a run starts from, which may be those of an unfinished run."""

from kit.llms.messages import ChatMessage, ChatRole
from kit.tools.call import ToolCall, ToolCallResult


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

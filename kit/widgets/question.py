"""Put the model's question to a person, in a text box, while the cell waits."""

import ipywidgets

from kit.course.frontend import has_browser
from kit.widgets.markup import frame, macro
from kit.widgets.output import show
from kit.widgets.waiting import Card, wait_for_button


async def answer_by_form(question: str, seconds: float = 120) -> str | None:
    """For `kit.human_tool(...)`. With no browser, or no answer in time, it gives None."""
    if not has_browser():
        show(*_card(question, "No answer: nobody is there to ask.").values())
        return None
    field = ipywidgets.Text(description="Your answer")

    def closing(pressed: str | None) -> Card:
        answer = pressed == "Send" and field.value.strip()
        return _card(question, f"You answered: {answer}" if answer else "No answer.")

    asking = _card(question, f"Type, then press Send, within {seconds:g} s.")
    pressed = await wait_for_button(asking, field, ["Send", "Skip"], seconds, closing)
    return (field.value.strip() or None) if pressed == "Send" else None


def _card(question: str, status: str) -> Card:
    html = frame(macro("runs.html", "question", question, status))
    return {"text/plain": f"The agent asks you: {question} {status}", "text/html": html}

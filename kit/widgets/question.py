"""Put the model's question to a person, in a text box, while the cell waits."""

import asyncio
from contextlib import suppress

import ipywidgets
from IPython.display import display

from kit.course.frontend import has_browser
from kit.heartbeat import heartbeat
from kit.widgets.markup import frame, macro
from kit.widgets.output import show


async def answer_by_form(question: str, seconds: float = 120) -> str | None:
    """For `kit.human_tool(...)`. With no browser, or no answer in time, it gives None."""
    if not has_browser():
        show(*_card(question, "No answer: nobody is there to ask.").values())
        return None
    loop = asyncio.get_running_loop()
    answers: asyncio.Queue[str] = asyncio.Queue()  # Only the first counts.
    field = ipywidgets.Text(description="Your answer")
    send, skip = ipywidgets.Button(description="Send"), ipywidgets.Button(description="Skip")
    send.on_click(lambda _: loop.call_soon_threadsafe(answers.put_nowait, field.value))
    skip.on_click(lambda _: loop.call_soon_threadsafe(answers.put_nowait, ""))
    waiting = _card(question, f"Type, then press Send, within {seconds:g} s.")
    controls = ipywidgets.HBox([field, send, skip])
    box = ipywidgets.VBox([ipywidgets.HTML(waiting["text/html"]), controls])
    output = display(box._repr_mimebundle_() | waiting, raw=True, display_id=True)
    answer = ""
    try:
        with heartbeat(), suppress(TimeoutError):
            answer = (await asyncio.wait_for(answers.get(), seconds)).strip()
    finally:  # What the notebook saves is plain HTML.
        output.update(
            _card(question, f"You answered: {answer}" if answer else "No answer."), raw=True
        )
        box.close()
    return answer or None


def _card(question: str, status: str) -> dict[str, str]:
    html = frame(macro("runs.html", "question", question, status))
    return {"text/plain": f"The agent asks you: {question} {status}", "text/html": html}

"""A card with controls, which a cell waits on until a person has pressed one of its buttons."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress

import ipywidgets
from IPython.display import display

from kit.heartbeat import heartbeat

Card = dict[str, str]  # One output, by MIME type.


async def wait_for_button(
    asking: Card,
    form: ipywidgets.Widget,
    labels: Sequence[str],
    seconds: float,
    closing: Callable[[str | None], Card],
) -> str | None:
    """The label of the first button pressed, or None. `closing(label)` then replaces the card."""
    loop = asyncio.get_running_loop()
    clicks: asyncio.Queue[str] = asyncio.Queue()
    buttons = [ipywidgets.Button(description=label) for label in labels]
    for button in buttons:
        button.on_click(lambda own: loop.call_soon_threadsafe(clicks.put_nowait, own.description))
    box = ipywidgets.VBox([ipywidgets.HTML(asking["text/html"]), form, ipywidgets.HBox(buttons)])
    output = display(box._repr_mimebundle_() | asking, raw=True, display_id=True)
    pressed = None
    try:
        with heartbeat(), suppress(TimeoutError):
            pressed = await asyncio.wait_for(clicks.get(), seconds)
    finally:  # What the notebook saves is plain HTML.
        output.update(closing(pressed), raw=True)
        box.close()
    return pressed

"""Lets you write the model's replies: for a whole run, or for a request with no recording."""

import asyncio
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import ipywidgets

from kit.agents.loop import LLMAgent
from kit.llms.errors import NoRecording
from kit.llms.messages import ChatMessage, ChatRole
from kit.llms.output_schema import OutputSchema, as_json_schema
from kit.llms.responding import RespondingLLM
from kit.tools.base import AnyTool
from kit.tools.call import ToolCall
from kit.tools.registry import ToolLike
from kit.tools.schema import Schema
from kit.widgets.asking import wait_for_button
from kit.widgets.compare import Line, ending
from kit.widgets.forms import LOOK, ArgumentsForm, Problems
from kit.widgets.getting import Offer, get_while_waiting
from kit.widgets.markup import Output, call_text, frame, framed, macro
from kit.widgets.panel import Panel

PLAY, GO_LIVE, STOP, SEND = "Play the model", "Go live", "Stop", "Send reply"
WAIT_SECONDS = 600  # Long enough to install a model meanwhile.
_CHOSEN = {PLAY: "You chose to play the model.", GO_LIVE: "From here on, replies are live."}


def be_the_model(
    tools: Iterable[ToolLike], task: str, system: str | None = None, max_turns: int = 5
) -> None:
    """Run the real agent loop with you as the model. It goes on after the cell has ended."""
    Desk(tools, task, system, max_turns).show()


class Desk(Panel, RespondingLLM):
    """A view that is also its agent's backend: it shows each request, and you write the reply."""

    label = "you"
    controls_below = True

    def __init__(
        self, tools: Iterable[ToolLike], task: str, system: str | None, max_turns: int
    ) -> None:
        self._agent, self._asked = LLMAgent(self, tools, max_turns, system), task
        self._messages = self._agent.begin(task).messages
        self._reply: asyncio.Future[ChatMessage] | None = None
        self._ended = ""

    async def respond(
        self,
        messages: Sequence[ChatMessage],
        tools: Sequence[AnyTool] | None = None,
        schema: OutputSchema | None = None,
        **kwargs: Any,
    ) -> ChatMessage:
        self._messages, self._reply = list(messages), asyncio.get_running_loop().create_future()
        self.refresh()
        return await self._reply

    def picture(self) -> tuple[str, str]:
        lines = [Line.of(message) for message in self._messages]
        tools = [tool.definition for tool in self._agent.tools]
        status = "the loop is working" if self._reply and self._reply.done() else "your turn"
        if self._ended:
            status = f"The run ended: {self._ended}"
        text = "\n".join([*(f"{line.role}: {line.text}" for line in lines), self._ended])
        return text, macro("runs.html", "desk", lines, tools, status)

    def controls(self) -> ipywidgets.Widget:
        self._form = ReplyForm({t.name: t.parameters_json_schema for t in self._agent.tools})
        self._problems = Problems()
        send = ipywidgets.Button(description=SEND, button_style="primary")
        send.on_click(self._send)
        self._box = ipywidgets.VBox([self._form.box, send, self._problems.box])
        self.in_background(self._play())
        return self._box

    async def _play(self) -> None:
        try:
            result = await self._agent.run(self._asked)
            self._messages, self._ended = result.messages, ending(result)
        finally:
            self._ended = self._ended or "an error"
            self._box.layout.display = "none"

    def _send(self, _: Any) -> None:
        if not self._reply or self._reply.done():
            self._problems.show(["Your last calls are still running. Wait for their results."])
        elif not self._problems.show(self._form.problems):
            self._reply.set_result(reply := self._form.message)
            self._messages = [*self._messages, reply]
            self._form.clear()
            self.refresh()


async def choose_way_on(
    explanation: str, go_live: Callable[[], list[str]], offer: Offer | None = None
) -> bool:
    """Ask what to do without a recording; False is Stop. `go_live()` returns any problems."""
    headline, _, differences = explanation.partition("\n")
    chosen = _CHOSEN | ({offer.label: "You chose to get the model."} if offer else {})

    def card(outcome: str) -> Output:
        html = macro("runs.html", "ways_on", headline, differences, outcome, offer)
        return framed(f"{explanation}\n{outcome}".strip(), html)

    while True:  # After a download that fails or is stopped, the other ways are still open.
        pressed = await wait_for_button(
            card(""),
            ipywidgets.VBox(),
            [*chosen, STOP],
            WAIT_SECONDS,
            # After Stop, the error repeats the explanation, so the card leaves it out.
            lambda pressed: card(chosen[pressed]) if pressed in chosen else _outcome("Stopped."),
            check=lambda pressed: go_live() if pressed == GO_LIVE else [],
        )
        if not offer or pressed != offer.label:
            return pressed in chosen
        if await get_while_waiting(offer) and not go_live():
            return True


class Player(RespondingLLM):
    """A backend for a request with no recording: you write the reply, while the cell waits."""

    source = label = "you"

    async def respond(
        self,
        messages: Sequence[ChatMessage],
        tools: Sequence[AnyTool] | None = None,
        schema: OutputSchema | None = None,
        **kwargs: Any,
    ) -> ChatMessage:
        form = ReplyForm({tool.name: tool.parameters_json_schema for tool in tools or []})
        lines = [Line.of(message) for message in messages]
        if shape := kwargs.get("format") if schema is None else as_json_schema(schema):
            lines.append(Line("schema", f"Reply with JSON that fits: {json.dumps(shape)}"))
        offered = [tool.definition for tool in tools or []]
        desk = framed("You are the model.", macro("runs.html", "desk", lines, offered, "your turn"))

        def closing(pressed: str | None) -> Output:
            said = Line.of(form.message).text
            return _outcome(f"You replied, as the model: {said}" if pressed == SEND else "Stopped.")

        def check(pressed: str) -> list[str]:
            return form.problems if pressed == SEND else []

        pressed = await wait_for_button(desk, form.box, [SEND, STOP], WAIT_SECONDS, closing, check)
        if pressed != SEND:
            raise NoRecording("This request was not recorded, and you wrote no reply to it.")
        return form.message


def _outcome(text: str) -> Output:
    return framed(text, macro("runs.html", "outcome", text))


class ReplyForm:
    """A form for a reply: words, calls, or both. `schemas` has each tool's parameters."""

    def __init__(self, schemas: Mapping[str, Schema]) -> None:
        self._forms = {name: ArgumentsForm(schema) for name, schema in schemas.items()}
        self._tool = ipywidgets.Dropdown(options=list(schemas), description="Tool", **LOOK)
        self._words = ipywidgets.Textarea(description="Your words", rows=2, **LOOK)
        self._added: dict[ipywidgets.Widget, ToolCall] = {}  # Each call, by the row that shows it.
        self._rows = ipywidgets.VBox()
        parts = [self._words]
        if schemas:
            fields = ipywidgets.Stack([form.box for form in self._forms.values()], selected_index=0)
            # Linked in the browser, so the fields match the tool even while the kernel is busy.
            ipywidgets.jsdlink((self._tool, "index"), (fields, "selected_index"))
            add = ipywidgets.Button(description="Add this call")
            add.on_click(self._add)
            parts = [self._tool, fields, add, self._rows, self._words]
        self.box = ipywidgets.VBox(parts)

    @property
    def message(self) -> ChatMessage:
        """The reply as the form shows it, with any call that is filled in but not yet added."""
        calls = list(self._added.values())
        if self._forms and (call := self._call()).arguments:
            calls.append(call)
        words = self._words.value
        return ChatMessage(
            role=ChatRole.ASSISTANT, content=words, tool_calls=calls or None, source="you"
        )

    @property
    def problems(self) -> list[str]:
        """Why the reply cannot be sent yet. A wrong call can be sent: models make those too."""
        if self._words.value.strip() or self.message.tool_calls:
            return []
        return [f"Your reply is empty. Write some words{', or add a call' * bool(self._forms)}."]

    def clear(self) -> None:
        """Empty the form for the next reply."""
        self._words.value = ""
        for row in list(self._added):
            self._remove(row)
        if self._forms:
            self._clear_call()

    def _call(self) -> ToolCall:
        name = self._tool.value
        return ToolCall(tool_name=name, arguments=self._forms[name].arguments)

    def _clear_call(self) -> None:
        for field in self._forms[self._tool.value].fields.values():
            field.value = ""

    def _add(self, _: Any) -> None:
        call = self._call()
        shown = frame(macro("runs.html", "added_call", call_text(call.tool_name, call.arguments)))
        remove = ipywidgets.Button(description="Remove", layout={"flex": "none"})
        row = ipywidgets.HBox([ipywidgets.HTML(shown), remove], layout={"align_items": "center"})
        remove.on_click(lambda _: self._remove(row))
        self._added[row] = call
        self._rows.children = list(self._added)
        self._clear_call()

    def _remove(self, row: ipywidgets.Widget) -> None:
        del self._added[row]
        self._rows.children = list(self._added)

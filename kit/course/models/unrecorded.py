"""Plays back recordings, and asks the learner how to go on when a request has none."""

from collections.abc import Callable, Sequence
from typing import Any

from kit.common.errors import KitError
from kit.course.models.button import OFFER, setup_would_help
from kit.llms.base import BaseLLM
from kit.llms.errors import NoRecording
from kit.llms.messages import ChatMessage
from kit.llms.ollama import OllamaLLM
from kit.llms.output_schema import OutputSchema
from kit.llms.transport.replay import WAYS_ON
from kit.tools.base import AnyTool
from kit.widgets.be_the_model import Player, choose_way_on
from kit.widgets.output import has_browser


class RecordedLLM(OllamaLLM):
    """The recorded model in a notebook. Without a browser, it raises NoRecording as usual."""

    only_delegates = True  # Views show the model that it passes each request to.
    open_live: Callable[[], BaseLLM]
    _live: BaseLLM | None = None  # Once the learner has gone live, every request goes there.

    @property
    def label(self) -> str:
        return self._live.label if self._live else super().label

    async def respond(
        self,
        messages: Sequence[ChatMessage],
        tools: Sequence[AnyTool] | None = None,
        schema: OutputSchema | None = None,
        **kwargs: Any,
    ) -> ChatMessage:
        if self._live:
            stand_in = self._live
        elif has_browser() and any(message.source == Player.source for message in messages):
            stand_in = Player()  # No recording can follow a reply that the learner wrote.
        else:
            try:
                return await super().respond(messages, tools, schema, **kwargs)
            except NoRecording as missing:
                explanation = str(missing).removesuffix(WAYS_ON).strip()
                if not (has_browser() and await self._ask_how_to_go_on(explanation)):
                    raise
            stand_in = self._live or Player()
        return await stand_in.respond(messages, tools, schema, **kwargs)

    async def _ask_how_to_go_on(self, explanation: str) -> bool:
        offer = OFFER if setup_would_help() else None
        return await choose_way_on(explanation, self.go_live, offer)

    def go_live(self) -> list[str]:
        """Switch to a live model. Returns the problems that prevent it, if any."""
        try:
            self._live = self.open_live()
        except KitError as problem:
            return [str(problem)]
        self.source = self._live.source
        return []

"""Finding what a request repeats, since each one carries the whole conversation again."""

from dataclasses import dataclass, field

from kit.prefixes import shared_start
from kit.widgets.cards import Excerpt, Message

LONG_REPEAT = 8000  # Characters. A shorter repeat is shown again, so early requests are whole.


@dataclass
class SentMessages:
    """Every conversation so far, as a tree: conversations that begin alike share a branch."""

    message: Message | None = None
    next: dict[str, "SentMessages"] = field(default_factory=dict)


class SentText:
    """Shortens each text by the start that it shares with the one before it."""

    def __init__(self) -> None:
        self._number, self._text = 0, ""

    def excerpt(self, number: int, text: str) -> Excerpt:
        """The text of request `number`, less a long repeated start."""
        shared = shared_start(self._text, text)
        skip = shared.rfind("\n") + 1  # Whole lines only.
        excerpt = Excerpt(text[skip:], skip, self._number) if skip > LONG_REPEAT else Excerpt(text)
        self._number, self._text = number, text
        return excerpt

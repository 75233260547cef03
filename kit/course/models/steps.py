"""How setting a model up reports its progress, whether to a terminal or to a notebook."""

from collections.abc import Callable
from typing import NamedTuple


class Step(NamedTuple):
    """One line of news. With a `total`, it is a bar that has reached `done`."""

    text: str
    done: int = 0
    total: int = 0


Report = Callable[[Step], None]


def gigabytes(size: float) -> str:
    return f"{size / 1e9:.1f} GB"

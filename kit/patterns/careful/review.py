"""Technique: the answer is checked against the results, by code.

Asked to check itself, a small model agrees with itself. Code can see that a name or a number in
the answer came from nowhere, or that a result was left out.
"""

import re
from decimal import Decimal
from itertools import permutations

from kit.patterns.careful.values import all_pieces, numbers, pieces, resembles

SHORT = 4  # Words. A longer result may fairly be summed up.
MOST_OPERANDS = 30


def unsupported(answer: str, known: str) -> list[str]:
    """The names and numbers in `answer` that are not in `known`, and do not follow from it."""
    sources = all_pieces(known)
    figures = [piece for piece in sources if isinstance(piece, Decimal)] + _worked_out(known)
    # A name has a capital letter, and does not start a sentence.
    names = [word for word in re.findall(r"(?<=[\w,] )[^\W\d_]{2,}", answer) if word.istitle()]
    odd_names = [name for name in names if not all(resembles(p, sources) for p in pieces(name))]
    odd_figures = min(  # By whichever way of writing numbers leaves fewer.
        ([str(n) for n in numbers(answer, mark) if not _rounds(n, figures)] for mark in ".,"),
        key=len,
    )
    return list(dict.fromkeys(odd_names + odd_figures))


def leaves_out(answer: str, result: str) -> bool:
    """Whether `result` is a short one, and `answer` holds nothing of it."""
    said = all_pieces(answer)
    return 0 < len(pieces(result)) <= SHORT and not any(resembles(p, said) for p in pieces(result))


def _worked_out(known: str) -> list[Decimal]:
    """What one step of arithmetic can make of the latest numbers."""
    pairs = list(permutations(numbers(known)[-MOST_OPERANDS:], 2))
    return [n for a, b in pairs for n in (a + b, abs(a - b), a * b, a / (b or 1))]


def _rounds(said: Decimal, figures: list[Decimal]) -> bool:
    """Whether `said` is one of the figures, to as many decimals as it has. 3 must be exact."""
    decimals = -int(said.as_tuple().exponent)
    slack = Decimal(10) ** -decimals / 2 if decimals else 0
    return any(abs(said - figure) <= slack for figure in figures)

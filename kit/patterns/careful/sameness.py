"""Is this the same item in another form, or a different item? Code decides, not the model.

Spelling is never compared loosely: Austria is not Australia, and order 12 is not order 21.
"""

import re
from collections import Counter

from kit.patterns.careful.words import MONTHS, NUMBERS, SMALL, words

LONGEST_ABBREVIATION = 3


def same_item(old: object, new: object, labels: str = "") -> bool:
    """Whether `new` only rewrites `old`. Words of `labels`, such as "room", may come or go."""
    if all(re.fullmatch(r"-?\d+(\.\d+)?", str(value)) for value in (old, new)):
        return float(str(old)) == float(str(new))
    before, after = _parts(old), _parts(new)
    if not _same_numbers(old, _numbers(before), _numbers(after)):
        return False
    if "".join(before) == "".join(after):
        return bool(before)
    lost, gained = Counter(before) - Counter(after), Counter(after) - Counter(before)
    for short in list(gained):
        if long := next((word for word in lost if _abbreviates(short, word, str(old))), None):
            del lost[long], gained[short]
    optional = {"0", *(part for part in _parts(labels) if part.isalpha())}
    return set(lost + gained) <= optional and lost.total() < len(before)


def on_24_hours(text: str) -> str:
    def clock(time: re.Match[str]) -> str:
        return f"{int(time[1]) % 12 + 12 * (time[3] in 'pP')}:{time[2] or '00'}"

    return re.sub(r"(?i)\b(\d\d?)(?:[:.](\d\d))? ?([ap])\.?m\b\.?", clock, text)


def _parts(value: object) -> list[str]:
    found = [(NUMBERS | MONTHS).get(word, word) for word in words(on_24_hours(str(value)))]
    singular = (
        re.sub(r"(?<=[xh])es$|(?<=\w{3})s$", "", w) for w in found if w not in SMALL or len(w) == 1
    )
    return list(singular)


def _numbers(parts: list[str]) -> list[str]:
    return [part for part in parts if part.isdecimal() and part != "0"]


def _same_numbers(old: object, before: list[str], after: list[str]) -> bool:
    """Numbers keep their order. Only a date with its month in words may be turned around."""
    month = next((MONTHS[word] for word in words(old) if word in MONTHS), None)
    if month is None or sorted(before) != sorted(after):
        return before == after
    return len(after) != 3 or len(after[0]) != 4 or after[1] == month


def _abbreviates(short: str, long: str, old: str) -> bool:
    """As "km" does "kilometre". A name is never abbreviated, but a day of the week may be."""
    is_word = long in old or long.endswith("day")  # It was not written with a capital.
    fits = short.isalpha() and len(short) <= LONGEST_ABBREVIATION and len(short) < len(long)
    return is_word and fits and bool(re.match(".*".join(short), long))

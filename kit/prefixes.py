"""The start that texts share. Python 3.15 deprecates `os.path.commonprefix`, which gave it."""

from bisect import bisect_left


def shared_start(*texts: str) -> str:
    first, last = min(texts, default=""), max(texts, default="")
    size = bisect_left(range(len(first)), True, key=lambda n: not last.startswith(first[: n + 1]))
    return first[:size]

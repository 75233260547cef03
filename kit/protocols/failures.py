"""The SDKs wrap what went wrong in nested exception groups. People and models need one line."""

from kit.errors import KitError

MAX_CHARS = 8000  # Of one result: about half of what the course's model can read at once.


class ProtocolError(KitError):
    """A server cannot be started, reached or understood."""


def first_cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return " ".join((str(error) or type(error).__name__).split())[:300]

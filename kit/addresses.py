"""Which addresses are this machine's own. No proxy is used for those."""

from urllib.parse import urlsplit


def is_local(url: str) -> bool:
    return urlsplit(url).hostname in ("127.0.0.1", "localhost", "::1")

"""Sends one request, shows its traffic to the views, and retries if the server is busy."""

import asyncio
import json
import logging
import time
from collections.abc import AsyncIterator, Collection
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from typing import Any

import httpx

from kit import trace
from kit.llms.errors import ModelError
from kit.llms.transport.refusals import REFUSED, Refusal

BUSY = (429, 503, 529)  # Too many requests, unavailable, and Anthropic's "overloaded".
PAUSES = (1, 2, 4)  # Seconds before each retry, unless the server says how long.
LONGEST_PAUSE = 60
CONNECT_SECONDS = 5
PROMPT_SECONDS = 5
PATIENCE_SECONDS = 5  # After this long with no reply, views say that we are waiting.
NOTICE_SECONDS = 15  # And after this long, with no view open, one printed line says so.
WAITING = "Waiting for the model: it may be loading, or serving someone else."
REPEATS_AT_ABORT = 20  # Ollama gives up after about 30 of the same token, without saying so.
REPEAT_ERROR = "token repeat limit reached"  # A newer Ollama ends the stream with this error.


class Wire(httpx.AsyncBaseTransport):
    """Adds `additions` to the JSON body of one request, and emits what passes each way.

    It asks again if the server is busy, or refuses a setting that is `optional`. It adds each
    such refusal to `refusals`, so that later requests leave that setting out from the start.
    """

    def __init__(
        self,
        inner: httpx.AsyncBaseTransport,
        additions: dict[str, Any],
        optional: Collection[str] = (),
        refusals: list[Refusal] | None = None,
    ) -> None:
        self._inner, self._additions = inner, additions
        self._optional, self._refusals = optional, [] if refusals is None else refusals
        self._request: httpx.Request | None = None
        self.response: httpx.Response | None = None
        self.chunks: list[Any] = []

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        body = json.loads(request.content) | self._additions
        # A replay meets no refusal, so a recorder needs the request as it was first asked.
        request.extensions |= {"asked": body, "optional": self._optional}
        for known in self._refusals:
            body, _ = known.way_round(body, self._optional) or (body, "")
        response, met = await self._send(request, body), []
        while response.status_code in REFUSED:  # Each way round gives up a setting, so this ends.
            refusal = Refusal.of(body, response.content)
            if not (way := refusal.way_round(body, self._optional)):
                break
            body, refused = way
            met.append(refusal)
            trace.emit("model.retry", reason=f"The server refused {refused}", seconds=0)
            response = await self._send(request, body)
        if response.is_success:
            self._refusals += met
        return httpx.Response(response.status_code, content=self._relay(response))

    async def _send(self, request: httpx.Request, body: dict[str, Any]) -> httpx.Response:
        self._request, retries = with_body(request, body), 0
        trace.emit("model.request", url=request.url.path, body=body)
        while True:
            self.response = await self._inner.handle_async_request(self._request)
            if not self.response.is_success:
                await self.response.aread()
            if not await wait_to_retry(self.response, retries):
                return self.response
            retries += 1

    async def _relay(self, response: httpx.Response) -> AsyncIterator[bytes]:
        async for line in json_lines(response):
            try:
                self.chunks.append(json.loads(line))
            except ValueError:  # Such as a proxy's error page.
                self.chunks.append(line.decode(errors="replace"))
                yield line + b"\n"
            else:  # As ASCII, because the client also splits lines at Unicode's separators.
                if len(self.chunks) > 1 and _gave_up_repeating(self.chunks[-1]):
                    continue  # What came before it is a reply that was cut off.
                yield json.dumps(self.chunks[-1]).encode() + b"\n"
        if response.is_success and not is_whole(self.chunks):
            raise httpx.RemoteProtocolError("the reply ended early")

    async def aclose(self) -> None:
        """Hang up, which is what makes the server stop generating."""
        if self.response is not None:
            status, recorded = self.response.status_code, self.response.extensions.get("seconds")
            trace.emit(
                "model.response", status=status, chunks=self.chunks, recorded_seconds=recorded
            )
            await self.response.aclose()

    async def show_prompt(self) -> None:
        """Emit the prompt as the model saw it. Servers do not promise this, so it may not come."""
        assert self._request is not None
        with suppress(httpx.HTTPError, ModelError, TimeoutError, ValueError, KeyError, TypeError):
            async with asyncio.timeout(PROMPT_SECONDS):
                response = await self._inner.handle_async_request(prompt_request(self._request))
                rendered = json.loads(await response.aread())["_debug_info"]["rendered_template"]
            trace.emit("model.prompt", text=rendered)

    @property
    def address(self) -> str:
        """The server that was asked."""
        return self._request.url.netloc.decode() if self._request else "its address"

    @property
    def model(self) -> str:
        """The model that answered."""
        return str(self.chunks[0].get("model"))

    @property
    def replayed(self) -> bool:
        """Whether the response came from a recording."""
        return self.response is not None and "seconds" in self.response.extensions


async def report_waiting(wire: Wire) -> None:
    """Say once a second that no reply has begun, as when the server is busy with others."""
    await asyncio.sleep(waited := PATIENCE_SECONDS)
    while not wire.chunks:
        trace.emit("model.waiting", seconds=waited)
        if waited == NOTICE_SECONDS and not trace.watched():
            logging.getLogger("kit").warning(WAITING)
        await asyncio.sleep(1)
        waited += 1


def is_whole(chunks: list[Any]) -> bool:
    """Whether the server ended this stream itself, rather than dying in the middle of it."""
    if not chunks or not isinstance(chunks[-1], dict):
        return False
    choices = [choice for chunk in chunks[-2:] for choice in _choices(chunk)]
    if _gave_up_repeating(chunks[-1]) or any(choice.get("finish_reason") for choice in choices):
        return True
    tail = [_token(chunk) for chunk in chunks[-REPEATS_AT_ABORT:]]
    return bool(chunks[-1].get("done")) or (len(tail) == REPEATS_AT_ABORT and len(set(tail)) == 1)


def _choices(chunk: Any) -> list[dict[str, Any]]:
    """In OpenAI's format. Not every server sends its closing "[DONE]"."""
    return (chunk.get("choices") or []) if isinstance(chunk, dict) else []


def _gave_up_repeating(chunk: Any) -> bool:
    return isinstance(chunk, dict) and REPEAT_ERROR in str(chunk.get("error"))


def _token(chunk: dict[str, Any]) -> str:
    message = chunk.get("message") or {}
    raw = "".join(entry["token"] for entry in chunk.get("logprobs") or [])
    return str(raw or message.get("content") or message.get("thinking") or "").strip()


async def json_lines(response: httpx.Response) -> AsyncIterator[bytes]:
    """Each line of a body that is not blank. Only a line feed ends a line."""
    rest = b""
    async for data in response.aiter_bytes():
        *lines, rest = (rest + data).split(b"\n")
        for line in filter(bytes.strip, lines):
            yield line
    if rest.strip():
        yield rest


def prompt_request(request: httpx.Request) -> httpx.Request:
    """The same request, asking only for the text that the server would hand to the model."""
    body = json.loads(request.content)
    # A server that does not know the debug field generates instead, so allow it one token.
    options = body["options"] | {"num_predict": 1}
    body |= {"_debug_render_only": True, "stream": False, "options": options}
    prompt = with_body(request, body)
    prompt.extensions |= {"asked": body}
    return prompt


def with_body(request: httpx.Request, body: dict[str, Any]) -> httpx.Request:
    """A copy of `request` that carries `body`."""
    headers = {name: value for name, value in request.headers.items() if name != "content-length"}
    content = json.dumps(body).encode()
    return httpx.Request(
        request.method, request.url, headers=headers, content=content, extensions=request.extensions
    )


async def wait_to_retry(response: httpx.Response, retries: int) -> bool:
    """Wait, if `response` is worth another try after so many `retries`. Return whether it is."""
    if response.status_code not in BUSY or retries >= len(PAUSES):
        return False
    asked = retry_after(response)
    seconds = PAUSES[retries] if asked is None else asked
    if seconds > LONGEST_PAUSE:
        return False
    reason = f"The server is busy (HTTP {response.status_code})"
    trace.emit("model.retry", reason=reason, seconds=seconds)
    if not trace.watched():
        logging.getLogger("kit").warning(f"{reason}. Asking again in {seconds:.0f} s.")
    await asyncio.sleep(seconds)
    return True


def when_to_retry(response: httpx.Response | None) -> str:
    """Advice for a user, once we have given up."""
    seconds = response and retry_after(response)
    return f"It asks you to wait {seconds:.0f} s." if seconds else "Wait a moment, then try again."


def retry_after(response: httpx.Response) -> float | None:
    """The seconds that the server asks for. It gives either a number or a date."""
    value = response.headers.get("retry-after", "")
    if value.replace(".", "", 1).isdecimal():
        return float(value)
    date = parsedate_tz(value)
    return max(0, mktime_tz(date) - time.time()) if date else None


def retry_header(response: httpx.Response) -> dict[str, str]:
    """The Retry-After header, which a transport must pass on when it rewrites a response."""
    return {name: value for name, value in response.headers.items() if name == "retry-after"}


def too_slow(model: str, timeout: float) -> str:
    return (
        f"{model} did not finish within {timeout:g} seconds. If the server is only slow or "
        f"busy, allow longer: kit.connect(timeout={2 * timeout:g})."
    )


def source_label(model: str, replayed: bool) -> str:
    """Where a reply came from, as views show it."""
    return f"recorded from {model}" if replayed else f"live, {model}"

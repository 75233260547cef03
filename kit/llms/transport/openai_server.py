"""Makes one request to an OpenAI-compatible server, with a deadline, and explains any failure."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Collection
from typing import Any, TypeVar
from urllib.parse import urlsplit

import httpx
import httpx2

from kit.common.errors import KitError
from kit.llms.errors import ContextOverflow, ModelError, ServerUnavailable
from kit.llms.transport.network import for_connecting, is_local, trusted, unreachable
from kit.llms.transport.refusals import Refusal
from kit.llms.transport.replay import Replay
from kit.llms.transport.wire import (
    BUSY,
    CONNECT_SECONDS,
    Wire,
    json_lines,
    report_waiting,
    retry_header,
    too_slow,
    when_to_retry,
)

DONE = '{"done": true}'  # Stands for the stream's closing "[DONE]", which is not JSON.
SHORTEST_SECRET = 8  # A shorter key is a placeholder, such as "none", and may well be in a reply.


Client = TypeVar("Client", httpx.Client, httpx.AsyncClient)


class OpenAIServer:
    """Where requests go: to `base_url` over the network, or into `transport` if one is given."""

    def __init__(
        self,
        base_url: str,
        api_key: str | None,
        timeout: float,
        transport: httpx.AsyncBaseTransport | None,
    ) -> None:
        self.url, self.timeout = clean_url(base_url), timeout
        self.replays = isinstance(transport, Replay)
        self._transport = transport or network(base_url, api_key)
        self._refusals: list[Refusal] = []

    async def chat(
        self, body: dict[str, Any], optional: Collection[str], take: Callable[[Any], None]
    ) -> bool:
        """Send `body`, and pass `take` each chunk of the reply. Return whether it was a replay."""
        wire = Wire(self._transport, {}, optional, self._refusals)
        request = httpx.Request("POST", f"{self.url}/chat/completions", json=body)
        request.extensions["timeout"] = httpx.Timeout(None, connect=CONNECT_SECONDS).as_dict()
        waiting = asyncio.create_task(report_waiting(wire))
        try:
            async with asyncio.timeout(self.timeout):
                response = await wire.handle_async_request(request)
                if not response.is_success:
                    await response.aread()
                    raise self._refusal(body["model"], wire, response.status_code)
                async for line in json_lines(response):
                    if not isinstance(chunk := json.loads(line), dict) or chunk.get("error"):
                        raise self._refusal(body["model"], wire, None)
                    take(chunk)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            absent = f"No server answers at {self.url}. Start it, or check the URL."
            raise unreachable(error, self.url, absent) from None
        except (TimeoutError, httpx.TimeoutException):
            raise ModelError(too_slow(body["model"], self.timeout)) from None
        except (httpx.HTTPError, ValueError):
            raise ServerUnavailable(
                f"The server at {self.url} hung up, or does not speak OpenAI's chat format."
            ) from None
        finally:
            waiting.cancel()
            await wire.aclose()
        return wire.replayed

    def _refusal(self, model: str, wire: Wire, status: int | None) -> ModelError:
        server, said = f"The server at {self.url}", wire.chunks[-1] if wire.chunks else "no reason"
        for key in ("error", "message"):
            said = said.get(key, said) if isinstance(said, dict) else said
        said = str(said)[:300]
        if status in (401, 403):  # What it said may quote part of the key.
            return ServerUnavailable(f"{server} refused the key ({status}). Check KIT_API_KEY.")
        if status in BUSY:
            return ServerUnavailable(
                f"{server} is busy, or a limit is reached ({status}): {said} "
                f"{when_to_retry(wire.response)}"
            )
        if status == 404:
            return ServerUnavailable(f"{server} cannot serve {model} ({status}): {said}")
        if "context" in said and any(word in said for word in ("exceed", "length", "longer")):
            return ContextOverflow(
                f"The conversation is too long for {model} to read. Shorten the history or the "
                "tool results, or start the server with a larger context."
            )
        return ModelError(f"{server} refused the request ({status or 'while replying'}): {said}")


def clean_url(base_url: str) -> str:
    """The address, ending in /v1 if it had no path. It may hold no key: addresses get shown."""
    parts = urlsplit(for_connecting(base_url.strip()))
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise KitError(
            "A base URL starts with http:// or https://, as in http://127.0.0.1:8080/v1."
        )
    if "@" in base_url or parts.query:
        raise KitError("Leave keys and queries out of the base URL. A key goes in KIT_API_KEY.")
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/') or '/v1'}"


def clean_key(api_key: str | None) -> str:
    key = (api_key or "").strip()
    if not (key.isascii() and key.isprintable()):
        raise KitError("The API key has a line break or an unusual character in it. Copy it again.")
    return key


def network(base_url: str, api_key: str | None) -> httpx.AsyncBaseTransport:
    """A hosted API may need this machine's proxy. A local server never does."""
    return _Network(clean_key(api_key), use_proxy=not is_local(clean_url(base_url)))


def new_client(kind: type[Client], use_proxy: bool) -> Client:
    try:
        return kind(trust_env=use_proxy, verify=trusted())
    except (ImportError, ValueError, httpx.InvalidURL) as error:
        raise httpx.ProxyError(str(error).rstrip(".")) from None


class _Network(httpx.AsyncBaseTransport):
    """Adds the API key, and gives the reply as lines of JSON, which views and recordings need."""

    def __init__(self, key: str, use_proxy: bool) -> None:
        self._key, self._use_proxy = key, use_proxy

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        headers = {"content-type": "application/json"}
        if self._key:
            headers["authorization"] = f"Bearer {self._key}"
        client = new_client(httpx.AsyncClient, self._use_proxy)
        onward = httpx.Request(
            "POST",
            request.url,
            headers=headers,
            content=request.content,
            extensions=request.extensions,
        )
        try:
            response = await client.send(onward, stream=True)
        except BaseException:
            await client.aclose()
            raise
        lines = _Lines(client, response, self._key)
        return httpx.Response(response.status_code, headers=retry_header(response), stream=lines)


class _Lines(httpx.AsyncByteStream):
    def __init__(self, client: httpx.AsyncClient, response: httpx.Response, key: str) -> None:
        self._client, self._response, self._key = client, response, key

    async def __aiter__(self) -> AsyncIterator[bytes]:
        if not self._response.is_success:  # An error is one document, perhaps over many lines.
            await self._response.aread()
            yield self._line(" ".join(self._response.text.split()))
            return
        stream = httpx2.Response(  # httpx cannot parse server-sent events, and httpx2 can.
            200,
            headers={"content-type": "text/event-stream"},
            content=self._body(),
            request=httpx2.Request("POST", str(self._response.url)),
        )
        async for event in httpx2.EventSource(stream, max_event_size=None):
            yield self._line(DONE if event.data.strip() == "[DONE]" else event.data)

    async def _body(self) -> AsyncIterator[bytes]:
        async for data in self._response.aiter_bytes():
            yield data
        yield b"\n\n"  # A blank line ends an event, and some servers leave out the last one.

    def _line(self, text: str) -> bytes:
        """`text` on one line, with the key blanked out in case the server quotes it."""
        if len(self._key) >= SHORTEST_SECRET:
            for form in (self._key, json.dumps(self._key)[1:-1], self._key.replace("/", "\\/")):
                text = text.replace(form, "[key]")
        return text.replace("\n", " ").encode() + b"\n"

    async def aclose(self) -> None:
        await self._response.aclose()
        await self._client.aclose()

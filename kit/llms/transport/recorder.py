"""Pass requests on to a real server, and write down each exchange."""

import json
import time
from collections.abc import AsyncIterator
from pathlib import Path

import httpx

from kit.llms.transport.recordings import (
    Exchange,
    append_exchange,
    read_folders,
    read_recording,
    request_key,
)
from kit.llms.transport.replay import replayed
from kit.llms.transport.wire import is_whole, json_lines, prompt_request


class Recorder(httpx.AsyncBaseTransport):
    """Records `model` into `path`.

    A request that is already recorded in that folder gets its recorded reply. Replay has room for
    only one reply to a request, and all that followed was built on that one.
    """

    def __init__(self, inner: httpx.AsyncBaseTransport, path: Path, model: str) -> None:
        self._inner = inner
        self._path = path
        self._known = {e.key: e for e in read_folders([path.parent]) if e.model == model}
        own = read_recording(path) if path.exists() else []
        self._written = {exchange.key for exchange in own if exchange.model == model}

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        body = json.loads(request.content)
        if exchange := self._known.get(request_key(request.url.path, body)):
            await self._keep(exchange, request)
            return replayed(exchange)
        start = time.perf_counter()
        response = await self._inner.handle_async_request(request)
        return httpx.Response(response.status_code, stream=_Tape(self, request, response, start))

    async def _keep(self, exchange: Exchange, request: httpx.Request) -> None:
        if exchange.key in self._written:
            return
        self._known[exchange.key] = exchange
        self._written.add(exchange.key)
        append_exchange(self._path, exchange)
        if (
            exchange.status == 200
            and exchange.request.get("stream")
            and "options" in exchange.request
        ):
            # Any request may be watched in replay, so each needs its prompt. Only Ollama's has one.
            await (await self.handle_async_request(prompt_request(request))).aread()


class _Tape(httpx.AsyncByteStream):
    """A response body that is kept once it has been read to its end."""

    def __init__(
        self, recorder: Recorder, request: httpx.Request, response: httpx.Response, start: float
    ) -> None:
        self._recorder, self._request, self._response = recorder, request, response
        self._start = start

    async def __aiter__(self) -> AsyncIterator[bytes]:
        lines = []
        async for line in json_lines(self._response):
            lines.append(line)
            yield line + b"\n"
        status, body = self._response.status_code, json.loads(self._request.content)
        # A refusal of the request (400) would repeat. A crash or a missing model would not.
        if status not in (200, 400):
            return
        chunks = [json.loads(line) for line in lines]
        if status == 400 or not body.get("stream") or is_whole(chunks):
            seconds = round(time.perf_counter() - self._start, 2)
            path = self._request.url.path
            exchange = Exchange(
                path=path, request=body, status=status, chunks=chunks, seconds=seconds
            )
            await self._recorder._keep(exchange, self._request)

    async def aclose(self) -> None:
        await self._response.aclose()

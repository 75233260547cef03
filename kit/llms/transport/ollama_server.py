"""Makes one request to an Ollama server, with a deadline, and explains any failure."""

import asyncio
import json
import os
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager

import httpx
import pydantic

from kit import trace
from kit.common.errors import KitError
from kit.llms.errors import ContextOverflow, ModelError, ServerUnavailable
from kit.llms.transport.network import for_connecting, trusted, unreachable
from kit.llms.transport.refusals import Refusal
from kit.llms.transport.replay import Replay
from kit.llms.transport.wire import (
    BUSY,
    CONNECT_SECONDS,
    Wire,
    report_waiting,
    too_slow,
    when_to_retry,
)

# Importing `ollama` builds a client from the environment, which fails on a SOCKS proxy, a malformed
# OLLAMA_HOST or a missing SSL_CERT_FILE. We never use that client, so take `ollama` from here.
try:
    import ollama
except (ImportError, OSError, ValueError, httpx.InvalidURL):
    from unittest.mock import patch

    with patch.dict(os.environ, no_proxy="*", OLLAMA_HOST="", SSL_CERT_FILE=""):
        import ollama

__all__ = ["ADDRESS_ADVICE", "OllamaServer", "network", "ollama", "ollama_host"]

ADDRESS_ADVICE = "Set OLLAMA_HOST to the server's name and port alone, such as 127.0.0.1:11434."


class OllamaServer:
    """Where requests go: to `host` over the network, or into `transport` if one is given."""

    def __init__(
        self, host: str | None, timeout: float, transport: httpx.AsyncBaseTransport | None
    ) -> None:
        self.host = ollama_host(host)
        self.timeout = timeout
        self.replays = isinstance(transport, Replay)
        self._transport = transport or network()
        self._refusals: list[Refusal] = []

    @asynccontextmanager
    async def request(
        self, model: str, tools: Sequence[ollama.Tool]
    ) -> AsyncIterator[tuple[ollama.AsyncClient, Wire]]:
        """A client for one chat request, and the wire that it speaks over."""
        # The client has no way to send these. Without the last two, a conversation that is too
        # long silently loses its oldest messages, and with them the question.
        additions = {
            "tools": [tool.model_dump(exclude_none=True) for tool in tools],
            "truncate": False,
            "shift": False,
        }
        wire = Wire(self._transport, additions, ["logprobs"], self._refusals)
        limits = httpx.Timeout(self.timeout, connect=CONNECT_SECONDS)
        try:
            client = ollama.AsyncClient(self.host, timeout=limits, transport=wire, trust_env=False)
        except (ValueError, httpx.InvalidURL):
            raise KitError(f"{self.host!r} is not an address. {ADDRESS_ADVICE}") from None
        waiting = asyncio.create_task(report_waiting(wire))
        try:
            with _explained(model, wire, self.timeout):
                async with asyncio.timeout(self.timeout):
                    yield client, wire
        finally:
            waiting.cancel()
            await wire.aclose()
        if trace.watched():
            await wire.show_prompt()


def ollama_host(host: str | None = None) -> str:
    """Return `host`, else OLLAMA_HOST, else this machine. Like Ollama, ignore any quotes."""
    given = (host or os.environ.get("OLLAMA_HOST", "")).strip().strip("\"'")
    return for_connecting(given) or "127.0.0.1:11434"


def network() -> httpx.AsyncHTTPTransport:
    """No proxy, and no kept connection: one would break when the next `asyncio.run` used it."""
    return httpx.AsyncHTTPTransport(trusted(), limits=httpx.Limits(max_keepalive_connections=0))


@contextmanager
def _explained(model: str, wire: Wire, timeout: float) -> Iterator[None]:
    """Raise ModelError for any failure of the request made in this block."""
    unstick = f"run `ollama stop {model}` to unload the model, or upgrade Ollama"
    try:
        yield
    except (httpx.ConnectError, httpx.ConnectTimeout, ConnectionError) as error:
        raise unreachable(
            error,
            wire.address,
            f"No Ollama server answers at {wire.address}. Start one with `ollama serve`, or run "
            "kit.connect() again to go on without it. `kit doctor` finds other causes.",
        ) from None
    except (TimeoutError, httpx.TimeoutException):
        raise ModelError(f"{too_slow(model, timeout)} If it is stuck, {unstick}.") from None
    except ollama.ResponseError as error:
        if error.status_code in BUSY:
            raise ServerUnavailable(
                f"The server's queue is full, or a limit is reached: {error.error!s:.300}. "
                f"{when_to_retry(wire.response)}"
            ) from None
        raise _refusal(error, model, unstick) from None
    except httpx.TransportError:
        raise ServerUnavailable(
            f"The server at {wire.address} hung up before the reply was complete. It may have "
            "run out of memory or been stopped. Start it again, then repeat the request."
        ) from None
    except (json.JSONDecodeError, pydantic.ValidationError):
        if not wire.chunks:
            raise  # Nothing came back, so it is the request that is malformed.
        raise ServerUnavailable(
            f"What came from {wire.address} is not a reply from Ollama: {wire.chunks[-1]!r:.80}. "
            "Check OLLAMA_HOST with `kit doctor`."
        ) from None


def _refusal(error: ollama.ResponseError, model: str, unstick: str) -> ModelError:
    said = str(error.error).strip()[:300]
    if "context" in said and ("exceed" in said or "longer" in said):
        return ContextOverflow(
            f"The conversation is too long for {model} to read, and none of it was dropped. "
            "Shorten the history or the tool results, or allow more, as in num_ctx=8192."
        )
    if error.status_code == 404 and "model" in said:
        return ServerUnavailable(
            f"Ollama has no model named {model}. Get it: kit setup --model {model}"
        )
    if "does not support tools" in said:
        return ModelError(f"{model} cannot call tools. Get a model that can: kit setup")
    if "schema" in said:
        return ModelError(f"Ollama cannot use this schema: {said}. Simplify its types.")
    if error.status_code in (500, -1):  # -1 is an error in the middle of a stream.
        return ModelError(
            f"Ollama failed while running {model}: {said}. A malformed tool call can do this and "
            f"leave the model stuck. Before you try again, {unstick}."
        )
    return ModelError(
        f"The server refused the request ({error.status_code}): {said}. Try `kit doctor`."
    )

"""With `KIT_BASE_URL` set, chapters use that OpenAI-compatible server in place of Ollama."""

import os
from typing import TYPE_CHECKING, Any

import httpx

from kit.addresses import is_local
from kit.course.discovery import PROBE_SECONDS, NoLiveModel

if TYPE_CHECKING:
    from kit.llms.openai_compatible import OpenAICompatibleLLM


def base_url() -> str:
    return os.environ.get("KIT_BASE_URL", "").strip()


def choose_model() -> str:
    """The model that `KIT_MODEL` names, or else the server's only one."""
    from kit.llms.transport.openai_server import clean_key, clean_url

    url, key = clean_url(base_url()), clean_key(os.environ.get("KIT_API_KEY"))
    headers = {"authorization": f"Bearer {key}"} if key else {}
    try:
        listing = httpx.get(
            f"{url}/models", headers=headers, timeout=PROBE_SECONDS, trust_env=not is_local(url)
        )
    except httpx.TransportError:
        fix = "Start it, or unset KIT_BASE_URL to use Ollama."
        raise NoLiveModel(f"No server answers at {url}.", fix) from None
    if listing.status_code == 401:
        raise NoLiveModel(f"The server at {url} refused the key.", "Set KIT_API_KEY.")
    if wanted := os.environ.get("KIT_MODEL", "").strip():
        return wanted
    try:
        names = [str(model["id"]) for model in listing.json()["data"]]
    except (ValueError, LookupError, TypeError):
        names = []
    if len(names) != 1:
        offer = f"offers {', '.join(names[:10])}" if names else "lists no models"
        raise NoLiveModel(f"The server at {url} {offer}.", "Name one in KIT_MODEL.")
    return names[0]


def network() -> httpx.AsyncBaseTransport:
    from kit.llms.transport import openai_server

    return openai_server.network(base_url(), os.environ.get("KIT_API_KEY"))


def open_llm(model: str, settings: dict[str, Any]) -> "OpenAICompatibleLLM":
    from kit.llms.openai_compatible import OpenAICompatibleLLM

    return OpenAICompatibleLLM(model, base_url(), os.environ.get("KIT_API_KEY"), **settings)

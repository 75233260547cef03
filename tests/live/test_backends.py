"""The backends' contract, on the real model: through Ollama, its /v1, and llama.cpp's server."""

import re
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import ollama
import pytest

import kit
from kit.course.models import COURSE_MODEL
from tests.support.contract import Contract

KEY = "only-for-this-test"


@contextmanager
def llama_server(host):
    """`llama-server` must be on the PATH. It loads the very file that Ollama serves."""
    modelfile = ollama.Client(host, trust_env=False).show(COURSE_MODEL).modelfile
    weights = re.search(r"^FROM (.+)$", modelfile, re.MULTILINE)[1]
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    template = Path(__file__).with_name("smollm2.jinja")
    command = [
        "llama-server",
        "-m",
        weights,
        "-c",
        "2048",
        "--jinja",
        "--chat-template-file",
        template,
    ]
    command += ["--host", "127.0.0.1", "--port", str(port), "--api-key", KEY]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            for _ in range(600):
                assert process.poll() is None, "llama-server did not start"
                with suppress(httpx.TransportError):
                    if httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success:
                        break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


@pytest.fixture(scope="module", params=["ollama", "ollama /v1", "llama.cpp"])
def llm(request, real_host):
    if request.param == "ollama":
        yield kit.OllamaLLM(COURSE_MODEL, real_host)
    elif request.param == "ollama /v1":
        yield kit.OpenAICompatibleLLM(COURSE_MODEL, f"http://{real_host}/v1")
    else:
        with llama_server(real_host) as url:
            yield kit.OpenAICompatibleLLM(COURSE_MODEL, url, KEY)


class TestLive(Contract):
    @pytest.fixture
    def script(self):
        return lambda *_: None

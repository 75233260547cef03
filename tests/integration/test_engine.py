"""The real engine, with a tiny model: who can use it, and how long it lives."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import httpx
import psutil
import pytest

import kit
from kit import ChatMessage, trace
from kit.course.models import COURSE_MODEL, engine, store
from kit.course.models.discovery import choose
from kit.patterns.decoding.candidates import decode_with_mask
from tests.support.contract import Colour
from tests.support.fake_ollama import MODEL
from tests.support.tiny_model import tiny_model

HELLO = [ChatMessage(role="user", content="Hello")]
LINGER = 1
USER = f"""
import sys
from kit.course.models import engine, store
engine.LINGER_SECONDS = {LINGER}
print(*engine.Engine(*store.installed().popitem()).start(len), flush=True)
sys.stdin.read()
"""


def engines():
    """The engines of this test's own home folder."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            ours = process.cwd().startswith(str(store.home()))
            found += [process] * (ours and process.cmdline()[-1].endswith("engine_process"))
    return found


def eventually(condition):
    for _ in range(1200):
        if condition():
            return True
        time.sleep(0.05)
    return False


def install(name=COURSE_MODEL, content=None):
    store.models_folder().mkdir(parents=True, exist_ok=True)
    (file := store.models_folder() / store.plain(name)).write_bytes(content or tiny_model())
    store.remember(name, file)


@pytest.fixture(autouse=True)
def no_engine_is_left(monkeypatch, few_recordings):
    monkeypatch.setattr(engine, "LINGER_SECONDS", LINGER)
    yield
    for process in engines():
        process.kill()


@pytest.fixture
def new_user():
    users = []

    def start():
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        command = [sys.executable, "-c", USER]
        users.append(subprocess.Popen(command, text=True, start_new_session=True, **pipes))
        return users[-1]

    yield start
    for user in users:
        user.kill()
        user.communicate()


def test_users_that_start_at_once_share_one_engine_which_ends_after_the_last(new_user):
    install()
    first, second = new_user(), new_user()
    address = first.stdout.readline()
    assert address.startswith("http://127.0.0.1:") and second.stdout.readline() == address
    assert eventually(lambda: len(engines()) == 1)
    [running] = engines()
    assert not psutil.Process(first.pid).children() + psutil.Process(second.pid).children()
    os.killpg(first.pid, signal.SIGKILL)  # As Jupyter ends a kernel.
    time.sleep(2 * LINGER)
    assert new_user().communicate("")[0] == address and engines() == [running]
    second.kill()
    assert eventually(lambda: not engines())


def test_it_listens_on_loopback_and_needs_a_key_that_only_its_owner_can_read():
    install()
    _, ours = choose()
    url, key = ours.start()
    [running] = engines()
    assert {each.laddr.ip for each in running.net_connections()} == {"127.0.0.1"}
    assert key not in str(running.cmdline()) and ours.folder.stat().st_mode & 0o077 == 0
    body = {"messages": [{"role": "user", "content": "Hi"}], "prompt": "Hi", "max_tokens": 1}
    for path in ("v1/chat/completions", "completion", "apply-template"):
        for given, status in (("wrong", 401), (key, 200)):
            headers = {"authorization": f"Bearer {given}"}
            reply = httpx.post(f"{url}/{path}", json=body, headers=headers, trust_env=False)
            assert reply.status_code == status


async def test_it_takes_a_chapters_settings_and_starts_again_if_it_died(capsys, caplog):
    install()
    llm = kit.connect()
    assert "Loading" in (said := capsys.readouterr().out) and "the kit's own engine" in said
    with trace.listen_everywhere((events := []).append):
        reply = await llm.respond(HELLO, num_predict=3, num_ctx=4096, top_logprobs=2)
        await llm.respond(HELLO, num_predict=1, think=True)
    assert reply.is_cut_off and reply.usage.completion_tokens == 3
    assert reply.source == f"live, {COURSE_MODEL}"
    plain, thinking = (event.data["text"] for event in events if event.kind == "model.prompt")
    assert "Hello" in plain and "</think>" in plain and "</think>" not in thinking
    with pytest.raises(kit.ContextOverflow, match="8192"):
        await llm.complete("x" * 9000)

    def kill(event):
        if event.kind == "model.token":
            for process in engines():
                process.kill()

    with trace.listen(kill), pytest.raises(kit.ServerUnavailable, match="starts again"):
        await llm.respond(HELLO, num_predict=8000)
    assert eventually(lambda: not engines())
    assert (await llm.respond(HELLO, num_predict=3)).content == reply.content
    assert "Loading" in caplog.text


async def test_a_schema_hides_no_token():
    install()
    llm, rules = kit.connect(), ChatMessage(role="system", content="Be brief.")
    fence = [["`", 100]]  # The model would love to open a code fence.
    with trace.listen_everywhere((events := []).append):
        reply = await llm.respond(
            [rules, *HELLO], schema=Colour, top_logprobs=2, num_predict=9, logit_bias=fence
        )
    [prompt] = (event.data["text"] for event in events if event.kind == "model.prompt")
    assert "Be brief." in prompt
    assert reply.content.startswith("{") and len(reply.content) == 9
    assert (await decode_with_mask(llm, "Hi", Colour))[0].chosen.token == "{"


async def test_a_model_of_another_kind_keeps_its_own_template():
    install("gguf:other", tiny_model("llama"))
    with trace.listen_everywhere((events := []).append):
        await kit.connect().respond(HELLO, num_predict=1)
    assert [event.data["text"] for event in events if event.kind == "model.prompt"] == ["[Hello]"]


def test_a_model_that_will_not_load_leaves_replay_working(capsys):
    install(content=tiny_model()[:-5000])
    assert kit.connect().source == "recorded"
    assert f"could not load {COURSE_MODEL}" in capsys.readouterr().out
    with pytest.raises(kit.ServerUnavailable, match=r"log\.txt"):
        kit.connect("live")


def test_ollama_comes_first_if_it_has_a_usable_model(server, monkeypatch):
    install()
    assert choose() == (MODEL, None)
    server.models = {MODEL: ["completion"]}
    assert choose()[0] == COURSE_MODEL and choose()[1]
    monkeypatch.setenv("KIT_MODEL", "absent")
    with pytest.raises(kit.KitError, match=f"The engine has {COURSE_MODEL}, but not absent"):
        choose()


def test_replaying_recording_and_grading_never_start_it(monkeypatch):
    install()
    assert kit.connect("replay").source == "recorded"
    with pytest.raises(kit.KitError, match="Ollama's format"):
        kit.connect("record")
    monkeypatch.setenv("KIT_GRADING", "1")
    assert kit.connect("auto").source == "recorded" and not (store.home() / "engines").exists()

"""`kit setup` for the course's model: the download, a user's own file, and what can go wrong."""

import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest

import kit
from kit.course.models import COURSE_MODEL, SMALL_MODEL, download, engine, setup, store, weights
from kit.course.models.discovery import choose
from kit.llms.openai_compatible import DEFAULTS
from tests.integration.test_engine import eventually, install, no_engine_is_left  # noqa: F401
from tests.integration.test_model_setup import ROUND_TRIP, TOOLS, command
from tests.support.tiny_model import tiny_model


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(download, "PAUSES", (0, 0))
    monkeypatch.setitem(DEFAULTS, "max_tokens", 4)  # The tiny model never stops by itself.


@pytest.fixture
def no_trial(monkeypatch):
    """The tiny model loads, but it cannot call a tool."""
    monkeypatch.setattr(setup, "try_round_trip", lambda llm: f"Skipped for {type(llm).__name__}.")


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "My Modèl (1).gguf").write_bytes(tiny_model())
    return path


def failure(*arguments):
    error = command("setup", *arguments).exception
    assert isinstance(error, kit.KitError) and kit.connect().source == "recorded"
    return str(error)


def test_with_no_ollama_it_says_the_size_downloads_once_and_goes_live(hub, no_trial):
    hub.cuts = [1000, 2000, 0, 3000]
    output = command("setup").output
    assert output.index("a download of") < output.index("100%") < output.index("for EngineLLM")
    assert hub.starts == [0, 1000, 3000, 3000, 6000]
    assert store.installed()[COURSE_MODEL].read_bytes() == hub.content
    assert command("setup", "--course-model").exit_code == 0 and len(hub.starts) == 5
    assert kit.connect().label == f"live, {COURSE_MODEL}"


def test_ollama_gets_it_with_our_template_and_keeps_its_earlier_model(hub, server):
    server.models, server.replies = {SMALL_MODEL: TOOLS}, list(ROUND_TRIP)
    assert "round trip worked" in command("setup").output
    assert choose() == (COURSE_MODEL, None) and SMALL_MODEL in server.models
    assert [*server.blobs.values()] == [hub.content] and not [*store.models_folder().iterdir()]
    assert server.created[0]["template"] == store.template(COURSE_MODEL, "template")


def test_an_ollama_that_cannot_run_it_is_left_as_it_was(hub, server, monkeypatch):
    server.models, server.replies = {SMALL_MODEL: TOOLS}, [(500, {"error": "unknown architecture"})]
    result = command("setup")
    assert "unknown architecture" in result.output and "Loading" in result.output
    assert result.exit_code and choose() == (SMALL_MODEL, None)


def test_a_download_carries_on_after_ctrl_c_and_after_the_network_goes(hub, no_trial):
    hub.cuts = [50_000]
    hub.flowing.clear()
    with subprocess.Popen([sys.executable, "-m", "kit", "setup"], stderr=subprocess.PIPE) as run:
        assert eventually(lambda: any(p.stat().st_size for p in store.home().rglob("*.part")))
        run.send_signal(signal.SIGINT)
        assert b"carry on" in run.communicate()[1] and run.returncode == 130
    hub.flowing.set()
    hub.cuts = [0, 0, 0]
    assert "carries on from where it stopped" in failure()
    assert "is here already" in command("setup").output and 0 < hub.starts[-1] <= 50_000
    assert store.installed()[COURSE_MODEL].read_bytes() == hub.content


def test_a_server_that_ignores_ranges_still_gives_a_whole_file(hub, no_trial):
    hub.cuts, hub.takes_ranges = [1000], False
    assert command("setup").exit_code == 0
    assert store.installed()[COURSE_MODEL].read_bytes() == hub.content


def test_a_damaged_download_is_deleted(hub):
    hub.content = hub.content[::-1]
    assert "damaged" in failure() and not [*store.models_folder().iterdir()]


def test_a_model_that_was_damaged_later_is_fetched_again(hub, no_trial):
    install(content=tiny_model()[:-5000])
    assert command("setup").exit_code == 0
    assert store.installed()[COURSE_MODEL].read_bytes() == hub.content


def test_too_little_room_is_found_before_the_download(hub, monkeypatch):
    hub.size = 1_900_000_000
    memory = SimpleNamespace(total=2e9, available=1e9)
    monkeypatch.setattr(weights.psutil, "virtual_memory", lambda: memory)
    monkeypatch.setattr(weights.shutil, "disk_usage", lambda _: SimpleNamespace(free=1e9))
    assert "needs 3.4 GB of memory, and this machine has 2.0 GB" in failure()
    memory.total = 8e9
    assert "needs 1.9 GB of disk" in failure() and not hub.starts
    assert "only 1.0 GB is free" in command("setup").output


def test_no_hub_no_engine_and_no_folder_are_each_named(monkeypatch, dead_host, file):
    monkeypatch.setenv("HF_ENDPOINT", f"http://{dead_host}")
    assert "kit setup --gguf FILE" in failure()
    monkeypatch.setenv("KIT_HOME", str(file))
    assert "set KIT_HOME" in failure()
    monkeypatch.setattr(engine, "is_available", lambda: False)
    assert "macOS 13" in (said := failure()) and "Install Ollama" in said


@pytest.mark.parametrize("same_disk", [True, False])
def test_a_given_file_needs_no_hub_and_may_then_be_taken_away(
    hub, file, no_trial, monkeypatch, same_disk
):
    if not same_disk:
        monkeypatch.setattr(weights.os, "link", lambda *_: open(file / "no such file"))  # noqa: SIM115
    for _ in range(2):
        assert command("setup", "--gguf", str(file)).exit_code == 0
    file.unlink()
    assert kit.connect().label == f"live, {COURSE_MODEL}" and not hub.starts
    assert len([*store.models_folder().iterdir()]) == 1


def test_a_given_file_goes_to_ollama_and_stays_where_it_is(server, file):
    server.replies += ROUND_TRIP
    assert command("setup", "--gguf", str(file)).exit_code == 0
    assert choose() == (COURSE_MODEL, None) and [*server.blobs.values()] == [file.read_bytes()]


def test_another_architecture_has_its_own_name_and_none_of_our_template(server, file, no_trial):
    file.write_bytes(tiny_model("llama"))
    server.models = {}
    assert "gguf:my-mod-l-1 is ready" in command("setup", "--gguf", str(file)).output
    assert "template" not in server.created[0] and choose()[0] == "gguf:my-mod-l-1"


def test_a_file_that_fails_its_trial_replaces_nothing(file):
    assert "round trip failed" in failure("--gguf", str(file))
    install()
    before = store.installed()
    assert command("setup", "--gguf", str(file)).exit_code
    assert store.installed() == before and [*store.models_folder().iterdir()] == [*before.values()]


@pytest.mark.parametrize("size", [4, 20, 3000, 20_000, -1])
def test_a_file_that_is_cut_short_is_named(file, size):
    file.write_bytes(tiny_model()[:size])
    assert "cut short" in failure("--gguf", str(file))


def test_what_is_no_gguf_file_is_named(file):
    for content in (b"", b"<!doctype html>"):
        file.write_bytes(content)
        assert "not a GGUF file" in failure("--gguf", str(file))
    for path in (file.parent, file.with_name("absent")):
        assert "Cannot read" in failure("--gguf", str(path))

"""Choosing a model, and `kit setup` and `kit doctor`, against a mock server."""

import asyncio

import pytest
from typer.testing import CliRunner

import kit
from kit.cli import app
from kit.course.models import COURSE_MODEL, RECOMMENDED_MODEL, SMALL_MODEL, doctor
from kit.course.models.doctor import QUESTION
from kit.examples.hailstone import hailstone_step
from tests.support import fake_openai
from tests.support.fake_ollama import MODEL, calls, says

TOOLS = ["completion", "tools"]
ROUND_TRIP = [calls("hailstone_step", x=3), says("It is 10.")]


@pytest.fixture
def server(server, few_recordings):
    return server


def command(*arguments):
    return CliRunner().invoke(app, arguments)


def test_with_no_server_it_replays_and_says_why(capsys, dead_host):
    assert kit.connect().label.startswith("recorded from kit-smollm")
    assert f"No Ollama server answers at {dead_host}" in capsys.readouterr().out
    with pytest.raises(kit.KitError, match="needs no Ollama: kit setup"):
        kit.connect("live")


def test_the_choice_of_model(server, monkeypatch):
    server.models = {"big:cloud": TOOLS, "plain:1b": ["completion"]}
    assert kit.connect().source == "recorded"
    for better in (MODEL, SMALL_MODEL, RECOMMENDED_MODEL, COURSE_MODEL):
        server.models[better] = TOOLS
        assert kit.connect().label == f"live, {better}"
    monkeypatch.setenv("KIT_MODEL", "plain:1b")
    assert kit.connect().model == "plain:1b"
    monkeypatch.setenv("KIT_MODE", "replay")
    assert kit.connect().source == "recorded"
    monkeypatch.setenv("KIT_MODE", "replya")
    with pytest.raises(kit.KitError, match="auto, live, replay, record"):
        kit.connect()


def test_setup_pulls_a_named_model_with_a_bar(server):
    server.models, server.library = {}, {RECOMMENDED_MODEL: TOOLS}
    server.replies += ROUND_TRIP
    result = command("setup", "--model", RECOMMENDED_MODEL)
    assert result.exit_code == 0 and "round trip worked" in result.output
    assert "pulling [a1]" in result.output and "100%" in result.output
    assert kit.connect().model == RECOMMENDED_MODEL


def test_setup_names_each_failure(server, dead_host, monkeypatch):
    server.library = {"plain:1b": ["completion"]}
    assert "Check the name" in str(command("setup", "--model", "absent").exception)
    assert "Choose one" in str(command("setup", "--course-model", "--gguf", "a").exception)
    assert "cannot call tools" in str(command("setup", "--model", "plain:1b").exception)
    monkeypatch.setenv("OLLAMA_HOST", dead_host)
    assert "Install Ollama" in str(command("setup", "--model", RECOMMENDED_MODEL).exception)


@pytest.mark.parametrize(
    "models, settings, code, expected",
    [
        ({MODEL: TOOLS}, {}, 0, f"{MODEL} can call tools"),
        ({}, {}, 1, "it has no model.\n        Get one: kit setup"),
        ({MODEL: []}, {}, 1, f"can call tools: {MODEL}.\n        Get one that can: kit setup"),
        ({MODEL: []}, {"KIT_MODEL": MODEL}, 1, "which cannot call tools"),
        ({MODEL: TOOLS}, {"KIT_MODEL": "gone"}, 1, "kit setup --model gone"),
        ({MODEL: TOOLS}, {"KIT_MODE": "replay"}, 1, "unset KIT_MODE"),
        ({MODEL: TOOLS}, {"OLLAMA_HOST": "{dead}"}, 1, "ollama serve"),
        ({MODEL: TOOLS}, {"OLLAMA_HOST": "{host}/v1"}, 1, "is not Ollama"),
        ({MODEL: TOOLS}, {"http_proxy": "http://{dead}", "no_proxy": "x"}, 0, "NO_PROXY=127.0.0.1"),
    ],
)
def test_doctor_names_the_cause_and_the_fix(
    server, dead_host, monkeypatch, models, settings, code, expected
):
    server.models, server.replies = models, list(ROUND_TRIP)
    for name, value in settings.items():
        monkeypatch.setenv(name, value.format(dead=dead_host, host=server.host))
    result = command("doctor")
    assert expected in result.output
    assert result.exit_code == code


def test_doctor_finds_an_old_kernel(server, monkeypatch):
    server.replies += ROUND_TRIP
    monkeypatch.setattr(doctor.metadata, "version", lambda _: "6.31.0")
    assert 'pip install "ipykernel>=7.4"' in command("doctor").output


@pytest.mark.parametrize("arguments", [["doctor"], ["setup", "--model", MODEL]])
async def test_the_round_trip_is_made_as_a_chapter_makes_it(server, arguments):
    server.replies += ROUND_TRIP * 2
    assert (await asyncio.to_thread(command, *arguments)).exit_code == 0
    await kit.LLMAgent(kit.connect(), [hailstone_step]).run(QUESTION)
    assert server.requests[:2] == server.requests[2:]


@pytest.mark.parametrize(
    "replies, cause",
    [
        ([(400, {"error": "tools are off"})], "tools are off"),
        ([ROUND_TRIP[0], (400, {"error": "no such role: tool"})], "no such role"),
        ([says("It is 10.")], "made no call"),
        ([calls("hailstone_step"), says("Sorry.")], "could not be run"),
        ([says("Hm", reason="length")], "length limit"),
        ([ROUND_TRIP[0]] * 3, "max_turns"),
    ],
)
def test_nothing_is_green_when_the_round_trip_fails(server, monkeypatch, replies, cause):
    server.RequestHandlerClass, server.replies = fake_openai.Handler, replies * 3
    assert cause in str(command("setup", "--model", MODEL).exception)
    for base_url in ("", f"http://{server.host}"):
        monkeypatch.setenv("KIT_BASE_URL", base_url)
        result = command("doctor")
        assert result.exit_code == 1 and cause in result.output

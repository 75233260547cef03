"""A workspace from the release replays its own model, after the course has moved to another."""

import json
import shutil
from pathlib import Path

import pytest

import kit
from kit.course.models import COURSE_MODEL, SMALL_MODEL
from kit.course.models.playlist import RECORDED_FROM
from kit.course.workspace.files import init_workspace
from kit.llms.transport.recordings import append_exchange, read_recording
from tests.support.fake_ollama import says
from tests.support.notebooks import code

RELEASED = Path(__file__).parents[1] / "released" / "b80bcc1" / "recording.jsonl"
RECORDING = "notebooks/recordings/01_agents.jsonl"


class Offered(kit.BaseTool):
    """A tool exactly as the recorded request offered it."""

    name = description = parameters_json_schema = __call__ = None

    def __init__(self, offered):
        self.name, self.description, self.parameters_json_schema = offered.values()


def write_chapter(path, source, **metadata):
    path.parent.mkdir(parents=True, exist_ok=True)
    notebook = {"cells": [code(source)], "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}
    path.write_text(json.dumps(notebook))


def mock_recording(path, model):
    """The release's first request, with a scripted reply that is marked as from `model`."""
    first = read_recording(RELEASED)[0]
    chunks = [{"model": model} | chunk for chunk in says("Another reply.")]
    changes = {"request": first.request | {"model": model}, "chunks": chunks}
    append_exchange(path, first.model_copy(update=changes))


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """Made from an old course. The installed one has another reply to the same request."""
    old, new, root = tmp_path / "old", tmp_path / "new", tmp_path / "workspace"
    write_chapter(old / "notebooks/01_agents.ipynb", "old")
    write_chapter(new / "notebooks/01_agents.ipynb", "new", **{RECORDED_FROM: COURSE_MODEL})
    (old / RECORDING).parent.mkdir()
    shutil.copy(RELEASED, old / RECORDING)
    mock_recording(new / RECORDING, COURSE_MODEL)
    for course in (old, new):
        (course / "exercises").mkdir()
    init_workspace(root, old)
    monkeypatch.setenv("KIT_COURSE", str(new))
    monkeypatch.chdir(root / "notebooks")
    return root


@pytest.fixture
def answers(monkeypatch, capsys):
    asked = read_recording(RELEASED)[0].request
    tools = [Offered(tool["function"]) for tool in asked["tools"]]

    async def model_that_answers_in(notebook):
        monkeypatch.setenv("JPY_SESSION_NAME", notebook)
        llm = kit.connect("replay")
        _, reply = await llm.chat(asked["messages"][0]["content"], tools=tools)
        model = reply.source.removeprefix("recorded from ")
        assert (reply.content == "Another reply.") == (model != SMALL_MODEL)
        assert model in llm.model and f"from {llm.model}, played" in capsys.readouterr().out
        return model, llm.model == model

    return model_that_answers_in


@pytest.mark.parametrize("notebook", ["01_agents.ipynb", "scratch.ipynb", ""])
async def test_a_released_workspace_replays_its_own_recordings(workspace, answers, notebook):
    assert await answers(notebook) == (SMALL_MODEL, True)


async def test_after_an_update_each_version_of_a_chapter_gets_its_own_model(workspace, answers):
    write_chapter(Path("01_agents.ipynb"), "old, and edited")
    shutil.copy("01_agents.ipynb", "01_agents-Copy1.ipynb")
    for _ in range(2):
        init_workspace(workspace, workspace.with_name("new"))
    assert await answers("01_agents.ipynb") == (SMALL_MODEL, True)
    assert await answers("01_agents-Copy1.ipynb") == (SMALL_MODEL, True)
    assert await answers("01_agents.new.ipynb") == (COURSE_MODEL, True)
    assert await answers("scratch.ipynb") == (COURSE_MODEL, False)
    Path("01_agents.new.ipynb").replace("01_agents.ipynb")
    assert await answers("01_agents.ipynb") == (COURSE_MODEL, True)


async def test_an_untouched_chapter_moves_on_and_a_learners_recording_wins(workspace, answers):
    init_workspace(workspace, workspace.with_name("new"))
    assert await answers("01_agents.ipynb") == (COURSE_MODEL, True)
    mock_recording(Path("recordings/mine.jsonl"), "mine:1b")
    assert await answers("01_agents.ipynb") == ("mine:1b", False)


async def test_a_request_that_only_the_new_model_was_asked_is_answered_under_its_name(workspace):
    first = read_recording(workspace.with_name("new") / RECORDING)[0]
    first.request["messages"][0]["content"] = "Another prompt."
    tools = [Offered(tool["function"]) for tool in first.request["tools"]]
    append_exchange(workspace.with_name("new") / RECORDING, first)
    _, reply = await kit.connect("replay").chat("Another prompt.", tools=tools)
    assert reply.source == f"recorded from {COURSE_MODEL}"

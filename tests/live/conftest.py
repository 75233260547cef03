import pytest

import kit
from kit.course.models import SMALL_MODEL


@pytest.fixture
def llm(real_host, monkeypatch):
    """The small model on a real server. Without one this fails; it never skips."""
    monkeypatch.setenv("OLLAMA_HOST", real_host)
    monkeypatch.setenv("KIT_MODEL", SMALL_MODEL)
    return kit.connect("live")

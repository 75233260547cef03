import os

import pytest

from tests.support.fake_hub import FakeHub
from tests.support.fake_ollama import FakeOllama
from tests.support.lab import Lab, chromium


@pytest.fixture(scope="session")
def mock():
    """The server that JupyterLab's kernels find. It has no model until a test gives it one."""
    with FakeOllama() as fake:
        yield fake


@pytest.fixture(scope="session")
def lab_hub():
    """The huggingface.co that JupyterLab's kernels find."""
    with FakeHub() as fake:
        yield fake


@pytest.fixture(scope="session")
def lab(tmp_path_factory, mock, lab_hub):
    env = os.environ | {"HF_ENDPOINT": lab_hub.url}
    running = Lab(tmp_path_factory.mktemp("lab"), mock.host, env=env)
    yield running
    running.stop()


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser, lab, mock):
    mock.models, mock.replies = {}, []
    opened = browser.new_page(viewport={"width": 1280, "height": 1400})
    yield opened
    opened.close()
    lab.end_kernels()

"""The committed course, installed outside the checkout in each way that a user might.

Each way has one more oddity of users' machines. These tests download packages.
"""

import os
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.support.lab import Lab, Notebook, chromium
from tests.support.mess import read_csv
from tests.support.notebooks import CHAPTERS, ROOT

ASCII = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
WAYS = {  # The installer, the source, the folder, other packages, and the environment.
    "uv-wheel-odd-path": ("uv", "wheel", "Zoë's 课程 (new)", [], {}),
    "pip-git-ascii-locale": ("pip", "git", "course", [], ASCII),
    "pip-wheel-notebook-7": ("pip", "wheel", "course", ["notebook>=7,<8"], {}),
    "uv-git": ("uv", "git", "course", [], {}),
}
CLEAN = {k: v for k, v in os.environ.items() if not k.startswith(("PYTEST", "PYTHON", "VIRTUAL"))}
UV = [sys.executable, "-m", "uv"]


class Machine:
    def __init__(self, folder, settings):
        self.folder, self.env = folder, CLEAN | settings
        self.python, self.kit = (folder / "venv" / "bin" / name for name in ("python", "kit"))

    def run(self, *command, inside=".", code=0):
        options = {"encoding": "utf-8", "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run(command, cwd=self.folder / inside, env=self.env, **options)
        assert done.returncode == code and "Traceback" not in done.stdout, done.stdout[-3000:]
        return done.stdout


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    subprocess.run(["git", "clone", "-q", ROOT, folder / "clone"], check=True)
    subprocess.run([*UV, "build", "-q", "--wheel", "-o", folder, folder / "clone"], check=True)
    return {"wheel": next(folder.glob("*.whl")), "git": f"git+{(folder / 'clone').as_uri()}"}


@pytest.fixture(scope="module", params=WAYS)
def machine(request, sources, tmp_path_factory, dead_host):
    installer, source, name, others, settings = WAYS[request.param]
    made = Machine(tmp_path_factory.mktemp("home") / name, settings | {"OLLAMA_HOST": dead_host})
    made.folder.mkdir()
    if installer == "uv":
        made.run(*UV, "venv", "--python", sys.executable, "venv")
        made.run(*UV, "pip", "install", "--python", "venv", sources[source], *others)
    else:
        made.run(sys.executable, "-m", "venv", "venv")
        made.run(made.python, "-m", "pip", "install", sources[source], *others)
    made.run(made.kit, "init", "workspace")
    yield made
    shutil.rmtree(made.folder / "venv")  # Half a gigabyte.


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_chapter_replays(machine, path):
    nbval = [machine.python, "-m", "pytest", "--nbval-lax", "--nbval-current-env", path.name]
    assert " passed" in machine.run(*nbval, inside="workspace/notebooks")


def test_check_grade_and_ask(machine):
    solved = machine.folder / "workspace" / "solutions" / "01_agents.ipynb"
    blank = machine.run(
        machine.kit, "check", "exercises/01_agents.ipynb", inside="workspace", code=1
    )
    assert "0 of 2 points" in blank
    assert "2 of 2 points" in machine.run(machine.kit, "check", solved, inside="workspace")
    (machine.folder / "class").mkdir()
    shutil.copy(solved, machine.folder / "class" / "Zoë 李.ipynb")
    machine.run(machine.kit, "grade", "class", "--out", "marks")
    assert read_csv(machine.folder / "marks" / "grades.csv")[0]["total"] == "2"
    assert "Answer: " in machine.run(machine.kit, "ask")
    assert "PROBLEM" in machine.run(machine.kit, "doctor", inside="workspace", code=1)


def test_a_chapter_draws_its_views_in_the_browser(machine):
    lab = Lab(machine.folder, machine.env["OLLAMA_HOST"], machine.python, machine.env)
    try:
        with chromium() as browser:
            page = browser.new_page(viewport={"width": 1280, "height": 20_000})
            path = "notebooks/02_tools.ipynb"
            if machine.kit.with_name("jupyter-notebook").exists():
                page.goto(f"{lab.url}/notebooks/{path}?token={lab.token}")
                chapter = Notebook(page, path)
            else:
                chapter = lab.open(page, path)
            chapter.command("notebook:clear-all-cell-outputs")
            expect(page.locator(".jp-OutputArea-output")).to_have_count(0)
            chapter.run_all()
            chapter.wait_until_done()
            expect(page.get_by_role("slider").first).to_be_visible()
            broken = ".jupyter-widgets-error-widget, [data-mime-type$='jupyter.stderr']"
            expect(page.locator(broken)).to_have_count(0)
    finally:
        lab.stop()

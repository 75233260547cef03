"""Real JupyterLab, started by `kit lab`, and a notebook in it as a user's hands work it."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager

import httpx
import nbformat
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)


@contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        # With no system Chromium this uses Playwright's own, or fails saying how to get it.
        browser = playwright.chromium.launch(executable_path=path, args=["--no-sandbox"])
        yield browser
        browser.close()


def type_into(box, text, delay=0):
    """Replace what a field holds, key by key. `fill` is one change, which hides lost keys."""
    box.click()
    box.press("ControlOrMeta+a")
    box.press("Backspace")
    box.press_sequentially(text, delay=delay)


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def field(within, label):
    return within.get_by_label(label, exact=True)


class Lab:
    def __init__(self, folder, ollama_host, python=sys.executable, env=os.environ):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.workspace, self.token = folder / "workspace", uuid.uuid4().hex
        self.url = f"http://127.0.0.1:{port}"
        env = {k: v for k, v in env.items() if not k.startswith(("PYTEST", "KIT_"))}
        env |= {f"JUPYTER_{kind}_DIR": str(folder / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
        env["KIT_HOME"] = str(folder / "home")
        options = [
            *("--no-browser", f"--port={port}", "--ip=127.0.0.1"),
            f"--IdentityProvider.token={self.token}",
            "--LabApp.expose_app_in_browser=True",
            "--JupyterNotebookApp.expose_app_in_browser=True",
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ]
        with (folder / "lab.log").open("w") as log:
            self._process = subprocess.Popen(
                [python, "-m", "kit", "lab", str(self.workspace), *options],
                env=env | {"OLLAMA_HOST": ollama_host},
                cwd=folder,
                stdout=log,
                stderr=log,
            )
        for _ in range(600):
            try:
                self.api("GET", "status")
                return
            except httpx.TransportError:
                time.sleep(0.1)
        self.stop()
        raise RuntimeError((folder / "lab.log").read_text())

    def api(self, method, path):
        url = f"{self.url}/api/{path}?token={self.token}"
        # The address is plain HTTP, so loading certificates for each request would be wasted.
        return httpx.request(method, url, trust_env=False, timeout=30, verify=False)

    def end_kernels(self):
        for session in self.api("GET", "sessions").json():
            self.api("DELETE", f"sessions/{session['id']}")

    def stop(self):
        self._process.send_signal(signal.SIGTERM)
        self._process.wait(30)

    def open(self, page, path):
        page.goto(f"{self.url}/lab/workspaces/{uuid.uuid4().hex}/tree/{path}?token={self.token}")
        return Notebook(page, path)

    def new(self, page, *sources):
        path = f"notebooks/{uuid.uuid4().hex}.ipynb"
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        cells = list(map(nbformat.v4.new_code_cell, sources))
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, self.workspace / path)
        return self.open(page, path)


class Notebook:
    def __init__(self, page, path):
        self.page, self.path = page, path
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
            " === 'idle'",
            timeout=90_000,
        )
        self.cells = page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .jp-CodeCell")

    def command(self, name, **arguments):
        """Start a JupyterLab command, without waiting for it to end."""
        self.page.evaluate("([n, a]) => { jupyterapp.commands.execute(n, a) }", [name, arguments])

    def run_all(self):
        self.command("notebook:run-all-cells")

    def run_cell(self, index):
        self.page.evaluate(f"jupyterapp.shell.currentWidget.content.activeCellIndex = {index}")
        self.command("notebook:run-cell")

    def prompt(self, index):
        return self.cells.nth(index).locator(".jp-InputPrompt")

    def output(self, index):
        return self.cells.nth(index).locator(".jp-OutputArea")

    def wait_until_done(self):
        self.page.wait_for_function(
            """() => [...jupyterapp.shell.currentWidget.content.model.cells]
                .every(cell => cell.type !== 'code' || cell.executionCount !== null)""",
            timeout=600_000,
            polling=500,
        )

    def save(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.context.save()")

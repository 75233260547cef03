"""A mock of huggingface.co with one file. Like the real one, it redirects to the bytes."""

import hashlib
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.tiny_model import tiny_model

PATH = "/ggml-org/SmolLM3-3B-GGUF/resolve/main/SmolLM3-Q4_K_M.gguf"


class FakeHub(ThreadingHTTPServer):
    """Each download is cut after the next of `cuts` bytes, once `flowing` is set."""

    daemon_threads = True

    def __init__(self, content=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.content = content or tiny_model()
        self.size, self.sha256 = len(self.content), hashlib.sha256(self.content).hexdigest()
        self.cuts, self.starts, self.takes_ranges = [], [], True
        self.flowing = threading.Event()
        self.flowing.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.flowing.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub = self.server
        about = {"x-linked-size": hub.size, "x-linked-etag": f'"{hub.sha256}"'}
        elsewhere = f"http://localhost:{hub.server_port}/bytes"
        self.begin(302 if self.path == PATH else 404, about | {"location": elsewhere})

    def do_GET(self):
        hub = self.server
        if self.path != "/bytes":
            return self.do_HEAD()
        start = int(self.headers.get("range", "bytes=0-")[6:-1]) * hub.takes_ranges
        hub.starts.append(start)
        rest = memoryview(hub.content)[start:]
        self.begin(206 if hub.takes_ranges else 200, {"content-length": len(rest)})
        with suppress(ConnectionError):
            self.wfile.write(rest[: hub.cuts.pop(0)] if hub.cuts else rest)
            hub.flowing.wait(120)

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_):
        pass

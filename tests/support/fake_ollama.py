"""A mock of Ollama's HTTP interface, over a real keep-alive socket. Its replies are scripted."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODEL = "mock:1b"
DIE = object()  # In a reply: drop the connection here.


def token(text, hidden=False):
    """A chunk. The server hides the text of a call, which then shows only in the logprobs."""
    message = {"role": "assistant", "content": "" if hidden else text}
    return {"message": message, "done": False, "logprobs": [{"token": text, "logprob": -0.1}]}


def done(reason="stop"):
    message = {"role": "assistant", "content": ""}
    counts = {"prompt_eval_count": 11, "eval_count": 7}
    return {"message": message, "done": True, "done_reason": reason, **counts}


def says(*pieces, reason="stop"):
    return [*map(token, pieces), done(reason)]


def calls(name, /, **arguments):
    call = {"function": {"name": name, "arguments": arguments}}
    message = {"role": "assistant", "content": "", "tool_calls": [call]}
    return [{"message": message, "done": False}, done()]


class FakeOllama(ThreadingHTTPServer):
    """Each of `replies` is a list of chunks or (status, body[, headers]). An Event in a list waits.

    `refuses` is given each request first, and may answer in the script's place.
    """

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.models = {MODEL: ["completion", "tools"]}
        self.library = {}
        self.replies = []
        self.requests = []
        self.rendered = 0
        self.refuses = lambda body: None
        self.blobs = {}
        self.created = []
        self.listing = threading.Event()  # Cleared, it holds back the list of models.
        self.listing.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.listing.set()
        self.shutdown()
        self.server_close()

    def next_reply(self, body):
        return self.refuses(body) or self.replies.pop(0)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        if self.path != "/api/tags":
            return self.whole(404, "404 page not found")
        self.server.listing.wait(120)
        self.whole(200, {"models": [{"model": name} for name in self.server.models]})

    def do_POST(self):
        fake = self.server
        data = self.rfile.read(int(self.headers["content-length"]))
        if self.path.startswith("/api/blobs/"):
            fake.blobs[self.path.rpartition("/")[2]] = data
            return self.whole(201, "")
        body = json.loads(data)
        name = body["model"]
        if self.path == "/api/create":
            return self.create(body)
        if self.path == "/api/pull":
            return self.pull(name)
        if name not in fake.models:
            return self.whole(404, {"error": f"model '{name}' not found"})
        if self.path == "/api/show":
            return self.whole(200, {"model_info": {}, "capabilities": fake.models[name]})
        if body.get("_debug_render_only"):
            fake.rendered += 1
            text = "".join(f"<|{m['role']}|>{m.get('content', '')}" for m in body["messages"])
            return self.whole(200, {"_debug_info": {"rendered_template": text}})
        fake.requests.append(body)
        reply = fake.next_reply(body)
        if isinstance(reply, tuple):
            return self.whole(*reply)
        self.stream({"model": name, **c} if isinstance(c, dict) else c for c in reply)

    def do_DELETE(self):
        name = json.loads(self.rfile.read(int(self.headers["content-length"])))["model"]
        self.whole(404 if self.server.models.pop(name, None) is None else 200, {})

    def pull(self, name):
        if name not in self.server.library:
            return self.stream([{"error": "pull model manifest: file does not exist"}])
        self.server.models[name] = self.server.library[name]
        steps = [{"status": "pulling [a1]", "total": 2000, "completed": n} for n in (500, 2000)]
        self.stream([*steps, {"status": "success"}])

    def create(self, body):
        """As Ollama does from 0.34.1, on a machine that is not a Mac."""
        files = [self.server.blobs[digest] for digest in body["files"].values()]
        if body.get("quantize") or not all(file.startswith(b"GGUF") for file in files):
            return self.whole(400, {"error": "only a GGUF file can be imported, as it is"})
        self.server.created.append(body)
        self.server.models[body["model"]] = ["tools"] * (".Tools" in body.get("template", ".Tools"))
        self.stream([{"status": "success"}])

    def whole(self, status, body, headers=()):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"content-length": str(len(data)), **dict(headers)}.items():
            self.send_header(name, value)
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(data)

    def stream(self, chunks):
        self.send_response(200)
        self.send_header("transfer-encoding", "chunked")
        self.end_headers()
        with suppress(ConnectionError):
            for chunk in chunks:
                if chunk is DIE:
                    self.close_connection = True
                    return
                if isinstance(chunk, threading.Event):
                    chunk.wait(120)
                    continue
                if not isinstance(chunk, bytes):
                    chunk = json.dumps(chunk, ensure_ascii=False).encode()
                line = chunk + b"\n"
                self.wfile.write(b"%x\r\n%s\r\n" % (len(line), line))
            self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *_):
        pass

"""Chapter 12's cells that send a trace to an OpenTelemetry viewer, with a mock of one."""

import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

import kit
from tests.support.careful import pets
from tests.support.notebooks import CHAPTERS, sources_of


class Viewer(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.body = self.rfile.read(int(self.headers["content-length"]))
        self.send_response(200)
        self.end_headers()


async def test_a_viewer_gets_the_tree_of_a_run_and_none_of_its_words(capsys):
    calls = [kit.ToolCall(tool_name="owner", arguments={"key": pet}) for pet in ("Rex", "Fido")]
    llm = kit.ScriptedLLM([calls, "Ana owns Rex."])
    names = {"easy_run": await kit.LLMAgent(llm, pets()).run("Who owns Rex, and Fido?")}
    with HTTPServer(("127.0.0.1", 0), Viewer) as viewer:
        threading.Thread(target=viewer.handle_request, daemon=True).start()
        address = f'viewer = "http://127.0.0.1:{viewer.server_port}/v1/traces"'
        for source in sources_of(CHAPTERS[12]):
            if "opentelemetry" in source:
                exec(source.replace("viewer = None", address), names)
    assert "SUCCESS" in capsys.readouterr().out and b"Rex" not in viewer.body
    spans = ExportTraceServiceRequest.FromString(viewer.body).resource_spans[0].scope_spans[0].spans
    [root] = (span for span in spans if not span.parent_span_id)
    assert root.name == "invoke_agent LLMAgent" and {s.trace_id for s in spans} == {root.trace_id}
    assert abs(root.start_time_unix_nano / 1e9 - time.time()) < 3600
    failed = [span.status.code == span.status.STATUS_CODE_ERROR for span in spans]
    assert [s.name for s in spans].count("chat") == 2 and sum(failed) == 1

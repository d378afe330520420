"""A sentence synthesized with Piper's en_US-ljspeech-medium voice, whose training data is in the public domain."""

import json
import threading
import wave
from contextlib import contextmanager
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SAID = "I have not been sleeping well this week."
with wave.open(str(Path(__file__).with_name("speech.wav"))) as _file:
    SPEECH = _file.readframes(_file.getnframes())


@contextmanager
def transcribing():
    """An endpoint that gives its `text` for any recording, once `go` is set."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            form = message_from_bytes(f"Content-Type: {self.headers['Content-Type']}\n\n".encode() + body)
            parts = {part.get_param("name", header="content-disposition"): part for part in form.get_payload()}
            server.asked.append({name: part.get_payload(decode=True) for name, part in parts.items()})
            server.go.wait(60)
            self.send_response(server.status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"text": server.text}).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.status, server.go, server.text = [], 200, threading.Event(), " Heard"
        threading.Thread(target=server.serve_forever).start()
        try:
            yield server
        finally:
            server.go.set()
            server.shutdown()

"""A throwaway HTTP server on loopback."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def http_server(answer):
    """Yields the port. `answer(request, body)` returns the status."""

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            self.send_response(answer(self, self.rfile.read(int(self.headers.get("Content-Length", 0)))))
            self.send_header("Location", "/200")
            self.end_headers()

        do_GET = do_POST = respond

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()

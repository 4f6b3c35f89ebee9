"""A site on loopback to download from."""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest


class Site(ThreadingHTTPServer):
    """It announces each file's published size, whatever a test then puts into `files`."""

    cuts = 0
    """How many times each file breaks off."""

    @property
    def url(self):
        return f"http://127.0.0.1:{self.server_port}/"

    def publish(self, files):
        self.files, self.served = dict(files), []
        self.sizes = {path: len(content) for path, content in files.items()}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        if self.path not in site.files:
            self.send_error(404)
            return
        site.served.append(self.path)
        self.send_response(200)
        self.send_header("Content-Length", str(site.sizes[self.path]))
        self.end_headers()
        cut = site.served.count(self.path) <= site.cuts
        self.wfile.write(site.files[self.path][: 20000 if cut else None])

    def do_HEAD(self):
        self.send_error(404)

    def log_message(self, *_):
        pass


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Site(("127.0.0.1", 0), Handler) as site:
        Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        yield site
        site.shutdown()

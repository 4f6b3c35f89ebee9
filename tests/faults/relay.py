"""A loopback port in front of Neo4j. It counts a client's messages, and can lose an answer."""

import socket
import threading
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

BEGIN, PULL, COMMIT = b"\xb1\x11", b"\xb1\x3f", b"\x00\x02\xb0\x12\x00\x00"
"""In Bolt: how two messages start, and all of the third."""
ONLY_IN_WRITES = b"tx_timeout"


class Relay:
    def __init__(self, connection):
        self.messages = 0
        """Packets from the client, from its first write on."""
        self.before_commit = self.loses_answer = lambda transaction: False
        """Each is called at a commit, with all that the transaction sent."""
        self.after_lost_answer = lambda: None
        self.is_down = False
        real = urlsplit(connection.uri)
        self._real = real.hostname, real.port
        self._listener = socket.create_server(("127.0.0.1", 0))
        port = self._listener.getsockname()[1]
        self.connection = replace(connection, uri=f"bolt://127.0.0.1:{port}")
        self._sockets = []

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *exception):
        _hang_up(self._listener)
        self.go_down()
        for end in self._listener, *self._sockets:
            end.close()

    def go_down(self):
        self.is_down = True
        _hang_up(*self._sockets)

    def _accept(self):
        with suppress(OSError):
            while True:
                client = self._listener.accept()[0]
                threading.Thread(target=self._serve, args=[client], daemon=True).start()

    def _serve(self, client):
        server, doomed = socket.socket(), threading.Event()
        self._sockets += client, server
        with suppress(OSError):
            if not self.is_down:
                server.connect(self._real)
                for end in client, server:
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                threading.Thread(
                    target=self._answer, args=[server, client, doomed], daemon=True
                ).start()
                self._forward(client, server, doomed)
        _hang_up(client, server)

    def _forward(self, client, server, doomed):
        transaction = b""
        while data := client.recv(1 << 20):
            transaction = data if data[2:4] == BEGIN else transaction + data
            if self.messages or ONLY_IN_WRITES in data:
                self.messages += 1
            if data == COMMIT:
                self.before_commit(transaction)
                if self.loses_answer(transaction):
                    doomed.set()
            server.sendall(data)

    def _answer(self, server, client, doomed):
        """A doomed connection ends only when the answer is here, so the commit has been made."""
        with suppress(OSError):
            while (data := server.recv(1 << 20)) and not doomed.is_set():
                client.sendall(data)
        if doomed.is_set():
            self.after_lost_answer()
        _hang_up(client, server)


def _hang_up(*ends):
    for end in ends:
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)

"""A TCP proxy on loopback that can cut its connections, lose replies, or answer in their place."""

import contextlib
import socket
import threading


class FlakyProxy:
    def __init__(self, target_port):
        self.target = ("127.0.0.1", target_port)
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.sockets = []
        self.dropping_replies = False
        self.lose_reply_to = None  # Replies are dropped once a request has these bytes.
        self.refusing = False
        self.refusals = 0
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                client = self.listener.accept()[0]
                if self.refusing:
                    with client, contextlib.suppress(OSError):
                        client.recv(1 << 16)
                        client.sendall(b"HTTP/1.1 503 Service Unavailable\r\n\r\n")
                    self.refusals += 1
                    continue
                try:
                    server = socket.create_connection(self.target)
                except OSError:
                    client.close()
                    continue
                self.sockets += [client, server]
                for ends in ((client, server, False), (server, client, True)):
                    threading.Thread(target=self._pump, args=ends, daemon=True).start()

    def _pump(self, source, sink, is_reply):
        lost = False
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                if not is_reply and self.lose_reply_to and self.lose_reply_to in data:
                    self.dropping_replies, self.lose_reply_to = True, None
                lost = lost or (is_reply and self.dropping_replies)
                if not lost:
                    sink.sendall(data)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    def cut(self):
        self.dropping_replies = False
        while self.sockets:
            with contextlib.suppress(OSError):
                self.sockets.pop().shutdown(socket.SHUT_RDWR)

    def close(self):
        self.listener.close()
        self.cut()

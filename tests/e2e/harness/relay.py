"""A loopback relay to the API server that can lose, hold back and silence what passes through it."""

import contextlib
import select
import socket
import socketserver
import ssl
import threading
from dataclasses import dataclass

from control_plane import LOOPBACK, ControlPlane

from .waiting import POLL_SECONDS

BLOCK = 1 << 16


@dataclass(eq=False)
class Link:
    client: socket.socket
    server: socket.socket
    last_request: bytes = b""
    silent: bool = False

    def cut(self) -> None:
        for end in (self.client, self.server):
            with contextlib.suppress(OSError):
                socket.socket.shutdown(end, socket.SHUT_RDWR)


class Relay(socketserver.ThreadingTCPServer):
    """Runs for the length of a `with` block, and also answers CONNECT, as a proxy to the API server alone.

    With decrypt, it ends TLS itself. Clients then speak HTTP/1.1, and a single request's reply can be held.
    """

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, plane: ControlPlane, decrypt: bool = False) -> None:
        super().__init__((LOOPBACK, 0), socketserver.BaseRequestHandler)
        self.address = f"{LOOPBACK}:{self.server_address[1]}"
        self.links: list[Link] = []
        self.tunnels: list[str] = []
        # Replies wait while their request has all of these in it; () holds every reply.
        self.holding: tuple[bytes, ...] | None = None
        # While it is down, each new connection is counted and closed.
        self.down = False
        self.turned_away = 0
        self._plane, self._decrypt = plane, decrypt
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def server_close(self) -> None:
        self.shutdown()
        self.cut()
        super().server_close()

    def cut(self) -> None:
        """Closes every connection. Held replies are lost."""
        for link in list(self.links):
            link.silent = True
            link.cut()
        self.holding = None

    def silence(self) -> None:
        """Open connections stay open, and carry nothing more."""
        for link in list(self.links):
            link.silent = True

    def finish_request(self, request: object, client_address: object) -> None:
        assert isinstance(request, socket.socket)
        if self.down:
            self.turned_away += 1
            return
        with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
            client = request
            if client.recv(1, socket.MSG_PEEK) == b"C":
                self.tunnels.append(client.recv(BLOCK).split()[1].decode())
                client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            server = stack.enter_context(socket.create_connection((LOOPBACK, self._plane.port)))
            if self._decrypt:
                front = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
                front.load_cert_chain(self._plane.folder / "kube-apiserver.crt", self._plane.folder / "kube-apiserver.key")
                back = ssl.create_default_context(cafile=self._plane.ca_file)
                client = stack.enter_context(front.wrap_socket(client, server_side=True))
                server = stack.enter_context(back.wrap_socket(server, server_hostname=LOOPBACK))
            self.links.append(link := Link(client, server))
            self._carry(link)

    def _carry(self, link: Link) -> None:
        """On one thread, since a TLS socket cannot be shared. Returns when either end closes."""
        while True:
            held = self.holding is not None and all(part in link.last_request for part in self.holding)
            sources = [link.client] if held else [link.client, link.server]
            for source in select.select(sources, [], [], POLL_SECONDS)[0]:
                data = receive(source)
                if data == b"":
                    return
                if data and source is link.client:
                    link.last_request = data
                if data and not link.silent:
                    (link.server if source is link.client else link.client).sendall(data)


def receive(source: socket.socket) -> bytes | None:
    """None if TLS had only business of its own."""
    source.setblocking(False)
    try:
        return source.recv(BLOCK)
    except ssl.SSLWantReadError:
        return None
    finally:
        source.setblocking(True)

"""An HTTP extender on loopback that keeps what it is sent."""

import contextlib
import json
import ssl
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from control_plane import LOOPBACK

from .objects import Object

Verb = Callable[[Object], Any]


def offered(request: Object) -> list[str]:
    """The names of the nodes in a filter or prioritize request of either form."""
    return list(request["NodeNames"] or [item["metadata"]["name"] for item in request["Nodes"]["items"]])


def passing(request: Object, names: list[str], **more: Any) -> Object:
    """A filter answer, in the request's form."""
    if request["NodeNames"]:
        return {"nodenames": names, **more}
    return {"nodes": {"items": [item for item in request["Nodes"]["items"] if item["metadata"]["name"] in names]}, **more}


class Extender:
    """Each verb is a function from request to answer. An answer that is a number is sent as the status."""

    def __init__(self, tls: ssl.SSLContext | None = None, **verbs: Verb) -> None:
        self.verbs = verbs
        self.calls: list[tuple[str, Object]] = []
        calls = self.calls

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                verb = self.path.removeprefix("/extender/").partition("?")[0]
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                calls.append((verb, request))
                answer = verbs[verb](request)
                body = json.dumps(answer).encode()
                with contextlib.suppress(ConnectionError, ssl.SSLEOFError):  # the caller may have given up
                    self.send_response(answer if isinstance(answer, int) else 200)
                    self.send_header("Content-Length", str(len(body)))
                    self.end_headers()
                    self.wfile.write(body)

            def log_message(self, format: str, *args: Any) -> None:
                pass

        self._server = ThreadingHTTPServer((LOOPBACK, 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self._url = f"{'https' if tls else 'http'}://{LOOPBACK}:{self._server.server_port}/extender/"

    def __enter__(self) -> "Extender":
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def settings(self, **more: Any) -> Object:
        """Its entry in a KubeSchedulerConfiguration."""
        return {"urlPrefix": self._url, "weight": 1, "httpTimeout": "60s", **{f"{verb}Verb": verb for verb in self.verbs}, **more}

    def requests(self, verb: str) -> list[Object]:
        return [request for called, request in list(self.calls) if called == verb]

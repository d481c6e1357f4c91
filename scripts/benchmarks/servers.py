"""A control plane that is filled through etcd, which takes seconds where the API server would take minutes."""

import base64
import contextlib
import http.client
import itertools
import json
import os
import re
import ssl
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from control_plane import LOOPBACK, ControlPlane, Process

from . import commands, objects
from .objects import Object

T = TypeVar("T")

ETCD_FOLDERS = {"Node": "minions", "StorageClass": "storageclasses", "Service": "services/specs", "PodGroup": "scheduling.x-k8s.io/podgroups",
                "DeviceClass": "deviceclasses", "CustomResourceDefinition": "apiextensions.k8s.io/customresourcedefinitions"}
MOST_IN_A_TRANSACTION = 128


def _encoded(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


def _key(item: Object) -> str:
    folder = ETCD_FOLDERS.get(item["kind"], item["kind"].lower() + "s")
    parts = ["/registry", folder, item["metadata"].get("namespace"), item["metadata"]["name"]]
    return _encoded("/".join(filter(None, parts)))


def wait_for(what: str, poll: Callable[[], T | None], every: float = 0.5) -> T:
    deadline = time.monotonic() + 600
    while (result := poll()) is None:
        if time.monotonic() > deadline:
            raise RuntimeError(f"gave up waiting for {what}")
        time.sleep(every)
    return result


def cpu_seconds(process: Process) -> float:
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def mebibytes(process: Process, field: str) -> float:
    """field is VmRSS, or VmHWM for its peak."""
    return int(re.findall(rf"{field}:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]) / 1024


def metric(page: str, pattern: str) -> float:
    """The sum of the series whose name and labels match."""
    return sum(map(float, re.findall(rf"^{pattern} (\S+)$", page, re.MULTILINE)))


class Plane:
    def __init__(self, plane: ControlPlane) -> None:
        self.control = plane
        self.tls = ssl.create_default_context(cafile=plane.ca_file)
        self._certificate, self._key = plane.certificate("served")

    def put(self, items: Iterable[Object], at_once: int = MOST_IN_A_TRANSACTION) -> None:
        """Those that are written at once share a resourceVersion, so a watch that resumes amid them misses the rest."""
        self._transact(({"requestPut": {"key": _key(item), "value": _encoded(json.dumps(objects.stored(item)))}}
                        for item in items), at_once)

    def delete(self, items: Iterable[Object], at_once: int = MOST_IN_A_TRANSACTION) -> None:
        self._transact(({"requestDeleteRange": {"key": _key(item)}} for item in items), at_once)

    def get(self, path: str, port: int | None = None) -> str | None:
        """From the API server, or from another server on loopback. None if it does not answer yet."""
        headers = {} if port else {"Authorization": f"Bearer {self.control.admin_token}"}
        connection = http.client.HTTPSConnection(LOOPBACK, port or self.control.port, context=self.tls)
        with contextlib.closing(connection), contextlib.suppress(OSError):
            connection.request("GET", path, headers=headers)
            reply = connection.getresponse()
            return reply.read().decode() if reply.status == http.HTTPStatus.OK else None
        return None

    def bindings(self) -> int:
        return int(metric(self.get("/metrics") or "", r'apiserver_request_total\{code="201".*subresource="binding".*\}'))

    def events(self) -> int:
        return int(metric(self.get("/metrics") or "", r'apiserver_request_total\{code="201".*resource="events".*\}'))

    def serving(self, port: int) -> list[str]:
        return [f"--bind-address={LOOPBACK}", f"--secure-port={port}", f"--tls-cert-file={self._certificate}",
                f"--tls-private-key-file={self._key}"]

    def scheduler_config(self, qps: int, burst: int) -> str:
        connection = {"kubeconfig": str(self.control.kubeconfig()), "qps": qps, "burst": burst}
        path = self.control.folder / "scheduler.json"
        path.write_text(json.dumps({"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration",
                                    "leaderElection": {"leaderElect": False}, "clientConnection": connection}))
        return f"--config={path}"

    @contextlib.contextmanager
    def running(self, *command: str | Path) -> Iterator[Process]:
        process = Process(list(map(str, command)), self.control.folder / "subject.log")
        try:
            yield process
            if process.poll() is not None:
                raise RuntimeError(f"{command[0]} ended:\n{process.log()[-2000:]}")
        finally:
            process.end()

    def _transact(self, operations: Iterator[Object], at_once: int) -> None:
        with contextlib.closing(http.client.HTTPConnection(self.control.etcd_url.removeprefix("http://"))) as etcd:
            while batch := list(itertools.islice(operations, at_once)):
                etcd.request("POST", "/v3/kv/txn", json.dumps({"success": batch}))
                reply = etcd.getresponse()
                if (text := reply.read()) and reply.status != http.HTTPStatus.OK:
                    raise RuntimeError(f"etcd refused a write: {text.decode()}")


@contextlib.contextmanager
def plane_with(*parts: Iterable[Object]) -> Iterator[Plane]:
    """The API server is down while etcd is filled, so that it is ready only once it has read everything."""
    with commands.scratch() as folder, ControlPlane(folder) as control:
        plane = Plane(control)
        control.api_server.end()
        plane.put(itertools.chain(*parts))
        control.start_api_server()
        yield plane

#!/usr/bin/env python3
"""control_plane.py COMMAND... runs COMMAND beside a real etcd and kube-apiserver on loopback, then ends them.

COMMAND finds the administrator's kubeconfig in $KUBECONFIG, one with kube-scheduler's rights in
$SCHEDULER_KUBECONFIG, and kubectl's path in $KUBECTL.

There are no kubelets and no controllers, so a bound pod never starts, and the admission plugins that
wait for them (ServiceAccount, TaintNodesByCondition) are off.
"""

import collections
import contextlib
import http.client
import json
import os
import secrets
import signal
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from kubernetes_programs import MissingProgram, find_program

LOOPBACK = "127.0.0.1"
START_SECONDS = 180
FRONT_PROXY = "front-proxy-client"
RESERVED_PORTS = 64

_reservations: collections.deque[socket.socket] = collections.deque()


def free_port() -> int:
    """For a server that sets SO_REUSEADDR. The latest ports stay bound, so that the kernel gives them to no one else."""
    if len(_reservations) == RESERVED_PORTS:
        _reservations.popleft().close()
    reservation = socket.socket()
    reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reservation.bind((LOOPBACK, 0))
    _reservations.append(reservation)
    port: int = reservation.getsockname()[1]
    return port


class Process(subprocess.Popen[bytes]):
    """A program that writes to a log, and that the kernel kills if the thread that started it dies."""

    def __init__(self, command: Sequence[str], log: Path, env: Mapping[str, str] | None = None) -> None:
        self.log_file = log
        with log.open("ab") as output:
            super().__init__(
                ["setpriv", "--pdeathsig", "KILL", *command],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env={**os.environ, **(env or {})},
                start_new_session=True,
            )

    def log(self) -> str:
        return self.log_file.read_text(errors="replace")

    def end(self) -> None:
        self.kill()
        self.wait()


class ControlPlane:
    """Keeps its certificates, data and logs in folder. Runs for the length of a `with` block."""

    def __init__(self, folder: Path, api_server_flags: Sequence[str] = ()) -> None:
        self.folder = folder
        self.port = free_port()
        self.url = f"https://{LOOPBACK}:{self.port}"
        self.admin_token = secrets.token_hex(16)
        self.ca_file = folder / "ca.crt"
        self.etcd_url = f"http://{LOOPBACK}:{free_port()}"
        self.api_server_flags = api_server_flags
        self._cleanup = contextlib.ExitStack()

    def __enter__(self) -> "ControlPlane":
        try:
            self._write_credentials()
            self._start_etcd()
            self.start_api_server()
        except BaseException:
            self._cleanup.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def certificate(self, name: str, groups: Sequence[str] = (), ca: str | None = "ca") -> tuple[Path, Path]:
        """A new certificate and key for clients and servers; ca is "ca", "front-proxy-ca" or None (a root)."""
        stem = self.folder / name.replace(":", "-")
        certificate, key = Path(f"{stem}.crt"), Path(f"{stem}.key")
        subject = "".join(f"/O={group}" for group in groups) + f"/CN={name}"
        command = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc"]
        command += ["-days", "365", "-subj", subject, "-out", str(certificate), "-keyout", str(key)]
        if ca:
            command += ["-CA", f"{self.folder / ca}.crt", "-CAkey", f"{self.folder / ca}.key"]
            command += ["-addext", "basicConstraints=CA:FALSE", "-addext", f"subjectAltName=IP:{LOOPBACK}"]
        else:
            command += ["-addext", "keyUsage=critical,keyCertSign"]
        subprocess.run(command, check=True, capture_output=True)
        return certificate, key

    def kubeconfig(self, user: str | None = None, server: str | None = None) -> Path:
        """A new kubeconfig for the administrator, or for user by a client certificate."""
        credentials = {"token": self.admin_token}
        if user:
            credentials = dict(zip(("client-certificate", "client-key"), map(str, self.certificate(user))))
        cluster = {"server": server or self.url, "certificate-authority": str(self.ca_file)}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "loopback", "cluster": cluster}],
            "users": [{"name": "user", "user": credentials}],
            "contexts": [{"name": "loopback", "context": {"cluster": "loopback", "user": "user"}}],
            "current-context": "loopback",
        }
        with tempfile.NamedTemporaryFile("w", dir=self.folder, prefix="kubeconfig-", delete=False) as file:
            json.dump(config, file)
        return Path(file.name)

    def start_api_server(self) -> None:
        """Returns once it is ready. After `api_server.end()`, it comes back with the same port and data."""
        flags = {
            "etcd-servers": self.etcd_url,
            "bind-address": LOOPBACK,
            "advertise-address": LOOPBACK,
            "secure-port": self.port,
            "endpoint-reconciler-type": "none",
            "service-cluster-ip-range": "10.96.0.0/16",
            "tls-cert-file": self.folder / "kube-apiserver.crt",
            "tls-private-key-file": self.folder / "kube-apiserver.key",
            "client-ca-file": self.ca_file,
            "token-auth-file": self.folder / "tokens.csv",
            "requestheader-client-ca-file": self.folder / "front-proxy-ca.crt",
            "requestheader-allowed-names": FRONT_PROXY,
            "requestheader-username-headers": "X-Remote-User",
            "requestheader-group-headers": "X-Remote-Group",
            "requestheader-extra-headers-prefix": "X-Remote-Extra-",
            "service-account-issuer": self.url,
            "service-account-key-file": self.folder / "service-accounts.crt",
            "service-account-signing-key-file": self.folder / "service-accounts.key",
            "authorization-mode": "RBAC",
            "disable-admission-plugins": "ServiceAccount,TaintNodesByCondition",
        }
        self.api_server = self._start("kube-apiserver", flags, self.api_server_flags)
        deadline = time.monotonic() + START_SECONDS
        while not self._is_ready():
            for process in (self.etcd, self.api_server):
                if process.poll() is not None:
                    raise RuntimeError(f"{process.log_file.stem} ended:\n{process.log()[-3000:]}")
            if time.monotonic() > deadline:
                raise RuntimeError(f"kube-apiserver is not ready:\n{self.api_server.log()[-3000:]}")
            time.sleep(0.1)

    def _write_credentials(self) -> None:
        for root in ("ca", "front-proxy-ca", "service-accounts"):
            self.certificate(root, ca=None)
        self.certificate("kube-apiserver")
        (self.folder / "tokens.csv").write_text(f"{self.admin_token},admin,admin,system:masters\n")

    def _start_etcd(self) -> None:
        # In memory where that is possible, since etcd syncs every write.
        data = tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else self.folder)
        peer = f"http://{LOOPBACK}:{free_port()}"
        flags = {
            "data-dir": self._cleanup.enter_context(data),
            "listen-client-urls": self.etcd_url,
            "advertise-client-urls": self.etcd_url,
            "listen-peer-urls": peer,
            "initial-advertise-peer-urls": peer,
            "initial-cluster": f"default={peer}",
        }
        self.etcd = self._start("etcd", flags)

    def _start(self, name: str, flags: Mapping[str, object], more: Sequence[str] = ()) -> Process:
        replaced = {each.partition("=")[0] for each in more}
        usual = [f"--{flag}={value}" for flag, value in flags.items() if f"--{flag}" not in replaced]
        command = [find_program(name), *usual, *more]
        process = Process(command, self.folder / f"{name}.log")
        self._cleanup.callback(process.end)
        return process

    def _is_ready(self) -> bool:
        tls = ssl.create_default_context(cafile=self.ca_file)
        with contextlib.closing(http.client.HTTPSConnection(LOOPBACK, self.port, timeout=10, context=tls)) as api:
            try:
                # The built-in namespaces are made a moment after the server says that it is ready.
                for path in ("/readyz", "/api/v1/namespaces/default", "/api/v1/namespaces/kube-node-lease"):
                    api.request("GET", path, headers={"Authorization": f"Bearer {self.admin_token}"})
                    response = api.getresponse()
                    response.read()
                    if response.status != http.HTTPStatus.OK:
                        return False
            except (OSError, http.client.HTTPException):
                return False
        return True


def main(command: list[str]) -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix="berth-") as folder, ControlPlane(Path(folder)) as plane:
        env = {
            "KUBECONFIG": str(plane.kubeconfig()),
            "SCHEDULER_KUBECONFIG": str(plane.kubeconfig("system:kube-scheduler")),
            "KUBECTL": find_program("kubectl"),
        }
        with subprocess.Popen(command, env={**os.environ, **env}) as child:
            try:
                return child.wait()
            except KeyboardInterrupt:
                child.terminate()
                return child.wait()


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except (MissingProgram, RuntimeError) as error:
        print(f"control_plane.py: {error}", file=sys.stderr)
        sys.exit(2)

"""Runs a pod's command line as a kubelet would, but with the built program in place of an image."""

import base64
import functools
import secrets
import ssl
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from control_plane import LOOPBACK

from .api import https, path
from .case import BERTH, ClusterTest, skip_for
from .objects import Object
from .waiting import wait_until

IMAGE_USER = 65532
ACCOUNT_FOLDER = "/var/run/secrets/kubernetes.io/serviceaccount"
# An empty root with the machine's libraries, and berth under both its names.
SANDBOX = ["bwrap", "--die-with-parent", "--unshare-user", "--clearenv", "--dev", "/dev", "--ro-bind", "/proc", "/proc"]
SANDBOX += [word for folder in ("/usr", "/lib", "/lib64") for word in ("--ro-bind-try", folder, folder)]
SANDBOX += ["--ro-bind", BERTH, "/image/berth", "--symlink", "berth", "/image/kube-scheduler", "--setenv", "PATH", "/image"]


@functools.cache
def why_no_sandbox() -> str:
    done = subprocess.run(["env", *SANDBOX, "berth", "version"], capture_output=True, text=True, check=False)
    return f"bwrap cannot run berth here: {done.stderr}" if done.returncode else ""


def loopback_network() -> str:
    """Three bytes of an address. No two tests share them, so their pods can have their usual ports."""
    return f"127.{1 + secrets.randbelow(250)}.{secrets.randbelow(250)}"


def token_of(test: ClusterTest, account: str, namespace: str) -> str:
    reply = test.api.request("POST", path("ServiceAccount", f"{account}/token", namespace), {"spec": {}})
    return str(reply["status"]["token"])


class Container:
    """The pod's only one, as its user, on a read-only root with nothing but its volumes. Ready once it is made.

    Its command line is the pod's, but that it listens on the given loopback address.
    """

    def __init__(self, test: ClusterTest, pod: Object, address: str, host_files: Mapping[str, Path] | None = None) -> None:
        skip_for(why_no_sandbox())
        self._test, self._namespace, self._address = test, pod["metadata"]["namespace"], address
        (self._spec,) = pod["spec"]["containers"]
        sandbox = [*SANDBOX, "--uid", str(self._spec["securityContext"].get("runAsUser", IMAGE_USER))]
        volumes = {each["name"]: each for each in pod["spec"]["volumes"]}
        for mount in self._spec["volumeMounts"]:
            sandbox += ["--ro-bind", str(self._source(volumes[mount["name"]], host_files or {})), mount["mountPath"]]
        if account := pod["spec"].get("serviceAccountName"):
            token = token_of(test, account, self._namespace)
            files = {"token": token, "ca.crt": test.plane.ca_file.read_text(), "namespace": self._namespace}
            sandbox += ["--ro-bind", str(self._folder_of(files)), ACCOUNT_FOLDER]
            sandbox += ["--setenv", "KUBERNETES_SERVICE_HOST", LOOPBACK]
            sandbox += ["--setenv", "KUBERNETES_SERVICE_PORT", str(test.plane.port)]
        words = [*self._spec["command"], *self._spec.get("args", [])]
        command = [word for word in words if not word.startswith("--bind-address=")]
        self.process = test.start(*sandbox, "--remount-ro", "/", *command, f"--bind-address={address}")
        wait_until("the container's probes pass", self._passes_probes)

    def get(self, target: str, token: str = "", port: str = "https") -> tuple[int, str]:
        """Like a kubelet, it does not verify the certificate."""
        tls = ssl.create_default_context()
        tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
        (number,) = (each["containerPort"] for each in self._spec["ports"] if each["name"] == port)
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return https(number, tls, "GET", target, headers, host=self._address)

    def _passes_probes(self) -> bool:
        if self.process.poll() is not None:
            raise AssertionError(f"the container ended:\n{self.process.log()}")
        probes = [self._spec[name]["httpGet"] for name in ("livenessProbe", "readinessProbe")]
        try:
            return all(each["scheme"] == "HTTPS" and self.get(each["path"], port=each["port"])[0] == 200 for each in probes)
        except ConnectionError:
            return False

    def _source(self, volume: Object, host_files: Mapping[str, Path]) -> Path:
        if "hostPath" in volume:
            return host_files[volume["hostPath"]["path"]]
        if "configMap" in volume:
            return self._folder_of(self._test.api.get("ConfigMap", volume["configMap"]["name"], self._namespace)["data"])
        data = self._test.api.get("Secret", volume["secret"]["secretName"], self._namespace)["data"]
        return self._folder_of({name: base64.b64decode(text).decode() for name, text in data.items()})

    def _folder_of(self, files: Mapping[str, str]) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self._test.folder))
        for name, text in files.items():
            (folder / name).write_text(text)
        return folder

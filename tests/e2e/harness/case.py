"""The base of the end-to-end tests."""

import functools
import os
import sys
import tempfile
import unittest
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path

from control_plane import LOOPBACK, ControlPlane, Process
from kubernetes_programs import MissingProgram, find_program

from . import ROOT
from .api import PROBE_NAMESPACE, Api
from .objects import Object, condition, pod as make_pod
from .waiting import wait_until

BERTH = os.path.abspath(os.environ.get("BERTH") or ROOT / "build/release/berth")
PROGRAMS = ("etcd", "kube-apiserver", "kube-scheduler", "kube-controller-manager")
LOG_TAIL_LINES = 40


@functools.cache
def why_not_runnable(programs: Sequence[str] = PROGRAMS) -> str | None:
    try:
        for name in programs:
            find_program(name)
    except MissingProgram as error:
        print(f"\n{'!' * 80}\nTHE END-TO-END TESTS CANNOT RUN: {error}\n{'!' * 80}", file=sys.stderr)
        return str(error)
    return None


def skip_for(reason: str | None) -> None:
    """If there is one. In CI it is a failure."""
    if reason:
        raise AssertionError(reason) if os.environ.get("CI") == "true" else unittest.SkipTest(reason)


class ClusterTest(unittest.TestCase):
    """Each test has a control plane of its own. What it starts is ended, and its logs are shown if it fails."""

    api_server_flags: Sequence[str] = ()

    def run(self, result: unittest.TestResult | None = None) -> unittest.TestResult:
        result = result or self.defaultTestResult()
        faults_before = len(result.failures + result.errors)
        self._started: list[Process] = []
        with tempfile.TemporaryDirectory(prefix="berth-e2e-") as folder:
            self.folder = Path(folder)
            super().run(result)
            if len(result.failures + result.errors) > faults_before:
                for process in self._started:
                    tail = process.log().splitlines()[-LOG_TAIL_LINES:]
                    print(f"\n--- {process.log_file.name}", *tail, sep="\n", file=sys.stderr)
        return result

    def setUp(self) -> None:
        skip_for(why_not_runnable())
        self.plane = self.enterContext(ControlPlane(self.folder, self.api_server_flags))
        self.api = Api(self.plane)
        # With the rights that every cluster gives kube-scheduler, and no more.
        self.scheduler_kubeconfig = self.plane.kubeconfig("system:kube-scheduler")

    def start(self, *command: str, env: Mapping[str, str] | None = None) -> Process:
        process = Process(command, self.folder / f"{Path(command[0]).name}-{len(self._started)}.log", env)
        self._started.append(process)
        self.addCleanup(process.end)
        return process

    def start_berth(self, *flags: str, env: Mapping[str, str] | None = None) -> Process:
        """`berth run`, with no HTTPS port and no election. Flags, written --name=value, override that."""
        return self.start(BERTH, "run", *with_defaults(flags, self.scheduler_kubeconfig), env=env)

    def start_kube_scheduler(self, *flags: str) -> Process:
        return self.start(find_program("kube-scheduler"), *with_defaults(flags, self.scheduler_kubeconfig))

    def start_controller_manager(self, *controllers: str) -> Process:
        """With only the controllers named, such as "persistentvolume-binder-controller"."""
        flags = with_defaults([f"--controllers={','.join(controllers)}"], self.plane.kubeconfig())
        return self.start(find_program("kube-controller-manager"), *flags)

    def node_of(self, pod: str, namespace: str = "default") -> str | None:
        name: str | None = self.api.get("Pod", pod, namespace)["spec"].get("nodeName")
        return name

    def wait_bound(self, pod: str, namespace: str = "default") -> str:
        """The pod's node."""
        return wait_until(f"{pod} is bound", lambda: self.node_of(pod, namespace))

    def wait_unschedulable(self, pod: str, namespace: str = "default") -> Object:
        """The pod's PodScheduled condition, once that is False."""

        def refusal() -> Object | None:
            found = condition(self.api.get("Pod", pod, namespace))
            return found if found and found["status"] == "False" else None

        return wait_until(f"{pod} is marked unschedulable", refusal)

    def wait_scheduler_knows_nodes(self) -> None:
        """Nodes and pods reach it by separate watches. Once it binds by a new label, it has every earlier change to a node."""
        mark = {"probe.example/mark": uuid.uuid4().hex}
        for each in self.api.items("Node"):
            self.api.patch("Node", each["metadata"]["name"], {"metadata": {"labels": mark}})
        self.api.create(make_pod("probe", "0", "0", namespace=PROBE_NAMESPACE, nodeSelector=mark, tolerations=[{"operator": "Exists"}]))
        self.wait_bound("probe", PROBE_NAMESPACE)
        self.api.delete("Pod", "probe", PROBE_NAMESPACE)

    def wait_event(self, pod: str, reason: str) -> Object:
        def event() -> Object | None:
            events = self.api.items("Event")
            return next((e for e in events if (e["regarding"].get("name"), e["reason"]) == (pod, reason)), None)

        return wait_until(f"{pod} has a {reason} event", event)


def with_defaults(flags: Sequence[str], kubeconfig: Path) -> list[str]:
    defaults = [f"--kubeconfig={kubeconfig}", f"--bind-address={LOOPBACK}", "--secure-port=0", "--leader-elect=false"]
    given = {flag.partition("=")[0] for flag in flags}
    return [*(flag for flag in defaults if flag.partition("=")[0] not in given), *flags]

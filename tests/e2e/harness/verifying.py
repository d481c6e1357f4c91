"""What the tests of berth verify share: a cluster in use, schedulers with and without each plugin, and a run."""

import json
import os
import subprocess
import uuid
from collections.abc import Mapping

from .case import BERTH, ClusterTest
from .objects import Object, make, node, pod
from .waiting import PATIENCE_SECONDS, wait_until

# Above 1, the tests run at their full size and print their figures.
RUNS = int(os.environ.get("BERTH_VERIFY_RUNS", "1"))
GATE = "--feature-gates=ResourceLimitsPriorityFunction=true"
AVOID = "scheduler.alpha.kubernetes.io/preferAvoidPods"
# Each node's cpu and memory, and how many pods of 170m and 300Mi it holds.
NODES = {"n1": ("3910m", "14Gi", 9), "n2": ("8", "16Gi", 4), "n3": ("2", "8Gi", 0), "n4": ("16", "64Gi", 31)}
BERTH_ONLY = {"prefer-avoid-pods": "NodePreferAvoidPods", "limits-priority": "NodeResourceLimits", "burst": "PodDensity"}


def profile(name: str, on: tuple[str, ...] = (), off: Mapping[str, str] | None = None) -> Object:
    """off maps an extension point to the plugin that it lacks."""
    plugins: Object = {point: {"disabled": [{"name": plugin}]} for point, plugin in (off or {}).items()}
    plugins.setdefault("multiPoint", {})["enabled"] = [{"name": plugin} for plugin in on]
    return {"schedulerName": name, "plugins": plugins}


def results(report: Object) -> dict[str, str]:
    return {each["name"]: each["result"] for each in report["scenarios"] if each["result"] != "skipped"}


def reasons(report: Object) -> str:
    return "\n".join(f"{each['name']}: {each['evidence']['attempts']}" for each in report["scenarios"] if each["reason"])


class VerifyTest(ClusterTest):
    def setUp(self) -> None:
        super().setUp()
        self.admin = self.plane.kubeconfig()

    def populate(self) -> None:
        objects = [make("PriorityClass", "scavenger", value=-5000)]
        for name, (cpu, memory, pods) in NODES.items():
            objects.append(node(name, cpu, memory))
            objects += [pod(f"{name}-{i}", "170m", "300Mi", nodeName=name) for i in range(pods)]
        self.api.create_all(objects)

    def config(self, *profiles: Object) -> str:
        """The flag for a new configuration."""
        file = self.folder / f"config-{uuid.uuid4()}.json"
        settings = {
            "apiVersion": "kubescheduler.config.k8s.io/v1",
            "kind": "KubeSchedulerConfiguration",
            "clientConnection": {"kubeconfig": str(self.scheduler_kubeconfig)},
            "leaderElection": {"leaderElect": False},
            "profiles": profiles,
        }
        file.write_text(json.dumps(settings))
        return f"--config={file}"

    def command(self, *flags: str) -> list[str]:
        """A scheduler that was started just before may be slow to answer."""
        timeout = [] if any(flag.startswith("--timeout") for flag in flags) else [f"--timeout={PATIENCE_SECONDS:g}s"]
        return [BERTH, "verify", f"--kubeconfig={self.admin}", *timeout, *flags]

    def run_verify(self, *flags: str, answer: str = "") -> subprocess.CompletedProcess[str]:
        patience = 5 * PATIENCE_SECONDS
        return subprocess.run(self.command(*flags), input=answer, capture_output=True, text=True, timeout=patience, check=False)

    def verify(self, *flags: str) -> Object:
        """The JSON report, whose exit code is checked against it."""
        done = self.run_verify("--yes", "-o", "json", *flags)
        self.assertTrue(done.stdout, done.stderr)
        report: Object = json.loads(done.stdout)
        found = results(report).values()
        self.assertEqual(done.returncode, 1 if "failed" in found else 2 if "inconclusive" in found else 0, done.stderr)
        return report

    def state(self) -> Object:
        """All that a run must leave as it was."""

        def essence(item: Object) -> Object:
            meta = {key: value for key, value in item["metadata"].items() if key not in ("resourceVersion", "managedFields")}
            return {**item, "metadata": meta}

        kinds = ("Node", "Namespace", "PriorityClass", "RuntimeClass", "ServiceAccount")
        return {"Pod": self.api.items("Pod"), **{kind: list(map(essence, self.api.items(kind))) for kind in kinds}}

    def wait_for_marks(self, text: str) -> None:
        wait_until(f"a node has {text}", lambda: text in json.dumps(self.api.items("Node")))

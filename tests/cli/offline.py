"""Builds objects, and runs berth's offline commands on them."""

import json
import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

Object = dict[str, Any]

ROOT = Path(__file__).resolve().parents[2]
BERTH = os.path.abspath(os.environ.get("BERTH") or ROOT / "build/release/berth")
CASES = ROOT / "tests/cases"
VERSIONS = {
    **dict.fromkeys(["Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"], "apps/v1"),
    **dict.fromkeys(["Job", "CronJob"], "batch/v1"),
    "DeploymentConfig": "apps.openshift.io/v1",
    "PriorityClass": "scheduling.k8s.io/v1",
    "StorageClass": "storage.k8s.io/v1",
}


def make(kind: str, name: str, **fields: Any) -> Object:
    return {"apiVersion": VERSIONS.get(kind, "v1"), "kind": kind, "metadata": {"name": name}, **fields}


def node(name: str, cpu: str = "4", memory: str = "8Gi", labels: Object | None = None, **spec: Any) -> Object:
    made = make("Node", name, spec=spec, status={"allocatable": {"cpu": cpu, "memory": memory, "pods": "110"}})
    made["metadata"]["labels"] = {"kubernetes.io/hostname": name, **(labels or {})}
    return made


def pod_spec(cpu: str | None = None, image: str = "app:1", **fields: Any) -> Object:
    resources: Object = {"resources": {"requests": {"cpu": cpu}}} if cpu else {}
    return {"containers": [{"name": "app", "image": image, **resources}], **fields}


def pod(name: str, cpu: str | None = None, **fields: Any) -> Object:
    return make("Pod", name, spec=pod_spec(cpu, **fields))


def workload(kind: str, name: str, spec: Object, **fields: Any) -> Object:
    labels: Object = {"app": name}
    template = {"metadata": {"labels": labels}, "spec": spec}
    if kind == "Job":
        return make(kind, name, spec={"template": {"spec": {**spec, "restartPolicy": "Never"}}, **fields})
    selector = labels if kind == "DeploymentConfig" else {"matchLabels": labels}
    return make(kind, name, spec={"selector": selector, "template": template, **fields})


def deployment(name: str, cpu: str | None = None, replicas: int = 1, **spec: Any) -> Object:
    return workload("Deployment", name, pod_spec(cpu, **spec), replicas=replicas)


def with_pods(owner: Object, nodes: Sequence[str | None]) -> list[Object]:
    """A Deployment or StatefulSet as a cluster holds it, with a pod on each node. None is a Pending one."""
    name, template = owner["metadata"]["name"], owner["spec"]["template"]
    kind, parent = ("ReplicaSet", f"{name}-abc") if owner["kind"] == "Deployment" else (owner["kind"], name)
    objects = [owner]
    for index, home in enumerate(nodes):
        made = make("Pod", f"{parent}-{index}", spec={**template["spec"], "nodeName": home})
        made["metadata"]["labels"] = {**template["metadata"]["labels"], "pod-template-hash": "abc"}
        made["metadata"]["ownerReferences"] = [{"apiVersion": "apps/v1", "kind": kind, "name": parent, "controller": True}]
        objects.append(made)
    return objects


def quota(hard: Object, name: str = "budget", **spec: Any) -> Object:
    return make("ResourceQuota", name, spec={"hard": hard, **spec})


def limit_range(**item: Any) -> Object:
    return make("LimitRange", "limits", spec={"limits": [{"type": "Container", **item}]})


def berth(*arguments: str, cwd: Path | str | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run([BERTH, *arguments], cwd=cwd, capture_output=True, text=True, stdin=subprocess.DEVNULL)


def run(command: str, cluster: list[Object], applied: list[Object] | str | None, *flags: str) -> subprocess.CompletedProcess[str]:
    """Text is applied as it is, and None leaves out -f."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "cluster.json").write_text("\n".join(map(json.dumps, [make("Namespace", "default"), *cluster])))
        if applied is not None:
            text = applied if isinstance(applied, str) else "\n".join(map(json.dumps, applied))
            Path(folder, "apply.yaml").write_text(text)
            flags = ("-f", "apply.yaml", *flags)
        return berth(command, "-c", "cluster.json", *flags, cwd=folder)


def answer(command: str, cluster: list[Object], applied: list[Object] | str | None, *flags: str) -> Object:
    """The command's JSON, with its exit code as "exit"."""
    done = run(command, cluster, applied, "-o", "json", *flags)
    if done.returncode not in (0, 1) or not done.stdout:
        raise AssertionError(f"berth {command} ended with {done.returncode}: {done.stderr}")
    return {**json.loads(done.stdout), "exit": done.returncode}


def zoned_nodes(count: int, zones: int, **fields: Any) -> list[Object]:
    return [node(f"n{i}", labels={"topology.kubernetes.io/zone": f"z{i % zones}"}, **fields) for i in range(count)]


def crowd(home: str, count: int, cpu: str | None = None, **spec: Any) -> list[Object]:
    """Pods with no controller, on one node."""
    return [pod(f"{home}-{i}", cpu, nodeName=home, **spec) for i in range(count)]


def controlled(pods: Sequence[Object], kind: str = "ReplicaSet", name: str = "crowd", version: str | None = None) -> list[Object]:
    """The same pods, with a controller."""
    reference = {"apiVersion": version or VERSIONS.get(kind, "v1"), "kind": kind, "name": name, "controller": True}
    return [{**each, "metadata": {**each["metadata"], "ownerReferences": [reference]}} for each in pods]

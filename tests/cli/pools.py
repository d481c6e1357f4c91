"""Builds node pools: in the settings, and as their autoscalers keep them."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from typing import Any

from offline import Object, answer, make, node, pod_spec, run, workload

ZONE = "topology.kubernetes.io/zone"
TYPE = "node.kubernetes.io/instance-type"
GROUP = "eks.amazonaws.com/nodegroup"
KARPENTER = "karpenter.sh/nodepool"


def member(name: str, cpu: str = "4", zone: str = "a", pool: str = "general", key: str = GROUP, **spec: Any) -> Object:
    """Its type is named after its cores."""
    return node(name, cpu, f"{2 * int(cpu)}Gi", {key: pool, ZONE: zone, TYPE: f"m{cpu}"}, **spec)


def size(cpu: int, price: float | None = None, **more: str) -> Object:
    made: Object = {"name": f"m{cpu}", "allocatable": {"cpu": str(cpu), "memory": f"{2 * cpu}Gi", "pods": "110", **more}}
    return made if price is None else {**made, "price": price}


def pool(name: str = "general", **fields: Any) -> Object:
    return {"name": name, "selector": {GROUP: name}, **fields}


def node_pool(name: str = "general", template: Object | None = None, labels: Object | None = None, **spec: Any) -> Object:
    """Karpenter's."""
    body = {"metadata": {"labels": labels or {}}, "spec": template or {}}
    return make("NodePool", name, apiVersion="karpenter.sh/v1", spec={"template": body, **spec})


def requires(key: str, operator: str, *values: str) -> Object:
    return {"requirements": [{"key": key, "operator": operator, "values": list(values)}]}


def autoscaler_status(status: str) -> Object:
    made = make("ConfigMap", "cluster-autoscaler-status", data={"status": status})
    made["metadata"]["namespace"] = "kube-system"
    return made


def node_groups(*groups: tuple[str, int, int], health: str = "Healthy", scale_up: str = "NoActivity") -> Object:
    lines = [f"- name: {name}\n  health: {{status: {health}, minSize: {least}, maxSize: {most}}}\n  scaleUp: {{status: {scale_up}}}\n"
             for name, least, most in groups]
    return autoscaler_status("autoscalerStatus: Running\nnodeGroups:\n" + "".join(lines))


def annotated(made: Object, annotations: Object) -> Object:
    return {**made, "metadata": {**made["metadata"], "annotations": annotations}}


def agent(cpu: str, **spec: Any) -> Object:
    return workload("DaemonSet", "agent", pod_spec(cpu, **spec))


def zonal_disk(zone: str, name: str = "data") -> tuple[list[Object], list[Object]]:
    """A bound claim with its volume, and the `volumes` of a pod that uses it."""
    terms = {"accessModes": ["ReadWriteOnce"]}
    here = {"nodeSelectorTerms": [{"matchExpressions": [{"key": ZONE, "operator": "In", "values": [zone]}]}]}
    volume = make("PersistentVolume", name, spec={**terms, "capacity": {"storage": "1Gi"}, "nodeAffinity": {"required": here},
                                                  "csi": {"driver": "disk.example.com", "volumeHandle": name}})
    claim = make("PersistentVolumeClaim", name, spec={**terms, "volumeName": name, "resources": {"requests": {"storage": "1Gi"}}})
    return ([volume, annotated(claim, {"pv.kubernetes.io/bind-completed": "yes"})],
            [{"name": name, "persistentVolumeClaim": {"claimName": name}}])


def apart(app: str) -> Object:
    term = {"topologyKey": "kubernetes.io/hostname", "labelSelector": {"matchLabels": {"app": app}}}
    return {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}


def settings_text(pools: Sequence[Object]) -> str:
    return json.dumps({"apiVersion": "berth/v1", "kind": "Settings", "nodePools": pools})


def run_with(pools: Sequence[Object], command: str, cluster: list[Object], applied: list[Object] | None,
             *flags: str) -> subprocess.CompletedProcess[str]:
    with tempfile.NamedTemporaryFile("w") as file:
        print(settings_text(pools), file=file, flush=True)
        return run(command, cluster, applied, "--settings", file.name, *flags)


def answer_with(pools: Sequence[Object], command: str, cluster: list[Object], applied: list[Object] | None, *flags: str) -> Object:
    with tempfile.NamedTemporaryFile("w") as file:
        print(settings_text(pools), file=file, flush=True)
        return answer(command, cluster, applied, "--settings", file.name, *flags)

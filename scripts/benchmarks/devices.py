"""How many whole nodes a scheduler leaves for large GPU jobs."""

import json
from collections.abc import Iterator
from pathlib import Path

from kubernetes_programs import find_program

from . import objects, servers
from .objects import Object

NODES, GPUS = 100, 8
SMALL_PODS = 400
VERSION, DRIVER = "resource.k8s.io/v1", "gpu.example.com"


def gpu_nodes() -> Iterator[Object]:
    """They are all of the largest size, so that cpu and memory favour none."""
    yield objects.namespace("default")
    yield objects.make(VERSION, "DeviceClass", "gpu", spec={})
    sizes = len(objects.NODE_SIZES)
    for index in range(sizes - 1, sizes * NODES, sizes):
        name = objects.node_name(index)
        pool = {"name": name, "generation": 1, "resourceSliceCount": 1}
        devices = [{"name": f"gpu-{each}"} for each in range(GPUS)]
        yield objects.node(index)
        yield objects.make(VERSION, "ResourceSlice", name, spec={"driver": DRIVER, "nodeName": name, "pool": pool, "devices": devices})


def claimants(app: str, pods: int, gpus: int) -> Iterator[Object]:
    """Each pod has a claim of its name, as no controller runs to make one from a template."""
    request = {"name": "gpu", "exactly": {"deviceClassName": "gpu", "allocationMode": "ExactCount", "count": gpus}}
    for name in (f"{app}-{index}" for index in range(pods)):
        claims = [{"name": "gpu", "resourceClaimName": name}]
        yield objects.make(VERSION, "ResourceClaim", name, "default", spec={"devices": {"requests": [request]}})
        yield objects.pod(name, app, objects.pod_spec(objects.requests(1000 * gpus, 4096 * gpus), resourceClaims=claims))


def homes(plane: servers.Plane, app: str, pods: int) -> list[str] | None:
    """The node of each pod that is bound. None until the others have been refused."""
    page = plane.get(f"/api/v1/namespaces/default/pods?labelSelector=app%3D{app}")
    listed = json.loads(page)["items"] if page else []
    nodes = [each["spec"]["nodeName"] for each in listed if "nodeName" in each["spec"]]
    refused = sum(condition.get("reason") == "Unschedulable" for each in listed for condition in each["status"].get("conditions", []))
    return nodes if len(nodes) + refused == pods else None


def large_pods_that_fit(*scheduler: str | Path) -> int:
    with servers.plane_with(gpu_nodes(), claimants("small", SMALL_PODS, 1)) as plane:
        with plane.running(*scheduler, plane.scheduler_config(qps=-1, burst=1), "--secure-port=0"):
            servers.wait_for("the small pods", lambda: plane.bindings() >= SMALL_PODS or None)
            plane.put(claimants("large", NODES, GPUS))
            # Two on one node would have been given the same devices.
            return len(set(servers.wait_for("the large pods", lambda: homes(plane, "large", NODES))))


def packing(berth: Path) -> Iterator[str]:
    own, peer = large_pods_that_fit(berth, "run"), large_pods_that_fit(find_program("kube-scheduler"))
    yield (f"after {SMALL_PODS} one-GPU pods on {NODES} nodes of {GPUS} GPUs, {own} pods of {GPUS} GPUs fit under berth and {peer} under "
           f"kube-scheduler, of at most {NODES - SMALL_PODS // GPUS}")

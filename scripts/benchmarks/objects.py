"""The small objects that the benchmarks' clusters are made of."""

from collections.abc import Iterator
from typing import Any

Object = dict[str, Any]

HOSTNAME = "kubernetes.io/hostname"
ZONE = "topology.kubernetes.io/zone"
# Millicores and GiB.
NODE_SIZES = [(7_900, 30), (15_900, 61), (15_900, 30), (31_800, 122)]


def make(version: str, kind: str, name: str, namespace: str = "", labels: Object | None = None, **fields: Any) -> Object:
    metadata = {"name": name, "labels": labels or {}} | ({"namespace": namespace} if namespace else {})
    return {"apiVersion": version, "kind": kind, "metadata": metadata, **fields}


def namespace(name: str) -> Object:
    return make("v1", "Namespace", name)


def node_name(index: int) -> str:
    return f"worker-{index}"


def node(index: int, **labels: str) -> Object:
    millicores, gibibytes = NODE_SIZES[index % len(NODE_SIZES)]
    room = {"cpu": f"{millicores}m", "memory": f"{gibibytes}Gi", "pods": "110"}
    labels |= {HOSTNAME: node_name(index), ZONE: "abc"[index % 3]}
    return make("v1", "Node", node_name(index), labels=labels, status={"capacity": room, "allocatable": room})


def empty_cluster(nodes: int) -> Iterator[Object]:
    yield namespace("default")
    yield from map(node, range(nodes))


def requests(millicores: int, mebibytes: int) -> Object:
    return {"cpu": f"{millicores}m", "memory": f"{mebibytes}Mi"}


def usual_requests(app: int) -> Object:
    return requests(50 * (1 + app % 7), 128 * (1 + app % 5))


def pod_spec(amounts: Object, **fields: Any) -> Object:
    return {"containers": [{"name": "app", "image": "app:2", "resources": {"requests": amounts}}], **fields}


def pod(name: str, app: str, spec: Object, in_namespace: str = "default") -> Object:
    return make("v1", "Pod", name, in_namespace, {"app": app}, spec=spec)


def running(made: Object, on_node: int, second: int = 0) -> Object:
    started = f"2026-01-01T{second // 3600 % 24:02}:{second // 60 % 60:02}:{second % 60:02}Z"
    return made | {"spec": made["spec"] | {"nodeName": node_name(on_node)},
                   "status": {"phase": "Running", "startTime": started}}


def selector(app: str) -> Object:
    return {"matchLabels": {"app": app}}


def controller(kind: str, app: str, replicas: int, spec: Object, in_namespace: str = "default") -> Object:
    template = {"metadata": {"labels": {"app": app}}, "spec": spec}
    return make("apps/v1", kind, app, in_namespace,
                spec={"replicas": replicas, "selector": selector(app), "template": template})


def stored(made: Object) -> Object:
    metadata = made["metadata"]
    uid = f"{made['kind']}-{metadata.get('namespace', '')}-{metadata['name']}"
    return made | {"metadata": metadata | {"uid": uid, "creationTimestamp": "2026-01-01T00:00:00Z"}}


def owned(made: Object, owner: Object) -> Object:
    reference = {"apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": owner["metadata"]["name"],
                 "uid": stored(owner)["metadata"]["uid"], "controller": True}
    return made | {"metadata": made["metadata"] | {"ownerReferences": [reference]}}


def spread_over(key: str, app: str, when_unsatisfiable: str) -> Object:
    return {"maxSkew": 1, "topologyKey": key, "whenUnsatisfiable": when_unsatisfiable, "labelSelector": selector(app)}

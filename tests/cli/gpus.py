"""Builds the objects of resource.k8s.io."""

from typing import Any

from offline import Object, make, node

VERSION = "resource.k8s.io/v1"
DRIVER = "gpu.example.com"
GPU_CLASS = make("DeviceClass", "gpu", apiVersion=VERSION)


def gpu_node(name: str, count: int) -> list[Object]:
    devices = [{"name": f"gpu-{index}", "attributes": {"index": {"int": index}}} for index in range(count)]
    spec = {"driver": DRIVER, "nodeName": name, "pool": {"name": name, "resourceSliceCount": 1}, "devices": devices}
    return [node(name, "64", "512Gi"), make("ResourceSlice", name, apiVersion=VERSION, spec=spec)]


def gpu_spec(count: int = 1, *expressions: str, **fields: Any) -> Object:
    selectors = [{"cel": {"expression": each}} for each in expressions]
    return {"devices": {"requests": [{"name": "gpu", "exactly": {"deviceClassName": "gpu", "count": count, "selectors": selectors, **fields}}]}}


def gpu_template(name: str, count: int = 1, *expressions: str, **fields: Any) -> Object:
    return make("ResourceClaimTemplate", name, apiVersion=VERSION, spec={"spec": gpu_spec(count, *expressions, **fields)})


def from_template(name: str) -> Object:
    """Fields of a pod's spec."""
    return {"resourceClaims": [{"name": "main", "resourceClaimTemplateName": name}]}


def claim_of(pod: Object, *indexes: int) -> Object:
    """The claim that a bound pod got from its template. The pod gets a uid, and its name in the status."""
    name, home = pod["metadata"]["name"], pod["spec"]["nodeName"]
    pod["metadata"]["uid"] = name
    pod["status"] = {"resourceClaimStatuses": [{"name": "main", "resourceClaimName": f"{name}-main"}]}
    results = [{"request": "gpu", "driver": DRIVER, "pool": home, "device": f"gpu-{index}"} for index in indexes]
    where = {"nodeSelectorTerms": [{"matchFields": [{"key": "metadata.name", "operator": "In", "values": [home]}]}]}
    status = {"allocation": {"devices": {"results": results}, "nodeSelector": where}, "reservedFor": [{"resource": "pods", "name": name, "uid": name}]}
    claim = make("ResourceClaim", f"{name}-main", apiVersion=VERSION, spec=gpu_spec(len(indexes)), status=status)
    claim["metadata"]["ownerReferences"] = [{"apiVersion": "v1", "kind": "Pod", "name": name, "uid": name, "controller": True}]
    return claim

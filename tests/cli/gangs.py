"""Builds gangs with scheduler-plugins' PodGroups, and reads what becomes of them."""

from collections.abc import Sequence
from typing import Any

from offline import Object, make, node, pod, pod_spec, workload

LABEL = "scheduling.x-k8s.io/pod-group"
RACK = "example.com/rack"


def group(name: str, minimum: int, topology: str | None = None, version: str = "scheduling.x-k8s.io/v1alpha1", **spec: Any) -> Object:
    made = make("PodGroup", name, apiVersion=version, spec={"minMember": minimum, **spec})
    if topology:
        made["metadata"]["annotations"] = {"berth/topology-key": topology}
    return made


def member(of: str, index: int, cpu: str = "4", **spec: Any) -> Object:
    made = pod(f"{of}-{index}", cpu, **spec)
    made["metadata"]["labels"] = {LABEL: of}
    return made


def gang(name: str, cpus: Sequence[int], minimum: int | None = None, topology: str | None = None, **spec: Any) -> list[Object]:
    return [group(name, minimum or len(cpus), topology), *(member(name, i, str(cpu), **spec) for i, cpu in enumerate(cpus))]


def running(name: str, on: Sequence[str], minimum: int | None = None, cpu: str = "4", **spec: Any) -> list[Object]:
    pods = [member(name, i, cpu, nodeName=home, **spec) for i, home in enumerate(on)]
    return [group(name, minimum or len(on)), *pods]


def job(name: str, count: int, cpu: str = "4", of: str | None = None, **spec: Any) -> Object:
    made = workload("Job", name, pod_spec(cpu, **spec), parallelism=count)
    made["spec"]["template"]["metadata"] = {"labels": {LABEL: of or name}}
    return made


def nodes(count: int, cpu: str = "4") -> list[Object]:
    return [node(f"n{i}", cpu) for i in range(count)]


def racks(*sizes: int) -> list[Object]:
    return [node(f"r{rack}-{i}", labels={RACK: f"r{rack}"}) for rack, size in enumerate(sizes) for i in range(size)]


def homes(report: Object) -> dict[str, str | None]:
    return {each["name"]: each["node"] for each in report["pods"]}


def victims(report: Object) -> list[str]:
    return sorted(victim["name"] for each in report["pods"] for victim in (each.get("preemption") or {}).get("victims", []))


def summaries(checked: Object) -> list[str]:
    return [fix["summary"] for fix in checked["fixes"]]

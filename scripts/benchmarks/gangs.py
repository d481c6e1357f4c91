"""A large gang's decision, and what waiting gangs cost the other pods."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from control_plane import free_port

from . import commands, objects, servers, workloads
from .objects import Object

NODES = 5000
MEMBERS = 1000
WAITING, WAITING_SIZE = 1000, 4
PODS, PODS_AT_ONCE = 5000, 250
GROUP, VERSION = "scheduling.x-k8s.io", "v1alpha1"
RACK = "example.com/rack"
# Only the largest quarter of the nodes has room for one of these.
LARGE = objects.requests(20_000, 1024)


def gang(name: str, amounts: list[Object], topology: str = "", **spec: object) -> Iterator[Object]:
    group = objects.make(f"{GROUP}/{VERSION}", "PodGroup", name, "default", spec={"minMember": len(amounts)})
    group["metadata"]["annotations"] = {"berth/topology-key": topology} if topology else {}
    yield group
    for index, each in enumerate(amounts):
        pod = objects.pod(f"{name}-{index}", name, objects.pod_spec(each, **spec))
        pod["metadata"]["labels"][f"{GROUP}/pod-group"] = name
        yield pod


def decisions(berth: Path) -> Iterator[str]:
    """The members are the cluster's Pending pods, so the time is the scheduler's and has no admission in it."""
    def nodes(usable: int) -> list[Object]:
        return [objects.node(i, **{RACK: f"r{i // 100}", "pool": "gang" if i < 4 * usable else "other"}) for i in range(NODES)]

    pool = {"pool": "gang"}
    mixed = [objects.usual_requests(i % 10) for i in range(MEMBERS)]
    cases = {
        "placed": (0, nodes(MEMBERS), gang("job", [LARGE] * MEMBERS, nodeSelector=pool)),
        "refused, with 999 that fit": (1, nodes(MEMBERS - 1), gang("job", [LARGE] * MEMBERS, nodeSelector=pool)),
        "placed, of ten sizes": (0, nodes(MEMBERS), gang("job", mixed)),
        "placed in one of 50 racks": (0, nodes(MEMBERS), gang("job", [objects.requests(1000, 1024)] * MEMBERS, RACK)),
    }
    for name, (code, fleet, members) in cases.items():
        with commands.scratch() as folder:
            cluster = commands.write(folder / "cluster.json", [objects.namespace("default"), *fleet, *members])
            runs = (commands.run(folder, berth, "simulate", "-c", cluster, expect=(code,)) for _ in range(15))
            yield f"{MEMBERS} pods {name}: {statistics.median(run.timing('scheduleSeconds') for run in runs) * 1e3:.1f} ms"


def definition() -> Object:
    names = {"kind": "PodGroup", "listKind": "PodGroupList", "plural": "podgroups", "singular": "podgroup"}
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    spec = {"group": GROUP, "scope": "Namespaced", "names": names, "conversion": {"strategy": "None"},
            "versions": [{"name": VERSION, "served": True, "storage": True, "schema": schema}]}
    conditions = [{"type": each, "status": "True"} for each in ("NamesAccepted", "Established")]
    return objects.make("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"podgroups.{GROUP}", spec=spec,
                        status={"acceptedNames": names, "conditions": conditions, "storedVersions": [VERSION]})


def churn(berth: Path, gangs: int) -> tuple[float, float, float]:
    """Pods come in batches, and each batch's end wakes the gangs. Returns the pods bound a second, the scheduler's
    seconds of CPU for each, and the share of its time that went on gangs."""
    blocked = objects.pod_spec(objects.requests(15_000, 1024))
    in_the_way = (objects.running(objects.pod(f"old-{i}", "old", blocked), i) for i in range(3, NODES - 12, 4))
    waiting = (each for number in range(gangs) for each in gang(f"job{number}", [LARGE] * WAITING_SIZE))
    with servers.plane_with(objects.empty_cluster(NODES), in_the_way, [definition()], waiting) as plane:
        port = free_port()

        def metric(pattern: str) -> float:
            return servers.metric(plane.get("/metrics", port) or "", pattern)

        def has_told_all() -> bool | None:
            told = metric(r'rest_client_requests_total\{code="20[01]".*method="P(?:ATCH|OST)"\}')
            idle = servers.cpu_seconds(plane.control.api_server)
            time.sleep(1)
            is_idle = servers.cpu_seconds(plane.control.api_server) - idle < 0.1
            return (metric(r'scheduler_cache_size\{type="nodes"\}') == NODES and told >= gangs * WAITING_SIZE and is_idle) or None

        with plane.running(berth, "run", plane.scheduler_config(qps=-1, burst=1), *plane.serving(port),
                           "--authorization-always-allow-paths=/metrics") as process:
            servers.wait_for("the gangs to be refused", has_told_all)
            on_gangs = r"berth_gang_attempt_duration_seconds_sum\{.*\}"
            start, cpu, gang_seconds = time.monotonic(), servers.cpu_seconds(process), metric(on_gangs)
            pods = list(workloads.replicas(PODS))
            for end in range(PODS_AT_ONCE, PODS + 1, PODS_AT_ONCE):
                plane.put(pods[end - PODS_AT_ONCE:end], at_once=1)
                servers.wait_for("the bindings", lambda: metric("scheduler_pod_scheduling_attempts_count") >= end or None, every=0.02)
                plane.delete(pods[end - PODS_AT_ONCE:end], at_once=1)
            seconds = time.monotonic() - start
            if metric(r'berth_waiting_gangs\{state="unschedulable"\}') != gangs:
                raise RuntimeError("the gangs did not all wait")
            return PODS / seconds, (servers.cpu_seconds(process) - cpu) / PODS, (metric(on_gangs) - gang_seconds) / seconds


def beside_other_pods(berth: Path) -> Iterator[str]:
    rounds = [{gangs: churn(berth, gangs) for gangs in (0, WAITING)} for _ in range(3)]
    rates = {}
    for gangs in (0, WAITING):
        rates[gangs], cpu, share = (statistics.median(each[gangs][part] for each in rounds) for part in range(3))
        yield f"{gangs} gangs wait: {rates[gangs]:.0f} pods/s, {cpu * 1e6:.0f} µs of CPU a pod, {share:.1%} of the time on gangs"
    yield f"other pods are slowed by {1 - rates[WAITING] / rates[0]:.1%}"

"""Clusters, and pods to place on them."""

import random
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from . import objects
from .objects import HOSTNAME, ZONE, Object

REPLICAS = 100
APPS_AT_ONCE = 10


class Workload(NamedTuple):
    cluster: Iterable[Object]
    pods: Iterable[Object]


def replicas(pods: int, rules: Callable[[str], Object] = lambda _: {}) -> Iterator[Object]:
    """Several apps roll out at once, so a pod is seldom like the one before."""
    for index in range(pods):
        app = index // (REPLICAS * APPS_AT_ONCE) * APPS_AT_ONCE + index % APPS_AT_ONCE
        spec = objects.pod_spec(objects.usual_requests(app), **rules(f"app-{app}"))
        yield objects.pod(f"app-{app}-{index}", f"app-{app}", spec)


def plain(nodes: int, pods: int) -> Workload:
    return Workload(objects.empty_cluster(nodes), replicas(pods))


def owned(nodes: int, pods: int) -> Workload:
    """The default spread constraints apply to these."""
    sets: dict[str, Object] = {}
    made = []
    for pod in replicas(pods):
        app = pod["metadata"]["labels"]["app"]
        sets.setdefault(app, objects.stored(objects.controller("ReplicaSet", app, REPLICAS, pod["spec"])))
        made.append(objects.owned(pod, sets[app]))
    return Workload([*objects.empty_cluster(nodes), *sets.values()], made)


def jobs(nodes: int, pods: int, amounts: Callable[[int], Object]) -> Workload:
    made = (objects.pod(f"job-{i}", f"job-{i}", objects.pod_spec(amounts(i))) for i in range(pods))
    return Workload(objects.empty_cluster(nodes), made)


def requestless(nodes: int, pods: int) -> Workload:
    return jobs(nodes, pods, lambda _: {})


def unique(nodes: int, pods: int) -> Workload:
    rng = random.Random(0)
    return jobs(nodes, pods, lambda _: objects.requests(rng.randrange(20, 2000), rng.randrange(16, 4000)))


def spread(nodes: int, pods: int) -> Workload:
    def rules(app: str) -> Object:
        return {"topologySpreadConstraints": [objects.spread_over(ZONE, app, "DoNotSchedule"),
                                              objects.spread_over(HOSTNAME, app, "ScheduleAnyway")]}

    return Workload(objects.empty_cluster(nodes), replicas(pods, rules))


def affinity(nodes: int, pods: int) -> Workload:
    def rules(app: str) -> Object:
        apart, together = ({"labelSelector": objects.selector(app), "topologyKey": key} for key in (HOSTNAME, ZONE))
        preferred = [{"weight": 10, "podAffinityTerm": together}]
        return {"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [apart]},
                             "podAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": preferred}}}

    return Workload(objects.empty_cluster(nodes), replicas(pods, rules))


def tenants(nodes: int, pods: int) -> Workload:
    """Ten pods to a namespace. An app's replicas keep apart in all the namespaces that have a label."""
    def rules(app: str) -> Object:
        term = {"labelSelector": objects.selector(app), "namespaceSelector": {"matchLabels": {"tier": "paid"}}, "topologyKey": HOSTNAME}
        return {"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}}

    namespaces = (objects.make("v1", "Namespace", f"tenant-{i}", labels={"tier": "paid"}) for i in range(pods // 10 + 1))
    made = (pod | {"metadata": pod["metadata"] | {"namespace": f"tenant-{i // 10}"}} for i, pod in enumerate(replicas(pods, rules)))
    return Workload([*objects.empty_cluster(nodes), *namespaces], made)


def _with_volumes(nodes: int, pods: int, source: Callable[[int], Object], bound: bool) -> Workload:
    """Each pod has a claim, and there is a volume for each."""
    terms = {"storageClassName": "disk", "accessModes": ["ReadWriteOnce"], "volumeMode": "Filesystem"}
    cluster = [*objects.empty_cluster(nodes),
               objects.make("storage.k8s.io/v1", "StorageClass", "disk", provisioner="kubernetes.io/no-provisioner",
                            volumeBindingMode="WaitForFirstConsumer")]
    made = []
    for index, pod in enumerate(replicas(pods)):
        name = f"data-{index}"
        claim = objects.make("v1", "PersistentVolumeClaim", name, "default", status={"phase": "Bound" if bound else "Pending"},
                             spec=terms | {"resources": {"requests": {"storage": "10Gi"}}})
        volume = objects.make("v1", "PersistentVolume", name, status={"phase": "Bound" if bound else "Available"},
                              spec=terms | {"capacity": {"storage": "10Gi"}} | source(index))
        if bound:
            claim["metadata"]["annotations"] = {"pv.kubernetes.io/bind-completed": "yes"}
            claim["spec"]["volumeName"] = name
            volume["spec"]["claimRef"] = {"namespace": "default", "name": name}
        cluster += [claim, volume]
        made.append(pod | {"spec": pod["spec"] | {"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": name}}]}})
    return Workload(cluster, made)


def _reached_from(key: str, value: str) -> Object:
    return {"nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [{"key": key, "operator": "In", "values": [value]}]}]}}}


def attached(nodes: int, pods: int) -> Workload:
    """Zonal volumes that are bound, on nodes that can attach 25."""
    driver = "disk.example.com"
    cluster, made = _with_volumes(
        nodes, pods, lambda i: {"csi": {"driver": driver, "volumeHandle": str(i)}} | _reached_from(ZONE, "abc"[i % 3]), bound=True)
    limits = (objects.make("storage.k8s.io/v1", "CSINode", name, spec={"drivers": [{"name": driver, "nodeID": name, "allocatable": {"count": 25}}]})
              for name in map(objects.node_name, range(nodes)))
    return Workload([*cluster, *limits], made)


def local(nodes: int, pods: int) -> Workload:
    """Disks on the nodes, which the scheduler matches to claims."""
    return _with_volumes(
        nodes, pods, lambda i: {"local": {"path": f"/mnt/{i}"}} | _reached_from(HOSTNAME, objects.node_name(i % nodes)), bound=False)


def full(nodes: int, pods: int) -> Workload:
    """Thirty pods of three priorities and unequal sizes fill each node's cpu. Each new pod must evict some."""
    rng = random.Random(0)

    def residents() -> Iterator[Object]:
        for index in range(nodes):
            shares = [rng.randint(1, 4) for _ in range(30)]
            unit = objects.NODE_SIZES[index % len(objects.NODE_SIZES)][0] // sum(shares)
            for slot, share in enumerate(shares):
                spec = objects.pod_spec(objects.requests(share * unit, 256), priority=-10 * rng.randint(1, 3))
                yield objects.running(objects.pod(f"old-{index}-{slot}", f"old-{slot}", spec), index, rng.randrange(86400))

    urgent = (objects.pod(f"urgent-{i}", f"urgent-{i % 10}", objects.pod_spec(objects.requests(1000 + 200 * (i % 10), 512)))
              for i in range(pods))
    return Workload([*objects.empty_cluster(nodes), *residents()], urgent)


def guarded(nodes: int, pods: int) -> Workload:
    """As full, with every pod under a budget that allows no disruption."""
    cluster, urgent = full(nodes, pods)
    budgets = (objects.make("policy/v1", "PodDisruptionBudget", f"old-{slot}", "default",
                            spec={"selector": objects.selector(f"old-{slot}"), "maxUnavailable": 0},
                            status={"disruptionsAllowed": 0, "currentHealthy": nodes, "desiredHealthy": nodes, "expectedPods": nodes})
               for slot in range(30))
    return Workload([*cluster, *budgets], urgent)


def in_use(nodes: int, pods: int) -> Iterator[Object]:
    """Deployments of thirty running pods, ten to a namespace, each with a Service; every fifth has a budget."""
    rng = random.Random(0)
    yield from objects.empty_cluster(nodes)
    for number in range(pods // 30):
        app, team = f"app-{number}", f"team-{number // 10}"
        if number % 10 == 0:
            yield objects.namespace(team)
        spec = objects.pod_spec(objects.usual_requests(number))
        deployment = objects.controller("Deployment", app, 30, spec, team)
        replica_set = objects.owned(objects.controller("ReplicaSet", app, 30, spec, team), deployment)
        yield from map(objects.stored, [deployment, replica_set])
        yield objects.make("v1", "Service", app, team, spec={"selector": {"app": app}, "ports": [{"port": 80}]})
        if number % 5 == 0:
            yield objects.make("policy/v1", "PodDisruptionBudget", app, team,
                               spec={"selector": objects.selector(app), "maxUnavailable": 3},
                               status={"disruptionsAllowed": 3, "currentHealthy": 30, "desiredHealthy": 27, "expectedPods": 30})
        for index in range(30):
            pod = objects.owned(objects.pod(f"{app}-{index}", app, spec, team), replica_set)
            yield objects.stored(objects.running(pod, (number * 30 + index) * 7919 % nodes, rng.randrange(86400)))

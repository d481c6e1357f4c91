"""Random namespaces with their rules, and random pods to send to them."""

from random import Random
from typing import Any

from .objects import Object, make

# Each rises, and mixes the formats that people write.
AMOUNTS = {
    "cpu": ["10m", "50m", "0.1", "250m", "333m", "500m", "1", "1500m", "2", "4"],
    "memory": ["1M", "32Mi", "64Mi", "100M", "128Mi", "0.25Gi", "5e8", "1G", "1Gi", "3Gi"],
    "ephemeral-storage": ["1Mi", "10M", "50Mi", "100Mi", "200M", "500Mi", "1G", "1Gi", "2Gi", "5G"],
}
GPU = "example.com/gpu"
CLASSES = [
    make("PriorityClass", "usual", value=10, globalDefault=True),
    make("PriorityClass", "patient", value=100, preemptionPolicy="Never"),
    make("RuntimeClass", "plain", handler="plain"),
    make(
        "RuntimeClass",
        "boxed",
        handler="boxed",
        overhead={"podFixed": {"cpu": "250m", "memory": "120Mi"}},
        scheduling={"nodeSelector": {"box": "yes"}},
    ),
]
SECURE = {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}}
EITHER_CONTEXT: list[Object] = [
    {"runAsUser": 0},
    {"runAsUser": 1000},
    {"runAsNonRoot": False},
    {"runAsNonRoot": True},
    {"seccompProfile": {"type": "Unconfined"}},
    {"seccompProfile": {"type": "RuntimeDefault"}},
    {"appArmorProfile": {"type": "Unconfined"}},
    {"seLinuxOptions": {"type": "spc_t", "user": "root"}},
    {"seLinuxOptions": {"type": "container_engine_t"}},
    {"seLinuxOptions": {"role": "admin"}},
]
CONTAINER_CONTEXT: list[Object] = [
    {"privileged": True, "allowPrivilegeEscalation": True},
    {"allowPrivilegeEscalation": True},
    {"capabilities": {"add": ["CHOWN"]}},
    {"capabilities": {"add": ["SYS_TIME", "NET_ADMIN"], "drop": ["ALL"]}},
    {"capabilities": {"add": ["NET_BIND_SERVICE"], "drop": ["ALL"]}},
]
POD_FIELDS: list[Object] = [
    {"hostNetwork": True},
    {"hostPID": True},
    {"hostIPC": True},
    {"activeDeadlineSeconds": 60},
    {"priorityClassName": "patient"},
    {"priorityClassName": "missing"},
    {"priority": 10},
    {"runtimeClassName": "boxed"},
    {"runtimeClassName": "plain"},
    {"nodeSelector": {"box": "no"}},
    {"volumes": [{"name": "a", "hostPath": {"path": "/"}}, {"name": "b", "emptyDir": {}}]},
    {"volumes": [{"name": "a", "nfs": {"server": "s", "path": "/"}}, {"name": "b", "hostPath": {"path": "/"}}]},
    {
        "affinity": {
            "podAffinity": {
                "requiredDuringSchedulingIgnoredDuringExecution": [{"topologyKey": "zone", "namespaces": ["far"]}]
            }
        }
    },
]


def some(random: Random, items: list[Any], chance: float) -> list[Any]:
    return [item for item in items if random.random() < chance]


def limit_item(random: Random, kind: str, fields: list[str]) -> Object:
    item: Object = {"type": kind}
    for resource in some(random, list(AMOUNTS), 0.6):
        low, high = sorted(random.choices(range(4), k=2)), sorted(random.choices(range(5, 10), k=2))
        steps = dict(zip(["min", "defaultRequest", "default", "max"], low + high))
        for field in some(random, fields, 0.4):
            item.setdefault(field, {})[resource] = AMOUNTS[resource][steps[field]]
        if random.random() < 0.15:
            item.setdefault("maxLimitRequestRatio", {})[resource] = random.choice(["1", "1.5", "2", "2500m"])
    return item


def limit_ranges(random: Random, namespace: str) -> list[Object]:
    """A container's min or max is a default too, so only the first has them."""
    first = [limit_item(random, "Container", ["min", "defaultRequest", "default", "max"])]
    first += some(random, [limit_item(random, "Pod", ["min", "max"])], 0.2)
    second = [limit_item(random, "Pod", ["min", "max"]), limit_item(random, "Container", [])]
    return [
        make("LimitRange", name, namespace=namespace, spec={"limits": items})
        for name, items, chance in [("first", first, 0.7), ("second", second, 0.15)]
        if random.random() < chance
    ]


def quota(random: Random, name: str, namespace: str) -> Object:
    classes = {"scopeName": "PriorityClass", "operator": random.choice(["In", "NotIn"]), "values": ["usual"]}
    names = ["Terminating", "NotTerminating", "BestEffort", "NotBestEffort", "CrossNamespacePodAffinity"]
    scopes: list[Object] = [*({"scopes": [each]} for each in names), {"scopeSelector": {"matchExpressions": [classes]}}]
    scope = random.choice(scopes) if random.random() < 0.5 else {}
    hard, used = {"pods": "10"}, {"pods": random.choice(["0", "3", "9", "9", "10"])}
    resources = [] if scope.get("scopes") == ["BestEffort"] else ["cpu", "memory"] if scope else list(AMOUNTS)
    for prefix, resource in some(random, [(p, r) for p in ("", "requests.", "limits.") for r in resources], 0.2):
        hard[prefix + resource] = random.choice(AMOUNTS[resource][7:])
        used[prefix + resource] = random.choice(["0", *AMOUNTS[resource][:8]])
    for key, most in some(random, [] if scope else [(f"requests.{GPU}", "1"), ("hugepages-2Mi", "2Mi")], 0.5):
        hard[key], used[key] = most, "0"
    status = {"hard": hard, "used": used}
    return make("ResourceQuota", name, namespace=namespace, spec={"hard": hard, **scope}, status=status)


def namespace_objects(random: Random, name: str) -> list[Object]:
    """The Namespace comes first."""
    labels = {}
    if level := random.choice(["", "", "privileged", "baseline", "restricted"]):
        labels["pod-security.kubernetes.io/enforce"] = level
        labels["pod-security.kubernetes.io/enforce-version"] = random.choice(["latest", "latest", "v1.21", "v1.28"])
    quotas = [quota(random, f"quota-{i}", name) for i in range(random.choice([0, 1, 1, 2]))]
    return [make("Namespace", name, labels), *limit_ranges(random, name), *quotas]


def resources(random: Random) -> Object:
    lists: Object = {"requests": {}, "limits": {}}
    for resource, amounts in AMOUNTS.items():
        chance = 0.2 if resource == "ephemeral-storage" else 0.6
        for side, choices in some(random, [("requests", ["0", *amounts[1:6]]), ("limits", amounts[4:])], chance):
            lists[side][resource] = random.choice(choices)
    odd = [(GPU, ["1", "1", "2", "500m"]), ("hugepages-2Mi", ["2Mi", "2Mi", "4Mi", "3Mi"])]
    for resource, amounts in some(random, odd, 0.04):
        for side in some(random, ["requests", "limits", "limits"], 0.6):
            lists[side][resource] = random.choice(amounts)
    return lists


def merged(parts: list[Object]) -> Object:
    return {key: value for part in parts for key, value in part.items()}


def container(random: Random, name: str) -> Object:
    context = merged(some(random, [SECURE], 0.9) + some(random, EITHER_CONTEXT + CONTAINER_CONTEXT, 0.015))
    made = {"name": name, "image": "app", "resources": resources(random), "securityContext": context}
    port = random.choice([80, 443, 8080])
    extras: list[Object] = [{"ports": [{"containerPort": port, "hostPort": random.choice([0, port])}]}]
    if name.startswith("app"):
        extras.append({"livenessProbe": {"tcpSocket": {"port": port, "host": random.choice(["", "db"])}}})
    return merged([made, *some(random, extras, 0.08)])


def random_pod(random: Random, name: str, namespace: str) -> Object:
    sysctl = {"name": random.choice(["net.ipv4.tcp_keepalive_time", "net.core.somaxconn"]), "value": "1"}
    context = some(random, [{"runAsNonRoot": True}, {"seccompProfile": {"type": "RuntimeDefault"}}], 0.85)
    spec = merged(some(random, POD_FIELDS, 0.04))
    odd = EITHER_CONTEXT + ([] if "hostNetwork" in spec else [{"sysctls": [sysctl]}])
    spec["securityContext"] = merged(context + some(random, odd, 0.02))
    spec["containers"] = [container(random, f"app-{i}") for i in range(random.choice([1, 1, 1, 2, 3]))]
    spec["initContainers"] = [
        merged([container(random, f"init-{i}"), *some(random, [{"restartPolicy": "Always"}], 0.4)])
        for i in range(random.choice([0, 0, 0, 1, 2]))
    ]
    if random.random() < 0.1:
        spec["resources"] = {
            side: {key: random.choice(AMOUNTS[key][steps]) for key in some(random, ["cpu", "memory"], 0.6)}
            for side, steps in [("requests", slice(5, 8)), ("limits", slice(7, 10))]
        }
    pod = make("Pod", name, namespace=namespace, spec=spec)
    if random.random() < 0.02 and "appArmorProfile" not in spec["containers"][0]["securityContext"]:
        pod["metadata"]["annotations"] = {"container.apparmor.security.beta.kubernetes.io/app-0": "unconfined"}
    return pod

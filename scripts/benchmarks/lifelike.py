"""Nodes and pods with all that a real cluster's have. What differs between replicas is left as @name@."""

import random
from typing import Any

Object = dict[str, Any]

# These begin so that they are quoted in YAML, as what takes their place must be.
TIME = "2000-01-01T@time@"
VERSION = "1000000000001"

WORDS = "api auth billing cart catalog feed gateway index ledger mail media orders queue search session sync".split()
ZONES = ["eu-west-1a", "eu-west-1b", "eu-west-1c"]
ACCESS = "kube-api-access-@access@"
TOKEN_MOUNT = {"mountPath": "/var/run/secrets/kubernetes.io/serviceaccount", "name": ACCESS, "readOnly": True}
NAMESPACE_FIELD = {"apiVersion": "v1", "fieldPath": "metadata.namespace"}
TOKEN_SOURCES = [
    {"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}},
    {"configMap": {"items": [{"key": "ca.crt", "path": "ca.crt"}], "name": "kube-root-ca.crt"}},
    {"downwardAPI": {"items": [{"fieldRef": NAMESPACE_FIELD, "path": "namespace"}]}},
]


def digits(rng: random.Random, count: int) -> str:
    return f"{rng.getrandbits(4 * count):0{count}x}"


def uid(rng: random.Random) -> str:
    text = digits(rng, 32)
    return f"{text[:8]}-{text[8:12]}-{text[12:16]}-{text[16:20]}-{text[20:]}"


def node_name(index: int) -> str:
    return f"ip-10-0-{index // 250}-{index % 250}.eu-west-1.compute.internal"


def node(rng: random.Random, index: int, images: list[str]) -> Object:
    name, time = node_name(index), "2026-01-02T03:04:05Z"
    labels = {"kubernetes.io/arch": "amd64", "kubernetes.io/hostname": name, "kubernetes.io/os": "linux",
              "node.kubernetes.io/instance-type": "m6i.16xlarge", "topology.kubernetes.io/zone": ZONES[index % 3]}
    room = {"cpu": "64", "ephemeral-storage": "104845292Ki", "memory": "259764112Ki", "pods": "110"}
    ready = {"lastHeartbeatTime": time, "lastTransitionTime": time, "message": "kubelet is posting ready status",
             "reason": "KubeletReady", "status": "True", "type": "Ready"}
    held = [{"names": [image], "sizeBytes": 1_000_003 * len(image)} for image in rng.sample(images, min(20, len(images)))]
    metadata = {"creationTimestamp": time, "labels": labels, "name": name, "resourceVersion": str(index), "uid": uid(rng)}
    return {"apiVersion": "v1", "kind": "Node", "metadata": metadata,
            "spec": {"providerID": f"aws:///{ZONES[index % 3]}/i-{digits(rng, 17)}"},
            "status": {"allocatable": room, "capacity": room, "conditions": [ready], "images": held}}


def container(rng: random.Random, name: str) -> Object:
    env: list[Object] = [{"name": "POD_NAMESPACE", "valueFrom": {"fieldRef": NAMESPACE_FIELD}}]
    for word in rng.sample(WORDS, rng.randint(1, 5)):
        env.append({"name": f"{word.upper()}_URL", "value": f"http://{word}.prod.svc.cluster.local:8080"})
    probe = {"failureThreshold": 3, "httpGet": {"path": "/healthz", "port": 8080, "scheme": "HTTP"},
             "periodSeconds": 10, "successThreshold": 1, "timeoutSeconds": 1}
    memory = f"{rng.choice([128, 256, 384, 512, 768])}Mi"
    made = {"env": env, "image": f"registry.example.com/{name}:1.{rng.randrange(40)}.{rng.randrange(9)}",
            "imagePullPolicy": "IfNotPresent", "livenessProbe": probe, "name": name, "readinessProbe": probe,
            "ports": [{"containerPort": 8080, "name": "http", "protocol": "TCP"}],
            "resources": {"limits": {"memory": memory}, "requests": {"cpu": f"{rng.randint(1, 19) * 50}m", "memory": memory}},
            "terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File",
            "volumeMounts": [TOKEN_MOUNT]}
    if rng.random() < 0.2:
        made["command"] = ["/bin/sh", "-c", f'set -e\n# Wait for the mesh.\nsleep 2\nexec /{name} --port="$PORT"\n']
    return made


def container_status(rng: random.Random, spec: Object, ready: bool) -> Object:
    return {"allocatedResources": spec["resources"]["requests"], "containerID": "containerd://@container@",
            "image": spec["image"], "imageID": f"{spec['image'].partition(':')[0]}@sha256:{digits(rng, 64)}",
            "lastState": {}, "name": spec["name"], "ready": ready, "resources": spec["resources"], "restartCount": 0,
            "started": True, "state": {"running": {"startedAt": TIME}},
            "volumeMounts": [{**TOKEN_MOUNT, "recursiveReadOnly": "Disabled"}]}


def pod_status(rng: random.Random, containers: list[Object]) -> Object:
    ready = rng.random() > 0.03
    conditions: list[Object] = []
    for kind in ["PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled"]:
        conditions.append({"lastProbeTime": None, "lastTransitionTime": TIME, "status": "True", "type": kind})
        if not ready and kind.endswith("Ready"):
            message = f"containers with unready status: [{' '.join(each['name'] for each in containers)}]"
            conditions[-1].update(status="False", reason="ContainersNotReady", message=message)
    return {"conditions": conditions, "containerStatuses": [container_status(rng, each, ready) for each in containers],
            "hostIP": "10.0.@host@", "hostIPs": [{"ip": "10.0.@host@"}], "phase": "Running", "podIP": "10.@address@",
            "podIPs": [{"ip": "10.@address@"}], "qosClass": "Burstable", "startTime": TIME}


def pod_spec(rng: random.Random, app: str, containers: list[Object]) -> Object:
    tolerations = [{"effect": "NoExecute", "key": f"node.kubernetes.io/{fault}", "operator": "Exists", "tolerationSeconds": 300}
                   for fault in ["not-ready", "unreachable"]]
    spec: Object = {"containers": containers, "dnsPolicy": "ClusterFirst", "enableServiceLinks": True, "nodeName": "ip-@node@",
            "preemptionPolicy": "PreemptLowerPriority", "priority": 0, "restartPolicy": "Always",
            "schedulerName": "default-scheduler", "securityContext": {}, "serviceAccount": app, "serviceAccountName": app,
            "terminationGracePeriodSeconds": 30, "tolerations": tolerations,
            "volumes": [{"name": ACCESS, "projected": {"defaultMode": 420, "sources": TOKEN_SOURCES}}]}
    peers: Object = {"labelSelector": {"matchLabels": {"app.kubernetes.io/name": app}}}
    if rng.random() < 0.2:
        term = {"podAffinityTerm": {**peers, "topologyKey": "kubernetes.io/hostname"}, "weight": 100}
        spec["affinity"] = {"podAntiAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [term]}}
    if rng.random() < 0.2:
        spread: Object = {"maxSkew": 1, "topologyKey": "topology.kubernetes.io/zone", "whenUnsatisfiable": "ScheduleAnyway"}
        spec["topologySpreadConstraints"] = [{**peers, **spread}]
    return spec


def pod(rng: random.Random, index: int, namespace: str) -> Object:
    """A replica of a Deployment or, for one workload in ten, of a StatefulSet with a claim for each pod."""
    app = f"{rng.choice(WORDS)}-{rng.choice(WORDS)}-{index}"
    containers = [container(rng, name) for name in [app, "proxy"][: 1 + (rng.random() < 0.2)]]
    spec = pod_spec(rng, app, containers)
    revision = "b" + digits(rng, 9)
    labels = {"app.kubernetes.io/name": app, "app.kubernetes.io/part-of": namespace}
    if index % 10 == 9:
        kind, owner, name = "StatefulSet", app, f"{app}-@ordinal@"
        labels |= {"controller-revision-hash": f"{app}-{revision}", "statefulset.kubernetes.io/pod-name": name}
        spec["volumes"].insert(0, {"name": "data", "persistentVolumeClaim": {"claimName": f"data-{name}"}})
    else:
        kind, owner, name = "ReplicaSet", f"{app}-{revision}", f"{app}-{revision}-@suffix@"
        labels["pod-template-hash"] = revision
    annotations = {"prometheus.io/port": "8080", "prometheus.io/scrape": "true"}
    if rng.random() < 0.2:
        annotations["kubernetes.io/limit-ranger"] = f"LimitRanger plugin set: cpu, memory request for container {app}"
    reference = {"apiVersion": "apps/v1", "blockOwnerDeletion": True, "controller": True, "kind": kind, "name": owner, "uid": uid(rng)}
    metadata = {"annotations": annotations, "creationTimestamp": TIME, "generateName": f"{owner}-", "generation": 1,
                "labels": labels, "name": name, "namespace": namespace, "ownerReferences": [reference],
                "resourceVersion": VERSION, "uid": "a@uid@"}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec, "status": pod_status(rng, containers)}

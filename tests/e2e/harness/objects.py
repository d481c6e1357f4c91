"""Small Kubernetes objects. Further keyword arguments go into the spec under their own names."""

from typing import Any

Object = dict[str, Any]
Labels = dict[str, str]

DRIVER = "devices.example.com"
HOSTNAME = "kubernetes.io/hostname"
ZONE = "topology.kubernetes.io/zone"

# Each kind's apiVersion, resource, and whether it has a namespace.
KINDS = {
    "ConfigMap": ("v1", "configmaps", True),
    "LimitRange": ("v1", "limitranges", True),
    "Namespace": ("v1", "namespaces", False),
    "Node": ("v1", "nodes", False),
    "PersistentVolume": ("v1", "persistentvolumes", False),
    "PersistentVolumeClaim": ("v1", "persistentvolumeclaims", True),
    "Pod": ("v1", "pods", True),
    "ResourceQuota": ("v1", "resourcequotas", True),
    "Secret": ("v1", "secrets", True),
    "Service": ("v1", "services", True),
    "ServiceAccount": ("v1", "serviceaccounts", True),
    "MutatingWebhookConfiguration": ("admissionregistration.k8s.io/v1", "mutatingwebhookconfigurations", False),
    "ValidatingWebhookConfiguration": ("admissionregistration.k8s.io/v1", "validatingwebhookconfigurations", False),
    "ValidatingAdmissionPolicy": ("admissionregistration.k8s.io/v1", "validatingadmissionpolicies", False),
    "ValidatingAdmissionPolicyBinding": ("admissionregistration.k8s.io/v1", "validatingadmissionpolicybindings", False),
    "MutatingAdmissionPolicy": ("admissionregistration.k8s.io/v1beta1", "mutatingadmissionpolicies", False),
    "MutatingAdmissionPolicyBinding": ("admissionregistration.k8s.io/v1beta1", "mutatingadmissionpolicybindings", False),
    "DaemonSet": ("apps/v1", "daemonsets", True),
    "Deployment": ("apps/v1", "deployments", True),
    "ReplicaSet": ("apps/v1", "replicasets", True),
    "StatefulSet": ("apps/v1", "statefulsets", True),
    "CronJob": ("batch/v1", "cronjobs", True),
    "Job": ("batch/v1", "jobs", True),
    "Lease": ("coordination.k8s.io/v1", "leases", True),
    "Event": ("events.k8s.io/v1", "events", True),
    "NetworkPolicy": ("networking.k8s.io/v1", "networkpolicies", True),
    "RuntimeClass": ("node.k8s.io/v1", "runtimeclasses", False),
    "PodDisruptionBudget": ("policy/v1", "poddisruptionbudgets", True),
    "ClusterRole": ("rbac.authorization.k8s.io/v1", "clusterroles", False),
    "ClusterRoleBinding": ("rbac.authorization.k8s.io/v1", "clusterrolebindings", False),
    "Role": ("rbac.authorization.k8s.io/v1", "roles", True),
    "RoleBinding": ("rbac.authorization.k8s.io/v1", "rolebindings", True),
    "DeviceClass": ("resource.k8s.io/v1", "deviceclasses", False),
    "ResourceSlice": ("resource.k8s.io/v1", "resourceslices", False),
    "ResourceClaim": ("resource.k8s.io/v1", "resourceclaims", True),
    "PriorityClass": ("scheduling.k8s.io/v1", "priorityclasses", False),
    "CSIDriver": ("storage.k8s.io/v1", "csidrivers", False),
    "CSINode": ("storage.k8s.io/v1", "csinodes", False),
    "CSIStorageCapacity": ("storage.k8s.io/v1", "csistoragecapacities", True),
    "StorageClass": ("storage.k8s.io/v1", "storageclasses", False),
    "VolumeAttachment": ("storage.k8s.io/v1", "volumeattachments", False),
}


def make(kind: str, name: str, labels: Labels | None = None, namespace: str = "default", **fields: Any) -> Object:
    """Any kind; here further keyword arguments are top-level fields."""
    version, _, namespaced = KINDS[kind]
    metadata = {"name": name, "labels": labels or {}, **({"namespace": namespace} if namespaced else {})}
    return {"apiVersion": version, "kind": kind, "metadata": metadata, **fields}


def node(
    name: str, cpu: str = "4", memory: str = "16Gi", pods: int = 110, labels: Labels | None = None, **spec: Any
) -> Object:
    room = {"cpu": cpu, "memory": memory, "pods": str(pods)}
    status = {"capacity": room, "allocatable": room, "conditions": [{"type": "Ready", "status": "True"}]}
    return make("Node", name, {HOSTNAME: name, **(labels or {})}, spec=spec, status=status)


def pod(
    name: str,
    cpu: str = "100m",
    memory: str = "64Mi",
    labels: Labels | None = None,
    namespace: str = "default",
    **spec: Any,
) -> Object:
    """With no grace period, since there is no kubelet to finish a deletion."""
    container = {"name": "app", "image": "app", "resources": {"requests": {"cpu": cpu, "memory": memory}}}
    spec = {"containers": [container], "terminationGracePeriodSeconds": 0, **spec}
    return make("Pod", name, labels, namespace, spec=spec)


def claim(name: str) -> Object:
    """Of 1Gi, in the StorageClass of the same name."""
    spec = {"storageClassName": name, "accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    return make("PersistentVolumeClaim", name, spec=spec)


def local_volume(name: str, storage_class: str, home: str, **spec: Any) -> Object:
    """Of 1Gi, on the node named home."""
    terms = [{"matchExpressions": [{"key": HOSTNAME, "operator": "In", "values": [home]}]}]
    spec |= {"storageClassName": storage_class, "capacity": {"storage": "1Gi"}, "accessModes": ["ReadWriteOnce"]}
    spec |= {"local": {"path": "/disk"}, "nodeAffinity": {"required": {"nodeSelectorTerms": terms}}}
    return make("PersistentVolume", name, spec=spec)


def device_slice(pool: str, home: str, devices: list[Object]) -> Object:
    """The whole of a pool, on the node named home."""
    spec = {"driver": DRIVER, "nodeName": home, "pool": {"name": pool, "generation": 1, "resourceSliceCount": 1}, "devices": devices}
    return make("ResourceSlice", pool, spec=spec)


def device_claim(name: str, device_class: str, config: list[Object] | None = None, **request: Any) -> Object:
    """For one device."""
    requests = [{"name": "main", "exactly": {"deviceClassName": device_class, **request}}]
    return make("ResourceClaim", name, spec={"devices": {"requests": requests, "config": config}})


def anti_affinity(labels: Labels, topology_key: str = HOSTNAME) -> Object:
    """A value for a pod's `affinity`."""
    term = {"labelSelector": {"matchLabels": labels}, "topologyKey": topology_key}
    return {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}


def condition(obj: Object, kind: str = "PodScheduled") -> Object | None:
    conditions: list[Object] = obj.get("status", {}).get("conditions", [])
    return next((item for item in conditions if item["type"] == kind), None)

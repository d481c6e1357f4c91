"""The PodGroups of scheduler-plugins and Volcano, whose controllers do not run."""

from typing import Any

from .api import Api
from .objects import Object, condition, pod
from .waiting import wait_until

COSCHEDULING = "scheduling.x-k8s.io/v1alpha1"
VOLCANO = "scheduling.volcano.sh/v1beta1"
DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"


def define_pod_groups(api: Api, api_version: str) -> str:
    """Returns the path of the definition."""
    group, version = api_version.split("/")
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    spec = {"group": group, "scope": "Namespaced", "names": {"kind": "PodGroup", "plural": "podgroups"},
            "versions": [{"name": version, "served": True, "storage": True, "schema": schema}]}
    api.request("POST", DEFINITIONS, {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
                                      "metadata": {"name": f"podgroups.{group}"}, "spec": spec})
    path = f"{DEFINITIONS}/podgroups.{group}"

    def is_served() -> bool:
        made = api.request("GET", path)
        return bool(made["status"].get("conditions")) and (condition(made, "Established") or {}).get("status") == "True"

    wait_until("PodGroups are served", is_served)
    return path


def create_pod_group(api: Api, api_version: str, name: str, minimum: int, **spec: Any) -> str:
    """Returns its path."""
    path = f"/apis/{api_version}/namespaces/default/podgroups"
    api.request("POST", path, {"apiVersion": api_version, "kind": "PodGroup", "metadata": {"name": name}, "spec": {"minMember": minimum, **spec}})
    return f"{path}/{name}"


def member(api_version: str, gang: str, index: int, cpu: str = "3", **spec: Any) -> Object:
    made = pod(f"{gang}-{index}", cpu, **spec)
    if api_version == VOLCANO:
        made["metadata"]["annotations"] = {"scheduling.k8s.io/group-name": gang}
    else:
        made["metadata"]["labels"]["scheduling.x-k8s.io/pod-group"] = gang
    return made

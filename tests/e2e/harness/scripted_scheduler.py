"""Stands in for a scheduler that errs in just the way that a test says."""

import contextlib
from collections.abc import Callable

from .api import Api, ApiError, path
from .objects import Object
from .polling import Polling


def refusal(message: str, reason: str = "Unschedulable", **status: str) -> Object:
    return {"conditions": [{"type": "PodScheduled", "status": "False", "reason": reason, "message": message}], **status}


class ScriptedScheduler(Polling):
    """script gives the status for a pod of that name, or None to have it bound to the node."""

    def __init__(self, api: Api, node: str, script: Callable[[str], Object | None]) -> None:
        super().__init__()
        self._api, self._node, self._script = api, node, script

    def poll(self) -> None:
        for pod in self._api.items("Pod"):
            if pod["spec"]["schedulerName"] != "default-scheduler" or pod["spec"].get("nodeName") or pod["status"].get("conditions"):
                continue
            name, namespace = pod["metadata"]["name"], pod["metadata"]["namespace"]
            with contextlib.suppress(ApiError):  # it may have been deleted
                if status := self._script(name):
                    self._api.patch("Pod", f"{name}/status", {"status": status}, namespace)
                else:
                    binding = {"metadata": {"name": name}, "target": {"name": self._node}}
                    self._api.request("POST", path("Pod", f"{name}/binding", namespace), binding)

"""Stands in for the kubelets: a bound pod runs at once, and is ready unless it has the label `sick`."""

import contextlib

from .api import Api, ApiError
from .polling import Polling
from .waiting import POLL_SECONDS


class Kubelets(Polling):
    def __init__(self, api: Api) -> None:
        super().__init__(4 * POLL_SECONDS)
        self._api = api

    def poll(self) -> None:
        for pod in self._api.items("Pod"):
            metadata = pod["metadata"]
            if not pod["spec"].get("nodeName") or pod["status"]["phase"] != "Pending":
                continue
            ready = {"type": "Ready", "status": str("sick" not in metadata.get("labels", {}))}
            # The uid keeps a namesake that has no node yet from being started.
            change = {"metadata": {"uid": metadata["uid"]}, "status": {"phase": "Running", "conditions": [ready]}}
            with contextlib.suppress(ApiError):
                self._api.patch("Pod", f"{metadata['name']}/status", change, metadata["namespace"])

"""Stands in for the kubelets: a bound pod runs at once, and is ready unless it has the label `sick`."""

import contextlib
import threading

from .api import Api, ApiError
from .waiting import POLL_SECONDS


class Kubelets:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._run)

    def __enter__(self) -> "Kubelets":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._ended.wait(4 * POLL_SECONDS):
            for pod in self._api.items("Pod"):
                metadata = pod["metadata"]
                if not pod["spec"].get("nodeName") or pod["status"]["phase"] != "Pending":
                    continue
                ready = {"type": "Ready", "status": str("sick" not in metadata.get("labels", {}))}
                # The uid keeps a namesake that has no node yet from being started.
                change = {"metadata": {"uid": metadata["uid"]}, "status": {"phase": "Running", "conditions": [ready]}}
                with contextlib.suppress(ApiError):
                    self._api.patch("Pod", f"{metadata['name']}/status", change, metadata["namespace"])

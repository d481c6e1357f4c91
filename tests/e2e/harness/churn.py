"""Other people on a cluster: their pods and taints come and go for the length of a `with` block."""

import contextlib
import http
import itertools
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from random import Random

from .api import Api, ApiError
from .objects import Object, pod

TAINT_KEY = "churn.example/busy"


def edit_taints(api: Api, name: str, change: Callable[[list[Object]], list[Object]]) -> None:
    """As kubectl taint does, so that no one else's edit is lost."""
    while True:
        node = api.get("Node", name)
        version = {"resourceVersion": node["metadata"]["resourceVersion"]}
        try:
            api.patch("Node", name, {"metadata": version, "spec": {"taints": change(node["spec"].get("taints", []))}})
            return
        except ApiError as error:
            if error.status != http.HTTPStatus.CONFLICT:
                raise


class Churn:
    """Each second, about ten pods come and ten go, and a node gets or loses a taint twice."""

    def __init__(self, api: Api, nodes: Sequence[str], schedulers: Sequence[str], seed: int = 0) -> None:
        self._api, self._nodes, self._schedulers, self._seed = api, nodes, schedulers, seed
        self._stop = threading.Event()
        self._stack = contextlib.ExitStack()

    def __enter__(self) -> "Churn":
        pool = self._stack.enter_context(ThreadPoolExecutor())
        for work in (self._pods, self._taints):
            self._stack.callback(pool.submit(work, Random(self._seed)).result)
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._stack.close()

    def _pods(self, random: Random) -> None:
        alive: list[str] = []
        for number in itertools.count():
            if self._stop.wait(random.uniform(0, 0.2)):
                break
            where = random.choice([{"nodeName": random.choice(self._nodes)}, {"schedulerName": random.choice(self._schedulers)}])
            made = pod(f"churn-{number}", f"{random.choice([10, 50, 100, 300, 600])}m", "256Mi")
            made["spec"].update(where)
            self._api.create(made)
            alive.append(made["metadata"]["name"])
            if len(alive) > 8:
                self._api.delete("Pod", alive.pop(random.randrange(len(alive))))
        for name in alive:
            self._api.delete("Pod", name)

    def _taints(self, random: Random) -> None:
        while not self._stop.wait(random.uniform(0, 0.5)):
            name = random.choice(self._nodes)
            taint = {"key": TAINT_KEY, "effect": random.choice(["NoSchedule", "NoSchedule", "PreferNoSchedule"])}
            edit_taints(self._api, name, lambda taints: [*taints, taint])
            self._stop.wait(random.uniform(0, 1.5))
            edit_taints(self._api, name, lambda taints: [each for each in taints if each["key"] != TAINT_KEY])

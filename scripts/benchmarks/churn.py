"""The live scheduler's memory while pods and nodes come and go, with names, labels and shapes that never repeat."""

import collections
import itertools
import time
from collections.abc import Iterator
from pathlib import Path

from . import objects, servers
from .objects import Object

MINUTES = 30
NODES = 500
PODS_A_SECOND = 30
POD_SECONDS = 20


def node(number: int) -> Object:
    return objects.node(number, **{f"example.com/batch-{number}": f"lot-{number}"})


def pods(second: int) -> Iterator[Object]:
    """Three new apps. One has a pod that fits nowhere."""
    for index in range(PODS_A_SECOND):
        app = f"app-{second}-{index % 3}"
        apart = {"labelSelector": objects.selector(app), "topologyKey": objects.HOSTNAME}
        rules: list[Object] = [
            {"topologySpreadConstraints": [objects.spread_over(objects.ZONE, app, "DoNotSchedule")]},
            {"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [apart]}}},
            {"nodeSelector": {f"example.com/missing-{second}": app}} if index == 2 else {},
        ]
        amounts = objects.requests(10 + index, 16 + second) if index % 3 < 2 else {}
        yield objects.pod(f"{app}-{index}", app, objects.pod_spec(amounts, **rules[index % 3]))


def memory(berth: Path) -> Iterator[str]:
    with (servers.plane_with(map(node, range(NODES))) as plane,
          plane.running(berth, "run", plane.scheduler_config(qps=-1, burst=1), "--secure-port=0") as process):
        alive: collections.deque[list[Object]] = collections.deque()
        start = time.monotonic()
        for second in range(1, MINUTES * 60 + 1):
            alive.append(list(pods(second)))
            plane.put(itertools.chain(alive[-1], [node(NODES + second)]))
            plane.delete([node(second), *(alive.popleft() if len(alive) > POD_SECONDS else [])])
            time.sleep(max(0, start + second - time.monotonic()))
            if second % 300 == 0:
                yield f"after {second // 60} minutes and {plane.bindings()} bindings: {servers.mebibytes(process, 'VmRSS'):.1f} MiB"

"""The time of one decision, with no time spent in the API server."""

import statistics
from collections.abc import Callable, Iterator
from pathlib import Path

from control_plane import free_port
from kubernetes_programs import find_program

from . import commands, servers, workloads
from .workloads import Workload

NODES = 5000
ALGORITHM = "scheduler_scheduling_algorithm_duration_seconds"
ENOUGH_SECONDS = 10


def peer_seconds(workload: Workload, pods: int) -> float:
    """kube-scheduler's own mean. It may hardly write, so the cores are its own and no victim leaves."""
    with servers.plane_with(*workload) as plane:
        port = free_port()

        def mean() -> float | None:
            page = plane.get("/metrics", port) or ""
            total, count = (servers.metric(page, f"{ALGORITHM}_{part}") for part in ("sum", "count"))
            return total / count if count >= 0.9 * pods or total > ENOUGH_SECONDS else None

        with plane.running(find_program("kube-scheduler"), plane.scheduler_config(qps=1, burst=1000),
                           *plane.serving(port), "--authorization-always-allow-paths=/metrics"):
            return servers.wait_for("kube-scheduler's decisions", mean, every=1)


def compare(berth: Path, make: Callable[[int, int], Workload], pods: int) -> str:
    peer = peer_seconds(make(NODES, pods), pods)
    runs = commands.simulations(berth, make(NODES, pods), runs=9)
    own = statistics.median(run.timing("scheduleSeconds") for run in runs) / pods
    return f"{make.__name__}: kube-scheduler {peer * 1e6:.0f} µs, berth {own * 1e6:.1f} µs, {peer / own:.0f} times faster"


def ordinary(berth: Path) -> Iterator[str]:
    for make in (workloads.plain, workloads.owned, workloads.requestless, workloads.unique, workloads.spread,
                 workloads.affinity, workloads.tenants, workloads.attached, workloads.local):
        yield compare(berth, make, 2 * NODES)


def preemption(berth: Path) -> Iterator[str]:
    for make in (workloads.full, workloads.guarded):
        yield compare(berth, make, 1000)

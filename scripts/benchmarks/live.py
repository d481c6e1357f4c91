"""Binding a backlog for real."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from kubernetes_programs import find_program

from . import servers, workloads

NODES = 5000
PODS = 10_000


@dataclass(frozen=True)
class Drained:
    """The seconds are from the scheduler's start to its last binding. All else counts until its events are written too."""

    seconds: float
    cpu_seconds: float
    server_cpu_seconds: float
    peak_mebibytes: float

    def __str__(self) -> str:
        share = self.server_cpu_seconds / (self.server_cpu_seconds + self.cpu_seconds)
        return (f"{PODS / self.seconds:.0f} pods/s, {self.cpu_seconds / PODS * 1e6:.0f} µs of CPU a pod, "
                f"{self.peak_mebibytes:.0f} MiB; the API server and etcd took {share:.0%} of the CPU")


def wait_for_events(plane: servers.Plane) -> None:
    """Until there is one for each pod, or no more come: a scheduler may drop some."""
    written = -1
    while written < (now := plane.events()) < PODS:
        written = now
        time.sleep(2)


def drain(workload: workloads.Workload, *scheduler: str | Path) -> Drained:
    with servers.plane_with(*workload) as plane:
        def server_cpu() -> float:
            return servers.cpu_seconds(plane.control.api_server) + servers.cpu_seconds(plane.control.etcd)

        config = plane.scheduler_config(qps=-1, burst=1)
        start, server_cpu_before = time.monotonic(), server_cpu()
        with plane.running(*scheduler, config, "--secure-port=0") as process:
            servers.wait_for("every binding", lambda: plane.bindings() >= PODS or None)
            seconds = time.monotonic() - start
            wait_for_events(plane)
            return Drained(seconds, servers.cpu_seconds(process), server_cpu() - server_cpu_before,
                           servers.mebibytes(process, "VmHWM"))


def backlogs(berth: Path) -> Iterator[str]:
    for make in (workloads.plain, workloads.spread):
        peer = drain(make(NODES, PODS), find_program("kube-scheduler"))
        own = drain(make(NODES, PODS), berth, "run")
        yield f"{make.__name__}: kube-scheduler {peer}"
        yield f"{make.__name__}: berth {own}"
        yield (f"{make.__name__}: {peer.seconds / own.seconds:.1f} times the rate, with 1/"
               f"{peer.cpu_seconds / own.cpu_seconds:.1f} of the CPU and 1/"
               f"{peer.peak_mebibytes / own.peak_mebibytes:.1f} of the memory")

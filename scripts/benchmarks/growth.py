"""What ten times as much of one thing costs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from . import commands, objects
from .workloads import Workload


@dataclass(frozen=True)
class Size:
    nodes: int = 5000
    pods: int = 20_000
    namespaces: int = 200
    selectors: int = 200
    shapes: int = 200

    def workload(self) -> Workload:
        def pod(index: int) -> objects.Object:
            # A selector counts in one namespace, so each namespace has at least one.
            group = index * max(self.selectors, self.namespaces) // self.pods
            app, shape = f"app-{group % self.selectors}", index * self.shapes // self.pods
            spec = objects.pod_spec(objects.requests(20 + shape % 100, 32 + shape // 100),
                                    topologySpreadConstraints=[objects.spread_over(objects.ZONE, app, "DoNotSchedule")])
            return objects.pod(f"pod-{index}", app, spec, f"team-{group % self.namespaces}")

        teams = (objects.namespace(f"team-{index}") for index in range(self.namespaces))
        return Workload([*objects.empty_cluster(self.nodes), *teams], map(pod, range(self.pods)))


def cost(berth: Path, size: Size) -> tuple[float, float, float]:
    return min((run.seconds, run.timing("scheduleSeconds"), run.peak_mebibytes)
               for run in commands.simulations(berth, size.workload(), runs=3))


def tenfold(berth: Path) -> Iterator[str]:
    base = Size()
    seconds, deciding, memory = cost(berth, base)
    yield f"{base}: {seconds:.2f} s, {deciding:.2f} s of it deciding; {memory:.0f} MiB"
    for name, count in vars(base).items():
        more = cost(berth, replace(base, **{name: 10 * count}))
        yield (f"ten times the {name}: {more[0] / seconds:.1f} times the time ({more[1] / deciding:.1f} for deciding), "
               f"{more[2] / memory:.1f} times the memory")

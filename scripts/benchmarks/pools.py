"""How near `berth plan` comes to the cheapest nodes, and how long plans and rolls take."""

import itertools
import json
import math
import random
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import commands, objects, workloads
from .objects import ZONE, Object

POOL = "eks.amazonaws.com/nodegroup"
TYPE = "node.kubernetes.io/instance-type"
# Millicores, MiB and pod slots.
Amounts = tuple[int, int, int]
AGENT: Amounts = (150, 256, 1)


@dataclass(frozen=True)
class NodeType:
    name: str
    room: Amounts
    price: float

    def allocatable(self) -> Object:
        return objects.requests(*self.room[:2]) | {"pods": str(self.room[2])}


def node_types(rng: random.Random) -> list[NodeType]:
    """Three families in four sizes, each priced within 5% of its family's rate."""
    families = [("c", 2, 0.0425), ("m", 4, 0.048), ("r", 8, 0.063)]
    sizes = [(2, 29), (4, 58), (8, 58), (16, 110)]
    return [NodeType(f"{family}{cores}", (cores * 990 - 50, cores * gibibytes * 950 - 500, slots),
                     round(cores * rate * rng.uniform(0.95, 1.05), 4))
            for (family, gibibytes, rate), (cores, slots) in itertools.product(families, sizes)]


def settings(types: Sequence[NodeType]) -> Object:
    listed = [{"name": each.name, "allocatable": each.allocatable(), "price": each.price} for each in types]
    pool = {"name": "general", "selector": {POOL: "general"}, "max": 2000, "zones": list("abc"), "types": listed}
    return {"apiVersion": "berth/v1", "kind": "Settings", "nodePools": [pool]}


def agent() -> Object:
    made = objects.controller("DaemonSet", "agent", 0, objects.pod_spec(objects.requests(*AGENT[:2])))
    del made["spec"]["replicas"]
    return made


def chart(rng: random.Random, count: int) -> tuple[list[Object], Amounts]:
    """Deployments of 13 pods on average, every third spread over zones; and what their pods ask in sum."""
    made, cpu, memory, pods = [], 0, 0, 0
    for number in range(count):
        app, replicas = f"app-{number}", rng.randint(2, 25)
        millicores = rng.choice([50, 100, 250, 500, 500, 1000, 1500, 2000])
        mebibytes = rng.choice([128, 256, 512, 1024, 2048, 3072, 4096, 6144])
        rules = {"topologySpreadConstraints": [objects.spread_over(ZONE, app, "DoNotSchedule")]} if number % 3 == 0 else {}
        made.append(objects.controller("Deployment", app, replicas, objects.pod_spec(objects.requests(millicores, mebibytes), **rules)))
        cpu, memory, pods = cpu + replicas * millicores, memory + replicas * mebibytes, pods + replicas
    return made, (cpu, memory, pods)


def determinant(rows: Sequence[Sequence[int]]) -> int:
    (a, b, c), (d, e, f), (g, h, i) = rows
    return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)


def least_price(types: Sequence[NodeType], asked: Amounts, overhead: Amounts) -> float:
    """Of any fractions of nodes that have as much in sum. It tries every vertex, so it owes nothing to berth's solver."""
    columns = [([have - taken for have, taken in zip(each.room, overhead)], each.price) for each in types]
    columns += [([-int(row == surplus) for row in range(3)], 0.0) for surplus in range(3)]
    best = math.inf
    for basis in itertools.combinations(columns, 3):
        vectors = [vector for vector, _ in basis]
        if whole := determinant(vectors):
            counts = [determinant([*vectors[:i], asked, *vectors[i + 1:]]) / whole for i in range(3)]
            if min(counts) >= 0:
                best = min(best, sum(count * price for count, (_, price) in zip(counts, basis)))
    return best


@dataclass(frozen=True)
class Sizing:
    excess: float  # the plan's price over the least, less 1
    seconds: float
    # Whether every pod is placed, for seeds that the plan did not try.
    other_seeds: list[bool]


def sizing(berth: Path, seed: int, workload_count: int = 60) -> Sizing:
    """Raises unless `simulate` places every pod on the planned nodes."""
    rng = random.Random(seed)
    types, (applied, asked), has_agent = node_types(rng), chart(rng, workload_count), seed % 2 == 1
    with commands.scratch() as folder:
        pools = commands.write(folder / "settings.json", [settings(types)])
        file = commands.write(folder / "chart.json", [agent(), *applied] if has_agent else applied)
        run = commands.run(folder, berth, "plan", "--no-cluster", "--settings", pools, "-f", file)
        plan = json.loads(run.output.read_text())
        simulate: list[str | Path] = [berth, "simulate", "-c", commands.write(folder / "nodes.json", plan["nodes"]), "-f", file]
        commands.run(folder, *simulate)
        others = [json.loads(commands.run(folder, *simulate, f"--seed={other}", expect=(0, 1)).output.read_text())["pods"]
                  for other in range(100, 120)]
    least = least_price(types, asked, AGENT if has_agent else (0, 0, 0))
    if not least * (1 - 1e-5) <= plan["lowerBound"] <= plan["price"]:
        raise RuntimeError(f"the lower bound {plan['lowerBound']} is not from {least} to {plan['price']}")
    return Sizing(plan["price"] / least - 1, run.seconds, [all(pod["node"] for pod in pods) for pods in others])


def prices(berth: Path) -> Iterator[str]:
    found = [sizing(berth, seed) for seed in range(12)]
    excesses, others = sorted(each.excess for each in found), [placed for each in found for placed in each.other_seeds]
    yield (f"{len(found)} sets of 60 workloads, above the price of pods that could be cut up: "
           f"{', '.join(f'{each:.1%}' for each in excesses)}; median {statistics.median(excesses):.1%}, "
           f"in {statistics.median(each.seconds for each in found):.1f} s")
    yield f"under seeds that the plans did not try, every pod is placed in {sum(others)} of {len(others)} runs"


def fleet_types() -> list[NodeType]:
    """The four of objects.node(), and twelve others."""
    present = [NodeType(f"old{index}", (millicores, gibibytes * 1024, 110), round(millicores / 1000 * 0.034 + gibibytes * 0.004, 3))
               for index, (millicores, gibibytes) in enumerate(objects.NODE_SIZES)]
    return present + node_types(random.Random(0))


def fleet(nodes: int, pods: int) -> Iterator[Object]:
    """workloads.in_use() as one pool, with a DaemonSet."""
    daemons = agent()
    yield objects.stored(daemons)
    for each in workloads.in_use(nodes, pods):
        if each["kind"] == "Node":
            index = int(each["metadata"]["name"].rpartition("-")[2])
            each["metadata"]["labels"] |= {POOL: "general", TYPE: f"old{index % len(objects.NODE_SIZES)}"}
            pod = objects.pod(f"agent-{index}", "agent", daemons["spec"]["template"]["spec"])
            yield objects.stored(objects.running(objects.owned(pod, daemons), index))
        yield each


def plans(berth: Path) -> Iterator[str]:
    with commands.scratch() as folder:
        cluster = commands.write(folder / "cluster.json", fleet(500, 15_000))
        pools = commands.write(folder / "settings.json", [settings(fleet_types())])
        for flags in ([], ["--survive=node"], ["--survive=zone"]):
            run = commands.run(folder, berth, "plan", "-c", cluster, "--settings", pools, *flags)
            plan = json.loads(run.output.read_text())
            yield (f"{' '.join(['500 nodes and 15,000 pods', *flags])}: {run.seconds:.1f} s; from {plan['priceNow']:.1f} to "
                   f"{plan['price']:.1f}, {plan['price'] / plan['lowerBound'] - 1:.1%} above the bound")


def rolls(berth: Path) -> Iterator[str]:
    with commands.scratch() as folder:
        cluster = commands.write(folder / "cluster.json", fleet(5000, 150_000))
        run = commands.run(folder, berth, "simulate", "-c", cluster, "--roll", f"{POOL}=general")
        steps = json.loads(run.output.read_text())["roll"]["steps"]
    yield (f"5,000 nodes and 150,000 pods, in {len(steps):,} steps with {sum(step['evicted'] for step in steps):,} evictions: "
           f"{run.seconds:.1f} s")

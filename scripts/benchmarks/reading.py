"""How fast berth reads what `kubectl get nodes,pods -A` prints of a large cluster, and in how much memory."""

import json
import random
import re
import time
from collections.abc import Iterator
from pathlib import Path

from . import commands, kubectl_text, lifelike

PODS_PER_NODE = 30
PODS_PER_WORKLOAD = 50
WORKLOADS_PER_NAMESPACE = 10
HOLE = re.compile(r"@([a-z]+)@")


def _template(pod: lifelike.Object, form: str) -> str:
    text = kubectl_text.item(pod, form).replace("%", "%%")
    for whole, hole in [(lifelike.TIME, "time"), (lifelike.VERSION, "version"), ("a@uid@", "uid"), ("ip-@node@", "node")]:
        text = text.replace(whole, f"@{hole}@")
    return HOLE.sub(r"%(\1)s", text)


def _replica(rng: random.Random, number: int, ordinal: int, nodes: int) -> dict[str, object]:
    node = rng.randrange(nodes)
    return {
        "access": lifelike.digits(rng, 5),
        "address": f"{64 + (number >> 16)}.{number >> 8 & 255}.{number & 255}",
        "container": lifelike.digits(rng, 64),
        "host": f"{node // 250}.{node % 250}",
        "node": lifelike.node_name(node),
        "ordinal": ordinal,
        "suffix": f"{number * 40503 % 0x100000:05x}",
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(1_767_225_600 + rng.randrange(3_000_000))),
        "uid": lifelike.uid(rng),
        "version": 10_000_000 + number,
    }


def _items(form: str, pods: int, seed: int) -> Iterator[str]:
    rng = random.Random(seed)
    nodes = max(1, pods // PODS_PER_NODE)
    count = max(1, pods // PODS_PER_WORKLOAD)
    workloads = [lifelike.pod(rng, index, f"team-{index // WORKLOADS_PER_NAMESPACE}") for index in range(count)]
    images = [each["spec"]["containers"][0]["image"] for each in workloads]
    for index in range(nodes):
        yield kubectl_text.item(lifelike.node(rng, index, images), form)
    # Most workloads are small, and a few are large.
    ends = [0, *sorted(rng.sample(range(1, pods), count - 1)), pods]
    for workload, first, end in zip(workloads, ends, ends[1:]):
        template = _template(workload, form)
        for number in range(first, end):
            yield template % _replica(rng, number, number - first, nodes)


def write_dump(path: Path, form: str, pods: int = 150_000, seed: int = 0) -> None:
    """form is "json", "yaml", or "documents" for YAML with --- between objects. One seed gives the same cluster in each."""
    with path.open("w") as file:
        lead = kubectl_text.HEAD[form]
        for text in _items(form, pods, seed):
            file.write(lead + text)
            lead = kubectl_text.BETWEEN[form]
        file.write(kubectl_text.TAIL[form])


def dumps(berth: Path, pods: int = 150_000) -> Iterator[str]:
    """The quickest of three whole runs of `berth simulate`, from its start to its exit."""
    for form in ["json", "yaml", "documents"]:
        with commands.scratch() as folder:
            dump = folder / f"cluster.{form}"
            write_dump(dump, form, pods)
            run = min((commands.run(folder, berth, "simulate", "-c", dump) for _ in range(3)), key=lambda each: each.seconds)
            if json.loads(run.output.read_text())["pods"]:
                raise RuntimeError(f"berth did not find every pod of {dump} on its node")
            megabytes = dump.stat().st_size / 1e6
        yield (f"{pods:,} pods, {megabytes:,.0f} MB of {form.upper()}: {run.seconds:.2f} s, "
               f"{megabytes / run.seconds:.0f} MB/s; {run.cpu_seconds:.2f} s of CPU, "
               f"{megabytes / run.cpu_seconds:.0f} MB/s; {run.peak_mebibytes:.0f} MiB")

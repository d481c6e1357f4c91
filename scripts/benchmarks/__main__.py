"""Runs the benchmarks that are named, or all that take less than half an hour, and prints a line for each figure."""

import argparse
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from . import churn, decisions, devices, gangs, growth, live, offline, pools, reading, webhook


def kernels(berth: Path) -> Iterator[str]:
    yield subprocess.run([berth.with_name("kernels")], check=True, capture_output=True, text=True).stdout


BENCHMARKS: dict[str, Callable[[Path], Iterator[str]]] = {
    "kernels": kernels,
    "decisions": decisions.ordinary,
    "preemption": decisions.preemption,
    "live": live.backlogs,
    "packing": devices.packing,
    "gangs": gangs.decisions,
    "waiting-gangs": gangs.beside_other_pods,
    "reading": reading.dumps,
    "check": offline.check,
    "check-many": offline.check_many,
    "policies": offline.check_under_policies,
    "audit": offline.audit,
    "prices": pools.prices,
    "plan": pools.plans,
    "roll": pools.rolls,
    "large": offline.large,
    "growth": growth.tenfold,
    "webhook": webhook.latency,
    "churn": churn.memory,
}


def main() -> None:
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
    parser.add_argument("berth", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark {unknown[0]}; choose from: {', '.join(BENCHMARKS)}")
    for name in arguments.names or [name for name in BENCHMARKS if name != "churn"]:
        for line in BENCHMARKS[name](arguments.berth):
            print(f"{name}: {line}", flush=True)


main()

"""Runs berth's offline commands on files in a temporary folder."""

import contextlib
import json
import re
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from .objects import Object
from .workloads import Workload


@dataclass(frozen=True)
class Run:
    output: Path
    seconds: float
    cpu_seconds: float
    peak_mebibytes: float

    def timing(self, name: str) -> float:
        """One of the figures at the end of `simulate -o json`."""
        with self.output.open("rb") as file:
            file.seek(max(0, self.output.stat().st_size - 4096))
            return float(re.findall(rf'"{name}": ?([-+.e0-9]+)', file.read().decode())[0])


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="berth-bench-") as folder:
        yield Path(folder)


def write(path: Path, items: Iterable[Object]) -> Path:
    with path.open("w") as file:
        file.writelines(json.dumps(item) + "\n" for item in items)
    return path


def run(folder: Path, *command: str | Path, expect: tuple[int, ...] = (0,)) -> Run:
    """GNU time starts the command, since Linux would give a child of this large process its peak memory."""
    output, usage = folder / "answer.json", folder / "usage.txt"
    timed = ["time", "--quiet", "--format=%U %S %M", f"--output={usage}", *map(str, command), "-o", "json"]
    start = time.perf_counter()
    with output.open("wb") as file:
        code = subprocess.run(timed, stdout=file).returncode
    seconds = time.perf_counter() - start
    if code not in expect:
        raise RuntimeError(f"berth {command[1]} ended with {code}")
    user, system, kibibytes = map(float, usage.read_text().split())
    return Run(output, seconds, user + system, kibibytes / 1024)


def simulations(berth: Path, workload: Workload, runs: int) -> Iterator[Run]:
    """Raises unless every pod is placed."""
    with scratch() as folder:
        files = write(folder / "cluster.json", workload.cluster), write(folder / "pods.json", workload.pods)
        for _ in range(runs):
            yield run(folder, berth, "simulate", "-c", files[0], "-f", files[1])

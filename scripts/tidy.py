#!/usr/bin/env python3
"""tidy.py BUILD_FOLDER FILE... runs clang-tidy, from the checkout's root, on what has not passed before.

A pass is remembered under a digest of clang-tidy's version, its configuration, the compiler's flags, and
every file that the source includes. The checkout's path is left out, so that clones share their passes.
"""

import functools
import hashlib
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from user_cache import USER_CACHE

ROOT = Path.cwd()
PASSES = USER_CACHE / "tidy"
KEEP_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True)
class Unit:
    source: Path
    command: str
    reads: frozenset[Path]  # empty if it cannot be preprocessed


def scan(build: Path) -> list[Unit]:
    database = build / "compile_commands.json"
    with tempfile.NamedTemporaryFile() as found:
        # A source that cannot be preprocessed is left out here, and clang-tidy then says why.
        command = ["clang-scan-deps-19", "-format=experimental-full", f"-compilation-database={database}"]
        subprocess.run(command, stdout=found, stderr=subprocess.DEVNULL, check=False)
        scanned = json.loads(Path(found.name).read_text())["translation-units"]
    reads = {
        job["input-file"]: frozenset(Path(os.path.normpath(file)) for file in job["file-deps"])
        for unit in scanned
        for job in unit["commands"]
    }
    return [
        Unit(Path(entry["file"]), entry["command"], reads.get(entry["file"], frozenset()))
        for entry in json.loads(database.read_text())
    ]


def cover(units: list[Unit], files: list[Path]) -> list[Unit]:
    """The sources among files, and for each header that none of them includes, the lightest that does."""
    chosen = [unit for unit in units if unit.source in files]
    for file in files:
        if any(file == unit.source or file in unit.reads for unit in chosen):
            continue
        if includers := [unit for unit in units if file in unit.reads]:
            chosen.append(min(includers, key=lambda unit: len(unit.reads)))
        else:
            print(f"tidy.py: {file.relative_to(ROOT)} is not checked: nothing compiles it", file=sys.stderr)
    return chosen


@functools.cache
def digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def pass_marker(unit: Unit, version: str) -> Path:
    configs = [folder / ".clang-tidy" for folder in unit.source.parents if folder.is_relative_to(ROOT)]
    inputs = [*unit.reads, *filter(Path.exists, configs)]
    lines = [version, unit.command, *(f"{file} {digest(file)}" for file in inputs)]
    portable = sorted(line.replace(str(ROOT), "") for line in lines)
    return PASSES / hashlib.sha256("\n".join(portable).encode()).hexdigest()


def check(unit: Unit, marker: Path, build: Path) -> bool:
    command = ["clang-tidy-19", "--quiet", f"-p={build}", str(unit.source)]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if result.returncode != 0:
        print(result.stdout or result.stderr, end="", flush=True)
    elif unit.reads:
        marker.touch()
    return result.returncode == 0


def forget_unused_passes() -> None:
    for marker in PASSES.iterdir():
        if marker.stat().st_mtime < time.time() - KEEP_SECONDS:
            marker.unlink(missing_ok=True)


def main(build: Path, files: list[Path]) -> int:
    PASSES.mkdir(parents=True, exist_ok=True)
    version = subprocess.check_output(["clang-tidy-19", "--version"], text=True).strip().splitlines()[0]
    markers = {unit: pass_marker(unit, version) for unit in cover(scan(build), files)}
    due = [unit for unit, marker in markers.items() if not marker.exists()]
    for unit in markers.keys() - due:
        markers[unit].touch()
    print(f"tidy.py: checking {len(due)} sources; {len(markers) - len(due)} passed before", file=sys.stderr)

    due.sort(key=lambda unit: len(unit.reads), reverse=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(lambda unit: check(unit, markers[unit], build), due))
    forget_unused_passes()
    return 0 if all(passed) else 1


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]), [ROOT / file for file in sys.argv[2:]]))

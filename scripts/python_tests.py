#!/usr/bin/env python3
"""python_tests.py FOLDER FILE runs the unittest tests of FOLDER, and writes "TOTAL FAILED SKIPPED" to FILE.

The tests mostly wait for servers, so as many modules run side by side as there are cores.
"""

import contextlib
import io
import os
import sys
import time
import unittest
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple


class Outcome(NamedTuple):
    total: int
    failed: int
    skipped: int


def distinct(outcomes: Iterable[tuple[unittest.TestCase, str]]) -> set[str]:
    """A test counts once, however many of its subtests and cleanups had the outcome."""
    return {getattr(test, "test_case", test).id() for test, _ in outcomes}


def run_module(folder: str, module: Path) -> Outcome:
    """Its output is printed in one piece."""
    started = time.monotonic()
    with contextlib.redirect_stderr(io.StringIO()) as output:
        result = unittest.TextTestRunner(verbosity=2).run(unittest.TestLoader().discover(folder, module.name))
    print(f"--- {module.name}, {time.monotonic() - started:.0f} s\n{output.getvalue()}", file=sys.stderr, flush=True)
    failed = distinct(result.failures + result.errors)
    skipped = distinct(result.skipped) - failed
    return Outcome(max(result.testsRun, len(failed | skipped)), len(failed), len(skipped))


def main(folder: str, counts: Path) -> int:
    modules = sorted(Path(folder).glob("test_*.py"), key=lambda module: module.stat().st_size, reverse=True)
    with ProcessPoolExecutor(len(os.sched_getaffinity(0)), max_tasks_per_child=1) as pool:
        total, failed, skipped = map(sum, zip(Outcome(0, 0, 0), *pool.map(partial(run_module, folder), modules)))
    counts.write_text(f"{total} {failed} {skipped}\n")
    return 0 if total > 0 and failed == 0 else 1


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))

#!/usr/bin/env python3
"""python_tests.py FOLDER FILE runs the unittest tests of FOLDER, and writes "TOTAL FAILED SKIPPED" to FILE."""

import sys
import unittest
from collections.abc import Iterable
from pathlib import Path


def distinct(outcomes: Iterable[tuple[unittest.TestCase, str]]) -> set[str]:
    """A test counts once, however many of its subtests and cleanups had the outcome."""
    return {getattr(test, "test_case", test).id() for test, _ in outcomes}


def main(folder: str, counts: Path) -> int:
    result = unittest.TextTestRunner(verbosity=2).run(unittest.defaultTestLoader.discover(folder))
    failed = distinct(result.failures + result.errors)
    skipped = distinct(result.skipped) - failed
    counts.write_text(f"{max(result.testsRun, len(failed | skipped))} {len(failed)} {len(skipped)}\n")
    return 0 if result.wasSuccessful() and result.testsRun > 0 else 1


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))

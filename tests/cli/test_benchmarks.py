"""The benchmarks report the memory and the exit code of the program that they run."""

import sys
import unittest

from offline import ROOT

sys.path.append(str(ROOT / "scripts"))
from benchmarks.commands import run, scratch


class Measuring(unittest.TestCase):
    def test_peak_memory_leaves_out_what_the_benchmark_itself_holds(self):
        workloads = b"x" * (256 << 20)
        with scratch() as folder:
            peak = run(folder, sys.executable, "-c", "size = 64 << 20; b'x' * size").peak_mebibytes
        del workloads
        self.assertGreater(peak, 64)
        self.assertLess(peak, 128)

    def test_only_an_expected_exit_code_gives_a_figure(self):
        with scratch() as folder:
            self.assertGreater(run(folder, sys.executable, "-c", "exit(1)", expect=(1,)).peak_mebibytes, 1)
            with self.assertRaisesRegex(RuntimeError, "ended with 2"):
                run(folder, sys.executable, "-c", "exit(2)", expect=(0, 1))

"""Flags are spelt as for kube-scheduler."""

import tempfile
import unittest
from pathlib import Path

from offline import berth


class Flags(unittest.TestCase):
    def written(self, *flags):
        with tempfile.TemporaryDirectory() as folder:
            done = berth("run", f"--write_config_to={folder}/a_b.yaml", *flags)
            self.assertEqual(done.returncode, 0, done.stderr)
            return (Path(folder) / "a_b.yaml").read_text()

    def test_an_underscore_is_a_dash_in_a_name_and_not_in_a_value(self):
        config = self.written("--leader_elect=false", "--kube_api-qps", "7", "--leader_elect_resource_name", "--a_b")
        for line in "leaderElect: false", "qps: 7", "--a_b":
            self.assertIn(line, config)
        self.assertIn("--leader-elect takes true or false", berth("run", "--leader_elect=maybe").stderr)

    def test_version_prints_and_exits(self):
        for flag in "--version", "--version=true", "--version=1":
            self.assertEqual(berth("run", flag, "--v=2").stdout, berth("version").stdout)
        for command in ("run",), ():
            done = berth(*command, "--version=raw")
            self.assertEqual(done.returncode, 0)
            self.assertRegex(done.stdout, r'^version.Info\{Major:"1", Minor:"34", GitVersion:"v1\.34\.3\+berth-[0-9.]+"\}\n$')

    def test_other_values_of_version_let_it_run_or_are_refused(self):
        for flag in "--version=false", "--version=v1.34.3-vendor.1":
            self.assertIn("KubeSchedulerConfiguration", self.written(flag))
        done = berth("run", "--version=new")
        self.assertEqual((done.returncode, done.stderr), (2, "berth: --version takes true, false, raw or vX.Y.Z\n"))

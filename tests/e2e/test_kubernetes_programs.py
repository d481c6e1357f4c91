"""Which program the end-to-end tests and the benchmarks take, when a machine has several."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from harness import ROOT

INSTALLED = "cache/berth/kubernetes-1.34.3/bin"


class FindProgram(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def put(self, path, version):
        program = self.folder / path
        program.parent.mkdir(parents=True, exist_ok=True)
        program.write_text(f"#!/bin/sh\necho '{version}'\n")
        program.chmod(0o755)
        return str(program)

    def find(self, name, **env):
        """The program's path, or the last line of the error."""
        env |= {"PATH": os.pathsep.join(str(self.folder / each) for each in ("first", "second")), "XDG_CACHE_HOME": str(self.folder / "cache")}
        script = f"from kubernetes_programs import find_program; print(find_program({name!r}))"
        done = subprocess.run([sys.executable, "-B", "-c", script], cwd=ROOT / "scripts", env=env, capture_output=True, text=True)
        return (done.stdout + done.stderr).splitlines()[-1]

    def test_a_kubectl_of_another_release_on_path_yields_to_the_installed_one(self):
        self.put("first/kubectl", "Client Version: v1.32.4")
        installed = self.put(f"{INSTALLED}/kubectl", "Client Version: v1.34.3")
        self.assertEqual(self.find("kubectl"), installed)

    def test_one_of_the_release_is_found_further_along_path(self):
        self.put("first/kube-scheduler", "Kubernetes v1.35.0")
        second = self.put("second/kube-scheduler", "Kubernetes v1.34.1")
        self.assertEqual(self.find("kube-scheduler"), second)

    def test_with_only_another_release_the_error_names_the_one_wanted(self):
        self.put("first/kubectl", "Client Version: v1.32.4")
        self.assertIn("there is no kubectl 1.34: set K8S_BIN", self.find("kubectl"))

    def test_k8s_bin_and_programs_with_releases_of_their_own_are_taken_as_they_are(self):
        self.put("first/kubectl", "Client Version: v1.34.3")
        chosen = self.put("chosen/kubectl", "Client Version: v1.35.0")
        etcd = self.put("first/etcd", "etcd Version: 3.5.21")
        self.assertEqual(self.find("kubectl", K8S_BIN=str(self.folder / "chosen")), chosen)
        self.assertEqual(self.find("etcd"), etcd)

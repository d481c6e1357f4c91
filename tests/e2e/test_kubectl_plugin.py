"""The real kubectl runs berth as its plugin, and asks it for completions."""

import os
import subprocess

from harness.case import BERTH, ClusterTest
from harness.objects import node, pod
from kubernetes_programs import find_program


class Plugin(ClusterTest):
    def test_kubectl_berth_explains_and_completes(self):
        programs = self.folder / "bin"
        programs.mkdir()
        for name in "kubectl-berth", "kubectl_complete-berth":
            (programs / name).symlink_to(BERTH)
        environment = {**os.environ, "PATH": str(programs), "KUBECONFIG": str(self.plane.kubeconfig())}

        def kubectl(*arguments):
            return subprocess.run([find_program("kubectl"), *arguments], env=environment, capture_output=True, text=True)

        self.api.create_all([node("a"), pod("big", "9")])
        explained = kubectl("berth", "explain", "big")
        self.assertEqual(explained.returncode, 1, explained.stderr)
        self.assertIn("default/big stays Pending", explained.stdout)
        self.assertRegex(kubectl("__complete", "berth", "expl").stdout, r"^explain\tSay why .*\n:4\n$")
        self.assertEqual(kubectl("__complete", "berth", "check", "--output=sa").stdout, "sarif\n:4\n")
        self.assertEqual(kubectl("__complete", "berth", "check", "-f", "").stdout, ":0\n")

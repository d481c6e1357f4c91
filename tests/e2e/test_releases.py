"""berth follows the API server's release. The server stands for an older one by emulating it."""

import json
import subprocess
import unittest

from harness.case import BERTH, ClusterTest
from harness.objects import node, pod
from harness.waiting import wait_until


class Upgrade(ClusterTest):
    api_server_flags = ["--emulated-version=1.31"]

    def wait_message(self, name, words):
        wait_until(f"{name} to be told: {words}", lambda: words in self.wait_unschedulable(name)["message"])

    def followed_offline(self):
        done = subprocess.run([BERTH, "simulate", f"--kubeconfig={self.plane.kubeconfig()}", "-o", "json"], capture_output=True, text=True)
        return json.loads(done.stdout)["kubernetesVersion"]

    def test_run_follows_the_server_through_an_upgrade_unless_a_flag_names_the_release(self):
        tainted = node("b", taints=[{"key": "secret-team", "effect": "NoSchedule"}])
        self.api.create_all([node("a", "1"), tainted, pod("huge", "2"), pod("pinned", "2", schedulerName="pinned")])
        # As on a real 1.31. The upgraded server gives the right back.
        path = "/apis/rbac.authorization.k8s.io/v1/clusterroles/system:kube-scheduler"
        role = self.api.request("GET", path)
        self.api.request("PUT", path, {**role, "rules": [rule for rule in role["rules"] if "volumeattachments" not in rule["resources"]]})
        self.start_berth()
        # Before 1.34, preemption is tried on a node that is smaller than the pod. Tenants read no taint in any release.
        self.wait_message("huge", "1 node(s) had untolerated taint(s). preemption: 0/2 nodes are available: 1 No preemption victims found")
        self.assertEqual(self.followed_offline(), "1.31")

        self.plane.api_server.end()
        self.plane.api_server_flags = []
        self.plane.start_api_server()
        self.wait_message("huge", "2 Preemption is not helpful")
        self.assertRegex(self.followed_offline(), r"^1\.34\.")

        config = self.plane.folder / "pinned.json"
        config.write_text(json.dumps({"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration", "profiles": [{"schedulerName": "pinned"}]}))
        self.start_berth(f"--config={config}", "--emulated-version=kube=1.33")
        self.wait_message("pinned", "1 No preemption victims found")


if __name__ == "__main__":
    unittest.main()

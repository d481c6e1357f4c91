"""Custom resources of a live cluster, and of its snapshot."""

import json
import subprocess

from harness.case import BERTH, ClusterTest
from harness.objects import node, pod
from harness.tools import run_tool
from harness.waiting import wait_until

ROLLOUTS = "/apis/argoproj.io/v1alpha1/namespaces/default/rollouts"


def rollout(variable):
    container = {"name": "app", "image": "app:1", "env": [{"name": "KEY", "value": variable}], "resources": {"requests": {"cpu": "3"}}}
    return {"apiVersion": "argoproj.io/v1alpha1", "kind": "Rollout", "metadata": {"name": "api"},
            "spec": {"replicas": 1, "strategy": {"blueGreen": {}}, "template": {"metadata": {"labels": {"app": "api"}}, "spec": {"containers": [container]}}}}


class Operators(ClusterTest):
    def berth(self, *arguments, applied=None):
        return subprocess.run([BERTH, *arguments], input=json.dumps(applied), capture_output=True, text=True, timeout=60)

    def run_rollout(self):
        """As its operator would, but for the ReplicaSet."""
        version = {"name": "v1alpha1", "served": True, "storage": True, "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}}
        self.api.request("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", {
            "metadata": {"name": "rollouts.argoproj.io"},
            "spec": {"group": "argoproj.io", "scope": "Namespaced", "names": {"kind": "Rollout", "plural": "rollouts"}, "versions": [version]}})
        admin = self.plane.kubeconfig()
        wait_until("Rollout is served", lambda: "rollouts" in run_tool("kubectl", admin, "api-resources", "--api-group=argoproj.io").stdout)
        self.api.request("POST", ROLLOUTS, rollout("hunter2"))
        running = pod("api-h1-a", "3", labels={"app": "api", "rollouts-pod-template-hash": "h1"}, nodeName="a")
        running["metadata"]["ownerReferences"] = [{"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "api-h1", "uid": "1", "controller": True}]
        self.api.create_all([node("a"), running])

    def test_the_stored_resource_tells_a_rollout_from_none_live_and_in_a_snapshot(self):
        self.run_rollout()
        live = f"--kubeconfig={self.plane.kubeconfig()}"
        saved = self.folder / "snapshot.json"
        self.assertEqual(self.berth("snapshot", live, str(saved)).returncode, 0)
        self.assertNotIn("hunter2", saved.read_text())
        for source in live, f"--cluster-file={saved}":
            with self.subTest(source):
                self.assertEqual(self.berth("check", source, "--strict", "-f", "-", applied=rollout("hunter2")).returncode, 0)
                changed = json.loads(self.berth("check", source, "-o", "json", "-f", "-", applied=rollout("other")).stdout)
                self.assertEqual([(each["kind"], each["pending"], each["oldPods"]) for each in changed["workloads"]], [("Rollout", 1, 1)])
                explained = json.loads(self.berth("explain", source, "-o", "json", "ro/api").stdout)
                self.assertEqual([each["name"] for each in explained["pods"]], ["api-h1-a"])
                self.assertEqual(self.berth("simulate", source, "--scale", "rollout/api=2").returncode, 1)
        # kube-scheduler's role may not list them.
        self.assertEqual(self.berth("explain", f"--kubeconfig={self.scheduler_kubeconfig}").returncode, 0)

"""The offline commands against a live cluster."""

import json
import subprocess

from harness.case import BERTH, ClusterTest
from harness.objects import make, node

RBAC = "rbac.authorization.k8s.io"


def pod_requesting(name, cpu):
    container = {"name": "app", "image": "app", "resources": {"requests": {"cpu": cpu}, "limits": {"cpu": cpu}}}
    return make("Pod", name, spec={"containers": [container]})


class LiveCheck(ClusterTest):
    def berth(self, kubeconfig, *arguments, applied=None):
        command = [BERTH, *arguments, f"--kubeconfig={kubeconfig}", "-o", "json", *(["-f", "-"] if applied else [])]
        done = subprocess.run(command, input=json.dumps(applied), capture_output=True, text=True)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return json.loads(done.stdout)

    def create_in_default(self, version, kind, **fields):
        path = f"/{'apis' if '/' in version else 'api'}/{version}/namespaces/default/{kind.lower()}s"
        self.api.request("POST", path, {"apiVersion": version, "kind": kind, "metadata": {"name": "own"}, **fields})

    def test_a_caller_who_may_read_one_namespace_gets_the_admission_verdict(self):
        self.api.create(node("a"))
        self.create_in_default("v1", "LimitRange", spec={"limits": [{"type": "Container", "max": {"cpu": "1"}}]})
        self.create_in_default(f"{RBAC}/v1", "Role", rules=[{"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]}])
        self.create_in_default(
            f"{RBAC}/v1", "RoleBinding", roleRef={"apiGroup": RBAC, "kind": "Role", "name": "own"}, subjects=[{"kind": "User", "name": "tenant"}]
        )
        tenant = self.plane.kubeconfig("tenant")

        def check(kubeconfig, cpu):
            return self.berth(kubeconfig, "check", applied=pod_requesting("web", cpu))

        self.api.wait_allowed("tenant", "list", "limitranges")
        self.assertEqual(check(tenant, "2")["workloads"][0]["verdict"], "rejected")
        (fix,) = check(tenant, "2")["workloads"][0]["fixes"]
        self.assertEqual(fix["summary"], "lower the cpu request and limit of container app to 1")
        admitted = check(tenant, "1")
        self.assertEqual(admitted["workloads"][0]["verdict"], "notJudged")
        self.assertIn({"subject": "Node", "reason": "you may not list nodes"}, admitted["notJudged"])
        saved = subprocess.run([BERTH, "snapshot", f"--kubeconfig={tenant}", self.folder / "own.json"], capture_output=True, text=True)
        self.assertIn("what you may not list across the cluster: namespaces, nodes", saved.stderr)
        for cpu in "12":
            offline = self.berth(tenant, "check", "-c", self.folder / "own.json", applied=pod_requesting("web", cpu))
            self.assertEqual(offline, check(tenant, cpu))
        whole = check(self.plane.kubeconfig(), "1")
        self.assertEqual((whole["workloads"][0]["nodes"], whole["notJudged"]), ({"a": 1}, []))

    def test_explain_fetches_a_pending_pod_to_patch_it(self):
        self.api.create(node("a", cpu="4"))
        self.api.create(pod_requesting("big", "9"))
        (explained,) = self.berth(self.plane.kubeconfig(), "explain")["pods"]
        self.assertEqual(explained["fixes"][0]["summary"], "lower the cpu request of container app to 4")

    def test_a_namespace_that_the_cluster_lacks_is_refused_until_it_is_created(self):
        self.api.create(node("a"))
        pod = pod_requesting("web", "1")
        pod["metadata"]["namespace"] = "shop"
        (refused,) = self.berth(self.plane.kubeconfig(), "check", applied=pod)["workloads"]
        self.assertEqual(refused["rejectedMessage"], 'namespaces "shop" not found')
        self.assertEqual(refused["fixes"][0]["commands"], ["kubectl create namespace shop"])
        self.api.request("POST", "/api/v1/namespaces", {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop"}})
        self.assertTrue(self.berth(self.plane.kubeconfig(), "check", applied=pod)["passed"])

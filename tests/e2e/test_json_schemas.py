"""The outputs that need a cluster fit their schemas. tests/cli/test_schemas.py has the others."""

import json
import subprocess
import sys

from harness import ROOT
from harness.case import BERTH
from harness.objects import make, node
from harness.verifying import VerifyTest, profile
from harness.waiting import wait_until

sys.path.append(str(ROOT / "tests/cli"))
from schemas import hold_to_schema, unexercised


class Schemas(VerifyTest):
    def test_verify_and_its_cleanup(self):
        self.populate()
        self.api.create(node("cordoned", unschedulable=True))
        self.start_berth(self.config(profile("default-scheduler", off={"multiPoint": "TaintToleration"})))
        reports = [self.verify("--only=resource-limits,taints,preferred-spread")]
        hold_to_schema("verify", reports)
        # Only a race with someone else fills that in.
        self.assertLessEqual(set(unexercised("verify", reports)), {"disturbance"})

        crashed = self.start(*self.command("--yes", "--scheduler-name=absent", "--timeout=5m", "--only=taints"))
        self.wait_for_marks("verify.berth/arena")
        crashed.end()
        cleanup = json.loads(self.run_verify("--cleanup", "-o", "json").stdout)
        self.assertTrue(cleanup["removed"])
        hold_to_schema("verify-cleanup", [cleanup])

    def test_a_snapshot_of_one_namespace_and_one_of_a_dump(self):
        rbac = "/apis/rbac.authorization.k8s.io/v1"
        for scope, kind, resources in (rbac, "ClusterRole", ["nodes"]), (f"{rbac}/namespaces/default", "Role", ["pods"]):
            named = {"metadata": {"name": "reader"}}
            rules = [{"apiGroups": [""], "resources": resources, "verbs": ["list"]}]
            self.api.request("POST", f"{scope}/{kind.lower()}s", {**named, "rules": rules})
            binding = {**named, "roleRef": {"kind": kind, "name": "reader"}, "subjects": [{"kind": "User", "name": "reader"}]}
            self.api.request("POST", f"{scope}/{kind.lower()}bindings", binding)
        self.api.create(node("a"))
        command = [BERTH, "snapshot", f"--kubeconfig={self.plane.kubeconfig('reader')}"]

        def once_the_roles_count():
            done = subprocess.run(command, capture_output=True, text=True)
            return done.returncode == 0 and '"readInNamespace"' in done.stdout and json.loads(done.stdout)

        snapshots = [wait_until("the roles are in force", once_the_roles_count)]
        of_dump = subprocess.check_output([BERTH, "snapshot", "-c", ROOT / "examples/cluster-info-dump.txt", "--kubernetes-version=1.36"])
        snapshots.append(json.loads(of_dump))
        policy = make("ValidatingAdmissionPolicy", "owned", spec={"validations": [{"expression": "has(namespaceObject.metadata.annotations)"}]})
        of_policy = subprocess.check_output([BERTH, "snapshot", "-c", "-"], input=json.dumps([node("a"), policy]).encode())
        snapshots.append(json.loads(of_policy))
        hold_to_schema("snapshot", snapshots)
        self.assertEqual(unexercised("snapshot", snapshots), [])

"""The legacy Policy on a real API server, and what `berth config convert` writes before the real kube-scheduler."""

import json
import subprocess
from collections import Counter

from harness import ROOT, objects
from harness.case import BERTH, ClusterTest

POLICY = ROOT / "tests/recordings/openshift-3.9-scheduler.json"
GATE = "--feature-gates=ResourceLimitsPriorityFunction=true"


def report_policy(*without):
    policy = json.loads(POLICY.read_text())
    for rules in "predicates", "priorities":
        policy[rules] = [rule for rule in policy[rules] if rule["name"] not in without]
    return policy


class LegacyPolicy(ClusterTest):
    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def report_command(self, policy_file):
        """The command line of OpenShift's bug 1540822."""
        return [
            BERTH,
            "run",
            "--use-legacy-policy-config=true",
            f"--kubeconfig={self.scheduler_kubeconfig}",
            f"--policy-config-file={policy_file}",
            "--leader-elect=true",
            "--leader-elect-resource-lock=configmaps",
            "--port=-1",
        ]

    def place_twenty(self):
        """Only "large" can satisfy the limits, and the requests are too small to move any other score."""
        small = [objects.node(f"small-{i}", cpu="2", memory="4Gi") for i in range(4)]
        self.api.create_all([*small, objects.node("large", cpu="8", memory="16Gi")])
        self.pods = [objects.pod(f"pod-{i}", cpu="1m", memory="1Mi") for i in range(20)]
        for pod in self.pods:
            pod["spec"]["containers"][0]["resources"]["limits"] = {"cpu": "4", "memory": "8Gi"}
        self.api.create_all(self.pods)

    def nodes_taken(self):
        return Counter(self.wait_bound(pod["metadata"]["name"]) for pod in self.pods)

    def test_with_the_gate_all_pods_go_to_the_node_that_can_satisfy_their_limits(self):
        self.place_twenty()
        berth = self.start(*self.report_command(POLICY), GATE)
        self.assertEqual(self.nodes_taken(), {"large": 20})
        self.assertTrue(self.api.get("Lease", "kube-scheduler", "kube-system")["spec"]["holderIdentity"])
        self.assertIn("configmaps", berth.log())

    def test_without_the_priority_they_scatter(self):
        self.place_twenty()
        policy_file = self.write("scheduler.json", json.dumps(report_policy("ResourceLimitsPriority")))
        self.start(*self.report_command(policy_file), GATE)
        self.assertGreater(len(self.nodes_taken()), 1)

    def test_without_the_gate_it_exits_2_and_names_the_flag(self):
        result = subprocess.run(self.report_command(POLICY), capture_output=True, text=True, timeout=90, check=False)
        self.assertEqual(result.returncode, 2)
        self.assertIn(GATE, result.stderr)

    def test_a_policy_comes_from_a_config_map(self):
        self.place_twenty()
        self.api.create(objects.make("ConfigMap", "policy", None, "kube-system", data={"policy.cfg": POLICY.read_text()}))
        self.start_berth(f"--kubeconfig={self.plane.kubeconfig()}", "--policy-configmap=policy", GATE)
        self.assertEqual(self.nodes_taken(), {"large": 20})

    def test_kube_scheduler_runs_what_convert_writes(self):
        policy = report_policy("Region", "Zone", "ResourceLimitsPriority", "NodePreferAvoidPodsPriority", "MatchInterPodAffinity")
        policy["priorities"].append({"name": "MostRequestedPriority", "weight": 50})
        policy["hardPodAffinitySymmetricWeight"] = 10
        # No pod asks for this resource, so the extender is never called.
        managed = [{"name": "example.com/unused"}]
        policy["extenders"] = [{"urlPrefix": f"http://127.0.0.1:{self.plane.port}", "filterVerb": "f", "managedResources": managed}]
        command = [BERTH, "config", "convert", self.write("scheduler.json", json.dumps(policy))]
        converted = subprocess.run(command, capture_output=True, text=True, timeout=90, check=True)
        self.assertNotIn("kube-scheduler does not", converted.stderr)

        connection = f"clientConnection: {{kubeconfig: {json.dumps(str(self.scheduler_kubeconfig))}}}\n"
        self.api.create_all([objects.node("busy"), objects.node("idle")])
        self.api.create(objects.pod("resident", cpu="2", memory="8Gi", nodeName="busy"))
        self.start_kube_scheduler(f"--config={self.write('converted.yaml', converted.stdout + connection)}")
        self.api.create(objects.pod("packed"))
        self.assertEqual(self.wait_bound("packed"), "busy")

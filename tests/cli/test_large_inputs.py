"""Where a large input takes a quicker way, the answer is that of the plain one."""

import copy
import unittest

from offline import answer, deployment, limit_range, node, pod, pod_spec, quota, run, with_pods, workload
from test_fixes import patched


class ManyBarePods(unittest.TestCase):
    """Beyond the first thousand, a Pod that is an earlier one but for its name is not read again."""

    def setUp(self):
        self.nodes = [node(f"n{i}") for i in range(20)]
        self.pods = [pod(f"p{i}", f"{1 + i % 3}m") for i in range(1300)]

    def test_each_is_placed_in_its_turn_until_the_quota_is_spent(self):
        pods = answer("simulate", [*self.nodes, quota({"pods": "1250"})], self.pods)["pods"]
        self.assertEqual([each["name"] for each in pods], [f"p{i}" for i in range(1300)])
        self.assertEqual([each["verdict"] for each in pods], ["schedulable"] * 1250 + ["rejected"] * 50)
        self.assertIn('pods "p1299" is forbidden: exceeded quota', pods[-1]["message"])

    def test_a_bad_name_and_a_larger_request_are_seen(self):
        self.pods[1200:1202] = [pod("Capital", "1m"), pod("large", "5")]
        verdicts = {each["name"]: each["verdict"] for each in answer("simulate", self.nodes, self.pods)["pods"]}
        self.assertEqual({name: verdict for name, verdict in verdicts.items() if verdict != "schedulable"},
                         {"Capital": "rejected", "large": "unschedulable"})

    def test_one_that_is_given_twice_counts_as_it_was_given_last(self):
        applied = [*self.pods, pod("p1100", "5"), pod("p999", "5")]
        pods = answer("simulate", self.nodes, applied)["pods"]
        self.assertEqual(len(pods), 1300)
        self.assertEqual(sorted(each["name"] for each in pods if each["verdict"] != "schedulable"), ["p1100", "p999"])
        self.assertIn("it replaces the one at apply.yaml:1101", run("simulate", self.nodes, applied).stderr)

    def test_each_gets_what_admission_adds(self):
        result = answer("simulate", [node("a"), limit_range(defaultRequest={"cpu": "5"})], [pod(f"p{i}") for i in range(1300)])
        self.assertEqual(len(result["pods"]), 1300)
        self.assertEqual([each["name"] for each in result["pods"] if "Insufficient cpu" not in each["message"]], [])

    def test_one_replaces_its_namesake_in_the_cluster(self):
        nodes = [node(f"n{i}") for i in range(20)]
        large = [pod("p1250", "4", nodeName="n0"), *(pod(f"other{i}", "3", nodeName=f"n{i}") for i in range(1, 20))]
        pods = answer("simulate", [*nodes, *large], [*self.pods, pod("last", "3500m")])["pods"]
        self.assertEqual((len(pods), pods[-1]["name"], pods[-1]["node"]), (1301, "last", "n0"))

    def test_they_keep_their_turns_around_a_workload(self):
        applied = [*self.pods[:1200], workload("StatefulSet", "db", pod_spec("1m"), replicas=1), *self.pods[1200:]]
        names = [each["name"] for each in answer("simulate", self.nodes, applied)["pods"]]
        self.assertEqual(names, [*(f"p{i}" for i in range(1200)), "db-0", *(f"p{i}" for i in range(1200, 1300))])

    def test_a_policy_sees_the_name_of_each(self):
        rules = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}
        specs = {"ValidatingAdmissionPolicy": {"matchConstraints": {"resourceRules": [rules]},
                                               "validations": [{"expression": "!request.name.endsWith('7')"}]},
                 "ValidatingAdmissionPolicyBinding": {"policyName": "guard", "validationActions": ["Deny"]}}
        guard = [{"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": "guard"}, "spec": spec}
                 for kind, spec in specs.items()]
        pods = answer("simulate", [*self.nodes, *guard], self.pods)["pods"]
        self.assertEqual([each["name"] for each in pods if each["verdict"] == "rejected"], [f"p{i}" for i in range(7, 1300, 10)])

    def test_a_long_report_is_whole(self):
        nodes = [node(f"n{i}") for i in range(80)]
        self.assertEqual(len(answer("simulate", nodes, [pod(f"p{i}") for i in range(8192)])["pods"]), 8192)


class ManyFailingWorkloads(unittest.TestCase):
    """Too many for the whole apply to be played again for each."""

    def test_each_has_a_fix_that_holds_in_the_whole_apply(self):
        cluster = [node(f"n{i}") for i in range(120)]
        applied = []
        for i in range(150):
            cluster += with_pods(deployment(f"app-{i}", "50m", 4), [f"n{(4 * i + j) % 120}" for j in range(4)])
            failing = deployment(f"app-{i}", "9", 4) if i % 2 else deployment(f"app-{i}", "60m", 4, nodeSelector={"pool": "none"})
            applied.append(failing if i % 3 == 0 else deployment(f"app-{i}", "60m", 4))
        workloads = answer("check", cluster, applied)["workloads"]
        self.assertEqual([bool(each["fixes"]) for each in workloads], [i % 3 == 0 for i in range(150)])
        self.assertIn("not tried with the workloads after it", workloads[0]["fixes"][0]["summary"])
        for index in (0, 75, 147):
            mended = copy.copy(applied)
            mended[index] = patched(applied[index], workloads[index]["fixes"][0]["patch"])
            self.assertEqual(answer("check", cluster, mended, "--no-fixes")["workloads"][index]["scheduled"], 4)

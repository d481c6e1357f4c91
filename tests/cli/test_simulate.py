"""berth simulate, where it takes what it worked out for one pod for the next."""

import unittest

from offline import answer, limit_range, node, pod, quota


def labelled(made, **labels):
    return {**made, "metadata": {**made["metadata"], "labels": labels}}


def verdicts(cluster, applied):
    return {each["name"]: each["verdict"] for each in answer("simulate", cluster, applied)["pods"]}


class Replicas(unittest.TestCase):
    def test_each_is_judged_for_its_own_name_labels_and_quota(self):
        applied = [pod("first", "1"), pod("Second", "1"), labelled(pod("third", "1"), app="-"), pod("fourth", "1"), pod("fifth", "1")]
        pods = answer("simulate", [node("a"), quota({"pods": "2"})], applied)["pods"]
        self.assertEqual([each["name"] for each in pods if each["node"]], ["first", "fourth"])
        messages = {each["name"]: each["message"] for each in pods}
        self.assertIn('Pod "Second" is invalid: metadata.name', messages["Second"])
        self.assertIn('Pod "third" is invalid: metadata.labels', messages["third"])
        self.assertIn('pods "fifth" is forbidden: exceeded quota', messages["fifth"])

    def test_each_meets_the_rules_of_its_own_namespace(self):
        elsewhere = pod("second", "2")
        elsewhere["metadata"]["namespace"] = "other"
        cluster = [node("a"), limit_range(min={"cpu": "3"})]
        self.assertEqual(verdicts(cluster, [elsewhere, pod("first", "2")]), {"second": "schedulable", "first": "rejected"})

    def test_one_that_differs_only_in_a_label_does_not_share_a_failure(self):
        term = {"labelSelector": {"matchLabels": {"app": "shunned"}}, "topologyKey": "kubernetes.io/hostname"}
        host = pod("host", nodeName="a", affinity={"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}})
        applied = [labelled(pod(name), app=app) for name, app in [("p", "shunned"), ("q", "shunned"), ("r", "welcome")]]
        self.assertEqual(verdicts([node("a"), host], applied), {"p": "unschedulable", "q": "unschedulable", "r": "schedulable"})

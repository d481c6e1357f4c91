"""How many more copies fit."""

import collections
import random
import unittest

from offline import answer, deployment, limit_range, make, node, pod, pod_spec, quota, run, with_pods, workload

ZONE = "topology.kubernetes.io/zone"
NODES = [node("a"), node("b", "2")]


def capacity(cluster, *applied):
    return answer("capacity", cluster, list(applied))


def term(app, key="kubernetes.io/hostname"):
    return {"requiredDuringSchedulingIgnoredDuringExecution": [{"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": key}]}


class Capacity(unittest.TestCase):
    def test_one_workload_is_counted_in_pods_beside_those_that_it_has(self):
        web = deployment("web", "500m", replicas=3)
        result = capacity([*NODES, *with_pods(web, "aab")], web)
        self.assertEqual((result["exit"], result["copies"], result["nodes"], result["exact"]), (0, 9, {"a": 6, "b": 3}, True))
        self.assertEqual(result["shortages"], [{"code": "InsufficientResource", "message": "Insufficient cpu", "nodes": 2}])

    def test_division_gives_what_placing_one_by_one_gives(self):
        for seed in range(12):
            chance = random.Random(seed)
            nodes = [node(f"n{index}", f"{chance.randint(1, 9000)}m", f"{chance.randint(1, 9000)}Mi", unschedulable=chance.random() < 0.2) for index in range(4)]
            running = [pod(f"p{index}", f"{chance.randint(1, 2000)}m", nodeName=f"n{chance.randrange(4)}") for index in range(5)]
            web = deployment("web", replicas=441)
            wanted = {"cpu": f"{chance.choice([0, 30, 700, 5000])}m", "memory": f"{chance.choice([0, 40, 900])}Mi"}
            web["spec"]["template"]["spec"]["containers"][0]["resources"] = {"requests": wanted}
            with self.subTest(seed):
                result, placed = capacity(nodes + running, web), answer("simulate", nodes + running, [web])["pods"]
                self.assertEqual(result["nodes"], collections.Counter(each["node"] for each in placed if each["node"]))
                self.assertEqual(result["limitedBy"], placed[-1]["message"])

    def test_the_quota_runs_out_first_and_admission_sets_the_request(self):
        result = capacity([*NODES, limit_range(defaultRequest={"cpu": "1"}), quota({"requests.cpu": "4"}), pod("old", "1", nodeName="a")], pod("web"))
        self.assertEqual((result["copies"], result["limit"]), (3, "quota"))
        self.assertIn("exceeded quota: budget", result["limitedBy"])

    def test_none_fit_is_bad_news(self):
        for cluster, limit in (NODES, "nodes"), ([*NODES, limit_range(max={"cpu": "1"})], "admission"):
            result = capacity(cluster, pod("big", "9"))
            self.assertEqual((result["exit"], result["copies"], result["limit"]), (1, 0, limit))

    def test_several_workloads_count_as_whole_sets_and_a_daemon_set_once(self):
        applied = [deployment("web", "500m", replicas=2), deployment("db", "1"), workload("DaemonSet", "agent", pod_spec("1"))]
        result = capacity([node("a", "8")], *applied)
        self.assertEqual((result["copies"], result["pods"], result["nodes"]), (3, 9, {"a": 9}))
        self.assertEqual([(each["podsPerCopy"], each["limiting"]) for each in result["workloads"]], [(2, False), (1, True)])

    def test_a_number_that_rests_on_ties_comes_with_its_range(self):
        nodes = [node("a", "4", labels={ZONE: "x"}), node("b", "4", labels={ZONE: "y"}), node("c", "4", labels={ZONE: "y"})]
        result = capacity(nodes, deployment("web", "1", affinity={"podAffinity": term("web", ZONE)}))
        self.assertEqual((result["exact"], result["range"]), (False, {"seeds": 5, "least": 4, "most": 8}))

    def test_pending_pods_go_first_and_nothing_is_preempted_for_a_copy(self):
        high = make("PriorityClass", "high", value=9)
        result = capacity([node("a"), high, pod("waits", "1")], pod("web", "1", priorityClassName="high"))
        self.assertEqual((result["copies"], result["pendingFirst"], result["moreByPreemption"]), (3, 1, True))

    def test_what_cannot_be_counted_is_no_answer(self):
        for cluster, applied, cause in [
            (NODES, None, "capacity needs -f"),
            (NODES, [workload("DaemonSet", "agent", pod_spec())], "no pods to copy"),
            (NODES, [pod("web", schedulerName="other")], "no profile named other"),
            ([], [pod("web")], "has no nodes"),
        ]:
            done = run("capacity", cluster, applied)
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)

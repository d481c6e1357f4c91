"""berth plan."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from offline import BERTH, ROOT, answer, controlled, deployment, node, pod, with_pods
from pools import (KARPENTER, ZONE, agent, annotated, answer_with, apart, member, node_groups, node_pool, pool, run_with, settings_text, size,
                   zonal_disk)
from test_gangs import group, job, running
from test_what_if import budget, spread, web

sys.path.append(str(ROOT / "scripts"))
from benchmarks.pools import sizing

PRICED = [pool(types=[size(2, 1.1), size(4, 2), size(8, 3.5)])]
ZONED = [{**PRICED[0], "zones": ["a", "b", "c"]}]
NODES = [member(f"n{index}") for index in range(3)]
AUTOSCALER = "cluster-autoscaler.kubernetes.io/"


def plan(cluster, applied=None, *flags, pools=PRICED):
    return answer_with(pools, "plan", cluster, applied, *flags)


def factors(result):
    return [each["code"] for each in result["factors"]]


class Plans(unittest.TestCase):
    def test_it_removes_what_is_not_needed_in_drains_that_finish(self):
        cluster = [*NODES, *web(["n0", "n0", "n1", "n2"]), budget(maxUnavailable=1)]
        result = plan(cluster)
        self.assertEqual((result["exit"], result["price"], result["priceNow"], result["add"], result["keep"]), (0, 2, 6, [], ["n0"]))
        self.assertEqual((sorted(result["remove"]), [each["metadata"]["name"] for each in result["nodes"]]), (["n1", "n2"], ["n0"]))
        self.assertEqual(answer("simulate", cluster, None, *(f"--drain={name}" for name in result["remove"]))["exit"], 0)

    def test_it_trades_nodes_for_a_cheaper_type(self):
        result = plan([*NODES[:2], *web(["n0", "n1"], "4")])
        self.assertEqual((result["price"], result["lowerBound"], result["add"], len(result["remove"])), (3.5, 3.5, ["general-new-1"], 2))

    def test_without_prices_it_finds_the_least_capacity(self):
        result = answer("plan", [node("large", "16"), node("small", "2"), *web(["large"])], None)
        self.assertEqual((result["price"], result["remove"]), (None, ["large"]))

    def test_it_keeps_to_the_bounds_of_the_pools(self):
        self.assertEqual(len(plan(NODES, pools=[{**PRICED[0], "min": 2}])["nodes"]), 2)
        self.assertEqual(len(answer("plan", [*NODES, node_groups(("general", 2, 5))], None)["nodes"]), 2)
        for applied, words in (([deployment("web", "8", 3)], "bounds"), ([deployment("web", "9")], "no type that is large enough")):
            result = plan([], applied, pools=[{**PRICED[0], "max": 2}])
            self.assertEqual((result["exit"], result["holds"], len(result["nodes"]) <= 2), (1, False, True))
            self.assertIn(words, result["unplaced"][0]["reason"])

    def test_a_volume_keeps_a_node_in_its_zone(self):
        disk, volumes = zonal_disk("b")
        cluster = [*NODES, member("n3", zone="b"), *disk, *with_pods(deployment("db", "1", volumes=volumes), ["n3"])]
        result = plan(cluster)
        self.assertEqual([each["metadata"]["labels"][ZONE] for each in result["nodes"]], ["b"])
        self.assertIn("No node is left in zone a.", result["notes"][0])

    def test_with_no_cluster_at_all_it_sizes_one(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, ".berth.yaml").write_text(settings_text(PRICED))
            done = subprocess.run([BERTH, "plan", "-f", "-", "-o", "json"], input=json.dumps(deployment("web", "1", 10)), cwd=folder,
                                  env={"HOME": folder, "PATH": os.environ["PATH"]}, capture_output=True, text=True)
        self.assertEqual((done.returncode, json.loads(done.stdout)["price"]), (0, 4.6))
        self.assertIn("no nodes to plan with", run_with([], "plan", [], [deployment("web")]).stderr)

    def test_it_survives_the_loss_of_any_node_or_zone(self):
        applied = [deployment("web", "1", 12)]
        for loss in ("node", "zone"):
            result = plan([], applied, f"--survive={loss}", pools=ZONED)
            self.assertEqual((result["exit"], "Survival" in factors(result)), (0, True))
            for each in result["nodes"]:
                lost = each["metadata"]["name"] if loss == "node" else f"{ZONE}={each['metadata']['labels'][ZONE]}"
                self.assertEqual(answer("simulate", result["nodes"], applied, f"--lose={lost}")["exit"], 0)

    def test_it_names_the_pods_that_no_nodes_let_survive(self):
        result = plan([], [deployment("web", "1", 6, topologySpreadConstraints=spread())], "--survive=zone", pools=ZONED)
        self.assertEqual(result["exit"], 1)
        self.assertIn("nodeTaintsPolicy: Honor", result["exposed"][0]["reason"])
        honoured = [deployment("web", "1", 6, topologySpreadConstraints=spread(nodeTaintsPolicy="Honor"))]
        self.assertEqual(plan([], honoured, "--survive=zone", pools=ZONED)["exit"], 0)

    def test_it_says_what_keeps_the_price_up(self):
        few_slots = [pool(types=[size(4, 2, pods="4")])]
        for code, applied, pools in [("DaemonSets", [agent("1"), deployment("web", "1", 14)], PRICED),
                                     ("PodSlots", [deployment("web", "100m", 16)], few_slots),
                                     ("ZoneSpread", [deployment("web", "100m", 3, topologySpreadConstraints=spread())], ZONED),
                                     ("AntiAffinity", [deployment("web", "100m", 4, affinity=apart("web"))], PRICED)]:
            with self.subTest(code):
                result = plan([], applied, pools=pools)
                self.assertEqual(factors(result)[0], code)
                self.assertLessEqual(result["lowerBound"], result["price"])

    def test_it_does_not_rely_on_a_packing_that_the_scheduler_would_not_find(self):
        applied = [deployment("small", "1", 4), deployment("large", "4", 1)]
        result = plan([], applied, pools=[pool(types=[size(4, 2)])])
        self.assertEqual((result["lowerBound"], result["priceIfPacked"], result["price"]), (4, 4, 10))
        for seed in range(5):
            self.assertEqual(answer("simulate", result["nodes"], applied, f"--seed={seed}")["exit"], 0)

    def test_a_random_chart_is_placed_near_an_independent_bound(self):
        self.assertLess(sizing(Path(BERTH), seed=1, workload_count=6).excess, 0.25)


class Gangs(unittest.TestCase):
    def test_a_running_gang_keeps_the_nodes_that_it_cannot_spare(self):
        for minimum, kept in ((4, ["n0", "n1", "n2"]), (3, ["n0"])):
            made, *members = running("train", ["n0", "n0", "n1", "n2"], minimum, "1")
            result = plan([*NODES, made, *controlled(members)])
            self.assertEqual((result["exit"], sorted(result["keep"])), (0, kept))
            self.assertIn("gang train, which a drain would break", result["changes"][0]["staysBecause"])

    def test_a_waiting_gang_gets_room_for_all_its_pods(self):
        applied = [group("train", 3), job("train", 3, "7")]
        result = plan([], applied)
        self.assertEqual((result["exit"], result["price"]), (0, 10.5))
        self.assertEqual(answer("simulate", result["nodes"], applied)["exit"], 0)

    def test_a_gang_that_lacks_pods_gets_no_nodes(self):
        result = plan([], [group("train", 5), job("train", 3), deployment("web", "1")])
        self.assertEqual((result["exit"], result["price"]), (1, 1.1))
        self.assertIn("gang train lacks 2 pods of its minimum", result["unplaced"][0]["reason"])


class NodesThatStay(unittest.TestCase):
    """Each case puts one pod on n1, which would otherwise go."""

    def stays(self, more=(), annotations=None, metadata=None, nodes=NODES[:2], **spec):
        owner, guest = with_pods(deployment("guest", "100m", **spec), ["n1"])
        guest["metadata"].update(annotations=annotations or {}, **(metadata or {}))
        guest["status"] = {"phase": "Running", "startTime": "2026-01-01T00:00:00Z"}
        anchor = pod("anchor", nodeName="n0")
        anchor["metadata"]["creationTimestamp"] = "2026-01-01T02:00:00Z"
        result = answer("plan", [*nodes, anchor, owner, guest, *more], None)
        why = next(each["staysBecause"] for each in result["changes"] if each["name"] == "n1")
        self.assertEqual(result["remove"], [] if why else ["n1"])
        return why or ""

    def test_pods_that_would_be_lost_or_that_a_budget_holds(self):
        self.assertEqual(self.stays(), "")
        self.assertIn("has no controller", self.stays([pod("bare", nodeName="n1")]))
        self.assertIn("PodDisruptionBudget keep", self.stays([budget(selector={"matchLabels": {"app": "guest"}}, maxUnavailable=0)]))
        self.assertIn("no other node could take", self.stays(nodeSelector={"kubernetes.io/hostname": "n1"}))

    def test_do_not_disrupt_holds_for_good_or_for_a_time(self):
        for value, holds in (("true", True), ("3h", True), ("1h", False), ("false", False)):
            self.assertEqual("do-not-disrupt" in self.stays(annotations={"karpenter.sh/do-not-disrupt": value}), holds, value)

    def test_a_node_may_ask_to_stay(self):
        for key in ("karpenter.sh/do-not-disrupt", AUTOSCALER + "scale-down-disabled"):
            self.assertIn(key, self.stays(nodes=[NODES[0], annotated(NODES[1], {key: "true"})]))
        self.assertIn("control plane", self.stays(nodes=[NODES[0], node("n1", labels={"node-role.kubernetes.io/control-plane": ""})]))

    def test_safe_to_evict(self):
        for value in ("false", "on-completion"):
            self.assertIn("safe-to-evict", self.stays(annotations={AUTOSCALER + "safe-to-evict": value}))

    def test_local_data_holds_a_node_unless_it_is_in_memory_or_excused(self):
        disk = [{"name": "tmp", "emptyDir": {}}]
        for volumes in (disk, [{"name": "tmp", "hostPath": {"path": "/data"}}]):
            self.assertIn("has data", self.stays(volumes=volumes))
        self.assertEqual(self.stays(volumes=[{"name": "tmp", "emptyDir": {"medium": "Memory"}}]), "")
        for excuse in ({AUTOSCALER + "safe-to-evict": "true"}, {AUTOSCALER + "safe-to-evict-local-volumes": "other,tmp"}):
            self.assertEqual(self.stays(annotations=excuse, volumes=disk), "")

    def test_a_pod_of_kube_system_with_no_budget_holds_it_for_an_hour(self):
        for created, holds in (("2026-01-01T01:30:00Z", True), ("2026-01-01T00:00:00Z", False)):
            self.assertEqual("kube-system" in self.stays(metadata={"namespace": "kube-system", "creationTimestamp": created}), holds)

    def test_karpenter_heeds_its_budget_but_no_local_data(self):
        nodes = [member(name, key=KARPENTER) for name in ("n0", "n1")]
        self.assertEqual(self.stays([node_pool()], nodes=nodes, volumes=[{"name": "tmp", "emptyDir": {}}]), "")
        for terms, holds in (({}, True), ({"reasons": ["Underutilized"]}, True), ({"reasons": ["Drifted"]}, False)):
            why = self.stays([node_pool(disruption={"budgets": [{"nodes": "0", **terms}]})], nodes=nodes)
            self.assertEqual("budget of 0" in why, holds)

"""Gangs under an autoscaler."""

import json
import unittest

from gangs import RACK, gang, group, homes, job, member, running, summaries
from gpus import GPU_CLASS, from_template, gpu_node, gpu_template
from offline import controlled, pod
from pools import GROUP, KARPENTER, ZONE, answer_with, node_pool, pool, run_with, size
from pools import member as pool_node

HOST = "kubernetes.io/hostname"
ONE_FREE = [pool_node("n0")]


def added(result, field="name"):
    return [each[field] for each in result.get("newNodes", [])]


def placed(result):
    return sum(map(bool, homes(result).values()))


def pending_finding(audited):
    finding, = (each for each in audited["findings"] if each["code"] == "PodsPending")
    return finding


class WholeGangs(unittest.TestCase):
    def each_command(self, pools, nodes, minimum, count, topology=None):
        """Whether each command says that the gang starts, and the zones of the nodes that it adds."""
        applied = [group("job", minimum, topology), job("job", count)]
        waiting = [*nodes, *gang("job", [4] * count, minimum, topology)]
        results = [answer_with(pools, "check", nodes, applied), answer_with(pools, "explain", nodes, applied),
                   answer_with(pools, "simulate", nodes, applied), answer_with(pools, "explain", waiting, None),
                   answer_with(pools, "simulate", waiting, None)]
        finding = pending_finding(answer_with(pools, "audit", waiting, None))
        return [*((each["exit"] == 0, added(each, "zone")) for each in results), (finding["severity"] == "info", added(finding, "zone"))]

    def test_nodes_are_added_for_all_that_the_gang_lacks(self):
        self.assertEqual(self.each_command([pool(max=3)], ONE_FREE, 3, 3), [(True, ["a", "a"])] * 6)

    def test_none_is_added_if_the_bound_is_too_low_for_it(self):
        self.assertEqual(self.each_command([pool(max=2)], ONE_FREE, 3, 3), [(False, [])] * 6)

    def test_none_is_added_while_it_lacks_members(self):
        self.assertEqual(self.each_command([pool()], ONE_FREE, 5, 3), [(False, [])] * 6)

    def test_they_are_added_in_the_domain_that_needs_the_fewest(self):
        nodes = [pool_node("a0"), pool_node("b0", zone="b"), pool_node("b1", zone="b")]
        self.assertEqual(self.each_command([pool()], nodes, 4, 4, ZONE), [(True, ["b", "b"])] * 6)

    def test_a_domain_whose_pool_is_too_small_is_passed_over(self):
        nodes = [pool_node("a0", pool="a"), pool_node("a1", pool="a"), pool_node("b0", zone="b", pool="b")]
        self.assertEqual(self.each_command([pool("a", max=3), pool("b")], nodes, 4, 4, ZONE), [(True, ["b"] * 3)] * 6)
        self.assertEqual(self.each_command([pool("a", max=3), pool("b", max=3)], nodes, 4, 4, ZONE), [(False, [])] * 6)

    def test_none_is_added_if_new_nodes_lack_the_topology_key(self):
        self.assertEqual(self.each_command([pool()], ONE_FREE, 2, 2, RACK), [(False, [])] * 6)

    def test_a_gang_for_one_host_gets_a_type_that_holds_it_all(self):
        result = answer_with([pool(types=[size(4), size(8), size(16)])], "simulate", ONE_FREE, gang("job", [4] * 2, topology=HOST))
        self.assertEqual((result["exit"], added(result, "type")), (0, ["m8"]))

    def test_a_started_gang_gets_nodes_in_its_own_domain(self):
        cluster = [pool_node("a0"), pool_node("b0", zone="b"), group("job", 2, ZONE), member("job", 0, nodeName="b0"), member("job", 1)]
        result = answer_with([pool()], "simulate", cluster, None)
        self.assertEqual((result["exit"], added(result, "zone")), (0, ["b"]))

    def test_members_that_require_each_other_get_nodes_where_all_fit(self):
        term = {"labelSelector": {"matchLabels": {"scheduling.x-k8s.io/pod-group": "job"}}, "topologyKey": ZONE}
        together = {"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
        nodes = [pool_node("a0", pool="a"), pool_node("b0", zone="b", pool="b"), pod("old", "4", nodeName="b0")]
        result = answer_with([pool("a", max=1), pool("b")], "simulate", nodes, gang("job", [4] * 2, affinity=together))
        self.assertEqual((result["exit"], added(result, "zone")), (0, ["b", "b"]))

    def test_members_beyond_the_minimum_get_nodes_up_to_the_bound(self):
        result = answer_with([pool(max=3)], "simulate", ONE_FREE, gang("job", [4] * 5, 2))
        self.assertEqual((placed(result), len(added(result))), (3, 2))

    def test_a_gang_that_cannot_start_leaves_the_pools_room_to_others(self):
        result = answer_with([pool(max=3)], "simulate", ONE_FREE, [*gang("big", [4] * 4), *gang("small", [4] * 3)])
        self.assertEqual({name for name, home in homes(result).items() if home}, {"small-0", "small-1", "small-2"})
        self.assertEqual(added(result), ["general-new-1", "general-new-2"])

    def test_one_member_that_no_type_holds_stops_all_growth(self):
        result = answer_with([pool()], "simulate", ONE_FREE, gang("job", [4, 4, 9]))
        self.assertEqual((placed(result), added(result)), (0, []))
        self.assertIn("has no type that is large enough", result["pods"][0]["poolReasons"][-1])

    def test_new_nodes_bring_their_devices(self):
        host, *slices = gpu_node("a", 2)
        host["metadata"].setdefault("labels", {})[GROUP] = "general"
        result = answer_with([pool()], "simulate", [GPU_CLASS, gpu_template("one"), host, *slices], gang("job", [1] * 5, **from_template("one")))
        self.assertEqual((placed(result), len(added(result))), (5, 2))

    def test_capacity_counts_the_whole_gangs_within_the_bound(self):
        for topology in (None, ZONE):
            counted = answer_with([pool(max=8)], "capacity", ONE_FREE, [group("job", 3, topology), job("job", 3)])
            self.assertEqual((counted["copies"], counted["copiesOnPresentNodes"], len(added(counted))), (2, 0, 5))
            self.assertEqual(counted["poolReasons"][-1], "pool general is at its max of 8 nodes")

    def test_a_drained_member_gets_a_node_that_makes_its_gang_whole(self):
        pod_group, *pods = running("job", ["n0", "n1"])
        result = answer_with([pool()], "simulate", [pool_node("n0"), pool_node("n1"), pod_group, *controlled(pods)], None, "--drain=n0")
        self.assertEqual(([each["wholeAgain"] for each in result["brokenGangs"]], len(added(result))), ([True], 1))


class Reasons(unittest.TestCase):
    def test_every_member_is_told_how_far_the_pools_would_get(self):
        reasons = ["gang job needs 3, and only 2 would fit with 1 new node of pool general; the reasons that follow are for the next",
                   "pool general is at its max of 2 nodes"]
        for command in ("simulate", "explain"):
            result = answer_with([pool(max=2)], command, [*ONE_FREE, *gang("job", [4] * 3)], None)
            self.assertEqual([each["poolReasons"] for each in result["pods"]], [reasons] * 3)

    def test_the_fix_raises_the_bound_for_the_whole_gang(self):
        checked, = answer_with([pool(max=2)], "check", ONE_FREE, [group("job", 4), job("job", 4)])["workloads"]
        self.assertIn("in pool general, raise the max from 2 to 4 nodes", summaries(checked))

    def test_explain_names_the_gangs_new_nodes(self):
        text = run_with([pool()], "explain", [*ONE_FREE, *gang("job", [4] * 3)], None, "job-0").stdout
        self.assertIn("Its gang job needs 3, and they fit with 2 new nodes of pool general.", text)

    def test_an_autoscaler_is_not_trusted_to_follow_a_topology_key(self):
        def doubts(**spec):
            result = answer_with([pool()], "check", ONE_FREE, [group("job", 2, ZONE), job("job", 2, **spec)])
            return "which an autoscaler does not know" in json.dumps(result["notJudged"])

        self.assertEqual([doubts(), doubts(nodeSelector={ZONE: "a"})], [True, False])

    def test_a_gang_with_a_member_of_no_known_type_is_not_judged_as_a_whole(self):
        result = answer_with([], "simulate", [pool_node("n0", key=KARPENTER), node_pool()], gang("job", [1, 9]))
        self.assertEqual((result["pods"], added(result)), ([], []))
        self.assertIn("no node type that berth knows", json.dumps(result["notJudged"]))

    def test_no_node_is_added_for_a_pod_that_only_a_hold_keeps_out(self):
        small = {**pod("small", "1"), "status": {"conditions": [{"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}]}}
        cluster = [*ONE_FREE, pod("old", "1", nodeName="n0"), *gang("job", [4]), small]
        result = answer_with([pool()], "explain", cluster, None, "small")
        self.assertEqual((result["pods"][0]["hold"]["name"], added(result)), ("job", []))


if __name__ == "__main__":
    unittest.main()

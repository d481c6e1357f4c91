"""simulate --roll. tests/e2e/test_pools.py holds it to real drains."""

import unittest

from offline import controlled, deployment, pod, with_pods
from pools import GROUP, KARPENTER, agent, annotated, answer_with, apart, member, pool, run_with, size, zonal_disk
from test_gangs import running
from test_what_if import budget, web

NODES = [member("n0"), member("n1", zone="b"), member("n2", zone="c")]
ALL = ["n0", "n1", "n2"]
IN_PLACE = ("--surge=0", "--max-unavailable=1")


def roll(cluster, *flags, pools=()):
    return answer_with(pools, "simulate", cluster, None, f"--roll={GROUP}=general", *flags)


def fixes(result):
    return [each["summary"] for each in result["roll"]["fixes"]]


class Roll(unittest.TestCase):
    def test_each_node_is_replaced_in_its_zone(self):
        result = roll([*NODES, *web(ALL, "3")])
        steps = [{"added": [f"general-new-{index + 1}"], "drained": [name], "evicted": 1} for index, name in enumerate(ALL)]
        self.assertEqual((result["exit"], result["roll"]["finished"], result["roll"]["steps"], result["roll"]["blockedAt"]), (0, True, steps, None))
        self.assertEqual([(each["zone"], each["after"]["pods"]) for each in result["nodes"] if each["change"] == "added"], [("a", 1), ("b", 1), ("c", 1)])

    def test_a_step_takes_the_surge_and_the_unavailable_together(self):
        steps = roll(NODES, "--surge=1", "--max-unavailable=1")["roll"]["steps"]
        self.assertEqual([each["drained"] for each in steps], [["n0", "n1"], ["n2"]])

    def test_a_pod_that_lands_on_an_old_node_is_moved_again(self):
        [row] = roll([member("n0", "2"), member("n1", "16"), *web(["n0"])])["workloads"]
        self.assertEqual((row["disrupted"], row["mostMoves"]), (2, 2))

    def test_it_names_the_workloads_that_drop_to_no_ready_pod(self):
        cluster = [*NODES, *web(["n0", "n0"]), budget(minAvailable=1), *with_pods(deployment("single", "1"), ["n1"])]
        self.assertEqual({each["name"]: each["noReadyPod"] for each in roll(cluster)["workloads"]}, {"web": False, "single": True})
        self.assertEqual({each["name"]: each["noReadyPod"] for each in roll([*NODES, *web(["n0", "n0"])])["workloads"]}, {"web": True})

    def test_a_budget_that_never_gives_way_blocks_and_its_fix_holds(self):
        cluster = [*NODES, *web(["n1", "n2"])]
        result = roll([*cluster, budget(minAvailable=2)])
        self.assertEqual((result["exit"], result["roll"]["finished"], result["roll"]["blockedAt"]), (1, False, "n1"))
        self.assertEqual((result["blocked"][0]["budgets"][0]["name"], fixes(result)), ("keep", ["give PodDisruptionBudget default/keep a maxUnavailable of 1"]))
        self.assertEqual(roll([*cluster, budget(maxUnavailable=1)])["exit"], 0)

    def test_anti_affinity_with_no_spare_node_needs_a_surge(self):
        cluster = [member("n0"), *with_pods(deployment("web", "1", 2), ["n0", "n0"]), budget(minAvailable=1)]
        stuck = roll(cluster, *IN_PLACE)
        self.assertEqual(stuck["roll"]["blockedAt"], "n0")
        self.assertIn("--surge 1", fixes(stuck)[0])
        self.assertEqual(roll([*NODES, *web(ALL, affinity=apart("web")), budget(maxUnavailable=1)])["exit"], 0)

    def test_a_smaller_type_is_too_small_once_the_daemon_sets_are_counted(self):
        pools = [pool(max=1, types=[size(2), size(4)])]
        cluster = [member("n0"), *web(["n0"], "2")]
        self.assertEqual(roll(cluster, "--to=m2", pools=pools)["exit"], 0)
        result = roll([*cluster, agent("100m")], "--to=m2", pools=pools)
        self.assertEqual((result["exit"], [each["node"] for each in result["pods"]]), (1, [None]))
        self.assertIn("roll to a larger type: --to m4", fixes(result))

    def test_a_zonal_volume_needs_room_in_its_own_zone(self):
        (first, one), (second, other) = zonal_disk("a", "one"), zonal_disk("a", "other")
        pods = [*with_pods(deployment("one", "2", volumes=one), ["n0"]), *with_pods(deployment("other", "2", volumes=other), ["n0"])]
        result = roll([*NODES, *first, *second, *pods], "--to=m2", "--no-autoscaling", pools=[pool(types=[size(2)])])
        self.assertEqual((result["exit"], fixes(result)[0]), (1, "first add 1 more node of type m2 to pool general in zone a"))

    def test_a_pool_that_may_grow_makes_up_for_a_smaller_type(self):
        result = roll([member("n0"), *web(["n0", "n0"], "2")], "--to=m2", pools=[pool(types=[size(2)])])
        self.assertEqual((result["exit"], [each["type"] for each in result["newNodes"]]), (0, ["m2"]))

    def test_a_pod_with_no_controller_is_lost(self):
        result = roll([*NODES, pod("bare", nodeName="n1")])
        self.assertEqual((result["exit"], [each["name"] for each in result["lostPods"]]), (1, ["bare"]))

    def test_it_names_a_gang_that_is_below_its_minimum_at_any_step(self):
        for minimum, broken in ((3, [("train", 1, True)]), (2, [])):
            made, *members = running("train", ALL, minimum)
            result = roll([*NODES, made, *controlled(members)])
            self.assertEqual([(each["name"], each["lost"], each["wholeAgain"]) for each in result["brokenGangs"]], broken)

    def test_it_names_the_nodes_that_karpenter_would_leave_out(self):
        *owners, guest = web(["n0"])
        cluster = [member("n0", key=KARPENTER), *owners, annotated(guest, {"karpenter.sh/do-not-disrupt": "true"})]
        self.assertIn("it may leave out n0", str(answer_with([], "simulate", cluster, None, "--roll=n0")["notJudged"]))

    def test_flags_that_make_no_roll_are_refused(self):
        for flags, words in [(["--roll=n0", "--surge=0"], "cannot both be 0"), (["--roll=n0", "--to=m5"], "no node has that type"),
                             (["--roll=n9"], "--roll n9"), (["--surge=2"], "need --roll"), (["--roll=n0", "--drain=n1"], "does not go with")]:
            done = run_with([], "simulate", NODES, None, *flags)
            self.assertEqual(done.returncode, 2)
            self.assertIn(words, done.stderr)

"""berth audit: a cluster in, findings out."""

import copy
import json
import random
import unittest
import xml.etree.ElementTree as xml

from offline import (ROOT, answer, controlled, crowd, deployment, limit_range, make, node, pod, pod_spec, quota, run, with_pods,
                     workload, zoned_nodes)

TAINT = {"taints": [{"key": "dedicated", "value": "ml", "effect": "NoSchedule"}]}
SPREAD = ["n0", "n1", "n2"]


def sized(requests, limits=None):
    return {"containers": [{"name": "app", "image": "app:1", "resources": {"requests": requests, "limits": limits or {}}}]}


def web(homes, cpu="500m", replicas=None, name="web", **spec):
    spec = {**sized({"cpu": cpu, "memory": "1Gi"}), **spec}
    return with_pods(workload("Deployment", name, spec, replicas=replicas or len(homes)), homes)


def budget(name="keep", status=None, **spec):
    made = make("PodDisruptionBudget", name, spec={"selector": {"matchLabels": {"app": "web"}}, **spec})
    return {**made, "apiVersion": "policy/v1", **({"status": status} if status else {})}


def with_status(pods, **status):
    return [{**each, "status": status} for each in pods]


def piled(counts, **spec):
    return [*zoned_nodes(len(counts), 1), *(each for i, count in enumerate(counts) for each in controlled(crowd(f"n{i}", count, **spec)))]


def audit(cluster, *flags):
    return answer("audit", cluster, None, *flags)


def found(cluster, code, *flags):
    return [each for each in audit(cluster, *flags)["findings"] if each["code"] == code]


def verdicts(cluster, code):
    return [(each["severity"], each["subject"]) for each in found(cluster, code)]


class Sums(unittest.TestCase):
    def test_a_healthy_cluster_has_no_finding(self):
        result = audit([*zoned_nodes(6, 3), *web(SPREAD), budget(maxUnavailable=1)])
        self.assertEqual((result["findings"], result["exit"]), ([], 0))

    def test_every_pod_counts_once(self):
        running = make("Pod", "a", spec={**sized({"cpu": "300m", "memory": "1Gi"}, {"memory": "2Gi"}), "nodeName": "n0"})
        running["spec"]["initContainers"] = sized({"cpu": "1"})["containers"]
        done = with_status([pod("done", "2", nodeName="n0")], phase="Succeeded")
        result = audit([*zoned_nodes(3, 2), running, running, *done, pod("b", "250m", nodeName="n2"),
                        pod("stray", "100m", nodeName="gone"), pod("waits", "1")])
        self.assertEqual(result["nodes"][0], {
            "name": "n0", "zone": "z0", "cordoned": False, "pods": 1, "podsWithoutRequests": 0,
            "requested": {"cpu": 1000, "memory": 2**30}, "limits": {"cpu": 0, "memory": 2**31},
            "allocatable": {"cpu": 4000, "memory": 2**33, "pods": 110}})
        self.assertEqual([(z["name"], z["nodes"], z["pods"], z["requested"]["cpu"]) for z in result["zones"]],
                         [("z0", 2, 2, 1250), ("z1", 1, 0, 0)])
        for whole in (result["total"], *result["namespaces"]):
            self.assertEqual((whole["pods"], whole["pending"], whole["requested"]["cpu"]), (3, 1, 1350))
        self.assertIn({"subject": "Node", "reason": "the input lacks the nodes of 1 pod"}, result["notJudged"])

    def test_an_input_with_no_nodes_gets_no_answer(self):
        done = run("audit", [pod("a")], None)
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn("no nodes", done.stderr)

    def test_a_namespace_leaves_out_the_findings_of_others(self):
        cluster = [*zoned_nodes(2, 1), make("Namespace", "shop"), pod("huge", "9")]
        self.assertEqual([audit(cluster, "-n", name)["exit"] for name in ("default", "shop")], [1, 0])


class PileUps(unittest.TestCase):
    def test_a_pile_is_an_error_and_its_moves_level_it(self):
        cluster = piled([100, 9, 10, 11, 10])
        for flags in ([], ["--stock"]):
            result = audit(cluster, *flags)
            pile = result["findings"][0]
            self.assertEqual((pile["code"], pile["severity"], pile["subject"], result["exit"]), ("PodPileUp", "error", "Node/n0", 1))
            self.assertEqual(len(pile["moves"]), 100 - 140 // 5)
            self.assertEqual({move["caveat"] for move in pile["moves"]}, {None})

    def test_of_260_uneven_nodes_only_the_one_with_198_pods_is_a_pile(self):
        cluster = piled([198, 87, 86, 75, 75, 73, 67, 65, *range(39, 57), *(31 + i % 8 for i in range(233)), 14])
        for each in cluster[:260]:
            each["status"]["allocatable"]["pods"] = "250"
        [pile] = found(cluster, "PodPileUp")
        self.assertEqual((pile["severity"], pile["subject"], len(pile["moves"])), ("error", "Node/n0", 160))

    def test_piles_do_not_hide_each_other(self):
        for counts, piles in [([108, 50, 2], {"Node/n0"}), ([108, 108, 14, 14], {"Node/n0", "Node/n1"})]:
            findings = audit(piled(counts))["findings"]
            self.assertEqual({each["subject"] for each in findings if each["code"] == "PodPileUp"}, piles)

    def test_a_misspelt_namespace_is_no_clean_bill(self):
        done = run("audit", piled([1, 1]), None, "-n", "defualt")
        self.assertEqual((done.returncode, done.stdout), (2, ""))

    def test_after_the_moves_no_pile_is_left(self):
        for seed in range(8):
            with self.subTest(seed):
                rng = random.Random(seed)
                cluster = piled([rng.randint(60, 100), rng.randint(0, 100), *(rng.randint(0, 15) for _ in range(7))])
                moves = [move for pile in found(cluster, "PodPileUp") for move in pile["moves"]]
                homes = {move["name"]: move["to"] for move in moves}
                self.assertTrue(0 < len(homes) == len(moves))
                self.assertFalse({move["from"] for move in moves} & set(homes.values()))
                for each in cluster:
                    if each["metadata"]["name"] in homes:
                        each["spec"]["nodeName"] = homes[each["metadata"]["name"]]
                self.assertEqual(found(cluster, "PodPileUp"), [])

    def test_moves_obey_the_rules_and_spare_pods_that_would_be_lost(self):
        cluster = [*zoned_nodes(3, 1), *crowd("n0", 15), node("ml", **TAINT), node("off", unschedulable=True), *web(["n0"] * 30, "10m", **pod_spec())]
        [pile] = found(cluster, "PodPileUp")
        self.assertEqual({(move["name"][:3], move["to"], move["caveat"]) for move in pile["moves"]},
                         {("web", "n1", None), ("web", "n2", None)})

    def test_a_pile_that_affinity_asks_for_is_only_a_warning(self):
        [pile] = found([*piled([0, 2, 2]), *crowd("n0", 60, nodeSelector={"kubernetes.io/hostname": "n0"})], "PodPileUp")
        self.assertEqual((pile["severity"], pile.get("moves")), ("warning", None))

    def test_a_pile_counts_on_a_node_that_was_cordoned_or_tainted_for_it(self):
        for spec in ({"unschedulable": True}, TAINT, {"taints": [{"key": "node.kubernetes.io/not-ready", "effect": "NoExecute"}]}):
            with self.subTest(spec):
                self.assertEqual(verdicts([*piled([3, 3]), node("x", **spec), *crowd("x", 60)], "PodPileUp"), [("error", "Node/x")])

    def test_piles_on_nodes_that_an_autoscaler_has_marked_do_not_hide_each_other(self):
        for key in ("ToBeDeletedByClusterAutoscaler", "karpenter.sh/disrupted"):
            marked = [node(name, taints=[{"key": key, "effect": "NoSchedule"}]) for name in "xy"]
            cluster = [*piled([3, 3, 3]), *marked, *crowd("x", 60), *crowd("y", 60)]
            self.assertEqual([each["subject"] for each in found(cluster, "PodPileUp")], ["Node/x", "Node/y"])

    def test_the_evidence_says_which_share_of_the_peers_it_goes_by(self):
        for pile, share in [(99, "three in four hold at most 11"), (100, "half hold at most 10")]:
            [finding] = found(piled([pile, 9, 10, 11, 12]), "PodPileUp")
            self.assertEqual(finding["evidence"][0], f"of 4 nodes like it, {share} for its size")

    def test_the_pile_of_another_scheduler_is_still_an_error(self):
        result = audit(piled([60, 2, 2], schedulerName="other"))
        self.assertEqual((result["exit"], result["findings"][0].get("moves")), (1, None))
        self.assertIn("Scheduler/other", [each["subject"] for each in result["notJudged"]])

    def test_these_are_no_piles(self):
        daemons = with_pods(workload("DaemonSet", "agent", pod_spec()), ["n0"] * 40)[1:]
        for name, cluster in {
            "a large node": [*piled([10, 10, 10]), node("big", "32", "64Gi"), *crowd("big", 80)],
            "nodes that were just added": piled([40, 40, 0, 0]),
            "an empty control plane": [*piled([40]), *(node(f"cp{i}", **TAINT) for i in range(3))],
            "a few pods": piled([9, 0, 0]),
            "pods that are tied to the node": [*piled([2, 2, 2]), *daemons],
        }.items():
            with self.subTest(name):
                self.assertEqual(found(cluster, "PodPileUp"), [])


class Findings(unittest.TestCase):
    def test_bursts_are_of_pods_that_start_or_were_just_placed(self):
        old = [*zoned_nodes(3, 1), *with_status([p for n in SPREAD for p in crowd(n, 20)], phase="Running", startTime="2026-01-01T00:00:00Z")]
        new = [pod(f"new-{i}", nodeName="n1") for i in range(12)]
        self.assertEqual(verdicts([*old, *new], "StartingBurst"), [])
        placed = {"type": "PodScheduled", "status": "True", "lastTransitionTime": "2026-01-02T00:00:00Z"}
        for status in ({"phase": "Pending"}, {"phase": "Running", "startTime": "2026-01-02T00:00:00Z"},
                       {"phase": "Succeeded", "conditions": [placed]}):
            with self.subTest(status):
                self.assertEqual(verdicts([*old, *with_status(new, **status)], "StartingBurst"), [("warning", "Node/n1")])

    def test_pods_without_requests_are_counted_by_namespace(self):
        [finding] = found([*zoned_nodes(3, 1), *web(SPREAD), *with_pods(deployment("cache", "1", 2), SPREAD[:2])], "PodsWithoutRequests")
        self.assertEqual((finding["subject"], finding["evidence"]), ("Namespace/default", ["Deployment/default/cache (2)"]))
        self.assertIn("2 of 5 pods", finding["message"])

    def test_overhead_is_no_request(self):
        boxed = pod("boxed", nodeName="n0", overhead={"cpu": "250m", "memory": "120Mi"})
        self.assertEqual(verdicts([*zoned_nodes(1, 1), boxed], "PodsWithoutRequests"), [("warning", "Namespace/default")])

    def test_limits_past_the_node_matter_more_for_memory(self):
        def limited(home, **limits):
            return make("Pod", home, spec={**sized({"cpu": "1", "memory": "1Gi"}, limits), "nodeName": home})
        cluster = [*zoned_nodes(3, 1), limited("n0", cpu="5"), limited("n1", memory="12Gi"), limited("n2", cpu="4", memory="8Gi")]
        self.assertEqual(verdicts(cluster, "LimitsOvercommitted"), [("warning", "Node/n1"), ("info", "Node/n0")])

    def test_replicas_that_share_a_node_or_a_zone(self):
        job = with_pods(workload("Job", "batch", pod_spec(), parallelism=2) | {"spec": deployment("batch")["spec"]}, ["n1", "n1"])[1:]
        cluster = [*zoned_nodes(4, 2), *web(["n0", "n0"]), *web(["n0", "n2"], name="api"), *web(["n0", "n1"], name="fine"),
                   *web(["n3"], name="single"), *job]
        self.assertEqual(verdicts(cluster, "ReplicasShareNode"), [("warning", "Deployment/default/web")])
        self.assertEqual(verdicts(cluster, "ReplicasShareZone"), [("warning", "Deployment/default/api")])
        self.assertEqual(verdicts([*zoned_nodes(4, 1), *web(SPREAD)], "ReplicasShareZone"), [])

    def test_a_zone_can_be_too_much_to_lose_though_no_node_is(self):
        cluster = [*zoned_nodes(4, 2), *web(SPREAD, "3")]
        self.assertEqual(verdicts(cluster, "NodeLossLeavesPending"), [])
        self.assertEqual([(each["subject"], len(each["pods"])) for each in found(cluster, "ZoneLossLeavesPending")],
                         [("Zone/z0", 1), ("Zone/z1", 1)])

    def test_the_loss_of_a_node_names_the_pods_that_it_strands(self):
        cluster = [*zoned_nodes(2, 1), node("big", "8"), *web(["big"], "6"), *web(["big"], name="small")]
        [loss] = found(cluster, "NodeLossLeavesPending")
        self.assertEqual((loss["subject"], loss["pods"]), ("Node/big", [{"namespace": "default", "name": "web-abc-0"}]))
        self.assertIn("Insufficient cpu", loss["evidence"][1])

    def test_a_pod_whose_template_names_its_node_goes_down_with_it(self):
        for nodes in (2, 12):
            cluster = [*zoned_nodes(nodes, 2), *web(["n0"], nodeName="n0"), *web(["n0"], name="free")]
            [loss] = found(cluster, "NodeLossLeavesPending")
            self.assertEqual((loss["subject"], loss["evidence"][1]), ("Node/n0", "default/web-abc-0: it names the node n0, which is lost"))
            self.assertEqual(verdicts(cluster, "ZoneLossLeavesPending"), [("warning", "Zone/z0")])
            self.assertEqual(answer("simulate", cluster, None, "--lose", "n0")["exit"], 1)

    def test_an_ordinary_pod_can_crowd_out_one_that_has_a_single_place_to_go(self):
        fast = [node(name, "16", "64Gi", labels={"disk": "ssd"}) for name in ("a", "b")]
        cluster = [*zoned_nodes(8, 1), *fast, *web(["a"], "1", name="api"), *web(["a"], "15500m", nodeSelector={"disk": "ssd"})]
        self.assertEqual(verdicts(cluster, "NodeLossLeavesPending"), [("warning", "Node/a")])

    def test_node_losses_are_those_that_simulate_finds(self):
        def apart(name):
            term = {"topologyKey": "topology.kubernetes.io/zone", "labelSelector": {"matchLabels": {"app": name}}}
            return {"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}}
        for seed in range(3):
            rng = random.Random(seed)
            names = [f"n{i}" for i in range(12)]
            cluster = [*zoned_nodes(12, 3), *web(SPREAD, "100m", name="three", **apart("three")),
                       *web(["n3", "n4"], "100m", name="two", **apart("two")), *web(rng.sample(names, 9), "100m", name="small"),
                       *web(rng.sample(names, rng.randint(9, 12)), "2500m", name="large")]
            stranding = {f"Node/{name}" for name in names if answer("simulate", cluster, None, "--lose", name)["exit"]}
            self.assertEqual({each["subject"] for each in found(cluster, "NodeLossLeavesPending")}, stranding, seed)

    def test_budgets_that_block_every_drain(self):
        short = {"disruptionsAllowed": 0, "expectedPods": 3, "currentHealthy": 2, "desiredHealthy": 2}
        for budgets, words in [
            *(([budget(**spec)], "needs 3 healthy pods and has 3") for spec in ({"maxUnavailable": 0}, {"minAvailable": 3}, {"minAvailable": "80%"})),
            ([budget(minAvailable=2, status=short)], "needs 2 healthy pods and has 2"),
            ([budget(minAvailable=1), budget("other", minAvailable=1)], "covers too"),
            ([budget(minAvailable=2)], None), ([budget(maxUnavailable="10%")], None),
            ([budget(minAvailable=2, status={**short, "disruptionsAllowed": 1})], None),
            ([budget(maxUnavailable=0, selector={"matchLabels": {"app": "none"}})], None),
        ]:
            with self.subTest(budgets):
                findings = found([*zoned_nodes(3, 1), *web(SPREAD), *budgets], "BudgetBlocksDrain")
                self.assertEqual([words in each["message"] for each in findings], [True] * len(budgets) if words else [])

    def test_capacity_is_stranded_behind_a_resource_that_ran_out(self):
        [finding] = found([*zoned_nodes(2, 1), *web(["n0"], "3900m"), *web(["n1"], "3", name="api")], "StrandedCapacity")
        self.assertEqual((finding["subject"], finding["message"]), ("Node/n0", "it is out of cpu, which leaves 7Gi of 8Gi memory idle"))

    def test_a_controller_whose_pods_are_refused_is_an_error(self):
        daemons = workload("DaemonSet", "agent", sized({"cpu": "2"}, {"cpu": "2"}))
        for objects, subject, words in [
            ([*web(SPREAD[:2], replicas=5), quota({"pods": "3"})], "Deployment/default/web", "2 of 5 pods: pods"),
            ([daemons, limit_range(max={"cpu": "1"})], "DaemonSet/default/agent", "maximum cpu usage"),
        ]:
            with self.subTest(subject):
                [finding] = found([*zoned_nodes(3, 1), *objects], "AdmissionRefusesPods")
                self.assertEqual((finding["severity"], finding["subject"]), ("error", subject))
                self.assertIn(words, finding["message"])

    def test_a_full_quota_refuses_nothing_to_a_controller_that_has_its_pods(self):
        self.assertEqual(found([*zoned_nodes(3, 1), *web(SPREAD), quota({"pods": "3"})], "AdmissionRefusesPods"), [])

    def test_a_rollout_that_quota_holds_up_is_told_once_under_its_deployment(self):
        owner, *pods = web(SPREAD)
        def replica_set(mark, replicas, image):
            made = copy.deepcopy({**owner, "kind": "ReplicaSet"})
            made["metadata"] = {"name": f"web-{mark}", "ownerReferences": [{"kind": "Deployment", "name": "web", "controller": True}]}
            made["spec"]["replicas"] = replicas
            made["spec"]["template"]["metadata"]["labels"]["pod-template-hash"] = mark
            made["spec"]["template"]["spec"]["containers"][0]["image"] = image
            return made
        cluster = [*zoned_nodes(3, 1), owner, *pods, replica_set("abc", 3, "app:0"), replica_set("new", 1, "app:1"), quota({"pods": "3"})]
        self.assertEqual(verdicts(cluster, "AdmissionRefusesPods"), [("error", "Deployment/default/web")])

    def test_pending_pods_are_grouped_by_cause_and_compete_for_room(self):
        cluster = [node("n0"), *web([None] * 3, "3"), pod("gated", schedulingGates=[{"name": "wait"}]), pod("foreign", schedulerName="other")]
        self.assertEqual(sorted((each["severity"], each["subject"], each["message"][:38]) for each in found(cluster, "PodsPending")), [
            ("error", "Deployment/default/web", "2 pods Pending: 0/1 nodes are availabl"),
            ("info", "Deployment/default/web", "1 pod Pending: there is room now"),
            ("info", "Pod/default/gated", "1 pod Pending: waiting for scheduling "),
            ("warning", "Pod/default/foreign", "1 pod Pending: it is for the scheduler")])


class Formats(unittest.TestCase):
    CLUSTER = [*piled([60, 2, 2]), *web(["n1"], "3900m")]

    def output(self, form, *flags):
        done = run("audit", self.CLUSTER, None, "-o", form, *flags)
        self.assertEqual((done.returncode, done.stderr), (1, ""))
        return done.stdout

    def test_text_shows_a_few_moves_unless_all_are_asked_for(self):
        self.assertIn("error: PodPileUp\n  Node/n0: it holds 60 pods", self.output("text"))
        self.assertEqual([self.output("text", *flags).count("move: ") for flags in ([], ["--all"])], [5, 38])

    def test_ci_systems_get_each_finding_at_its_level(self):
        levels = {each["ruleId"]: each["level"] for each in json.loads(self.output("sarif"))["runs"][0]["results"]}
        self.assertEqual([levels[code] for code in ("PodPileUp", "PodsWithoutRequests", "StrandedCapacity")], ["error", "warning", "note"])
        self.assertTrue(self.output("github").startswith("::error file=cluster.json,line=1,title=PodPileUp::Node/n0: "))
        failures = xml.fromstring(self.output("junit")).findall(".//testcase[failure]")
        self.assertEqual([each.get("name") for each in failures], ["Node/n0"])

    def test_the_manual_lists_every_code(self):
        codes = {each.get("classname").split(".")[1] for each in xml.fromstring(self.output("junit")).iter("testcase")}
        rows = [line.split("`")[1] for line in (ROOT / "docs/audit.md").read_text().splitlines() if line.startswith("| `")]
        self.assertEqual({row for row in rows if row[0].isupper()}, codes - {"NotJudged"})

    def test_the_order_of_the_input_changes_no_sum(self):
        forward, backward = audit(self.CLUSTER), audit(self.CLUSTER[::-1])
        for part in ("total", "zones", "nodes", "namespaces"):
            self.assertEqual(forward[part], backward[part])

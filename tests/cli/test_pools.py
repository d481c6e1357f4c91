"""The nodes that autoscalers would add, and reports by pool.

The tests of Karpenter and ClusterAutoscaler each hold one rule of that program's source.
"""

import json
import unittest

from gpus import GPU_CLASS, from_template, gpu_node, gpu_template
from offline import answer, controlled, crowd, deployment, make, node, pod, run, with_pods
from pools import (GROUP, KARPENTER, TYPE, ZONE, agent, annotated, answer_with, apart, autoscaler_status, member, node_groups, node_pool,
                   pool, requires, run_with, size, zonal_disk)

FULL = [member("n0"), pod("old", "4", nodeName="n0")]
FULL_KARPENTER = [member("n0", key=KARPENTER), FULL[1]]
ONLY_M4 = requires(TYPE, "In", "m4")
TEAM = {"key": "team", "value": "x", "effect": "NoSchedule"}
BOUND = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-{}-size"
CAPACITY = "capacity.cluster-autoscaler.kubernetes.io/"


def added(result, *fields):
    return [tuple(each[field] for field in fields) if len(fields) > 1 else each[fields[0]] for each in result.get("newNodes", [])]


def web(replicas=1, cpu="3", **spec):
    return [deployment("web", cpu, replicas, **spec)]


def reasons(result):
    return " | ".join(reason for each in result["pods"] for reason in each.get("poolReasons", []))


def unjudged(result):
    return " | ".join(f"{each['subject']}: {each['reason']}" for each in result["notJudged"])


class Commands(unittest.TestCase):
    def test_check_passes_with_new_nodes_and_says_so(self):
        result = answer_with([pool()], "check", FULL, web(2))
        self.assertEqual((result["exit"], result["workloads"][0]["scheduled"]), (0, 2))
        self.assertEqual(result["newNodes"], [{"name": f"general-new-{i}", "pool": "general", "type": "m4", "zone": "a"} for i in (1, 2)])
        self.assertIn("needs 2 new nodes of pool general", run_with([pool()], "check", FULL, web(2)).stdout)

    def test_flags_turn_growth_off_or_make_it_fail(self):
        self.assertEqual(answer_with([pool()], "check", FULL, web(), "--no-autoscaling")["workloads"][0]["pending"], 1)
        self.assertEqual(answer_with([pool()], "check", FULL, web(), "--fail-on=scale-up")["exit"], 1)
        self.assertEqual(answer_with([pool()], "check", FULL[:1], web(), "--fail-on=scale-up")["exit"], 0)

    def test_explain_simulate_capacity_and_audit_add_nodes_too(self):
        pools = [pool(max=3)]
        explained = answer_with(pools, "explain", FULL, [pod("new", "3")])
        self.assertEqual((explained["exit"], explained["pods"][0]["node"], added(explained, "name")), (0, "general-new-1", ["general-new-1"]))
        self.assertEqual([each["node"] is None for each in answer_with(pools, "simulate", FULL, web(3))["pods"]], [False, False, True])
        counted = answer_with(pools, "capacity", FULL, web(cpu="1"))
        self.assertEqual((counted["copies"], counted["copiesOnPresentNodes"]), (8, 0))
        self.assertEqual(counted["poolReasons"], ["pool general is at its max of 3 nodes"])
        audited = answer_with(pools, "audit", [*FULL, *with_pods(web()[0], [None])], None)
        [finding] = [each for each in audited["findings"] if each["code"] == "PodsPending"]
        self.assertEqual((audited["exit"], added(finding, "pool")), (0, ["general"]))

    def test_capacity_ends_where_a_pool_has_no_bound(self):
        self.assertEqual(answer_with([pool()], "capacity", FULL, web())["limit"], "none")

    def test_a_label_alone_shows_no_autoscaler(self):
        result = answer("simulate", FULL, web())
        self.assertEqual((result["exit"], added(result, "name")), (1, []))
        self.assertIn("pool general has no autoscaler", reasons(result))

    def test_new_nodes_get_their_daemon_sets_first(self):
        for cpu, nodes in (("0", 1), ("1", 2)):
            self.assertEqual(len(answer_with([pool()], "simulate", [*FULL, agent(cpu)], web(2, "2"))["newNodes"]), nodes)
        self.assertEqual(len(answer_with([pool()], "simulate", [*FULL, agent("1", nodeSelector={"gpu": ""})], web(2, "2"))["newNodes"]), 1)

    def test_the_zone_is_one_that_the_pod_and_its_volume_allow(self):
        pools, (disk, volumes) = [pool(zones=["a", "b", "c"])], zonal_disk("c")
        self.assertEqual(added(answer_with(pools, "simulate", FULL, web(nodeSelector={ZONE: "b"})), "zone"), ["b"])
        self.assertEqual(added(answer_with(pools, "simulate", [*FULL, *disk], web(volumes=volumes)), "zone"), ["c"])

    def test_rules_about_other_pods_get_the_nodes_that_they_need(self):
        self.assertEqual(len(answer_with([pool()], "simulate", FULL, web(3, "100m", affinity=apart("web")))["newNodes"]), 3)
        spread = {"maxSkew": 1, "minDomains": 3, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule", "labelSelector": {"matchLabels": {"app": "web"}}}
        result = answer_with([pool(zones=["a", "b", "c"])], "simulate", FULL, web(6, "100m", topologySpreadConstraints=[spread]))
        self.assertEqual((result["exit"], sorted(added(result, "zone"))), (0, ["a", "b", "c"]))

    def test_a_pending_pod_learns_why_no_pool_helps(self):
        disk, volumes = zonal_disk("c")
        for settings, applied, words in [
            (pool(max=1), web(), "is at its max of 1 node"),
            (pool(taints=[TEAM]), web(), "has the taint team=x:NoSchedule"),
            (pool(), web(nodeSelector={"disk": "ssd"}), "nodeSelector"),
            (pool(), web(volumes=volumes), "in a zone that reaches the pod's volumes"),
            (pool(), web(cpu="5"), "has no type that is large enough: m4 leaves 4 cpu of the 5 requested"),
        ]:
            with self.subTest(words):
                result = answer_with([settings], "simulate", [*FULL, *disk], applied)
                self.assertEqual((result["exit"], added(result, "name")), (1, []))
                self.assertIn(words, reasons(result))

    def test_a_lost_zone_gets_no_new_node(self):
        cluster = [member("n0"), member("n1", zone="b"), *with_pods(web(2)[0], ["n0", "n1"])]
        self.assertEqual(added(answer_with([pool()], "simulate", cluster, None, f"--lose={ZONE}=a"), "zone"), ["b"])
        codes = {each["code"] for each in answer_with([pool()], "audit", cluster, None)["findings"]}
        self.assertEqual({code for code in codes if "Loss" in code}, {"ZoneLossNeedsNewNodes", "NodeLossNeedsNewNodes"})

    def test_a_snapshot_keeps_the_pools_and_no_other_config_map(self):
        secret = make("ConfigMap", "app", data={"status": "hunter2"})
        for objects in ([*FULL_KARPENTER, node_pool()], [*FULL, node_groups(("general", 1, 3))]):
            saved = run("snapshot", [*objects, secret], None).stdout
            self.assertNotIn("hunter2", saved)
            self.assertEqual(added(answer("simulate", [json.loads(saved)], web()), "pool"), ["general"])

    def test_faults_in_a_pool_have_their_cause(self):
        for pools, words in [([pool(min=3, max=2)], "below min"), ([pool(), pool()], "earlier pool"),
                             ([pool(types=[size(4, -1)])], "price"), ([pool(taints=[{"key": "k"}])], "effect")]:
            done = run_with(pools, "simulate", FULL, None)
            self.assertEqual(done.returncode, 2)
            self.assertIn(words, done.stderr)
        self.assertRegex(run("simulate", [node_pool(limits={"cpu": "many"})], None).stderr, r"cluster.json:2: NodePool general: .*limits")
        self.assertIn("has no name", run("simulate", [node_pool("")], None).stderr)


class Fixes(unittest.TestCase):
    def fixes(self, pools, cluster, applied):
        return answer_with(pools, "check", cluster, applied)["workloads"][0]["fixes"]

    def test_raise_the_bound_or_add_nodes(self):
        self.assertIn("in pool general, raise the max from 2 to 3 nodes", [each["summary"] for each in self.fixes([pool(max=2)], FULL, web(2))])
        self.assertIn("add 2 nodes of type m4 to pool general, in zone a", [each["summary"] for each in self.fixes([], FULL, web(2))])

    def test_the_patch_of_a_node_pool_lets_the_apply_pass(self):
        [fix] = [each for each in self.fixes([], [*FULL_KARPENTER, node_pool(template=ONLY_M4, limits={"cpu": "4"})], web(2))
                 if each["target"]["kind"] == "NodePool"]
        self.assertEqual(fix["patch"], [{"op": "replace", "path": "/spec/limits/cpu", "value": "12"}])
        self.assertEqual(answer("check", [*FULL_KARPENTER, node_pool(template=ONLY_M4, limits={"cpu": "12"})], web(2))["exit"], 0)

    def test_dedicated_nodes_come_last_with_their_cost(self):
        gpus = node("g", taints=[{"key": "nvidia.com/gpu", "effect": "NoSchedule"}])
        gpus["status"]["allocatable"]["nvidia.com/gpu"] = "4"
        role = "node-role.kubernetes.io/control-plane"
        for other, words in [(gpus, "GPU nodes"), (node("t", taints=[TEAM]), "dedicated by team=x"),
                             (node("c", labels={role: ""}, taints=[{"key": role, "effect": "NoSchedule"}]), "control-plane nodes")]:
            with self.subTest(words):
                first, *_, last = self.fixes([pool(max=1)], [*FULL, other], web())
                self.assertIn("raise the max", first["summary"])
                self.assertRegex(last["summary"], f"^tolerate .*; that puts 1 pod on .*{words}")


class Karpenter(unittest.TestCase):
    def simulate(self, *objects, applied=None):
        return answer("simulate", [*FULL_KARPENTER, *objects], applied or web())

    def test_new_nodes_have_the_templates_labels_and_taints_but_no_startup_taints(self):
        self.assertEqual(self.simulate(node_pool(labels={"tier": "x"}), applied=web(nodeSelector={"tier": "x"}))["exit"], 0)
        self.assertEqual(self.simulate(node_pool(template={"startupTaints": [TEAM]}))["exit"], 0)
        self.assertIn("has the taint team=x", reasons(self.simulate(node_pool(template={"taints": [TEAM]}))))

    def test_requirements_bound_the_zone_and_the_type(self):
        self.assertEqual(added(self.simulate(node_pool(template=requires(ZONE, "In", "b"))), "zone"), ["b"])
        large = [member("n1", "8", key=KARPENTER), pod("older", "8", nodeName="n1")]
        self.assertEqual(added(self.simulate(*large, node_pool(template=requires(TYPE, "NotIn", "m4"))), "type"), ["m8"])

    def test_gte_and_lte_include_their_bound(self):
        key = "karpenter.k8s.aws/instance-cpu"
        labelled = member("n0", key=KARPENTER)
        labelled["metadata"]["labels"][key] = "4"
        for operator, nodes in (("Gte", 1), ("Lte", 1), ("Gt", 0), ("Lt", 0)):
            result = answer("simulate", [labelled, FULL[1], node_pool(template=requires(key, operator, "4"))], web())
            self.assertEqual(len(added(result, "name")), nodes, operator)

    def test_a_requirement_gives_nodes_a_label(self):
        spot = web(nodeSelector={"karpenter.sh/capacity-type": "spot"})
        for value, code in (("spot", 0), ("on-demand", 1)):
            self.assertEqual(self.simulate(node_pool(template=requires("karpenter.sh/capacity-type", "In", value)), applied=spot)["exit"], code)

    def test_limits_count_capacity_and_what_the_status_has_besides(self):
        self.assertEqual(len(self.simulate(node_pool(template=ONLY_M4, limits={"cpu": "15"}), applied=web(5))["newNodes"]), 2)
        self.assertEqual(len(self.simulate(node_pool(template=ONLY_M4, limits={"nodes": "2"}), applied=web(5))["newNodes"]), 1)
        result = self.simulate({**node_pool(template=ONLY_M4, limits={"cpu": "8"}), "status": {"resources": {"cpu": "8"}}})
        self.assertIn("is at its limit of 8 cpu", reasons(result))

    def test_the_higher_weight_goes_first_and_then_the_later_name(self):
        self.assertEqual(added(self.simulate(node_pool("a", weight=10), node_pool("b", weight=5)), "pool"), ["a"])
        self.assertEqual(added(self.simulate(node_pool("a"), node_pool("b")), "pool"), ["b"])

    def test_a_pool_that_is_static_not_ready_or_being_deleted_does_not_grow(self):
        deleted = node_pool()
        deleted["metadata"]["deletionTimestamp"] = "2026-01-01T00:00:00Z"
        unready = {**node_pool(), "status": {"conditions": [{"type": "Ready", "status": "False"}]}}
        for made, words in ((node_pool(replicas=1), "is static"), (unready, "is not Ready"), (deleted, "is being deleted")):
            self.assertIn(words, reasons(self.simulate(made)))

    def test_no_node_is_added_for_a_daemon_set_a_gated_pod_or_a_preemptor(self):
        high = [make("PriorityClass", "high", value=10), *web(priorityClassName="high")]
        for applied in ([agent("1")], web(schedulingGates=[{"name": "later"}]), high):
            self.assertEqual(added(self.simulate(node_pool(), applied=applied), "name"), [])

    def test_it_ignores_pods_with_claims_or_with_match_fields(self):
        model, devices = gpu_node("g", 1)
        model["metadata"]["labels"] |= {KARPENTER: "general", TYPE: "g1"}
        cluster, applied = [model, devices, GPU_CLASS, gpu_template("one")], web(2, **from_template("one"))
        self.assertEqual(added(answer_with([{"name": "general"}], "simulate", cluster, applied), "type"), ["g1"])
        self.assertIn("a pod with resourceClaims", reasons(answer("simulate", [*cluster, node_pool()], applied)))
        elsewhere = {"nodeSelectorTerms": [{"matchFields": [{"key": "metadata.name", "operator": "NotIn", "values": ["n0"]}]}]}
        applied = web(affinity={"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": elsewhere}})
        self.assertIn("has matchFields", reasons(self.simulate(node_pool(), applied=applied)))

    def test_it_grows_for_any_priority(self):
        self.assertEqual(self.simulate(node_pool(), pod("low", "3", priority=-100), applied=web(0))["pods"][0]["node"], "general-new-1")

    def test_a_node_claim_shows_a_type(self):
        claim = make("NodeClaim", "c", apiVersion="karpenter.sh/v1", status={"allocatable": size(16)["allocatable"]})
        claim["metadata"]["labels"] = {TYPE: "m16", KARPENTER: "general"}
        self.assertEqual(added(self.simulate(node_pool(), claim, applied=web(cpu="12")), "type"), ["m16"])

    def test_a_pod_that_fits_no_known_type_is_not_judged(self):
        cluster = [*FULL_KARPENTER, node_pool()]
        result = answer("check", cluster, web(cpu="12"))
        self.assertEqual((result["exit"], result["workloads"][0]["pending"], result["workloads"][0]["scheduled"], added(result, "name")), (0, 0, 0, []))
        self.assertIn("no node type that berth knows", unjudged(result))
        for command in ("simulate", "explain", "capacity", "plan"):
            self.assertIn("no node type that berth knows", unjudged(answer(command, cluster, web(cpu="12"))), command)

    def test_it_is_pending_if_no_unknown_type_could_help(self):
        for made in (node_pool(template=ONLY_M4), node_pool(template={"taints": [TEAM]}), node_pool(limits={"cpu": "10"})):
            self.assertEqual(answer("check", [*FULL_KARPENTER, made], web(cpu="12"))["workloads"][0]["pending"], 1)


class ClusterAutoscaler(unittest.TestCase):
    def test_the_status_gives_the_bounds_as_yaml_or_as_text(self):
        text = ("Cluster-autoscaler status at 2024-01-01 00:00:00 +0000 UTC:\nCluster-wide:\n  Health:      Healthy (ready=1)\n\nNodeGroups:\n"
                "  Name:        general\n  Health:      Healthy (ready=1 cloudProviderTarget=1 (minSize=1, maxSize=3))\n  ScaleUp:     NoActivity (ready=1)\n")
        for status in (node_groups(("general", 1, 3)), autoscaler_status(text)):
            result = answer("simulate", [*FULL, status], web(3))
            self.assertEqual((added(result, "type"), reasons(result)), (["m4", "m4"], "pool general is at its max of 3 nodes"))

    def test_a_match_by_name_is_said_and_a_group_without_one_is_not_judged(self):
        result = answer("simulate", [*FULL, node_groups(("eks-general-12ab", 1, 3))], web())
        self.assertEqual(result["exit"], 0)
        self.assertIn("by its name alone", str(result["inferred"]))
        self.assertIn("NodeGroup/eks-generalist", unjudged(answer("simulate", [*FULL, node_groups(("eks-generalist", 1, 3))], web())))

    def test_each_group_of_gke_bounds_one_zone(self):
        cluster = [member(f"gke-c-general-{zone}1-x", zone=zone, key="cloud.google.com/gke-nodepool") for zone in "ab"]
        status = node_groups(("zones/a/instanceGroups/gke-c-general-a1-grp", 1, 1), ("zones/b/instanceGroups/gke-c-general-b1-grp", 1, 3))
        self.assertEqual(added(answer("simulate", [*cluster, status], web(6)), "zone"), ["b", "b"])

    def test_an_unhealthy_group_and_one_in_backoff_do_not_grow(self):
        for state, words in (({"health": "Unhealthy"}, "is unhealthy"), ({"scale_up": "Backoff"}, "is in backoff")):
            self.assertIn(words, reasons(answer("simulate", [*FULL, node_groups(("general", 1, 3), **state)], web())))

    def test_a_group_in_backoff_lends_no_room_to_the_other_groups_of_its_pool(self):
        status = autoscaler_status("nodeGroups:\n" + "".join(
            f"- {{name: general-{zone}, health: {{cloudProviderTarget: {target}, maxSize: 3}}, scaleUp: {{status: {state}}}}}\n"
            for zone, target, state in (("a", 1, "Backoff"), ("b", 0, "NoActivity"))))
        self.assertEqual(len(answer("simulate", [*FULL, status], web(9))["newNodes"]), 3)

    def test_a_priority_below_minus_ten_causes_no_growth(self):
        for priority, code in ((-10, 0), (-11, 1)):
            self.assertEqual(answer("simulate", [*FULL, node_groups(("general", 1, 3)), pod("low", "3", priority=priority)], None)["exit"], code)

    def test_the_group_that_leaves_the_least_idle_is_taken(self):
        cluster = [*FULL, member("n1", "16", pool="large"), pod("older", "16", nodeName="n1"), node_groups(("general", 1, 9), ("large", 1, 9))]
        self.assertEqual(added(answer("simulate", cluster, web(1)), "pool"), ["general"])
        self.assertEqual(added(answer("simulate", cluster, web(5)), "pool"), ["large"])

    def test_a_new_node_is_a_healthy_copy(self):
        passing = ["ToBeDeletedByClusterAutoscaler", "NodeWithImpairedVolumes", "cloud.google.com/impending-node-termination", "readiness.k8s.io/cni",
                   *(f"{sort}-taint.cluster-autoscaler.kubernetes.io/cni" for sort in ("startup", "status", "ignore"))]
        model = member("n0", unschedulable=True, taints=[TEAM, *({"key": key, "effect": "NoSchedule"} for key in passing)])
        cluster = [model, node_groups(("general", 1, 3))]
        self.assertEqual([answer("simulate", cluster, web(**spec))["exit"] for spec in ({}, {"tolerations": [TEAM]})], [1, 0])

    def test_the_settings_overrule_the_status(self):
        self.assertEqual(len(answer_with([pool(max=4)], "simulate", [*FULL, node_groups(("general", 1, 2))], web(5))["newNodes"]), 3)

    def machines(self, annotations, kind="MachineDeployment", version="cluster.x-k8s.io/v1beta1"):
        return annotated(make(kind, "workers", apiVersion=version, spec={}), annotations)

    def test_cluster_api_needs_a_max_but_no_min_and_must_not_be_paused(self):
        owned = annotated(node("n0"), {"cluster.x-k8s.io/owner-kind": "MachineSet", "cluster.x-k8s.io/owner-name": "workers-x7k2p"})
        least, most = {BOUND.format("min"): "1"}, {BOUND.format("max"): "3"}
        for annotations, nodes in ((least | most, 2), (most, 2), (least, 0), (most | {"cluster.x-k8s.io/paused": ""}, 0)):
            with self.subTest(annotations):
                self.assertEqual(added(answer("simulate", [owned, FULL[1], self.machines(annotations)], web(5)), "pool"), ["workers"] * nodes)

    def test_openshift_has_the_same_bounds_on_a_machine_set(self):
        owned = annotated(node("n0"), {"machine.openshift.io/machine": "openshift-machine-api/workers-x7k2p"})
        bounds = {f"machine.openshift.io/cluster-api-autoscaler-node-group-{end}-size": count for end, count in (("min", "1"), ("max", "2"))}
        self.assertEqual(added(answer("simulate", [owned, FULL[1], self.machines(bounds, "MachineSet", "machine.openshift.io/v1beta1")], web(5)), "pool"), ["workers"])

    def test_a_group_with_no_nodes_is_known_by_its_annotations_or_not_judged(self):
        bounds = {BOUND.format("min"): "0", BOUND.format("max"): "9"}
        shape = {"cpu": "8", "memory": "32G", "maxPods": "2", "gpu-count": "4", "gpu-type": "nvidia.com/gpu", "labels": "tier=x", "taints": "team=x:NoSchedule"}
        cluster = [*FULL, self.machines(bounds | {CAPACITY + key: value for key, value in shape.items()})]
        applied = web(4, "1", nodeSelector={"tier": "x", "kubernetes.io/arch": "amd64"}, tolerations=[TEAM])
        applied[0]["spec"]["template"]["spec"]["containers"][0]["resources"]["limits"] = {"nvidia.com/gpu": "1"}
        self.assertEqual(added(answer("simulate", cluster, applied), "pool"), ["workers"] * 2)
        self.assertIn("pool workers has the taint", reasons(answer("simulate", cluster, web())))
        self.assertIn("no node or setting shows its type", unjudged(answer("simulate", [*FULL, self.machines(bounds)], web())))


class Fleets(unittest.TestCase):
    NAMES = [f"ip-10-100-200-{index}.eu-central-1.compute.internal" for index in range(100, 106)]
    NODES = [member(name, "16", f"eu-central-1{'abc'[index % 3]}", ["general", "batch"][index // 4]) for index, name in enumerate(NAMES)]
    CLUSTER = [*NODES, *with_pods(deployment("checkout-payment-gateway", "1", 78), NAMES * 13)]

    def test_each_clouds_label_names_the_pool(self):
        for key in (KARPENTER, GROUP, "cloud.google.com/gke-nodepool", "kubernetes.azure.com/agentpool", "kops.k8s.io/instancegroup"):
            self.assertEqual([each["name"] for each in answer("audit", [member("n0", key=key)], None)["groups"]], ["general"])

    def test_sums_by_pool_or_by_a_label(self):
        for command, applied in (("audit", None), ("simulate", web(6)), ("capacity", web())):
            with self.subTest(command):
                self.assertEqual({each["name"]: each["nodes"] for each in answer(command, self.CLUSTER, applied)["groups"]}, {"general": 4, "batch": 2})
                result = answer(command, self.CLUSTER, applied, "--group-by", ZONE)
                self.assertEqual([each["pods"] for each in result["groups"]], [26 if command == "audit" else 2] * 3)

    def test_a_zones_loss_is_summed_by_workload(self):
        [row] = answer("simulate", self.CLUSTER, None, f"--lose={ZONE}=eu-central-1a")["workloads"]
        self.assertEqual((row["pods"], row["disrupted"], row["pending"]), (78, 26, 14))
        finding = next(each for each in answer("audit", self.CLUSTER, None)["findings"] if each["code"] == "ZoneLossLeavesPending")
        self.assertEqual([(each["name"], each["pending"]) for each in finding["workloads"]], [("checkout-payment-gateway", 14)])

    def test_tables_fit_120_columns(self):
        self.assertGreaterEqual(len(self.NAMES[0]), 45)
        for command, applied, *flags in [("audit", None, "--all"), ("capacity", web()), ("explain", [pod("new", "1")]), ("check", web()), ("plan", None),
                                         ("simulate", None, "--drain", self.NAMES[0]), ("simulate", None, f"--roll={GROUP}=general", "--all")]:
            with self.subTest([command, *flags]):
                lines = run(command, self.CLUSTER, applied, *flags).stdout.splitlines()
                self.assertTrue(lines)
                self.assertEqual([line for line in lines if len(line) > 120 and "nodes are available" not in line], [])

    def test_overcommitted_cpu_limits_get_one_note(self):
        pods = controlled([each for name in self.NAMES for each in crowd(name, 1, "1")])
        for each in pods:
            each["spec"]["containers"][0]["resources"]["limits"] = {"cpu": "32"}
        found = [each for each in answer("audit", [*self.NODES, *pods], None)["findings"] if each["code"] == "LimitsOvercommitted"]
        self.assertEqual([each["severity"] for each in found], ["info"])

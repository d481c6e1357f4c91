"""Who replaces a pod that leaves its node, and which evictions audit may therefore advise."""

import unittest

from offline import answer, controlled, crowd, deployment, limit_range, make, node, pod, pod_spec, quota, run, with_pods, workload, zoned_nodes

DISRUPTED = {"onPodConditions": [{"type": "DisruptionTarget"}]}
URGENT = make("PriorityClass", "urgent", value=9)


def annotated(made, key, value):
    return {**made, "metadata": {**made["metadata"], "annotations": {key: value}}}


def mirror(home, cpu):
    return annotated(pod("static", cpu, nodeName=home), "kubernetes.io/config.mirror", "0")


def job(pods, status=None, **terms):
    return [{**workload("Job", "once", pod_spec("1"), **terms), "status": status}, *controlled(pods, "Job", "once")]


def policy(*rules):
    return {"podFailurePolicy": {"rules": list(rules)}}


def exits(action, operator, *codes):
    return {"action": action, "onExitCodes": {"operator": operator, "values": list(codes)}}


def lost(result):
    return {each["name"]: each["cause"] for each in result["lostPods"]}


def homes(result):
    return {each["name"]: each["node"] for each in result["pods"]}


def bound_claim(name, mode="ReadWriteOnce", **source):
    claim = make("PersistentVolumeClaim", name, spec={"volumeName": name, "accessModes": [mode]})
    return [annotated(claim, "pv.kubernetes.io/bind-completed", "yes"), make("PersistentVolume", name, spec=source)]


def mounts(claim):
    return [{"name": "data", "persistentVolumeClaim": {"claimName": claim}}]


class Removal(unittest.TestCase):
    NODES = [node("a"), node("b", labels={"fast": "y"}), node("c")]
    PREEMPTOR = {"nodeSelector": {"kubernetes.io/hostname": "b"}, "priorityClassName": "urgent"}

    def preempt_by_drain(self, victims):
        """The pod of a fits only b, and only if that is empty."""
        nodes = [node("a"), node("b"), node("c", "3")]
        urgent = controlled([pod("urgent", "4", nodeName="a", priority=9)], name="urgent")
        return answer("simulate", [*nodes, *urgent, *victims], None, "--drain", "a")

    def preempt_by_apply(self, victims, *more):
        return answer("check", [*self.NODES, URGENT, *victims], [deployment("urgent", "4", **self.PREEMPTOR), *more], "--no-fixes")

    def test_a_job_counts_a_failure_however_its_pod_goes(self):
        indexed = {"completionMode": "Indexed", "completions": 2}
        for terms, status, fails in [
            ({"backoffLimit": 0}, None, True),
            ({"backoffLimit": 1}, None, False),
            ({"backoffLimit": 2}, {"failed": 2}, True),
            ({}, {"failed": 5}, False),
            ({}, {"failed": 6}, True),
            ({"backoffLimit": 0, **policy({"action": "Ignore", **DISRUPTED})}, None, False),
            ({"backoffLimit": 0, **policy({"action": "Count", **DISRUPTED}, {"action": "Ignore", **DISRUPTED})}, None, True),
            ({"backoffLimit": 0, **policy(exits("Ignore", "In", 42))}, None, True),
            (policy({"action": "FailJob", **DISRUPTED}), None, True),
            (policy(exits("FailJob", "In", 42)), None, False),
            ({"backoffLimitPerIndex": 0, **indexed}, None, True),
            ({"backoffLimitPerIndex": 1, **indexed}, {"failed": 20}, False),
            ({"backoffLimitPerIndex": 1, **indexed, **policy({"action": "FailIndex", **DISRUPTED})}, None, True),
        ]:
            with self.subTest(terms=terms, status=status):
                victims = job([pod("once-x", "1", nodeName="b")], status, **terms)
                results = [answer("simulate", [*self.NODES, *victims], None, flag, "b") for flag in ("--drain", "--lose")]
                for result in [*results, self.preempt_by_drain(victims)]:
                    self.assertEqual((lost(result), "once-x" in homes(result), result["exit"]),
                                     ({"once-x": "JobFails"}, False, 1) if fails else ({}, True, 0))
                self.assertEqual(lost(self.preempt_by_apply(victims)["workloads"][0]), lost(results[0]))

    def test_an_index_remembers_its_earlier_failures(self):
        retried = annotated(pod("once-x", "1", nodeName="b"), "batch.kubernetes.io/job-index-failure-count", "1")
        cluster = [*self.NODES, *job([retried], backoffLimitPerIndex=1, completionMode="Indexed", completions=2)]
        self.assertEqual(lost(answer("simulate", cluster, None, "--drain", "b")), {"once-x": "JobFails"})

    def test_a_rule_on_exit_codes_is_not_judged_unless_the_node_is_lost(self):
        cluster = [*self.NODES, *job([pod("once-x", "1", nodeName="b")], **policy(exits("FailJob", "NotIn", 42)))]
        for flag, fails in ("--drain", True), ("--lose", False):
            result = answer("simulate", cluster, None, flag, "b")
            unsure = "Job/default/once" in [each["subject"] for each in result["notJudged"]]
            self.assertEqual((bool(lost(result)), unsure), (fails, fails))

    def test_the_last_victim_can_fail_the_job_of_the_first(self):
        result = self.preempt_by_drain(job(crowd("b", 2, "1"), backoffLimit=1, parallelism=2))
        self.assertEqual((lost(result), homes(result)), ({"b-0": "JobFails", "b-1": "JobFails"}, {"urgent": "b"}))

    def test_a_work_queue_that_has_had_a_success_makes_no_other_pod(self):
        cluster = [*self.NODES, *job(crowd("b", 1, "1"), {"succeeded": 1}, parallelism=2)]
        self.assertEqual(lost(answer("simulate", cluster, None, "--drain", "b")), {"b-0": "NoController"})

    def test_a_scale_down_is_no_failure(self):
        cluster = [*self.NODES, *job(crowd("b", 2, "1"), backoffLimit=0, parallelism=2)]
        result = answer("simulate", cluster, None, "--scale", "job/once=1")
        self.assertEqual((lost(result), len(result["scaledDown"]), result["exit"]), ({}, 1, 0))

    def test_a_victim_that_is_not_replaced_takes_no_room_elsewhere(self):
        rest = deployment("rest", "4", 2)
        for limit, scheduled in (0, 2), (1, 1):
            result = self.preempt_by_apply(job([pod("once-x", "1", nodeName="b")], backoffLimit=limit), rest)
            self.assertEqual(result["workloads"][1]["scheduled"], scheduled)

    def test_a_mirror_pod_never_moves_and_frees_no_room(self):
        for static in mirror("b", "1"), *controlled([pod("static", "1", nodeName="b")], "Node", "b"):
            result = self.preempt_by_drain([static])
            self.assertEqual((homes(result), lost(result), result["exit"]), ({"urgent": None}, {}, 1))
            self.assertIn("a mirror pod, whose static pod goes on running", result["pods"][0]["message"])
            self.assertEqual([each["after"]["cpu"] for each in result["nodes"]], [0, 1000, 0])
            urgent, rest = self.preempt_by_apply([static], deployment("rest", "4", 2))["workloads"]
            self.assertEqual((urgent["verdict"], rest["scheduled"]), ("pending", 2))

    def test_a_preempted_daemon_pod_waits_for_its_own_node(self):
        result = self.preempt_by_drain(controlled([pod("agent", "1", nodeName="b")], "DaemonSet", "agent"))
        self.assertEqual(homes(result), {"urgent": "b", "agent": None})

    def test_a_fix_says_that_it_deletes_a_pod_for_good(self):
        cluster = [node("b", taints=[{"key": "k", "effect": "NoSchedule"}]), URGENT, pod("bare", "4", nodeName="b")]
        [fix] = answer("check", cluster, [deployment("urgent", "4", priorityClassName="urgent")])["workloads"][0]["fixes"]
        self.assertIn("that evicts 1 more pod; it deletes 1 pod for good", fix["summary"])

    def test_a_fix_says_that_a_lower_count_deletes_claims(self):
        claims = [{"metadata": {"name": "data"}, "spec": {"accessModes": ["ReadWriteOnce"], "storageClassName": "late",
                                                          "resources": {"requests": {"storage": "1Gi"}}}}]
        storage = make("StorageClass", "late", provisioner="csi.example.com", volumeBindingMode="WaitForFirstConsumer")
        for when_scaled, warns in ("Delete", True), ("Retain", False):
            before, after = (workload("StatefulSet", "db", pod_spec(cpu), replicas=2, volumeClaimTemplates=claims,
                                      persistentVolumeClaimRetentionPolicy={"whenScaled": when_scaled}) for cpu in ("1", "3"))
            fixes = answer("check", [node("a"), storage, *with_pods(before, "aa")], [after])["workloads"][0]["fixes"]
            [lower] = [fix["summary"] for fix in fixes if fix["summary"].startswith("lower replicas to 1")]
            self.assertEqual("deletes the claims of 1 pod, with their data" in lower, warns)

    def test_the_flags_of_a_drain_come_with_their_cost(self):
        text = run("simulate", [*self.NODES, pod("bare", nodeName="a")], None, "--drain", "a").stdout
        self.assertIn("--force deletes the pods that have no controller for good", text)


class Advice(unittest.TestCase):
    def findings(self, objects, code):
        return [each for each in answer("audit", [*zoned_nodes(3, 1), *objects], None)["findings"] if each["code"] == code]

    def test_a_pile_of_pods_that_would_not_come_back_whole_is_an_error_with_no_move(self):
        def pile(**spec):
            return controlled(crowd("n0", 40, **spec))

        def replica_set(name="crowd", cpu=None, **status):
            return {**workload("ReplicaSet", name, pod_spec(cpu), replicas=40), "status": status}

        everything = {**make("PodDisruptionBudget", "keep", spec={"selector": {}, "minAvailable": 40}), "apiVersion": "policy/v1"}
        ephemeral = {"name": "v", "ephemeral": {"volumeClaimTemplate": {"spec": {}}}}
        claims = [each for i in range(40) for each in bound_claim(f"n0-{i}-v")]
        for claim, owner in zip(claims[::2], crowd("n0", 40)):
            claim["metadata"] = controlled([claim], "Pod", owner["metadata"]["name"])[0]["metadata"]
        refused = [{"type": "ReplicaFailure", "status": "True", "message": "denied"}]
        for objects, words in [
            (crowd("n0", 40), "no controller would make another"),
            (controlled(crowd("n0", 40), "Workflow", "etl", "argoproj.io/v1alpha1"), "not one that berth can see"),
            (controlled(crowd("n0", 40), "Pod", "driver"), "not one that berth can see"),
            ([*pile(), replica_set("another")], "not one that berth can see"),
            (job(crowd("n0", 40), parallelism=40), "a Job would lose the work"),
            (pile(volumes=[{"name": "v", "emptyDir": {}}]), "would not follow"),
            (pile(volumes=[{"name": "v", "hostPath": {"path": "/v"}}]), "would not follow"),
            ([*pile(volumes=[ephemeral]), *claims], "would not follow"),
            ([*pile(volumes=mounts("c")), *bound_claim("c", "ReadWriteMany", hostPath={"path": "/v"})], "would not follow"),
            ([*pile(volumes=mounts("c")), *bound_claim("c")], "ReadWriteOnce volume is shared"),
            ([*pile(), everything], "budget allows no eviction"),
            ([*pile(), quota({"pods": "10"})], "could not create another"),
            ([*pile(), replica_set(cpu="20m"), limit_range(max={"cpu": "10m"})], "could not create another"),
            ([*pile(), replica_set(conditions=refused)], "could not create another"),
        ]:
            with self.subTest(words, last=objects[-1]["kind"]):
                [finding] = self.findings(objects, "PodPileUp")
                self.assertEqual((finding["severity"], finding.get("moves")), ("error", None))
                self.assertRegex(finding["evidence"][-1], f"^40 pods must stay: .*{words}")
                self.assertNotIn("Evict", finding["remedy"])

    def test_of_a_mixed_pile_only_the_safe_pods_move(self):
        safe = controlled([pod(f"safe-{i}", nodeName="n0", volumes=mounts("c")) for i in range(5)])
        [finding] = self.findings([*crowd("n0", 40), *safe, *bound_claim("c", "ReadWriteMany")], "PodPileUp")
        self.assertEqual(sorted(move["name"] for move in finding["moves"]), [f"safe-{i}" for i in range(5)])
        self.assertRegex(finding["remedy"], "^Evict 5 pods, which leaves 40.* No other is safe")

    def test_the_move_of_an_only_replica_has_a_caveat(self):
        [finding] = self.findings([*crowd("n0", 40), *with_pods(deployment("web"), ["n0"])], "PodPileUp")
        self.assertIn("only pod", finding["moves"][0]["caveat"])

    def test_a_remedy_that_replaces_pods_warns_of_their_data(self):
        for volumes, warns in ([{"name": "v", "emptyDir": {}}], True), ([], False):
            [finding] = self.findings(with_pods(deployment("web", replicas=2, volumes=volumes), ["n0", "n0"]), "ReplicasShareNode")
            self.assertEqual("save it first" in finding["remedy"], warns)

    def test_a_budget_that_guards_pods_which_would_be_lost_is_not_just_to_be_loosened(self):
        budget = {**make("PodDisruptionBudget", "keep", spec={"selector": {}, "maxUnavailable": 1}), "apiVersion": "policy/v1"}
        for pods, words in (crowd("n0", 2), "Give its pods a controller"), (job(crowd("n0", 2), parallelism=2), "Let the Job end"):
            [finding] = self.findings([*pods, budget], "BudgetBlocksDrain")
            self.assertIn(words, finding["remedy"])

    def test_a_budget_over_a_job_gives_its_cause_and_a_remedy_that_lets_the_drain_finish(self):
        def budget(status=None, **terms):
            return {**make("PodDisruptionBudget", "keep", spec={"selector": {}, **terms}, status=status), "apiVersion": "policy/v1"}

        cause = "jobs.batch does not implement the scale subresource"
        failed = {"disruptionsAllowed": 0, "conditions": [{"type": "DisruptionAllowed", "status": "False", "reason": "SyncFailed", "message": cause}]}
        objects = [*job(crowd("n0", 2), parallelism=2), budget(failed, maxUnavailable=1)]
        objects[-1]["metadata"]["annotations"] = {"kubectl.kubernetes.io/last-applied-configuration": '{"spec": {"maxUnavailable": 1}}'}
        [finding] = self.findings(objects, "BudgetBlocksDrain")
        self.assertIn(cause, finding["message"])
        self.assertIn("replace maxUnavailable with minAvailable: 1", finding["remedy"])
        cluster = [node("n0"), node("n1"), *objects]
        self.assertIn(cause, answer("simulate", cluster, None, "--drain=n0")["blocked"][0]["message"])
        self.assertEqual(answer("simulate", cluster, [budget(minAvailable=1)], "--drain=n0")["blocked"], [])

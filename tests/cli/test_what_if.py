"""simulate with --drain, --lose, --add-nodes and --scale."""

import unittest

from offline import answer, deployment, limit_range, make, node, pod, pod_spec, quota, run, with_pods, workload

ZONE = "topology.kubernetes.io/zone"
TWO_NODES = [node("a"), node("b")]


def what_if(cluster, *flags, applied=None):
    return answer("simulate", cluster, applied, *flags)


def homes(result):
    return {each["name"]: each["node"] for each in result["pods"]}


def names(items):
    return [each["name"] for each in items]


def blocked(result):
    return {",".join(names(each["budgets"])): names(each["pods"]) for each in result["blocked"]}


def web(nodes, cpu="1", **spec):
    """With its ReplicaSet, so that replacements are made from the template."""
    owner, *pods = with_pods(deployment("web", cpu, len(nodes), **spec), nodes)
    replica_set = workload("ReplicaSet", "web", owner["spec"]["template"]["spec"], replicas=len(nodes))
    replica_set["metadata"].update(name="web-abc", ownerReferences=[reference("Deployment", "web")])
    replica_set["spec"]["template"]["metadata"]["labels"]["pod-template-hash"] = "abc"
    return [owner, replica_set, *pods]


def reference(kind, name, version="apps/v1"):
    return {"apiVersion": version, "kind": kind, "name": name, "controller": True}


def owned(made, *owner):
    made["metadata"]["ownerReferences"] = [reference(*owner)]
    return made


def budget(name="keep", status=None, **spec):
    made = make("PodDisruptionBudget", name, spec={"selector": {"matchLabels": {"app": "web"}}, **spec}, status=status)
    return {**made, "apiVersion": "policy/v1"}


def with_status(objects, name, **status):
    return [{**each, "status": status} if each["metadata"]["name"] == name else each for each in objects]


def spread(**more):
    selector = {"matchLabels": {"app": "web"}}
    return [{"maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule", "labelSelector": selector, **more}]


class Drain(unittest.TestCase):
    def test_pods_move_while_there_is_room_and_the_rest_stay_pending(self):
        result = what_if([node("a"), node("b", "2"), *web("aaa")], "--drain", "a")
        self.assertEqual(homes(result), {"web-abc-0": "b", "web-abc-1": "b", "web-abc-2": None})
        self.assertEqual((result["exit"], result["pods"][0]["from"]), (1, "a"))
        self.assertIn("1 Insufficient cpu, 1 node(s) were unschedulable", result["pods"][2]["message"])
        usage = [(each["name"], each["change"], each["before"]["cpu"], each["after"]["cpu"]) for each in result["nodes"]]
        self.assertEqual(usage, [("a", "drained", 3000, 0), ("b", "kept", 0, 2000)])

    def test_nodes_are_chosen_by_name_or_by_any_form_of_selector(self):
        nodes = [node("a", labels={"z": "1"}), node("b", labels={"z": "2", "gpu": ""}), node("c")]
        forms = {"a": "a", "z=1": "a", "z==2": "b", "z!=1": "bc", "z in (1, 2)": "ab", "z notin (1),z": "b", "!z": "c", "gpu": "b", "gpu=": "b", "z>1": "b"}
        for text, wanted in forms.items():
            with self.subTest(text):
                chosen = [each["name"] for each in what_if(nodes, "--drain", text)["nodes"] if each["change"] == "drained"]
                self.assertEqual("".join(chosen), wanted)

    def test_daemon_and_mirror_pods_stay_and_a_bare_pod_is_lost_with_its_data(self):
        mirror = pod("static", nodeName="a")
        mirror["metadata"]["annotations"] = {"kubernetes.io/config.mirror": "0"}
        scratch = [{"name": "tmp", "emptyDir": {}}]
        agent = owned(pod("agent", nodeName="a", volumes=scratch), "DaemonSet", "agent")
        calm = what_if([*TWO_NODES, mirror, agent], "--drain", "a")
        self.assertEqual((calm["exit"], calm["nodeBoundPods"], calm["drainFlags"], calm["localData"]), (0, 2, ["--ignore-daemonsets"], []))
        result = what_if([*TWO_NODES, pod("bare", nodeName="a", volumes=scratch)], "--drain", "a")
        self.assertEqual((result["exit"], result["pods"], names(result["lostPods"])), (1, [], ["bare"]))
        self.assertEqual(result["drainFlags"], ["--delete-emptydir-data", "--force"])
        self.assertEqual([each["volume"] for each in result["localData"]], ["emptyDir"])

    def test_a_local_volume_holds_its_pod_and_an_ephemeral_one_does_not(self):
        here = {"nodeSelectorTerms": [{"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "In", "values": ["a"]}]}]}
        claim = make("PersistentVolumeClaim", "web-abc-0-data", spec={"volumeName": "disk", "storageClassName": "local"})
        claim["metadata"]["annotations"] = {"pv.kubernetes.io/bind-completed": "yes"}
        storage = [
            make("StorageClass", "local", provisioner="lvm.example.com", volumeBindingMode="WaitForFirstConsumer"),
            make("PersistentVolume", "disk", spec={"nodeAffinity": {"required": here}}),
        ]
        held = what_if([*TWO_NODES, *storage, claim, *web("a", volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": "web-abc-0-data"}}])], "--drain", "a")
        self.assertEqual((homes(held), held["localData"][0]["claim"]), ({"web-abc-0": None}, "web-abc-0-data"))
        terms = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}, "storageClassName": "local"}
        passing = web("a", volumes=[{"name": "data", "ephemeral": {"volumeClaimTemplate": {"spec": terms}}}])
        free = what_if([*TWO_NODES, *storage, owned(claim, "Pod", "web-abc-0", "v1"), *passing], "--drain", "a")
        self.assertEqual(homes(free), {"web-abc-0": "b"})

    def test_a_replacement_meets_the_quota_and_the_limit_range_of_today(self):
        result = what_if([*TWO_NODES, quota({"pods": "2"}), *web("aaa")], "--drain", "a")
        self.assertEqual([each["verdict"] for each in result["pods"]], ["schedulable", "schedulable", "rejected"])
        result = what_if([*TWO_NODES, limit_range(defaultRequest={"cpu": "3"}), *web("aa", cpu=None)], "--drain", "a")
        self.assertEqual(list(homes(result).values()), ["b", None])

    def test_an_injected_container_is_counted_again(self):
        cluster = web("a")
        cluster[-1]["spec"]["containers"] = [*pod_spec("1")["containers"], {**pod_spec("1")["containers"][0], "name": "proxy"}]
        self.assertEqual(homes(what_if([node("a"), node("b", "1"), *cluster], "--drain", "a")), {"web-abc-0": None})

    def test_an_ordered_stateful_set_waits_for_its_lowest_missing_pod(self):
        def drain(room):
            return what_if([node("a"), node("b", room), *with_pods(workload("StatefulSet", "db", pod_spec("1"), replicas=3), "aaa")], "--drain", "a")

        self.assertEqual(set(homes(drain("3")).values()), {"b"})
        self.assertEqual(drain("1")["pods"][2]["message"], "its StatefulSet does not create it until db-1 is ready")

    def test_a_job_with_no_retry_left_fails(self):
        for limit, lost in (0, ["once-x"]), (1, []):
            job = workload("Job", "once", pod_spec("1"), backoffLimit=limit)
            result = what_if([*TWO_NODES, job, owned(pod("once-x", "1", nodeName="a"), "Job", "once", "batch/v1")], "--drain", "a")
            self.assertEqual((names(result["lostPods"]), result["exit"]), (lost, len(lost)))

    def test_a_preempted_pod_is_replaced_in_its_turn(self):
        urgent = owned(pod("urgent", "4", nodeName="a", priority=9), "ReplicaSet", "urgent")
        result = what_if([*TWO_NODES, urgent, *web("b")], "--drain", "a")
        self.assertEqual((homes(result), result["pods"][1]["from"]), ({"urgent": "b", "web-abc-0": None}, "b"))


class Budgets(unittest.TestCase):
    def test_a_budget_recovers_as_replacements_start_and_blocks_once_one_cannot(self):
        for terms in {"maxUnavailable": 1}, {"minAvailable": 2}, {"minAvailable": "50%"}, {"maxUnavailable": "10%"}:
            for status in None, {"disruptionsAllowed": 1}, {"disruptionsAllowed": 1, "currentHealthy": 3, "desiredHealthy": 2, "expectedPods": 3}:
                with self.subTest(terms=terms, status=status):
                    cluster = [node("a"), budget(status=status, **terms), *web("aaa")]
                    self.assertEqual(what_if([*cluster, node("b")], "--drain", "a")["exit"], 0)
                    result = what_if([*cluster, node("b", "1")], "--drain", "a")
                    self.assertEqual((list(homes(result).values()), blocked(result)), (["b", None], {"keep": ["web-abc-2"]}))
                    self.assertEqual(result["blocked"][0]["message"], "it needs 2 healthy pods and has 2")

    def test_the_status_counts_for_more_than_the_spec(self):
        result = what_if([*TWO_NODES, budget(status={"disruptionsAllowed": 0}, minAvailable=1), *web("ab")], "--drain", "a")
        self.assertEqual((result["exit"], result["pods"], blocked(result)), (1, [], {"keep": ["web-abc-0"]}))

    def test_scaling_up_or_applying_a_looser_budget_lets_the_drain_finish(self):
        cluster = [*TWO_NODES, budget(status={"disruptionsAllowed": 0}, minAvailable=1), *web("a")]
        self.assertEqual(what_if(cluster, "--drain", "a")["exit"], 1)
        self.assertEqual(what_if(cluster, "--drain", "a", "--scale", "deploy/web=2")["exit"], 0)
        self.assertEqual(what_if(cluster, "--drain", "a", applied=[budget(maxUnavailable=1)])["exit"], 0)

    def test_a_pod_under_two_budgets_is_never_evicted(self):
        result = what_if([*TWO_NODES, budget("one", minAvailable=0), budget("two", minAvailable=0), *web("a")], "--drain", "a")
        self.assertEqual(blocked(result), {"one,two": ["web-abc-0"]})

    def test_an_unready_pod_goes_if_the_rest_are_enough_or_the_policy_says_so(self):
        cluster = [*TWO_NODES, *with_status(web("ab"), "web-abc-0", phase="Running", conditions=[{"type": "Ready", "status": "False"}])]
        for terms, code in ({"minAvailable": 1}, 0), ({"minAvailable": 2}, 1), ({"minAvailable": 2, "unhealthyPodEvictionPolicy": "AlwaysAllow"}, 0):
            self.assertEqual(what_if([*cluster, budget(**terms)], "--drain", "a")["exit"], code, terms)

    def test_no_budget_holds_a_pod_that_has_not_started_or_whose_node_fails(self):
        cluster = [*TWO_NODES, budget(maxUnavailable=0), *web("a")]
        self.assertEqual(what_if(with_status(cluster, "web-abc-0", phase="Pending"), "--drain", "a")["exit"], 0)
        self.assertEqual(what_if(cluster, "--lose", "a")["exit"], 0)

    def test_an_input_without_budgets_is_said_to_lack_them(self):
        self.assertIn("PodDisruptionBudget", [each["subject"] for each in what_if(TWO_NODES, "--drain", "a")["notJudged"]])


class Lose(unittest.TestCase):
    def test_a_failed_zone_still_counts_for_a_spread_that_ignores_taints(self):
        nodes = [node(name, labels={ZONE: name}) for name in "abc"]
        for more, home in ({}, {None}), ({"nodeTaintsPolicy": "Honor"}, {"b", "c"}):
            result = what_if([*nodes, *web("abc", topologySpreadConstraints=spread(**more))], "--lose", f"{ZONE}=a")
            self.assertIn(homes(result)["web-abc-0"], home)

    def test_nothing_goes_back_to_a_lost_node(self):
        for spec in {"tolerations": [{"operator": "Exists"}]}, {"nodeName": "a"}:
            result = what_if([node("a"), *web("a", **spec), owned(pod("agent", nodeName="a"), "DaemonSet", "agent")], "--lose", "a")
            self.assertEqual((homes(result), result["nodes"][0]["after"]["pods"]), ({"web-abc-0": None}, 0))


class AddAndScale(unittest.TestCase):
    def test_new_nodes_get_their_daemon_pods_before_the_pending_ones(self):
        daemons = [workload("DaemonSet", "agent", pod_spec("1")), workload("DaemonSet", "gpu", pod_spec("1", nodeSelector={"gpu": "y"}))]
        copied = [owned(pod("agent-x", "1", nodeName="a"), "DaemonSet", "agent")]
        for known in daemons, copied:
            result = what_if([node("a", unschedulable=True), *known, *web([None] * 7)], "--add-nodes", "a=2")
            added = {each["name"]: each["after"]["cpu"] for each in result["nodes"] if each["change"] == "added"}
            self.assertEqual(added, {"a-new-1": 4000, "a-new-2": 4000})
            self.assertEqual([name for name, home in homes(result).items() if not home], ["web-abc-6"])

    def test_a_new_node_runs_the_static_pods_of_its_model_despite_its_taints(self):
        cluster = [node("a", taints=[{"key": "k", "effect": "NoSchedule"}]), owned(pod("etcd", nodeName="a"), "Node", "a", "v1")]
        self.assertEqual(list(homes(what_if(cluster, "--add-nodes", "a=1")).values()), ["a-new-1"])

    def test_a_new_node_is_a_host_of_its_own_and_may_be_modelled_on_a_manifest(self):
        apart = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [{"labelSelector": {"matchLabels": {"app": "web"}}, "topologyKey": "kubernetes.io/hostname"}]}}
        cluster = [node("a"), *web(["a", None, None], affinity=apart)]
        self.assertEqual(what_if(cluster, "--add-nodes", "a=2")["exit"], 0)
        self.assertEqual(set(homes(what_if(cluster, "--add-nodes", "big=1", applied=[node("big")])).values()), {None, "big-new-1"})

    def test_a_rollout_that_is_taken_as_finished_is_not_judged(self):
        result = what_if([*TWO_NODES, *web("ab")], "--drain", "b", applied=[deployment("web", "1500m", replicas=2)])
        self.assertIn("Deployment/default/web", [each["subject"] for each in result["notJudged"]])

    def test_scaling_adds_and_deletes_only_the_difference(self):
        more = what_if([node("a"), *web("aa")], "--scale", "deployment/web=5")
        self.assertEqual((more["exit"], list(homes(more).values())), (1, ["a", "a", None]))
        fewer = what_if([node("a"), *web("aaaa"), pod("next", "2")], "--scale", "Deployment/default/web=2")
        self.assertEqual((fewer["exit"], homes(fewer), len(fewer["scaledDown"])), (0, {"next": "a"}, 2))

    def test_a_bad_value_is_named_with_its_flag(self):
        cluster = [node("node-a"), *web(["node-a"])]
        for flag, value, cause in [
            ("--drain", "node-b", 'there is no such node; did you mean "node-a"?'),
            ("--lose", "zone=x", "no node has such labels"),
            ("--drain", "z in (1", "neither a node's name nor a label selector"),
            ("--drain", " ", "expected a node's name"),
            ("--add-nodes", "node-a", "expected NODE=COUNT"),
            ("--add-nodes", "node-a=-1", "the count must be from 0"),
            ("--scale", "web=1", "expected KIND/NAME=N"),
            ("--scale", "ds/web=1", "has no replicas"),
            ("--scale", "deploy/wep=1", 'did you mean "web"?'),
            ("--scale", "rs/web-abc=1", "its Deployment would undo that"),
        ]:
            with self.subTest(value):
                done = run("simulate", cluster, None, flag, value)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertRegex(done.stderr, f"^berth: {flag} ")
                self.assertIn(cause, done.stderr)

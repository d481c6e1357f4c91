"""Predictions held against kube-scheduler, the controllers and kubectl drain; and snapshots against the live cluster.

BERTH_WHAT_IF_SEEDS=N adds N random clusters of each sort.
"""

import collections
import json
import os
import random
import subprocess

from harness.api import ApiError, path
from harness.case import BERTH, ClusterTest
from harness.kubelets import Kubelets
from harness.objects import HOSTNAME, ZONE, anti_affinity, condition, make, node, pod
from harness.waiting import stays_true, wait_until
from kubernetes_programs import find_program

CONTROLLERS = ("deployment", "replicaset", "statefulset", "daemonset", "job", "disruption", "resourcequota", "persistentvolume-binder")
RBAC = "rbac.authorization.k8s.io"
SET_POD_NAME = "statefulset.kubernetes.io/pod-name"
# kubectl drain asks again every five seconds.
ONE_MORE_TRY_SECONDS = 6


def workload(name, replicas, cpu="1", kind="Deployment", labels=None, more=None, **spec):
    template = {"metadata": {"labels": {"app": name, **(labels or {})}}, "spec": pod(name, cpu, **spec)["spec"]}
    count = {} if replicas is None else {"replicas": replicas}
    return make(kind, name, spec={"selector": {"matchLabels": {"app": name}}, "template": template, **count, **(more or {})})


def budget(app, name=None, **terms):
    return make("PodDisruptionBudget", name or app, spec={"selector": {"matchLabels": {"app": app}}, **terms})


def spread(app):
    return [{"maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule", "labelSelector": {"matchLabels": {"app": app}}}]


def by_app(names):
    return collections.Counter(name.split("-")[0] for name in names)


class WhatIfTest(ClusterTest):
    def setUp(self):
        super().setUp()
        self.kubeconfig = f"--kubeconfig={self.plane.kubeconfig()}"
        self.start_kube_scheduler()
        self.start_controller_manager(*(f"{name}-controller" for name in CONTROLLERS))
        self.enterContext(Kubelets(self.api))

    def berth(self, *arguments, applied=None, source=None):
        command = [BERTH, *arguments, source or self.kubeconfig, "--stock", "-o", "json", *(["-f", "-"] if applied else [])]
        done = subprocess.run(command, input="".join(map(json.dumps, applied or [])), capture_output=True, text=True)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return {**json.loads(done.stdout), "timing": None, "exit": done.returncode}

    def save(self, kubeconfig=None):
        path = self.folder / "snapshot.json.gz"
        subprocess.run([BERTH, "snapshot", kubeconfig or self.kubeconfig, path], check=True, capture_output=True)
        return f"--cluster-file={path}"

    def ask(self, *arguments, applied=None):
        """The live answer, which must be the snapshot's too."""
        live = self.berth(*arguments, applied=applied)
        self.assertEqual(live, self.berth(*arguments, applied=applied, source=self.save()))
        return live

    def homes(self):
        return {each["metadata"]["name"]: each["spec"].get("nodeName") for each in self.api.items("Pod")}

    def run_pods(self, count, *objects):
        for each in objects:
            self.api.create(each)
        wait_until(f"{count} pods run", lambda: sum(each["status"]["phase"] == "Running" for each in self.api.items("Pod")) == count)

    def add_rules(self, *objects):
        """And waits until the controllers have counted for them."""
        for each in objects:
            self.api.create(each)
        pods = self.api.items("Pod")

        def healthy(selector):
            return sum(each["metadata"].get("labels") == {**each["metadata"].get("labels", {}), **selector} and "sick" not in each["metadata"]["labels"] for each in pods)

        def counted():
            budgets = self.api.items("PodDisruptionBudget")
            return all(each["status"].get("used") for each in self.api.items("ResourceQuota")) and all(
                each["status"].get("observedGeneration") and each["status"]["currentHealthy"] == healthy(each["spec"]["selector"]["matchLabels"]) for each in budgets
            )

        wait_until("budgets and quotas have their status", counted)

    def hold_capacity(self, applied):
        """Asks for one pod more than berth says will fit."""
        result = self.ask("capacity", applied=[applied])
        name = applied["metadata"]["name"]
        self.wait_scheduler_knows_nodes()
        self.api.create({**applied, "spec": {**applied["spec"], "replicas": result["copies"] + 1}})

        def settled():
            pods = [each for each in self.api.items("Pod") if each["metadata"].get("labels", {}).get("app") == name]
            waiting = [each for each in pods if not each["spec"].get("nodeName")]
            messages = [each["status"].get("conditions", [{}])[0].get("message") for each in waiting]
            is_full = len(messages) == 1 and all(messages) if result["limit"] == "nodes" else not waiting
            return is_full and len(pods) - len(waiting) == result["copies"]

        wait_until(f"kube-scheduler binds {result['copies']} pods and no more", settled)
        stays_true("it binds no more", settled, 1)
        return result

    def hold_drain(self, chosen):
        result = self.ask("simulate", "--drain", chosen)
        drained = {each["name"] for each in result["nodes"] if each["change"] == "drained"}
        before = self.homes()
        down = [each for each in result["pods"] if not each["node"]]
        unmade = [each for each in down if not each["message"].startswith("0/")]
        predicted = {
            "pending": by_app(each["name"] for each in down if each not in unmade),
            "gone": by_app(each["name"] for each in unmade + result["lostPods"]),
            "left": by_app(each["name"] for blockage in result["blocked"] for each in blockage["pods"]),
        }

        def observe():
            homes = self.homes()
            return {
                "pending": by_app(name for name, home in homes.items() if not home),
                "gone": by_app(before) - by_app(homes),
                "left": by_app(name for name, home in homes.items() if home in drained and not name.startswith("agent")),
            }

        target = ["--selector", chosen] if "=" in chosen else [chosen]

        def kubectl(verb, *flags):
            return self.start(find_program("kubectl"), self.kubeconfig, f"--cache-dir={self.folder}/cache", verb, *target, *flags)

        # A scheduler that has yet to see the cordon puts a replacement back.
        self.assertEqual(kubectl("cordon").wait(), 0)
        self.wait_scheduler_knows_nodes()
        # kubectl evicts all pods at once, in no order. A StatefulSet replaces a pod whose elders happen to be there still.
        for name in sorted(filter(None, (each["metadata"].get("labels", {}).get(SET_POD_NAME) for each in self.api.items("Pod")))):
            self.assertEqual(kubectl("drain", f"--pod-selector={SET_POD_NAME}={name}", *result["drainFlags"]).wait(), 0)
        drain = kubectl("drain", *result["drainFlags"])
        if not result["blocked"]:
            wait_until("the drain ends", lambda: drain.log().count(" drained\n") == len(drained))
        try:
            wait_until("the cluster is as predicted", lambda: observe() == predicted)
            stays_true("it is as predicted", lambda: observe() == predicted, ONE_MORE_TRY_SECONDS if result["blocked"] else 1)
        except AssertionError as error:
            self.fail(f"{error}: {observe()} != {predicted}")
        return predicted, result


class Capacity(WhatIfTest):
    def test_uneven_nodes_that_run_out_of_different_things(self):
        tainted = node("d", taints=[{"key": "k", "effect": "NoSchedule"}])
        self.run_pods(1, node("a", "3"), node("b", memory="200Mi"), node("c", pods=4), tainted, pod("old", "700m", nodeName="a"))
        self.assertEqual(self.hold_capacity(workload("web", 1, "450m"))["nodes"], {"a": 5, "b": 3, "c": 4})

    def test_a_quota_and_the_defaults_of_a_limit_range(self):
        limits = make("LimitRange", "limits", spec={"limits": [{"type": "Container", "default": {"cpu": "700m"}}]})
        self.run_pods(1, node("a"), limits, pod("old", "500m"))
        self.add_rules(make("ResourceQuota", "budget", spec={"hard": {"limits.cpu": "5"}}))
        result = self.hold_capacity(workload("web", 1, "200m"))
        self.assertEqual((result["copies"], result["limit"]), (6, "quota"))

    def test_a_spread_over_zones_of_which_one_is_small(self):
        nodes = [node(name, cpu, labels={ZONE: zone}) for name, cpu, zone in ("a4x", "b4x", "c2y", "d8z")]
        self.run_pods(0, *nodes)
        self.assertEqual(self.hold_capacity(workload("web", 1, topologySpreadConstraints=spread("web")))["copies"], 8)


class Drain(WhatIfTest):
    def test_a_full_node_with_every_sort_of_pod(self):
        self.run_pods(1, node("a", "8"), workload("agent", None, kind="DaemonSet"))
        cache = workload("cache", 1, "0", affinity=anti_affinity({"app": "agent"}, ZONE), volumes=[{"name": "tmp", "emptyDir": {}}])
        self.run_pods(8, workload("web", 4), cache, workload("pinned", 1, "0", nodeSelector={HOSTNAME: "a"}), pod("bare"))
        self.run_pods(9, node("b", "4"))
        predicted, _ = self.hold_drain("a")
        self.assertEqual(predicted, {"pending": {"web": 1, "pinned": 1}, "gone": {"bare": 1}, "left": {}})

    def test_a_zone_with_a_spread_a_local_volume_and_a_quota_that_has_shrunk(self):
        here = {"nodeSelectorTerms": [{"matchExpressions": [{"key": HOSTNAME, "operator": "In", "values": ["a"]}]}]}
        terms = {"accessModes": ["ReadWriteOnce"], "storageClassName": "local"}
        disk = {**terms, "capacity": {"storage": "1Gi"}, "local": {"path": "/mnt/disk"}, "nodeAffinity": {"required": here}}
        claim = {"metadata": {"name": "data"}, "spec": {**terms, "resources": {"requests": {"storage": "1Gi"}}}}
        abroad = {"podAntiAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 1, "podAffinityTerm": {"topologyKey": ZONE, "namespaces": ["other"]}}]}}
        self.run_pods(
            3,
            *(node(name, labels={ZONE: "x"}) for name in "ab"),
            make("StorageClass", "local", provisioner="kubernetes.io/no-provisioner", volumeBindingMode="WaitForFirstConsumer"),
            *(make("PersistentVolume", f"disk-{index}", spec=disk) for index in range(2)),
            workload("db", 2, "100m", "StatefulSet", more={"volumeClaimTemplates": [claim]}),
            workload("batch", 1, "100m", affinity=abroad),
        )
        self.run_pods(5, node("c", labels={ZONE: "y"}), workload("web", 2, "100m", topologySpreadConstraints=spread("web")))
        # Pods that stay fill the quota. If replacements had to, its controller could recount between two and let in a third.
        self.run_pods(7, *(pod(f"stays-{index}", "100m", nodeName="c", affinity=abroad) for index in range(2)))
        self.add_rules(make("ResourceQuota", "few", spec={"hard": {"pods": "2"}, "scopes": ["CrossNamespacePodAffinity"]}))
        predicted, result = self.hold_drain(f"{ZONE}=x")
        self.assertEqual(predicted, {"pending": {"db": 1, "web": 1}, "gone": {"db": 1, "batch": 1}, "left": {}})
        self.assertIsNone(self.node_of("db-0"))
        self.assertEqual([each["claim"] for each in result["localData"]], ["data-db-0", "data-db-1"])

    def test_budgets_that_recover_block_overlap_and_let_the_sick_go(self):
        sick = {"sick": ""}
        apps = [workload("slow", 2, "0"), workload("big", 3), workload("twice", 1, "0"), workload("ill", 1, "0", labels=sick), workload("freed", 1, "0", labels=sick)]
        self.run_pods(8, node("a"), *apps)
        self.add_rules(
            node("b", "500m"),
            budget("slow", maxUnavailable=1),
            budget("big", minAvailable="50%"),
            *(budget("twice", name, minAvailable=0) for name in ("one", "two")),
            budget("ill", minAvailable=1),
            budget("freed", minAvailable=1, unhealthyPodEvictionPolicy="AlwaysAllow"),
        )
        predicted, _ = self.hold_drain("a")
        self.assertEqual(predicted, {"pending": {"big": 1}, "gone": {}, "left": {"big": 2, "twice": 1, "ill": 1}})


class Snapshot(WhatIfTest):
    def test_each_command_answers_as_it_does_live(self):
        web = workload("web", 3)
        container = web["spec"]["template"]["spec"]["containers"][0]
        container["env"] = [{"name": "PASSWORD", "value": "hunter2"}]
        self.run_pods(5, node("a"), node("b"), web, workload("agent", None, "100m", "DaemonSet"), pod("big", "9"))
        self.wait_unschedulable("big")
        self.api.create_all([make("ServiceAccount", f"account-{index}") for index in range(501)])
        saved = subprocess.run([BERTH, "snapshot", self.kubeconfig], capture_output=True, text=True, check=True).stdout
        marker, *items = json.loads(saved)["items"]
        self.assertEqual((marker["serverVersion"][:5], marker["forbidden"]), ("v1.34", []))
        self.assertEqual(sum(each["kind"] == "ServiceAccount" for each in items), 501)
        self.assertNotIn("hunter2", saved)

        self.assertIn("PodsPending", str(self.ask("audit")["findings"]))
        self.assertTrue(self.ask("explain")["pods"][0]["fixes"])
        self.assertEqual(self.ask("check", applied=[web])["workloads"][0]["change"], "unchanged")
        container["env"][0]["value"] = "another"
        self.assertEqual(self.ask("check", applied=[web])["workloads"][0]["change"], "updated")
        self.assertEqual(len(self.ask("simulate", "--lose=a", "--add-nodes=b=1", "--scale=deploy/web=9")["nodes"]), 3)

    def test_what_may_not_be_listed_is_marked_and_said_later(self):
        self.api.create(node("a"))
        self.api.create(make("ClusterRole", "few", rules=[{"apiGroups": [""], "resources": ["nodes", "pods"], "verbs": ["list"]}]))
        role = {"apiGroup": RBAC, "kind": "ClusterRole", "name": "few"}
        self.api.create(make("ClusterRoleBinding", "few", roleRef=role, subjects=[{"kind": "User", "name": "viewer"}]))
        viewer = f"--kubeconfig={self.plane.kubeconfig('viewer')}"
        self.api.wait_allowed("viewer", "list", "pods")
        self.assertEqual(subprocess.run([BERTH, "simulate", viewer], capture_output=True).returncode, 0)
        saved = self.berth("simulate", "--drain=a", source=self.save(viewer))
        self.assertIn({"subject": "PodDisruptionBudget", "reason": "you may not list poddisruptionbudgets"}, saved["notJudged"])
        self.assertEqual(saved, self.berth("simulate", "--drain=a", source=viewer))


def random_capacity(test, chance):
    nodes = [node(f"n{index}", f"{chance.randint(5, 40)}00m", f"{chance.randint(200, 900)}Mi", chance.randint(4, 12), {ZONE: chance.choice("xyz")}) for index in range(6)]
    test.run_pods(4, *nodes, *(pod(f"old-{index}", f"{chance.randint(1, 4)}00m", labels={"app": "old"}) for index in range(4)))
    test.add_rules(make("ResourceQuota", "budget", spec={"hard": {"pods": str(chance.choice([12, 200, 200]))}}))
    rules = [{}, {"topologySpreadConstraints": spread("web")}, {"affinity": anti_affinity({"app": "web"})}, {"affinity": anti_affinity({"app": "old"})}]
    test.hold_capacity(workload("web", 1, f"{chance.randint(2, 9)}00m", **chance.choice(rules)))


def random_drain(test, chance):
    """Each workload has other nodes of its own, so that the order of evictions cannot matter."""
    counts = {f"app{index}": chance.randint(1, 4) for index in range(4)}
    kinds = ["Deployment", "StatefulSet"]
    apps = [workload(app, count, kind=chance.choice(kinds), nodeSelector={app: ""}) for app, count in counts.items()]
    test.run_pods(sum(counts.values()), node("a", "16", labels=dict.fromkeys(counts, "")), *apps)
    terms = [{"maxUnavailable": 0}, {"maxUnavailable": 1}, {"maxUnavailable": "50%"}, {"minAvailable": 1}, {"minAvailable": "60%"}]
    budgets = [budget(each["metadata"]["name"], **chance.choice(terms)) for each in apps if each["kind"] == "Deployment"]
    test.add_rules(*(node(app, str(chance.randint(0, 4)), labels={app: ""}) for app in counts), *budgets)
    test.hold_drain("a")


for seed in range(int(os.environ.get("BERTH_WHAT_IF_SEEDS", "0"))):
    setattr(Capacity, f"test_random_cluster_{seed}", lambda test, seed=seed: random_capacity(test, random.Random(seed)))
    setattr(Drain, f"test_random_cluster_{seed}", lambda test, seed=seed: random_drain(test, random.Random(seed)))


class Audit(WhatIfTest):
    def test_it_is_quiet_until_real_controllers_meet_trouble(self):
        def troubles():
            findings = self.ask("audit")["findings"]
            return {(each["code"], each["subject"].split("/")[-1]) for each in findings
                    if each["severity"] == "error" or each["code"] == "BudgetBlocksDrain"}

        self.run_pods(5, node("a"), node("b"), workload("web", 3), workload("agent", None, "100m", "DaemonSet"))
        self.assertEqual(troubles(), set())

        self.api.create(pod("big", "9"))
        self.wait_unschedulable("big")
        self.add_rules(budget("web", minAvailable=3), make("ResourceQuota", "few", spec={"hard": {"pods": "6"}}))
        self.api.create(workload("late", 2))
        wait_until("the API server refuses its pods", lambda: any(each["status"].get("conditions") for each in self.api.items("ReplicaSet")))
        self.assertEqual(troubles(), {("PodsPending", "big"), ("AdmissionRefusesPods", "late"), ("RolloutStalled", "late"),
                                      ("BudgetBlocksDrain", "web")})

    def test_each_real_controller_shows_that_a_policy_refuses_its_pods(self):
        def is_refused():
            try:
                self.api.request("POST", path("Pod") + "?dryRun=All", pod("probe"))
            except ApiError as error:
                return "no pods today" in str(error)
            return False

        rules = [{"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}]
        # berth cannot predict what goes by the caller.
        terms = {"matchConstraints": {"resourceRules": rules}, "validations": [{"expression": "request.userInfo.username == ''", "message": "no pods today"}]}
        self.api.create(make("ValidatingAdmissionPolicy", "closed", spec=terms))
        self.api.create(make("ValidatingAdmissionPolicyBinding", "closed", spec={"policyName": "closed", "validationActions": ["Deny"]}))
        wait_until("the policy acts", is_refused)
        once = make("Job", "once", spec={"template": {"spec": pod("once", restartPolicy="Never")["spec"]}})
        applied = [workload("web", 2), workload("db", 2, kind="StatefulSet"), workload("agent", None, kind="DaemonSet"), once]
        for each in [node("a", "8"), *applied]:
            self.api.create(each)

        def stalled():
            return {each["name"]: each["missing"] for each in self.berth("explain")["workloads"] if each["stalled"]}

        wait_until("each controller has reported", lambda: stalled() == {"web": 2, "db": 2, "agent": 1, "once": 1})
        explained = self.ask("explain")
        [web] = [each for each in explained["workloads"] if each["name"] == "web"]
        self.assertEqual((explained["exit"], "no pods today" in web["reported"], web["predicted"]), (1, True, None))
        self.assertEqual([each["code"] for each in self.ask("audit")["findings"]], ["RolloutStalled"] * 4)
        self.assertEqual([each["verdict"] for each in self.ask("check", applied=applied)["workloads"]], ["stuck"] * 4)

    def test_a_real_job_fails_or_goes_on_after_an_eviction_as_predicted(self):
        ignore = {"podFailurePolicy": {"rules": [{"action": "Ignore", "onPodConditions": [{"type": "DisruptionTarget"}]}]}}
        jobs = {"brittle": {"backoffLimit": 0}, "patient": {"backoffLimit": 0, **ignore}}
        template = {"spec": pod("job", restartPolicy="Never")["spec"]}
        self.run_pods(2, node("a"), *(make("Job", name, spec={"template": template, **terms}) for name, terms in jobs.items()))
        self.api.create(node("b"))
        result = self.ask("simulate", "--drain", "a")
        self.assertEqual([by_app(each["name"] for each in result[part]) for part in ("lostPods", "pods")], [{"brittle": 1}, {"patient": 1}])

        evicted = set(self.homes())
        for name in evicted:
            self.api.request("POST", path("Pod", name) + "/eviction", {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}})
        # A Job with a policy waits for the kubelet's last word on its pod.
        self.api.patch("Pod", f"{max(evicted)}/status", {"status": {"phase": "Failed"}})
        wait_until("one Job fails", lambda: condition(self.api.get("Job", "brittle"), "FailureTarget"))
        wait_until("the other has a new pod", lambda: by_app(set(self.homes()) - evicted) == {"patient": 1})

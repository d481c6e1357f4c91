"""Rolls carried out with kubectl drain, against the controllers and kube-scheduler; and pools read from a live cluster."""

import json

import test_what_if
from harness.api import ApiError
from harness.objects import ZONE, anti_affinity, condition, make, node, pod
from harness.waiting import stays_true, wait_until
from kubernetes_programs import find_program
from test_what_if import ONE_MORE_TRY_SECONDS, budget, by_app, spread, workload

POOL = "eks.amazonaws.com/nodegroup"
TYPE = "node.kubernetes.io/instance-type"
ZONES = {"n0": "a", "n1": "b", "n2": "c"}
AGENT = workload("agent", None, "500m", "DaemonSet")


def member(name, zone, cpu="4"):
    return node(name, cpu, labels={POOL: "general", ZONE: zone, TYPE: f"m{cpu}"})


def nodes():
    return [member(name, zone) for name, zone in ZONES.items()]


class Roll(test_what_if.WhatIfTest):
    def kubectl(self, *arguments):
        return self.start(find_program("kubectl"), self.kubeconfig, f"--cache-dir={self.folder}/cache", *arguments)

    def on(self, home):
        return by_app(name for name, its in self.homes().items() if its == home and not name.startswith("agent"))

    def settle(self, count):
        """Until each pod runs or has been refused, and the budgets know it."""
        self.wait_scheduler_knows_nodes()

        def is_settled():
            pods = [each for each in self.api.items("Pod") if not each["metadata"]["name"].startswith("agent")]
            running = by_app(each["metadata"]["name"] for each in pods if each["status"]["phase"] == "Running")
            refused = sum((condition(each) or {}).get("status") == "False" for each in pods)
            return running.total() + refused == count and all(
                each["status"]["currentHealthy"] == running[each["metadata"]["name"]] for each in self.api.items("PodDisruptionBudget"))

        wait_until("the pods have settled", is_settled)

    def join(self, made):
        """Cordoned at first, or a Pending pod could take the room of the DaemonSet's."""
        name = made["metadata"]["name"]
        self.api.create({**made, "spec": {"unschedulable": True}})
        if self.api.items("DaemonSet"):
            wait_until("the node has its DaemonSet's pod", lambda: name in self.homes().values())
        self.assertEqual(self.kubectl("uncordon", name).wait(), 0)

    def hold_roll(self, surge=1, cpu="4"):
        """One node at a time. A drain that berth says will block is given the time to try again."""
        settings = self.folder / "settings.json"
        types = [{"name": f"m{cpu}", "allocatable": member("", "", cpu)["status"]["allocatable"]}]
        settings.write_text(json.dumps({"apiVersion": "berth/v1", "kind": "Settings", "nodePools": [{"name": "general", "types": types}]}))
        result = self.ask("simulate", f"--roll={POOL}=general", f"--surge={surge}", f"--max-unavailable={1 - surge}", f"--to=m{cpu}",
                          f"--settings={settings}", "--no-autoscaling")
        count = sum(not name.startswith("agent") for name in self.homes())
        for index, (name, zone) in enumerate(ZONES.items()):
            new = member(f"general-new-{index + 1}", zone, cpu)
            if surge:
                self.join(new)
            self.assertEqual(self.kubectl("cordon", name).wait(), 0)
            self.settle(count)
            drain = self.kubectl("drain", name, *result["drainFlags"])
            if name == result["roll"]["blockedAt"]:
                held = by_app(each["name"] for blockage in result["blocked"] for each in blockage["pods"])
                wait_until("a budget holds those pods", lambda: "disruption budget" in drain.log() and self.on(name) == held)
                stays_true("it goes on holding them", lambda: self.on(name) == held, ONE_MORE_TRY_SECONDS)
                break
            wait_until(f"the drain of {name} ends", lambda: " drained\n" in drain.log())
            self.api.delete("Node", name)
            if not surge:
                self.join(new)
        pending = by_app(each["name"] for each in result["pods"] if not each["node"])
        self.settle(count)
        wait_until(f"the Pending pods are {pending}", lambda: self.on(None) == pending)
        stays_true("they stay so", lambda: self.on(None) == pending, 0.5)
        self.assertEqual({each["metadata"]["name"] for each in self.api.items("Node")},
                         {each["name"] for each in result["nodes"] if each["change"] != "drained"})
        return result["roll"]["blockedAt"], pending

    def test_full_nodes_with_a_spread_a_daemon_set_and_a_budget(self):
        self.run_pods(3, *nodes(), AGENT)
        self.run_pods(6, workload("web", 3, "3", topologySpreadConstraints=spread("web")))
        self.add_rules(budget("web", maxUnavailable=1))
        self.assertEqual(self.hold_roll(), (None, {}))

    def test_anti_affinity_with_no_surge(self):
        self.run_pods(3, *nodes(), workload("web", 3, affinity=anti_affinity({"app": "web"})))
        self.add_rules(budget("web", minAvailable=2))
        self.assertEqual(self.hold_roll(surge=0), (None, {}))

    def test_a_stateful_set_follows_its_zonal_volumes(self):
        terms = {"accessModes": ["ReadWriteOnce"], "storageClassName": "zonal"}

        def disk(zone):
            here = {"nodeSelectorTerms": [{"matchExpressions": [{"key": ZONE, "operator": "In", "values": [zone]}]}]}
            return make("PersistentVolume", zone, spec={**terms, "capacity": {"storage": "1Gi"}, "local": {"path": "/disk"}, "nodeAffinity": {"required": here}})

        claim = {"metadata": {"name": "data"}, "spec": {**terms, "resources": {"requests": {"storage": "1Gi"}}}}
        self.run_pods(2, *nodes(), make("StorageClass", "zonal", provisioner="kubernetes.io/no-provisioner", volumeBindingMode="WaitForFirstConsumer"),
                      disk("a"), disk("c"), workload("db", 2, "3", "StatefulSet", more={"volumeClaimTemplates": [claim]}))
        self.add_rules(budget("db", maxUnavailable=1))
        self.assertEqual(self.hold_roll(), (None, {}))

    def test_it_blocks_on_a_budget_that_never_gives_way(self):
        self.run_pods(4, *nodes(), workload("web", 3), workload("vault", 1, nodeSelector={ZONE: "b"}))
        self.add_rules(budget("vault", minAvailable=1))
        self.assertEqual(self.hold_roll(), ("n1", {}))

    def test_it_blocks_on_a_type_that_is_too_small_beside_the_daemon_set(self):
        self.run_pods(3, *nodes(), AGENT)
        self.run_pods(6, workload("web", 3, "2"))
        self.add_rules(budget("web", maxUnavailable=1))
        self.assertEqual(self.hold_roll(cpu="2"), ("n1", {"web": 1}))


class LivePools(test_what_if.WhatIfTest):
    def test_both_autoscalers_are_read_live_and_saved(self):
        version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}}
        spec = {"group": "karpenter.sh", "scope": "Cluster", "names": {"plural": "nodepools", "kind": "NodePool"}, "versions": [version]}
        self.api.request("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", {"metadata": {"name": "nodepools.karpenter.sh"}, "spec": spec})
        node_pool = {"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {"name": "spot"}, "spec": {"limits": {"cpu": "4"}}}

        def created():
            try:
                return self.api.request("POST", "/apis/karpenter.sh/v1/nodepools", node_pool)
            except ApiError:
                return None

        wait_until("NodePools are served", created)
        status = "nodeGroups: [{name: general, health: {minSize: 1, maxSize: 2}}]"
        self.run_pods(1, member("n0", "a"), pod("old", "4"), make("ConfigMap", "cluster-autoscaler-status", namespace="kube-system", data={"status": status}))
        result = self.ask("simulate", applied=[workload("web", 3, "3")])
        self.assertEqual((result["exit"], [each["pool"] for each in result["newNodes"]]), (1, ["spot", "general"]))

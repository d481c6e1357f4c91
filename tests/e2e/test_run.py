"""berth run on a healthy control plane, with no more rights than kube-scheduler has."""

import json
import ssl
import subprocess
import unittest

from harness.api import https
from harness.case import BERTH, ClusterTest
from harness.objects import anti_affinity, claim, condition, local_volume, make, node, pod
from harness.waiting import stays_true, wait_until

from control_plane import LOOPBACK, free_port


def pooled(name, pool, cpu="1", **spec):
    return pod(name, cpu, nodeSelector={"pool": pool}, **spec)


def pool(name, cpu="1", **spec):
    return node(name, cpu, labels={"pool": name}, **spec)


class Scheduling(ClusterTest):
    def test_pods_are_bound_in_priority_order_and_the_rest_are_told_why_not(self):
        self.api.create(make("PriorityClass", "urgent", value=10, preemptionPolicy="Never"))
        self.api.create_all([node("a", "2"), *(pod(f"plain-{i}", "1") for i in range(4))])
        self.api.create_all([pod(f"urgent-{i}", "1", priorityClassName="urgent") for i in range(2)])
        left_alone = self.api.create_all(
            [pod("foreign", "0", schedulerName="other"), pod("gated", "0", schedulingGates=[{"name": "a.example/wait"}])]
        )
        self.start_berth()

        self.assertEqual([self.wait_bound(f"urgent-{i}") for i in range(2)], ["a", "a"])
        event = self.wait_event("urgent-0", "Scheduled")
        self.assertEqual(event["note"], "Successfully assigned default/urgent-0 to a")
        self.assertEqual(event["reportingController"], "default-scheduler")
        refusal = self.wait_unschedulable("plain-0")
        self.assertEqual(refusal["reason"], "Unschedulable")
        self.assertIn("0/1 nodes are available: 1 Insufficient cpu.", refusal["message"])
        self.assertEqual(self.wait_event("plain-0", "FailedScheduling")["note"], refusal["message"])
        self.assertEqual([self.api.get("Pod", name) for name in ("foreign", "gated")], left_alone)
        self.api.patch("Pod", "gated", {"spec": {"schedulingGates": None}})
        self.wait_bound("gated")

    def test_a_pending_pod_wakes_for_each_change_that_lets_it_in(self):
        follow = {"podAffinity": anti_affinity({"app": "target"})["podAntiAffinity"]}
        self.api.create_all([
            pool("tainted", taints=[{"key": "reserved", "effect": "NoSchedule"}]),
            *(pool(name) for name in ("mislabelled", "deleted", "finished", "repelled", "follows")),
            pod("to-delete", "1", nodeName="deleted"),
            pod("to-finish", "1", nodeName="finished"),
            pod("repeller", "0", nodeName="repelled", affinity=anti_affinity({"app": "repelled"})),
        ])
        changes = {
            "added": lambda: self.api.create(pool("added")),
            "tainted": lambda: self.api.patch("Node", "tainted", {"spec": {"taints": None}}),
            "relabelled": lambda: self.api.patch("Node", "mislabelled", {"metadata": {"labels": {"pool": "relabelled"}}}),
            "deleted": lambda: self.api.delete("Pod", "to-delete"),
            "finished": lambda: self.api.patch("Pod", "to-finish/status", {"status": {"phase": "Succeeded"}}),
            "repelled": lambda: self.api.delete("Pod", "repeller"),
            "follows": lambda: self.api.create(pooled("target", "follows", "0", labels={"app": "target"})),
        }
        self.start_berth()
        for name, change in changes.items():
            self.api.create(pooled(name, name, labels={"app": name}, affinity=follow if name == "follows" else None))
            self.wait_unschedulable(name)
            change()
            self.wait_bound(name)

    def test_victims_are_marked_and_deleted_and_their_room_is_kept(self):
        self.api.create(make("PriorityClass", "high", value=1000))
        victims = ["victim-0", "victim-1"]
        self.api.create_all([node("a", "2"), *(pod(name, "1", nodeName="a", terminationGracePeriodSeconds=600) for name in victims)])
        self.api.create(pod("preemptor", "2", priorityClassName="high"))
        self.start_berth()

        for name in victims:
            self.assertEqual(self.wait_event(name, "Preempted")["related"]["name"], "preemptor")
            victim = self.api.get("Pod", name)
            self.assertIn("deletionTimestamp", victim["metadata"])
            self.assertEqual(condition(victim, "DisruptionTarget")["reason"], "PreemptionByScheduler")
        wait_until("a is nominated", lambda: self.api.get("Pod", "preemptor")["status"].get("nominatedNodeName") == "a")
        self.api.delete("Pod", "victim-0")
        self.api.create(pod("newcomer", "1"))
        self.wait_unschedulable("newcomer")
        self.assertIsNone(self.node_of("preemptor"))
        self.api.delete("Pod", "victim-1")
        self.assertEqual(self.wait_bound("preemptor"), "a")

    def test_a_pod_is_bound_only_after_its_claims_are(self):
        kinds = {"static": "kubernetes.io/no-provisioner", "dynamic": "csi.example"}
        self.api.create_all([node("large", "64"), node("small", "1"), local_volume("existing", "static", "small")])
        for kind, provisioner in kinds.items():
            self.api.create(make("StorageClass", kind, provisioner=provisioner, volumeBindingMode="WaitForFirstConsumer"))
            self.api.create(claim(kind))
        self.api.create(pod("db", volumes=[{"name": kind, "persistentVolumeClaim": {"claimName": kind}} for kind in kinds]))
        self.start_controller_manager("persistentvolume-binder-controller")
        self.start_berth()

        def stored(name):
            return self.api.get("PersistentVolumeClaim", name)

        wait_until("the static claim is bound", lambda: stored("static")["spec"].get("volumeName") == "existing")
        wait_until("a node is selected", lambda: stored("dynamic")["metadata"].get("annotations", {}).get("volume.kubernetes.io/selected-node") == "small")
        stays_true("db waits for its volume", lambda: not self.node_of("db"), 1)
        owner = {"namespace": "default", "name": "dynamic", "uid": stored("dynamic")["metadata"]["uid"]}
        self.api.create(local_volume("provisioned", "dynamic", "small", claimRef=owner))
        self.assertEqual(self.wait_bound("db"), "small")

    def test_a_link_named_kube_scheduler_takes_kubeadms_flags_and_serves_its_probes(self):
        link, port = self.folder / "kube-scheduler", free_port()
        link.symlink_to(BERTH)
        kubeconfigs = (f"--{use}kubeconfig={self.scheduler_kubeconfig}" for use in ("", "authentication-", "authorization-"))
        berth = self.start(str(link), *kubeconfigs, f"--bind-address={LOOPBACK}", f"--secure-port={port}",
                           "--leader-elect=true", "--profiling=false", "--logging-format=json", "-v=2")
        self.api.create_all([node("a"), pod("web")])
        self.wait_event("web", "Scheduled")

        tls = ssl.create_default_context()
        tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
        admin = {"Authorization": f"Bearer {self.plane.admin_token}"}
        self.assertEqual([https(port, tls, "GET", path, {})[0] for path in ("/livez", "/readyz", "/healthz", "/metrics")], [200, 200, 200, 403])
        metrics = https(port, tls, "GET", "/metrics", admin)[1]
        self.assertRegex(metrics, r'scheduler_schedule_attempts_total\{.*result="scheduled".*\} 1')
        self.assertIn("default-scheduler", https(port, tls, "GET", "/configz", admin)[1])
        berth.terminate()
        self.assertEqual(berth.wait(), 0)
        lines = [json.loads(line) for line in berth.log().splitlines()]
        self.assertIn("--profiling", [line.get("flag") for line in lines])


class Starting(unittest.TestCase):
    def test_what_cannot_work_is_refused_at_once(self):
        for flags, cause in [
            ([], "run needs --kubeconfig"),
            (["--kubeconfig=/nonexistent"], "/nonexistent"),
            (["--leader-elect-lease-duration=5s"], "lease duration (5s) > renew deadline (10s)"),
            (["--leader-elect-retry-period=often"], '"often" is not a duration'),
        ]:
            with self.subTest(cause):
                done = subprocess.run([BERTH, "run", "--secure-port=0", *flags], env={}, capture_output=True, text=True, timeout=60)
                self.assertEqual(done.returncode, 2)
                self.assertIn(cause, done.stderr)

"""Gangs under `berth run`, against a real API server."""

import json
import subprocess

from harness.case import BERTH, ClusterTest
from harness.gangs import COSCHEDULING, VOLCANO, create_pod_group, define_pod_groups, member
from harness.objects import claim, condition, local_volume, make, node, pod
from harness.verifying import VerifyTest, reasons, results
from harness.waiting import wait_until


class Gangs(ClusterTest):
    def start_as_admin(self):
        self.start_berth(f"--kubeconfig={self.plane.kubeconfig()}")

    def wait_message(self, name, start):
        wait_until(f"{name} is told: {start}", lambda: (condition(self.api.get("Pod", name)) or {}).get("message", "").startswith(start))

    def test_a_definition_may_come_late_go_and_come_again(self):
        self.api.create_all([node("a"), node("b"), pod("plain"), *(member(COSCHEDULING, "job", i) for i in range(3))])
        self.start_as_admin()
        self.wait_bound("plain")
        self.wait_message("job-0", "gang job waits for its PodGroup")
        definition = define_pod_groups(self.api, COSCHEDULING)
        create_pod_group(self.api, COSCHEDULING, "job", 3)
        self.wait_message("job-2", "gang job needs 3, and 2 fit: 0/2 nodes are available: 2 Insufficient cpu.")
        explained = subprocess.run([BERTH, "explain", "job-0", "-o", "json", f"--kubeconfig={self.plane.kubeconfig()}"], capture_output=True, check=False)
        self.assertEqual(json.loads(explained.stdout)["pods"][0]["message"], condition(self.api.get("Pod", "job-0"))["message"])

        self.api.request("DELETE", definition)
        self.wait_message("job-0", "gang job waits for its PodGroup")
        wait_until("the definition has gone", lambda: not self.api.request("GET", definition.rpartition("/")[0])["items"])
        define_pod_groups(self.api, COSCHEDULING)
        create_pod_group(self.api, COSCHEDULING, "job", 3)
        self.api.create(node("c"))
        self.assertCountEqual([self.wait_bound(f"job-{i}") for i in range(3)], "abc")

    def test_kube_schedulers_role_binds_other_pods_and_no_member(self):
        define_pod_groups(self.api, COSCHEDULING)
        create_pod_group(self.api, COSCHEDULING, "job", 1)
        self.api.create_all([node("a"), pod("plain"), member(COSCHEDULING, "job", 0)])
        self.start_berth()
        self.wait_bound("plain")
        self.assertIn("may not be read", self.wait_unschedulable("job-0")["message"])

    def test_a_group_that_can_no_longer_be_read_does_not_keep_its_minimum(self):
        define_pod_groups(self.api, COSCHEDULING)
        path = create_pod_group(self.api, COSCHEDULING, "job", 2)
        self.api.create_all([node("a"), member(COSCHEDULING, "job", 0)])
        self.start_as_admin()
        self.wait_message("job-0", "gang job needs 2, and only 1")
        self.api.request("PUT", path, {**self.api.request("GET", path), "spec": {"minMember": "many"}})
        self.wait_message("job-0", "gang job waits for its PodGroup")

    def test_volcanos_phases_and_the_retry_of_a_last_member(self):
        define_pod_groups(self.api, VOLCANO)
        self.api.create(node("a"))
        self.start_as_admin()
        large = create_pod_group(self.api, VOLCANO, "large", 1, minResources={"cpu": "99"})
        job = create_pod_group(self.api, VOLCANO, "job", 2, minResources={"cpu": "2"})

        def phase(path):
            return self.api.request("GET", path).get("status", {}).get("phase")

        wait_until("it is Inqueue", lambda: phase(job) == "Inqueue")
        self.api.create_all([member(VOLCANO, "job", i, "1") for i in range(2)])
        wait_until("it is Running", lambda: phase(job) == "Running")
        self.assertIsNone(phase(large))
        self.api.patch("Pod", "job-0/status", {"status": {"phase": "Succeeded"}})
        self.api.delete("Pod", "job-1")
        self.api.create(member(VOLCANO, "job", 2, "1"))
        self.wait_bound("job-2")

    def test_no_member_is_bound_until_every_volume_is(self):
        define_pod_groups(self.api, COSCHEDULING)
        create_pod_group(self.api, COSCHEDULING, "job", 2)
        local = make("StorageClass", "local", provisioner="kubernetes.io/no-provisioner", volumeBindingMode="WaitForFirstConsumer")
        self.api.create_all([node("a"), node("b"), local, local_volume("disk", "local", "b"), claim("local")])
        self.api.patch("PersistentVolume", "disk/status", {"status": {"phase": "Available"}})  # as its controller would
        volumes = [{"name": "data", "persistentVolumeClaim": {"claimName": "local"}}]
        self.api.create_all([member(COSCHEDULING, "job", 0), member(COSCHEDULING, "job", 1, volumes=volumes)])
        self.start_as_admin()
        wait_until("the volume is reserved", lambda: self.api.get("PersistentVolume", "disk")["spec"].get("claimRef"))
        self.api.create(pod("plain"))
        self.wait_bound("plain")
        self.assertIsNone(self.node_of("job-0"))
        self.start_controller_manager("persistentvolume-binder-controller")
        self.assertEqual([self.wait_bound("job-0"), self.wait_bound("job-1")], ["a", "b"])


class Verify(VerifyTest):
    def test_berth_passes_the_gang_scenario_and_kube_scheduler_fails_it(self):
        # The gang would fit if the resident ended, so berth holds the node's room for it.
        self.api.create_all([node("only", "4", "16Gi"), pod("resident", "2", "1Gi", nodeName="only")])
        self.start_kube_scheduler()
        connection = {"clientConnection": {"kubeconfig": str(self.admin)}, "leaderElection": {"leaderElect": False}}
        config = self.folder / "berth.json"
        config.write_text(json.dumps({"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration",
                                      "profiles": [{"schedulerName": "berth"}], **connection}))
        define_pod_groups(self.api, COSCHEDULING)
        self.start_berth(f"--config={config}")
        before = self.state()
        ours, stock = self.verify("--only=gangs", "--scheduler-name=berth"), self.verify("--only=gangs")
        self.assertEqual(results(ours), {"gangs": "passed"}, reasons(ours))
        self.assertEqual(results(stock), {"gangs": "failed"}, reasons(stock))
        self.assertIn("should be Pending, since its gang needs 3 and 2 fit, but was bound", reasons(stock))
        self.assertEqual((self.state(), self.api.request("GET", f"/apis/{COSCHEDULING}/podgroups")["items"]), (before, []))

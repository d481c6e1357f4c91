"""A kind that the cluster's input lacks is not judged. Once the input has that kind, a missing object is a failure."""

import unittest

from offline import answer, controlled, crowd, deployment, make, node, pod, pod_spec, with_pods, workload

MOUNT = [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]
DISK = make("StorageClass", "disk", provisioner="disk.example.com", volumeBindingMode="WaitForFirstConsumer")
LOCAL = make("StorageClass", "disk", provisioner="kubernetes.io/no-provisioner", volumeBindingMode="WaitForFirstConsumer")
OTHER_VOLUME = make("PersistentVolume", "other", spec={"capacity": {"storage": "1"}})


def claim(name="data", **spec):
    return make("PersistentVolumeClaim", name, spec={"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}, **spec})


def storage(kind, name, **fields):
    return {**make(kind, name, **fields), "apiVersion": "storage.k8s.io/v1"}


def database(cpu=None, **spec):
    return workload("StatefulSet", "db", pod_spec(cpu), volumeClaimTemplates=[{"metadata": {"name": "data"}, "spec": claim(**spec)["spec"]}])


BOUND = {**claim(volumeName="pv"), "metadata": {"name": "data", "annotations": {"pv.kubernetes.io/bind-completed": "yes"}}}
USER = deployment("web", volumes=MOUNT)


def outcome(cluster, applied, *flags, command="check"):
    result = answer(command, [node("a"), *cluster], applied, *flags)
    return result["exit"], [each["subject"] for each in result["notJudged"]]


class LackingKinds(unittest.TestCase):
    def test_each_kind_is_not_judged_until_the_input_has_one(self):
        driver = storage("CSIDriver", "disk.example.com", spec={"storageCapacity": True})
        runtime = {**make("RuntimeClass", "other", handler="h"), "apiVersion": "node.k8s.io/v1"}
        for subject, cluster, applied, another in [
            ("StorageClass", [], database(), DISK),
            ("StorageClass", [], database(storageClassName="fast"), DISK),
            ("PersistentVolumeClaim", [], USER, claim("other")),
            ("PersistentVolume", [BOUND], USER, OTHER_VOLUME),
            ("PersistentVolume", [LOCAL], database(storageClassName="disk"), OTHER_VOLUME),
            ("PersistentVolume", [], database(storageClassName=""), OTHER_VOLUME),
            ("CSIStorageCapacity", [DISK, driver], database(storageClassName="disk"), storage("CSIStorageCapacity", "c", storageClassName="other")),
            ("PriorityClass/high", [], deployment("web", priorityClassName="high"), make("PriorityClass", "other", value=1)),
            ("RuntimeClass/kata", [], deployment("web", runtimeClassName="kata"), runtime),
            ("ServiceAccount/default/web", [], deployment("web", serviceAccountName="web"), make("ServiceAccount", "default")),
        ]:
            with self.subTest(subject):
                code, subjects = outcome(cluster, [applied])
                self.assertEqual(code, 0)
                self.assertIn(subject, subjects)
                code, subjects = outcome([*cluster, another], [applied])
                self.assertEqual(code, 1)
                self.assertNotIn(subject, subjects)

    def test_a_kind_is_listed_only_if_a_pod_needed_it(self):
        self.assertEqual(outcome([], [deployment("web")]), (0, ["Pod", "LimitRange", "ResourceQuota"]))
        self.assertIn("CSINode", outcome([DISK], [database(storageClassName="disk")])[1])

    def test_the_rest_of_the_pod_is_still_judged(self):
        self.assertEqual(outcome([], [database("5")])[0], 1)

    def test_every_command_does_without(self):
        for command in "explain", "simulate", "capacity":
            with self.subTest(command):
                code, subjects = outcome([], [deployment("web", "1", volumes=MOUNT)], command=command)
                self.assertEqual((code, "PersistentVolumeClaim" in subjects), (0, True))
        code, subjects = outcome([node("b"), *with_pods(USER, "a")], None, "--drain=a", command="simulate")
        self.assertEqual((code, "PersistentVolumeClaim" in subjects), (0, True))

    def test_a_claim_that_the_cluster_shows_as_pending_proves_that_no_class_is_the_default(self):
        self.assertEqual(outcome([{**claim(), "status": {"phase": "Pending"}}], [USER])[0], 1)

    def test_what_the_apply_brings_is_new_unless_a_running_pod_names_it(self):
        applied = [pod("early", priorityClassName="high"), make("PriorityClass", "high", value=1)]
        self.assertEqual(outcome([], applied)[0], 1)
        self.assertEqual(outcome([pod("old", nodeName="a", priorityClassName="high")], applied)[0], 0)

    def test_a_pod_does_not_fail_where_an_unknown_priority_could_make_room(self):
        for cpu, verdict in ("4", "notJudged"), ("5", "pending"):
            result = answer("check", [node("a"), pod("low", "4", nodeName="a")], [deployment("web", cpu, priorityClassName="high")])
            self.assertEqual(result["workloads"][0]["verdict"], verdict)

    def test_audit_advises_no_eviction_of_a_pod_whose_volume_is_unknown(self):
        findings = answer("audit", [node("a"), node("b"), node("c"), *controlled(crowd("a", 60, volumes=MOUNT))], None)["findings"]
        [pile] = [each for each in findings if each["code"] == "PodPileUp"]
        self.assertFalse(pile.get("moves"))
        self.assertIn("does not show where a claim's volume is", str(pile["evidence"]))

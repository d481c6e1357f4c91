"""Workloads that lack pods or are stalled, and what can refuse an apply without berth's knowing."""

import copy
import json
import unittest

from offline import answer, controlled, deployment, make, node, pod, pod_spec, quota, run, with_pods, workload

DENIED = 'admission webhook "guard.example.com" denied the request: no owner label'
REFUSED = {"type": "ReplicaFailure", "status": "True", "reason": "FailedCreate", "message": DENIED}
TIMED_OUT = {"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded", "message": "it has timed out progressing."}
NOW, EARLIER = "2026-01-01T12:00:00Z", "2026-01-01T11:00:00Z"
MARKER = {"apiVersion": "berth/v1", "kind": "Snapshot", "formatVersion": 1, "time": NOW, "read": ["pods", "limitranges", "resourcequotas"]}
BASE = [MARKER, node("a"), node("b")]
UNREADY = {"phase": "Running", "conditions": [{"type": "Ready", "status": "False"}]}


def reporting(made, **status):
    return {**made, "status": status}


def made_at(time, made, **more):
    return {**made, "metadata": {**made["metadata"], "creationTimestamp": time, **more}}


def manifest(made):
    return {key: value for key, value in made.items() if key != "status"}


def stalls(cluster):
    return [each for each in answer("audit", cluster, None)["findings"] if each["code"] == "RolloutStalled"]


def of_two(kind, **more):
    return workload(kind, "web", pod_spec("1"), **{**({} if kind == "DaemonSet" else {"replicas": 2}), **more})


class Stalled(unittest.TestCase):
    def assert_stalled(self, objects, missing, words):
        """In each command, and from a snapshot too. The first object is the workload."""
        kind = objects[0]["kind"]
        whole = [*BASE, *objects]
        for cluster in whole, json.loads(run("snapshot", whole, None).stdout)["items"]:
            [finding] = stalls(cluster)
            self.assertEqual((finding["severity"], finding["subject"]), ("error", f"{kind}/default/web"))
            self.assertIn(words, finding["message"])
            for names in [], [f"{kind}/web"]:
                explained = answer("explain", cluster, None, *names)
                [found] = explained["workloads"]
                self.assertEqual((explained["exit"], found["kind"], found["name"], found["missing"]), (1, kind, "web", missing))
                self.assertIn(words, found["reported"])
            checked = answer("check", cluster, [manifest(objects[0])])
            self.assertEqual((checked["exit"], checked["workloads"][0]["verdict"]), (1, "stuck"))
        return found

    def assert_healthy(self, objects):
        cluster = [*BASE, *objects]
        self.assertEqual((stalls(cluster), answer("check", cluster, [manifest(objects[0])])["exit"]), ([], 0))

    def test_a_refusal_that_only_the_controller_knows_of(self):
        for kind in "Deployment", "ReplicaSet", "DeploymentConfig", "ReplicationController":
            with self.subTest(kind):
                made = of_two(kind, **({"selector": {"app": "web"}} if kind == "ReplicationController" else {}))
                self.assertIsNone(self.assert_stalled([reporting(made, conditions=[REFUSED])], 2, DENIED)["predicted"])

    def test_the_condition_of_a_new_replica_set_is_told_under_its_deployment(self):
        owner, *old = with_pods(of_two("Deployment"), "ab")
        new = copy.deepcopy(reporting({**owner, "kind": "ReplicaSet", "metadata": {"name": "web-new"}}, conditions=[REFUSED]))
        new["spec"]["replicas"] = 1
        new["spec"]["template"]["metadata"]["labels"]["pod-template-hash"] = "new"
        self.assert_stalled([owner, *old, *controlled([new], "Deployment", "web")], 2, DENIED)

    def test_a_deadline_that_has_passed_counts_though_no_pod_is_missing(self):
        owner, *pods = with_pods(of_two("Deployment"), "ab")
        late = reporting(owner, observedGeneration=1, conditions=[TIMED_OUT])
        found = self.assert_stalled([late, *(reporting(each, **UNREADY) for each in pods)], 0, "ProgressDeadlineExceeded")
        self.assertEqual(found["predicted"], "its controller waits for the pod web-abc-0, which is not ready")
        self.assert_healthy([made_at(NOW, late, generation=2), *pods])
        self.assert_healthy([reporting(owner, conditions=[{**TIMED_OUT, "status": "True"}, {**REFUSED, "status": "False"}]), *pods])

    def test_kinds_that_have_no_such_condition_show_it_in_their_counts(self):
        self.assert_stalled([reporting(of_two("StatefulSet"), observedGeneration=1, replicas=0)], 2, "counts 0 of 2 pods")
        self.assert_stalled([reporting(of_two("DaemonSet"), desiredNumberScheduled=2, currentNumberScheduled=0)], 2, "counts 0 of 2 pods")
        self.assert_stalled([reporting(workload("Job", "web", pod_spec("1")), startTime=NOW)], 1, "counts 0 of 1 pod")

    def test_a_job_that_wants_no_pod_now_is_not_stalled(self):
        for terms, status in [({"suspend": True}, {}), ({}, {"failed": 1}), ({"parallelism": 2}, {"succeeded": 1}),
                              ({"completions": 1}, {"succeeded": 1}), ({}, {"conditions": [{"type": "Failed", "status": "True"}]})]:
            with self.subTest(terms=terms, status=status):
                self.assert_healthy([reporting(workload("Job", "web", pod_spec("1"), **terms), startTime=NOW, **status)])

    def test_a_stateful_set_may_wait_ten_minutes_for_a_pod(self):
        owner, first = with_pods(reporting(of_two("StatefulSet"), observedGeneration=1, replicas=1), "a")
        self.assert_healthy([owner, made_at(NOW, reporting(first, **UNREADY))])
        found = self.assert_stalled([owner, made_at(EARLIER, reporting(first, **UNREADY))], 1, "counts 1 of 2")
        self.assertIn("waits for the pod web-0", found["predicted"])

    def test_an_update_that_has_made_no_pod_for_ten_minutes(self):
        status = {"observedGeneration": 2, "replicas": 2, "updatedReplicas": 1, "updateRevision": "new"}
        owner, old, new = with_pods(reporting(of_two("StatefulSet"), **status), "ab")
        new["metadata"]["labels"]["controller-revision-hash"] = "new"
        new = reporting(new, **UNREADY)
        self.assert_stalled([owner, old, made_at(EARLIER, new)], 1, "1 of 2 pods as updated")
        self.assert_healthy([owner, old, made_at(NOW, new)])
        for strategy in {"type": "OnDelete"}, {"rollingUpdate": {"partition": 1}}:
            self.assert_healthy([{**owner, "spec": {**owner["spec"], "updateStrategy": strategy}}, old, made_at(EARLIER, new)])

    def test_a_prediction_is_not_given_as_a_report(self):
        cluster = [*BASE, of_two("Deployment"), quota({"pods": "0"})]
        [found] = answer("explain", cluster, None)["workloads"]
        self.assertEqual((found["missing"], found["reported"], stalls(cluster)), (2, None, []))
        self.assertIn("exceeded quota", found["predicted"])
        for names in [], ["deploy/web"]:
            self.assertNotRegex(run("explain", cluster, None, *names).stdout, "reports:")

    def test_a_healthy_cluster_and_another_namespace_have_no_such_workload(self):
        healthy = answer("explain", [*BASE, *with_pods(of_two("Deployment"), "ab")], None)
        elsewhere = answer("explain", [*BASE, make("Namespace", "shop"), reporting(of_two("Deployment"), conditions=[REFUSED])], None, "-n", "shop")
        self.assertEqual([(each["workloads"], each["exit"]) for each in (healthy, elsewhere)], [([], 0)] * 2)

    def test_an_apply_that_may_cure_the_stall_does_not_fail(self):
        stalled = reporting(of_two("Deployment"), conditions=[REFUSED])
        self.assertEqual(answer("check", [*BASE, stalled, quota({"pods": "0"})], [quota({"pods": "2"}), manifest(stalled)])["exit"], 0)
        self.assertEqual(answer("check", [*BASE, stalled], [of_two("Deployment", replicas=0)])["exit"], 0)
        self.assertEqual(answer("check", [*BASE, stalled], [of_two("Deployment", replicas=3)])["exit"], 1)
        changed = answer("check", [*BASE, stalled], [deployment("web", "2", 2)])
        self.assertEqual((changed["exit"], [each["subject"] for each in changed["notJudged"]]), (0, ["Deployment/default/web"]))
        guard, relaxed = (webhook(rule("", resource)) for resource in ("pods", "secrets"))
        self.assertEqual([answer("check", [*BASE, stalled, *guard], [*hook, manifest(stalled)])["exit"] for hook in (guard, relaxed)], [1, 0])


def admission(kind, **fields):
    return {**make(kind, "guard", **fields), "apiVersion": "admissionregistration.k8s.io/v1"}


def rule(group, resource, operation="*", **more):
    return {"apiGroups": [group], "apiVersions": ["*"], "operations": [operation], "resources": [resource], **more}


def webhook(rules, **match):
    needed = {"clientConfig": {"url": "https://guard.example.com"}, "sideEffects": "None", "admissionReviewVersions": ["v1"]}
    return [admission("ValidatingWebhookConfiguration", webhooks=[{"name": "guard.example.com", "rules": [rules], **needed, **match}])]


def policy(rules, action="Deny", **match):
    return [admission("ValidatingAdmissionPolicy", spec={"matchConstraints": {"resourceRules": [rules], **match}}),
            admission("ValidatingAdmissionPolicyBinding", spec={"policyName": "guard", "validationActions": [action]})]


class Hooks(unittest.TestCase):
    def is_listed(self, cluster, applied):
        result = answer("check", [*BASE, *cluster], applied, "--strict")
        listed = any(each["subject"].endswith("/guard") for each in result["notJudged"])
        self.assertEqual(result["exit"], int(listed))
        return listed

    def test_whatever_can_refuse_any_object_of_the_apply_is_not_judged(self):
        web, settings = deployment("web"), make("ConfigMap", "settings")
        role = {**make("ClusterRole", "reader"), "apiVersion": "rbac.authorization.k8s.io/v1"}
        fence = {**make("NetworkPolicy", "fence"), "apiVersion": "networking.k8s.io/v1"}
        claims = [{"metadata": {"name": "data"}, "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}}]
        storage = make("StorageClass", "late", provisioner="csi.example.com", volumeBindingMode="WaitForFirstConsumer")
        claims[0]["spec"]["storageClassName"] = "late"
        database = workload("StatefulSet", "db", pod_spec(), volumeClaimTemplates=claims)
        shop = make("Namespace", "shop")
        elsewhere = {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "shop"}}}
        for stored, applied, rules, match, listed in [
            ([], web, rule("apps", "deployments"), {}, True),
            ([], web, rule("apps", "replicasets"), {}, True),
            ([], web, rule("apps", "statefulsets"), {}, False),
            ([], web, rule("apps", "deployments/scale"), {}, False),
            ([], web, rule("apps", "deployments", "DELETE"), {}, False),
            ([], web, rule("apps", "deployments"), elsewhere, False),
            ([], web, rule("apps", "deployments"), {"objectSelector": {"matchLabels": {"app": "web"}}}, False),
            ([web], web, rule("apps", "deployments", "UPDATE"), {}, True),
            ([web], web, rule("apps", "deployments", "CREATE"), {}, False),
            ([deployment("other")], web, rule("apps", "deployments", "UPDATE"), {}, False),
            ([storage], database, rule("", "persistentvolumeclaims"), {}, True),
            ([], settings, rule("", "configmaps", "UPDATE"), {}, True),
            ([], settings, rule("", "secrets"), {}, False),
            ([], settings, rule("*", "*", scope="Cluster"), {}, False),
            ([], fence, rule("networking.k8s.io", "networkpolicies"), {}, True),
            ([], role, rule("*", "*/*"), elsewhere, True),
            ([], shop, rule("", "namespaces"), elsewhere, True),
            ([], make("Namespace", "lab"), rule("", "namespaces"), elsewhere, False),
            ([pod("web", nodeName="a")], pod("web"), rule("", "pods", "UPDATE"), {}, True),
        ]:
            for hook in webhook, policy:
                with self.subTest(hook.__name__, kind=applied["kind"], rules=rules, match=match):
                    self.assertEqual(self.is_listed([*stored, *hook(rules, **match)], [applied]), listed)

    def test_a_policy_counts_if_the_apply_brings_it_but_not_if_it_only_warns(self):
        rules = rule("apps", "deployments")
        self.assertTrue(self.is_listed([], [*policy(rules), deployment("web")]))
        self.assertFalse(self.is_listed(policy(rules, "Warn"), [deployment("web")]))

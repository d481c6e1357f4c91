"""What `berth check` says beyond the recorded cases."""

import json
import unittest
from xml.etree import ElementTree

from offline import answer, deployment, limit_range, make, node, pod, pod_spec, quota, run, with_pods, workload

ROLLOUT = {"apiVersion": "argoproj.io/v1alpha1", "kind": "Rollout", "metadata": {"name": "api", "namespace": "shop"}}
# With an object of each kind that a check would otherwise miss.
COMPLETE = [node("a"), pod("tenant", "1", nodeName="a"), limit_range(), quota({"pods": "100"})]


def first(cluster, applied, *flags):
    result = answer("check", cluster, applied, *flags)
    return {**result, **result["workloads"][0]}


def counts(result):
    return result["verdict"], result["scheduled"], result["pending"], result["rejected"]


def warnings(result):
    return [each["code"] for each in result["warnings"]]


def subjects(result):
    return [each["subject"] for each in result["notJudged"]]


def namespace(**labels):
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "default", "labels": labels}}


class NoFalseGreen(unittest.TestCase):
    RESTRICTED = namespace(**{"pod-security.kubernetes.io/enforce": "restricted"})

    def reasons(self, cluster, applied):
        return " ".join(each["reason"] for each in answer("check", [*COMPLETE, *cluster], applied)["notJudged"])

    def test_a_bare_namespace_keeps_its_live_labels_and_a_quota_its_other_limits(self):
        self.assertEqual(first([node("a"), self.RESTRICTED], [namespace(), deployment("web")])["verdict"], "rejected")
        cluster = [node("a"), quota({"pods": "0"})]
        self.assertEqual(first(cluster, [quota({"cpu": "9"}), deployment("web", "1")])["verdict"], "rejected")

    def test_a_new_namespace_rules_what_is_listed_before_it(self):
        fresh = {**self.RESTRICTED, "metadata": {**self.RESTRICTED["metadata"], "name": "fresh"}}
        result = first([node("a")], [deployment("web"), fresh], "-n", "fresh")
        self.assertEqual(result["verdict"], "rejected")
        self.assertIn("Deployment/fresh/web", subjects(result))

    def test_a_cronjob_that_is_resumed_must_fit(self):
        def cron(suspend):
            job = workload("Job", "nightly", pod_spec("99"))
            return make("CronJob", "nightly", spec={"schedule": "@daily", "suspend": suspend, "jobTemplate": {"spec": job["spec"]}})

        self.assertEqual(first([node("a"), cron(True)], [cron(False)])["verdict"], "pending")

    def test_what_berth_cannot_vouch_for_is_listed(self):
        bounds = {"minReplicas": 9, "maxReplicas": 9, "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}}
        autoscaler = {**make("HorizontalPodAutoscaler", "web", spec=bounds), "apiVersion": "autoscaling/v2"}
        hooked = workload("DeploymentConfig", "web", pod_spec(), strategy={"rollingParams": {"pre": {"execNewPod": {}}}})
        for applied, reason in (({**deployment("web"), "apiVersion": "extensions/v1beta1"}, "serves apps/v1"),
                                (autoscaler, "at least 9 pods"), (hooked, "its pre hook"),
                                ({**make("Ingress", "web"), "apiVersion": "networking.k8s.io/v1beta1"}, "does not serve")):
            with self.subTest(reason):
                self.assertIn(reason, self.reasons([], [applied]))

    def test_updates_that_the_api_server_forbids_are_refused(self):
        def claim(size):
            return make("PersistentVolumeClaim", "data", spec={"resources": {"requests": {"storage": size}}})

        cluster = [node("a"), claim("5Gi"), make("PriorityClass", "p", value=1), make("StorageClass", "s", provisioner="a")]
        applied = [claim("1Gi"), make("PriorityClass", "p", value=2), make("StorageClass", "s", provisioner="b"),
                   make("LimitRange", "l", spec={"limits": [{"type": "Pod", "min": {"cpu": "2"}, "max": {"cpu": "1"}}]})]
        result = answer("check", cluster, applied)
        self.assertEqual((result["exit"], len(result["rejectedObjects"])), (1, 4))

    def test_only_a_hook_that_is_nothing_but_a_test_is_left_out(self):
        def hook(phases):
            made = pod("probe", "99")
            made["metadata"]["annotations"] = {"helm.sh/hook": phases}
            return made

        self.assertEqual(first([node("a")], [hook("post-install,test")])["verdict"], "pending")
        self.assertEqual(run("check", [node("a")], [hook("test")]).returncode, 2)


class Updates(unittest.TestCase):
    def test_pods_that_were_pending_already_do_not_fail_it(self):
        web = deployment("web", "3", 2)
        result = first([node("a"), pod("huge", "9"), *with_pods(web, ["a", None])], [web])
        self.assertEqual((result["exit"], counts(result), result["alreadyPending"]), (0, ("passes", 1, 1, 0), 1))

    def test_an_unchanged_workload_passes_a_newer_rule_with_a_warning(self):
        web = deployment("web", "3")
        result = first([node("a"), limit_range(max={"cpu": "1"}), *with_pods(web, "a")], [web])
        self.assertEqual((result["exit"], warnings(result)), (0, ["NextPodRefused"]))

    def test_a_claim_of_an_immediate_class_is_taken_to_be_provisioned(self):
        claim = {"metadata": {"name": "data"}, "spec": {"storageClassName": "disk", "accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}}
        applied = [workload("StatefulSet", "db", pod_spec(), volumeClaimTemplates=[claim])]
        result = first([*COMPLETE, make("StorageClass", "disk", provisioner="disk.example.com")], applied)
        self.assertEqual((result["verdict"], subjects(result)), ("passes", ["PersistentVolumeClaim/default/data-db-0", "PersistentVolumeClaim", "CSINode"]))
        self.assertIn("unbound immediate", first([*COMPLETE, make("StorageClass", "other", provisioner="disk.example.com")], applied)["pendingMessage"])

    def test_an_object_over_a_counting_quota_fails_the_check(self):
        result = answer("check", [node("a"), quota({"services": "0"})], [make("Service", "web", spec={})])
        self.assertEqual((result["exit"], [each["name"] for each in result["rejectedObjects"]]), (1, ["web"]))


class Preemption(unittest.TestCase):
    CLUSTER = [node("a"), make("PriorityClass", "high", value=100)]
    URGENT = deployment("urgent", "4", priorityClassName="high")

    def test_victims_are_named_and_fail_it_only_when_asked(self):
        cluster = [*self.CLUSTER, pod("batch", "1", nodeName="a")]
        result = first(cluster, [self.URGENT])
        self.assertEqual((result["exit"], [each["name"] for each in result["victims"]]), (0, ["batch"]))
        self.assertEqual(first(cluster, [self.URGENT], "--fail-on", "preemption")["exit"], 1)


class NeverAFalseGreen(unittest.TestCase):
    def test_strict_passes_when_all_was_judged(self):
        result = first(COMPLETE, [deployment("web", "1"), make("ConfigMap", "settings")], "--strict")
        self.assertEqual((result["exit"], result["notJudged"]), (0, []))

    def test_what_was_not_judged_is_listed_and_fails_strict(self):
        for cluster, applied, listed in [
            (COMPLETE, [ROLLOUT], ["Rollout/shop/api"]),
            (COMPLETE, [{**deployment("web"), "kind": "Gadget"}], ["Gadget/default/web"]),
            (COMPLETE, [deployment("web", "99", schedulerName="volcano")], ["Deployment/default/web"]),
            (COMPLETE[:2], [deployment("web")], ["LimitRange", "ResourceQuota"]),
            (COMPLETE[1:], [deployment("web")], ["Deployment/default/web", "Node"]),
        ]:
            with self.subTest(listed):
                result = answer("check", cluster, applied)
                self.assertEqual((result["exit"], subjects(result)), (0, listed))
                self.assertEqual(answer("check", cluster, applied, "--strict")["exit"], 1)

    def test_empty_input_is_no_answer(self):
        for applied in "", "# nothing\n---\n", None:
            self.assertEqual(run("check", COMPLETE, applied).returncode, 2)

    def test_a_daemonset_meets_admission_even_if_no_node_is_known(self):
        result = first([limit_range(max={"cpu": "1"})], [workload("DaemonSet", "agent", pod_spec("2"))])
        self.assertEqual(result["verdict"], "rejected")

    def test_pods_that_share_a_generated_name_each_take_room(self):
        generated = {**pod("", "3"), "metadata": {"generateName": "run-"}}
        result = answer("check", [node("a")], [generated, generated])
        self.assertEqual([each["verdict"] for each in result["workloads"]], ["passes", "pending"])


class Mistakes(unittest.TestCase):
    def test_amounts_and_misspelt_fields_are_warned_of_at_their_lines(self):
        text = """apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  nodeSelecter: {disk: fast}
  containers:
  - name: app
    image: app
    resources:
      requests: {memory: 400m}
"""
        result = first(COMPLETE, text, "--validate=warn")
        self.assertEqual(
            [(each["source"]["line"], each["message"]) for each in result["warnings"]],
            [(5, 'unknown field spec.nodeSelecter; did you mean "nodeSelector"?'), (10, "400m of memory is 0.4 bytes; did you mean 400Mi?")],
        )
        self.assertEqual(result["exit"], 0)

    def test_a_leftover_controller_holds_the_name_of_the_next_rollout(self):
        leftover = make("ReplicationController", "web-1", spec={"replicas": 0})
        applied = [workload("DeploymentConfig", "web", pod_spec(), replicas=1)]
        self.assertEqual(warnings(first([node("a"), leftover], applied)), ["LeftoverController"])
        self.assertEqual(warnings(first([node("a")], applied)), [])

    def test_a_jobs_own_deadline_misses_the_terminating_scope(self):
        cluster = [node("a"), quota({"pods": "5"}, scopes=["Terminating"])]
        self.assertEqual(warnings(first(cluster, [workload("Job", "j", pod_spec(), activeDeadlineSeconds=60)])), ["DeadlineOnJob"])

    def test_helm_tests_are_not_applied(self):
        hook = pod("test-connection", "99")
        hook["metadata"]["annotations"] = {"helm.sh/hook": "test"}
        self.assertEqual([each["name"] for each in answer("check", COMPLETE, [hook, pod("web")])["workloads"]], ["web"])


class Formats(unittest.TestCase):
    HOSTILE = {**ROLLOUT, "metadata": {"name": 'a<&"%\n::error::\x1b\u202e\uffff', "namespace": "shop"}}
    APPLIED = [deployment("fine", "1"), deployment("big", "1", 3), HOSTILE]

    def output(self, name):
        done = run("check", COMPLETE, self.APPLIED, "-o", name)
        self.assertEqual(done.returncode, 1)
        self.assertNotRegex(done.stdout, "[\x1b\u202e\uffff]")
        return done.stdout

    def test_text_has_a_line_for_each_workload_with_failures_first(self):
        lines = [line for line in self.output("text").splitlines() if "Deployment/" in line]
        self.assertEqual(
            lines,
            ["FAIL  Deployment/default/big (apply.yaml:2): 2/3 scheduled, 1 pending", "ok    Deployment/default/fine (apply.yaml:1): 1/1 scheduled"],
        )

    def test_sarif_gives_each_result_a_rule_and_a_place(self):
        log = json.loads(self.output("sarif"))
        (only,) = log["runs"]
        self.assertEqual(log["version"], "2.1.0")
        self.assertEqual([(each["ruleId"], each["level"]) for each in only["results"]], [("Rejected", "error"), ("Pending", "error"), ("NotJudged", "note")])
        self.assertEqual({rule["id"] for rule in only["tool"]["driver"]["rules"]}, {"Rejected", "Pending", "NotJudged"})
        place = only["results"][1]["locations"][0]["physicalLocation"]
        self.assertEqual(place, {"artifactLocation": {"uri": "apply.yaml"}, "region": {"startLine": 2}})

    def test_junit_is_well_formed_and_its_counts_are_right(self):
        (suite,) = ElementTree.fromstring(self.output("junit"))
        self.assertEqual([case[0].tag for case in suite], ["failure", "failure", "system-out", "skipped"])
        self.assertEqual([suite.get(name) for name in ("tests", "failures", "skipped")], ["4", "2", "1"])

    def test_a_github_annotation_is_one_line_whatever_it_quotes(self):
        refusal, error, notice = self.output("github").splitlines()
        self.assertIn("may not contain '%25'", refusal)
        self.assertTrue(error.startswith("::error file=apply.yaml,line=2,title=Pending::Deployment/default/big: "), error)
        self.assertIn('a<&"%25', notice)


class ExplainAndSimulate(unittest.TestCase):
    CLUSTER = [node("a"), limit_range(max={"cpu": "2"})]

    def test_a_refused_pod_is_rejected_unless_it_is_stored_already(self):
        stored = pod("p", "3")
        stored["metadata"]["uid"] = "1"
        for command in "explain", "simulate":
            for applied, code, verdict in (pod("p", "3"), 1, "rejected"), (deployment("web", "3"), 1, "rejected"), (stored, 0, "schedulable"):
                result = answer(command, self.CLUSTER, [applied])
                self.assertEqual((result["exit"], [each["verdict"] for each in result["pods"]]), (code, [verdict]))

    def test_a_custom_resource_is_not_dropped_in_silence(self):
        for command in "explain", "simulate":
            self.assertEqual(subjects(answer(command, self.CLUSTER, [ROLLOUT])), ["Rollout/shop/api"])

    def test_simulate_replaces_the_old_pods_of_a_workload(self):
        cluster = [node("a"), *with_pods(deployment("web", "2", 2), "aa")]
        result = answer("simulate", cluster, [deployment("web", "1", 5)])
        self.assertEqual([each["node"] for each in result["pods"]], ["a", "a", "a", "a", None])

    def test_explain_takes_a_workload_that_has_no_pod(self):
        (result,) = answer("explain", [*self.CLUSTER, deployment("web", "3")], None, "deploy/web")["pods"]
        self.assertEqual(result["verdict"], "rejected")
        self.assertIn("lower the cpu request of container app to 2", [fix["summary"] for fix in result["fixes"]])

    def test_explain_offers_the_fixes_of_check(self):
        applied = [deployment("web", "5", 2)]
        (explained,) = answer("explain", [node("a")], applied)["pods"]
        self.assertEqual([fix["summary"] for fix in explained["fixes"]], ["lower the cpu request of container app to 2"])
        self.assertEqual(explained["fixes"], first([node("a")], applied)["fixes"])

    def test_the_fix_for_a_pending_pod_is_to_its_workload(self):
        cluster = [node("a"), *with_pods(workload("StatefulSet", "db", pod_spec("9")), [None])]
        (fix,) = answer("explain", cluster, None)["pods"][0]["fixes"]
        self.assertEqual(fix["target"], {"kind": "StatefulSet", "namespace": "default", "name": "db"})
        self.assertEqual(fix["patch"], [{"op": "replace", "path": "/spec/template/spec/containers/0/resources/requests/cpu", "value": "4"}])

    def test_a_pending_pod_is_not_blamed_for_a_class_that_the_input_lacks(self):
        (result,) = answer("explain", [node("a"), pod("big", "9", priorityClassName="gold", priority=7)], None)["pods"]
        self.assertEqual([fix["summary"] for fix in result["fixes"]], ["lower the cpu request of container app to 4"])


class Fixes(unittest.TestCase):
    def summaries(self, cluster, applied):
        return [fix["summary"] for fix in first(cluster, applied)["fixes"]]

    def test_a_misspelt_selector_is_corrected(self):
        summaries = self.summaries([node("a", labels={"disk": "nvme"})], [pod("p", nodeSelector={"disk": "nvne"})])
        self.assertEqual(summaries, ["change the nodeSelector disk from nvne to nvme", "remove the nodeSelector disk=nvne"])

    def test_two_faults_get_one_fix_that_cures_both(self):
        cluster = [node("a", taints=[{"key": "team", "value": "ml", "effect": "NoSchedule"}])]
        self.assertEqual(
            self.summaries(cluster, [pod("p", "5")]),
            ["lower the cpu request of container app to 4, and tolerate the taint team=ml:NoSchedule; that puts 1 pod on nodes that "
             "are dedicated by team=ml:NoSchedule, and takes room from that work"],
        )

    def test_a_taint_that_tells_of_a_nodes_state_is_not_tolerated(self):
        cluster = [node("a", taints=[{"key": "node.kubernetes.io/not-ready", "effect": "NoSchedule"}])]
        self.assertEqual(self.summaries(cluster, [pod("p")]), [])

    def test_a_fix_tells_of_the_harm_that_it_does(self):
        self.assertEqual(
            self.summaries([node("a")], [pod("big", "5"), pod("small", "1")]),
            ["lower the cpu request of container app to 4; Pod/default/small then fails"],
        )

"""berth verify on a cluster in use: what it asks, what it spares, and what it leaves behind."""

import json
import re
import signal
import time
import unittest
from random import Random

from harness import ROOT
from harness.api import ApiError, path
from harness.objects import make, node, pod
from harness.verifying import AVOID, NODES, RUNS, VerifyTest, profile, reasons, results
from harness.waiting import wait_until

THEIR_AVOID = '{ "preferAvoidPods": [ {"podSignature": {"podController": {"kind": "ReplicaSet", "uid": "u", "controller": true}}} ] }'
THEIR_TAINT = {"key": "theirs", "effect": "PreferNoSchedule", "timeAdded": "2026-01-02T03:04:05Z"}


class Safety(VerifyTest):
    def populate(self):
        super().populate()
        for name in NODES:
            self.api.patch("Node", name, {"metadata": {"annotations": {AVOID: THEIR_AVOID}}, "spec": {"taints": [THEIR_TAINT]}})

    def start_stuck_run(self, scenario, mark):
        """With no scheduler, it waits with its marks on the nodes."""
        run = self.start(*self.command("--yes", "--scheduler-name=absent", "--timeout=5m", f"--only={scenario}"))
        self.wait_for_marks(mark)
        wait_until("it has a pod", lambda: any(each["metadata"]["namespace"] != "default" for each in self.api.items("Pod")))
        return run

    # These two share their control planes among several checks, since starting one takes longer than most.
    def test_on_nodes_that_others_have_annotated_and_tainted(self):
        self.populate()
        self.start_berth(self.config(profile("default-scheduler", ("NodePreferAvoidPods",))))
        self.it_shows_its_plan_and_changes_nothing_without_a_yes()
        self.a_signal_or_a_cleanup_after_a_crash_leaves_all_as_it_was()
        self.two_runs_at_once_take_turns()
        for seed in range(1, RUNS):
            self.a_run_may_be_ended_at_any_moment(Random(seed))

    def test_on_one_node_while_others_act(self):
        self.api.create(node("only"))
        self.what_others_write_on_a_marked_node_stays()
        self.a_limit_range_that_comes_late_is_heeded()
        self.the_preemptor_ranks_below_every_pod_or_is_not_created()
        self.a_namespace_that_its_controller_cannot_finish_is_left_to_it()

    def a_namespace_that_its_controller_cannot_finish_is_left_to_it(self):
        name, stuck = "berth-verify-stuck", {"type": "NamespaceFinalizersRemaining", "status": "True"}
        self.api.create(make("Namespace", name, {"verify.berth/run": "stuck"}, status={"conditions": [stuck]}))
        self.api.delete("Namespace", name)
        self.assertEqual(self.run_verify("--cleanup").returncode, 0)
        self.assertEqual(self.api.get("Namespace", name)["spec"]["finalizers"], ["kubernetes"])

    def it_shows_its_plan_and_changes_nothing_without_a_yes(self):
        before = self.state()
        for answer in ("", "n\n", "yesterday\n"):
            done = self.run_verify(answer=answer)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertRegex(done.stderr, r"(?s)of value -5001.*n3, n2, n4 and n1.*taint one node.*nothing was changed")
        self.assertEqual(self.state(), before)
        self.assertEqual(self.run_verify("--only=node-selector", answer="y\n").returncode, 0)

    def a_signal_or_a_cleanup_after_a_crash_leaves_all_as_it_was(self):
        before = self.state()
        for number, scenario, mark in [(signal.SIGINT, "taints", '"NoSchedule'), (signal.SIGTERM, "prefer-avoid-pods", "prior-")]:
            run = self.start_stuck_run(scenario, mark)
            run.send_signal(number)
            self.assertEqual(run.wait(), 2)
            self.assertIn(f"inconclusive  {scenario}: the run was interrupted", run.log())
            self.assertEqual(self.state(), before)

        run = self.start_stuck_run("prefer-avoid-pods,preemption,taints", "verify.berth/arena")
        self.assertIn("is under way", self.run_verify("--cleanup").stderr)
        run.end()
        self.assertNotEqual(self.state(), before)
        self.assertEqual(self.run_verify("--cleanup").returncode, 0)
        self.assertEqual(self.state(), before)
        self.assertEqual(self.run_verify("--cleanup").stdout, "There is nothing to remove.\n")

    def a_run_may_be_ended_at_any_moment(self, random):
        before = self.state()
        run = self.start(*self.command("--yes", "--only=pod-overhead,preemption,taints,tolerated-taints,prefer-avoid-pods"))
        wait_until("it has shown its plan", run.log)
        time.sleep(random.uniform(0, 3))
        number = random.choice([signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
        run.send_signal(number)
        run.wait()
        if number == signal.SIGKILL:
            self.assertEqual(self.run_verify("--cleanup").returncode, 0)
        self.assertEqual(self.state(), before, number)

    def what_others_write_on_a_marked_node_stays(self):
        run = self.start_stuck_run("taints", "NoSchedule")
        [ours] = self.api.get("Node", "only")["spec"]["taints"]
        self.api.patch("Node", "only", {"metadata": {"labels": {"new": "label"}}, "spec": {"taints": [ours, THEIR_TAINT]}})
        run.terminate()
        run.wait()
        after = self.api.get("Node", "only")
        self.assertEqual(sorted(after["metadata"]["labels"]), ["kubernetes.io/hostname", "new"])
        self.assertEqual(after["spec"]["taints"], [THEIR_TAINT])

    def a_limit_range_that_comes_late_is_heeded(self):
        run = self.start_stuck_run("limit-only-pod", "verify.berth/arena")
        [scout] = self.api.items("Pod")
        limits = [{"type": "Container", "min": {"cpu": "50m", "memory": "64Mi"}}]
        self.api.create(make("LimitRange", "floor", namespace=scout["metadata"]["namespace"], spec={"limits": limits}))
        wait_until("it is in force", lambda: self.is_refused(pod("small", "1m", namespace=scout["metadata"]["namespace"])))
        self.start_berth(self.config(profile("absent")))
        self.assertEqual(run.wait(), 0)
        self.assertIn("control (800m cpu, 64Mi memory): bound to only", run.log())

    def is_refused(self, made):
        try:
            self.api.request("POST", path("Pod", namespace=made["metadata"]["namespace"]) + "?dryRun=All", made)
        except ApiError:
            return True
        return False

    def two_runs_at_once_take_turns(self):
        before = self.state()
        first = self.start_stuck_run("taints", '"NoSchedule')
        second = self.start(*self.command("--yes", "--only=preemption,prefer-avoid-pods"))
        wait_until("the second run waits", lambda: "waiting for run" in second.log())
        self.wait_for_marks('"NoSchedule')
        first.terminate()
        self.assertEqual(second.wait(), 0)
        self.assertEqual(self.state(), before)

    def the_preemptor_ranks_below_every_pod_or_is_not_created(self):
        self.api.create_all([make("PriorityClass", "low", value=-(10**9)), make("PriorityClass", "least", value=-(2**31))])
        self.api.create(pod("low", "1", nodeName="only", priorityClassName="low"))
        self.api.create(pod("least", "1", nodeName="only", priorityClassName="least"))
        self.start_kube_scheduler()
        others = self.api.items("Pod")
        [found] = self.verify("--only=preemption")["scenarios"]
        self.assertEqual(found["result"], "inconclusive")
        self.assertIn("no preemptor can rank below default/least", found["reason"])
        self.assertEqual(self.api.items("Pod"), others)

        self.api.delete("Pod", "least")
        for name in ("least", "low"):
            self.api.delete("PriorityClass", name)
        self.assertEqual(results(self.verify("--only=preemption")), {"preemption": "passed"})
        self.assertEqual(self.api.items("Pod"), others[1:])


def mutation(name, operation, resource, expression):
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": [operation], "resources": [resource]}
    change = {"patchType": "JSONPatch", "jsonPatch": {"expression": expression}}
    spec = {"matchConstraints": {"resourceRules": [rule]}, "reinvocationPolicy": "Never", "mutations": [change]}
    return [make("MutatingAdmissionPolicy", name, spec=spec), make("MutatingAdmissionPolicyBinding", name, spec={"policyName": name})]


class WithControllersAndAdmission(VerifyTest):
    api_server_flags = [
        "--feature-gates=MutatingAdmissionPolicy=true",
        "--runtime-config=admissionregistration.k8s.io/v1beta1=true",
        "--disable-admission-plugins=TaintNodesByCondition",
    ]

    def setUp(self):
        defaults = {"apiVersion": "pod-security.admission.config.k8s.io/v1", "kind": "PodSecurityConfiguration"}
        defaults |= {"defaults": {"enforce": "restricted"}, "exemptions": {"namespaces": ["default"]}}
        config = {"apiVersion": "apiserver.config.k8s.io/v1", "kind": "AdmissionConfiguration"}
        file = self.folder / "admission.json"
        file.write_text(json.dumps({**config, "plugins": [{"name": "PodSecurity", "configuration": defaults}]}))
        self.api_server_flags = [*self.api_server_flags, f"--admission-control-config-file={file}"]
        super().setUp()
        self.admin = self.kubeconfig_with_documented_rights()

    def kubeconfig_with_documented_rights(self):
        table = (ROOT / "docs/verify.md").read_text().split("| Resources | Verbs |\n|---|---|\n")[1].split("\n\n")[0]
        rows = [[re.findall(r"`(\w+)`", cell) for cell in line.split("|")[1:3]] for line in table.splitlines()]
        role = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "verifier"}
        self.api.create_all([
            make("ClusterRole", "verifier", rules=[{"apiGroups": ["*"], "resources": kinds, "verbs": verbs} for kinds, verbs in rows]),
            make("ClusterRoleBinding", "verifier", roleRef=role, subjects=[{"kind": "User", "name": "verifier"}]),
        ])
        self.api.wait_allowed("verifier", "list", "pods")
        return self.plane.kubeconfig("verifier")

    def admit_through(self, name, expression, has_effect):
        self.api.create_all(mutation(name, "CREATE", "pods", expression))
        dry_run = path("Pod") + "?dryRun=All"
        wait_until("the policy is in force", lambda: has_effect(self.api.request("POST", dry_run, pod("probe"))["spec"]))

    def test_it_passes_beside_controllers_and_an_override_of_requests(self):
        self.start_controller_manager("namespace-controller", "garbage-collector-controller", "serviceaccount-controller", "replicaset-controller")
        wait_until("the controllers run", lambda: self.api.find("ServiceAccount", "default"))
        self.populate()
        self.start_berth(self.config(profile("default-scheduler", ("NodePreferAvoidPods",))))
        for name in ("host-ports", "init-containers"):
            self.assertEqual(results(self.verify(f"--only={name}")), {name: "passed"})

        halve = """[JSONPatch{op: "replace", path: "/spec/containers/0/resources/requests/cpu",
            value: string(int(quantity(object.spec.containers[0].resources.requests.cpu).asApproximateFloat() * 500.0)) + "m"}]"""
        self.admit_through("halve", halve, lambda spec: spec["containers"][0]["resources"]["requests"]["cpu"] == "50m")

        report = self.verify("--only=resource-limits,pod-overhead,preemption,scheduling-gates,prefer-avoid-pods")
        self.assertEqual(set(results(report).values()), {"passed"}, reasons(report))
        idle = next(each for each in report["scenarios"][0]["evidence"]["nodes"] if each["name"] == "n3")
        self.assertAlmostEqual(idle["added"]["cpu"], 1400, delta=2)

        self.api.create(make("PriorityClass", "high", value=1000, preemptionPolicy="Never"))
        raised = """[JSONPatch{op: "add", path: "/spec/priorityClassName", value: "high"},
            JSONPatch{op: "add", path: "/spec/priority", value: 1000},
            JSONPatch{op: "add", path: "/spec/preemptionPolicy", value: "Never"}]"""
        self.admit_through("raise", raised, lambda spec: spec["priority"] == 1000)
        [found] = self.verify("--only=preemption")["scenarios"]
        self.assertEqual((found["result"], found["evidence"]["pods"]), ("inconclusive", []))
        self.assertIn("its priority", found["reason"])
        wait_until("its namespaces are gone", lambda: "berth-verify" not in json.dumps(self.api.items("Namespace")))


if __name__ == "__main__":
    unittest.main()

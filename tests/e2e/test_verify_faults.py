"""berth verify when the scheduler, the network or its own rights fail it."""

from harness.objects import make, node, pod
from harness.relay import Relay
from harness.scripted_scheduler import ScriptedScheduler, refusal
from harness.verifying import VerifyTest
from harness.waiting import wait_until

NO_CPU = "0/1 nodes are available: 1 Insufficient cpu."


class Faults(VerifyTest):
    # The checks share a control plane, since starting one takes longer than most.
    def test_the_scheduler_is_blamed_only_for_what_it_decided(self):
        self.api.create(node("only"))
        self.an_error_is_no_verdict()
        self.a_node_nominated_for_a_pod_that_may_not_preempt_fails()
        self.room_that_may_be_held_for_a_volume_is_no_verdict()

    def test_nothing_is_left_behind(self):
        self.api.create(node("only"))
        before = self.state()
        self.a_cleanup_sits_out_an_outage()
        self.assertEqual(self.state(), before)
        self.a_lock_that_cannot_be_read_back_is_removed()
        self.assertEqual(self.state(), before)

    def play(self, scenario, statuses):
        """Pods get the status under the first key that is part of their name, and are bound if there is none."""
        with ScriptedScheduler(self.api, "only", lambda name: next((statuses[part] for part in statuses if part in name), None)):
            [found] = self.verify(f"--only={scenario}")["scenarios"]
        return found["result"], found["evidence"]["attempts"]

    def an_error_is_no_verdict(self):
        found = self.play("limit-only-pod", {"-1-extra": refusal(NO_CPU, "SchedulerError"), "extra": refusal(NO_CPU)})
        self.assertEqual(found, ("passed", [f"cut short: the scheduler met an error: {NO_CPU}", "right"]))

    def a_node_nominated_for_a_pod_that_may_not_preempt_fails(self):
        result, attempts = self.play("preemption", {"never-preempts": refusal(NO_CPU, nominatedNodeName="only")})
        self.assertEqual((result, len(attempts)), ("failed", 2))
        self.assertRegex(attempts[-1], r"^wrong: \S+ may not preempt, but a node was nominated for it$")

    def room_that_may_be_held_for_a_volume_is_no_verdict(self):
        self.api.create(pod("db", schedulerName="other", volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]))
        found = self.play("limit-only-pod", {"-1-control": refusal(NO_CPU), "extra": refusal(NO_CPU)})
        self.assertEqual(found, ("passed", ["cut short: default/db may hold room while its volume is made", "right"]))

    def a_cleanup_sits_out_an_outage(self):
        relay = self.enterContext(Relay(self.plane))
        self.admin = self.plane.kubeconfig(server=f"https://{relay.address}")
        run = self.start(*self.command("--yes", "--scheduler-name=absent", "--timeout=5m", "--only=taints"))
        self.wait_for_marks('"NoSchedule')
        wait_until("it has a pod", lambda: self.api.items("Pod"))
        relay.down = True
        relay.cut()
        run.terminate()
        wait_until("it cleans up", lambda: "cleaning up" in run.log())
        tries = relay.turned_away
        wait_until("it has tried again and again", lambda: relay.turned_away > tries + 20)
        self.assertIsNone(run.poll())
        relay.down = False
        self.assertEqual(run.wait(), 2)

    def a_lock_that_cannot_be_read_back_is_removed(self):
        rules = [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["list", "create", "delete"]}]
        role = {"kind": "ClusterRole", "name": "no-get"}
        self.api.create(make("ClusterRole", "no-get", rules=rules))
        self.api.create(make("ClusterRoleBinding", "no-get", roleRef=role, subjects=[{"kind": "User", "name": "no-get"}]))
        self.api.wait_allowed("no-get", "list", "pods")
        self.admin = self.plane.kubeconfig("no-get")
        done = self.run_verify("--yes", "--only=taints")
        self.assertEqual(done.returncode, 2)
        self.assertIn("cannot read the PriorityClass berth-verify", done.stderr)

"""berth run through changes of leader and failures of the network."""

import collections
import os
import signal

from harness.case import ClusterTest
from harness.objects import node, pod
from harness.relay import Relay
from harness.waiting import stays_true, wait_until

ELECTION = ["--leader-elect=true", "--leader-elect-lease-duration=5s", "--leader-elect-renew-deadline=3s", "--leader-elect-retry-period=500ms"]
# So long that only a release lets another replica in.
LONG_LEASE = ["--leader-elect=true", "--leader-elect-lease-duration=1h", "--leader-elect-renew-deadline=10m", "--leader-elect-retry-period=500ms"]
THROTTLE = ["--kube-api-qps=8", "--kube-api-burst=1"]
NODES, PODS_PER_NODE = 6, 5


class Faults(ClusterTest):
    def holder(self):
        lease = self.api.find("Lease", "kube-scheduler", "kube-system")
        return lease and lease["spec"].get("holderIdentity")

    def placed(self):
        return collections.Counter(filter(None, (each["spec"].get("nodeName") for each in self.api.items("Pod"))))

    def via(self, relay):
        return f"--kubeconfig={self.plane.kubeconfig(server=f'https://{relay.address}')}"

    def start_standby(self, *flags):
        standby = self.start_berth(*flags)
        wait_until("the standby sees the leader", lambda: "Another replica leads" in standby.log())
        return standby

    def begin_backlog(self):
        """More pods than fit. Returns once the first are bound."""
        self.api.create_all([node(f"node-{i}", str(PODS_PER_NODE)) for i in range(NODES)])
        self.api.create_all([pod(f"pod-{i}", "1") for i in range(NODES * PODS_PER_NODE + 10)])
        wait_until("some pods are bound", self.placed)

    def assert_exactly_full(self):
        wait_until("the nodes are full", lambda: self.placed().total() >= NODES * PODS_PER_NODE)
        self.api.create(pod("one-too-many", "1"))
        self.wait_unschedulable("one-too-many")
        self.assertEqual(self.placed(), {f"node-{i}": PODS_PER_NODE for i in range(NODES)})

    def test_a_standby_finishes_the_work_of_a_killed_leader(self):
        leader = self.start_berth(*ELECTION, *THROTTLE)
        first = wait_until("there is a leader", self.holder)
        self.start_standby(*ELECTION)
        self.begin_backlog()
        leader.kill()
        self.assert_exactly_full()
        self.assertNotEqual(self.holder(), first)

    def test_a_leader_that_was_paused_binds_nothing_more(self):
        leader = self.start_berth(*ELECTION, *THROTTLE)
        first = wait_until("there is a leader", self.holder)
        self.start_standby(*ELECTION)
        self.begin_backlog()
        leader.send_signal(signal.SIGSTOP)
        self.assert_exactly_full()
        before = self.placed()
        leader.send_signal(signal.SIGCONT)
        wait_until("the old leader stands by", lambda: "Another replica leads" in leader.log())
        stays_true("no more is bound", lambda: self.placed() == before, 1)
        self.assertNotEqual(self.holder(), first)

    def test_a_leader_renews_while_its_loop_is_held_up_and_gives_way_if_that_lasts(self):
        config = self.folder / "config.yaml"
        config.write_text("{apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration}")
        leader = self.start_berth(*ELECTION, f"--config={config}")
        first = wait_until("there is a leader", self.holder)
        self.start_standby(*ELECTION)
        # The loop reads its configuration again, and waits for a writer that never comes.
        config.unlink()
        os.mkfifo(config)
        leader.send_signal(signal.SIGHUP)
        self.api.create_all([node("a", "1"), pod("late", "1")])
        stays_true("the leader keeps the Lease, and binds nothing", lambda: self.holder() == first and not self.placed(), 7)
        self.wait_bound("late")
        self.assertNotEqual(self.holder(), first)
        leader.kill()

    def test_a_standby_whose_watch_lags_catches_up_before_it_binds(self):
        relay = self.enterContext(Relay(self.plane, decrypt=True))
        self.api.create_all([node("a", "1", unschedulable=True), pod("early", "1")])
        leader = self.start_berth(*LONG_LEASE)
        self.wait_unschedulable("early")
        standby = self.start_standby(*LONG_LEASE, self.via(relay))
        relay.holding = (b"GET /api/v1/pods?", b"watch=true")
        wait_until("the standby watches pods", lambda: any(all(part in link.last_request for part in relay.holding) for link in relay.links))
        self.api.create(pod("filler", "1", tolerations=[{"operator": "Exists"}]))
        self.wait_bound("filler")
        self.api.patch("Node", "a", {"spec": {"unschedulable": False}})
        leader.terminate()
        self.assertEqual(leader.wait(), 0)
        wait_until("the standby leads", lambda: "Caught up" in standby.log())
        stays_true("early stays out of the full node", lambda: not self.node_of("early"), 1)

    def test_berth_and_kube_scheduler_hand_the_lease_to_each_other(self):
        self.api.create(node("a"))
        # With no renewal under way when it is stopped, which could defeat its release.
        leader = self.start_kube_scheduler(*LONG_LEASE, "--leader-elect-retry-period=5m")
        holder = wait_until("kube-scheduler leads", self.holder)
        for name, start in (("by-berth", self.start_standby), ("by-kube-scheduler", self.start_kube_scheduler)):
            standby = start(*LONG_LEASE)
            stays_true("the standby waits", lambda: self.holder() == holder, 1.5)
            leader.terminate()
            leader.wait()
            leader, holder = standby, wait_until("the standby leads", lambda: (now := self.holder()) != holder and now)
            self.api.create(pod(name))
            self.wait_bound(name)
        self.assertEqual(self.api.get("Lease", "kube-scheduler", "kube-system")["spec"]["leaseTransitions"], 2)

    def test_the_same_process_goes_on_after_an_outage_of_the_api_server(self):
        self.start_berth(*ELECTION, *THROTTLE)
        self.begin_backlog()
        self.plane.api_server.end()
        self.plane.start_api_server()
        self.assert_exactly_full()

    def test_lost_replies_overcommit_nothing(self):
        relay = self.enterContext(Relay(self.plane))
        self.start_berth(self.via(relay), *THROTTLE)
        self.begin_backlog()
        for _ in range(3):
            relay.holding = ()
            stays_true("no node is overcommitted", lambda: max(self.placed().values()) <= PODS_PER_NODE, 0.5)
            relay.cut()
            stays_true("no node is overcommitted", lambda: max(self.placed().values()) <= PODS_PER_NODE, 0.5)
        self.assert_exactly_full()

    def test_connections_that_go_silent_are_replaced(self):
        relay = self.enterContext(Relay(self.plane))
        self.start_berth(self.via(relay), *THROTTLE)
        self.begin_backlog()
        relay.silence()
        self.assert_exactly_full()

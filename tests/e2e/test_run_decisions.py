"""berth run's records of its decisions: served, logged, and read back by explain."""

import json
import os
import resource
import ssl
import subprocess

from harness.api import https, path
from harness.case import BERTH, ClusterTest
from harness.objects import make, node, pod
from harness.waiting import wait_until

from control_plane import free_port

DROPPED = "\nberth_decision_log_dropped_records_total "


class Decisions(ClusterTest):
    def setUp(self):
        super().setUp()
        self.log = self.folder / "decisions.jsonl"
        self.api.create_all([node("large", cpu="8"), node("small", cpu="2"), node("tiny", cpu="500m")])

    def serve(self):
        self.port = free_port()
        config = self.scheduler_kubeconfig
        flags = [f"--authentication-kubeconfig={config}", f"--authorization-kubeconfig={config}"]
        self.berth = self.start_berth(f"--secure-port={self.port}", f"--decision-log={self.log}", *flags)
        wait_until("berth schedules", lambda: "Caught up" in self.berth.log())

    def get(self, target, token):
        tls = ssl.create_default_context()
        tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
        return https(self.port, tls, "GET", target, {"Authorization": f"Bearer {token}"} if token else {})

    def served(self, query=""):
        return self.get(f"/debug/decisions{query}", self.plane.admin_token)[1]

    def place(self, name):
        self.api.create(pod(name))
        self.wait_bound(name)

    def wait_logged(self, name):
        wait_until(f"{name} is logged", lambda: self.log.exists() and f'"name":"{name}"' in self.log.read_text())

    def explain(self, *arguments):
        flags = [f"--kubeconfig={self.plane.kubeconfig()}", f"--decision-log={self.log}", "-o", "json"]
        return json.loads(subprocess.run([BERTH, "explain", *flags, *arguments], capture_output=True).stdout)

    def test_a_record_has_the_scores_that_explain_gave_and_outlives_its_pod(self):
        uid = self.api.create(pod("web", cpu="1"))["metadata"]["uid"]
        self.log.touch()
        foreseen = {each["name"]: each for each in self.explain("web")["pods"][0]["nodes"]}
        self.serve()
        self.assertEqual(self.wait_bound("web"), "large")
        self.wait_logged("web")
        self.assertEqual(self.served(), self.log.read_text())
        self.api.delete("Pod", "web")

        (history,) = self.explain("web")["history"]
        (record,) = history["decisions"]
        self.assertFalse(history["exists"])
        facts = {"uid": uid, "outcome": "placed", "node": "large", "nodes": 3, "feasible": 2, "tied": 1}
        self.assertEqual({name: record[name] for name in facts}, facts)
        parts = ("name", "total", "scores")
        self.assertEqual(record["best"], [{p: foreseen[name][p] for p in parts} for name in ("large", "small")])
        reason = {"plugin": "NodeResourcesFit", "code": "InsufficientResource", "message": "Insufficient cpu"}
        self.assertEqual(record["rejections"], [{**reason, "nodes": 1}])

    def test_records_are_served_only_to_those_with_the_right_and_can_be_filtered(self):
        tokens = {}
        self.api.create(make("ClusterRole", "decisions", rules=[{"nonResourceURLs": ["/debug/decisions"], "verbs": ["get"]}]))
        for name, role in [("operator", "decisions"), ("prometheus", "system:monitoring")]:
            self.api.create(make("ServiceAccount", name))
            subject = {"kind": "ServiceAccount", "namespace": "default", "name": name}
            self.api.create(make("ClusterRoleBinding", name, roleRef={"kind": "ClusterRole", "name": role}, subjects=[subject]))
            tokens[name] = self.api.request("POST", path("ServiceAccount", f"{name}/token"), {"spec": {}})["status"]["token"]
        self.api.wait_allowed("system:serviceaccount:default:operator", "get", "/debug/decisions")
        self.serve()
        self.place("web")
        self.api.create(pod("huge", cpu="100"))
        message = self.wait_unschedulable("huge")["message"]
        callers = [None, tokens["prometheus"], tokens["operator"]]
        self.assertEqual([self.get("/debug/decisions?pod=web", token)[0] for token in callers], [403, 403, 200])
        self.assertEqual(json.loads(self.served("?pod=default/web"))["node"], "large")
        refused = json.loads(self.served("?pod=huge&limit=1"))
        self.assertEqual((refused["outcome"], refused["message"]), ("unschedulable", message))
        self.assertEqual(self.get("/debug/decisions?pods=web", tokens["operator"])[0], 400)

    def test_the_log_follows_each_kind_of_rotation_and_is_complete_after_a_stop(self):
        self.log.write_text('{"version":1,"time":"2026-')
        self.serve()
        self.place("first")
        self.wait_logged("first")
        self.assertEqual(json.loads(self.log.read_text().splitlines()[1])["name"], "first")
        rotations = {"moved": lambda: self.log.rename(self.folder / "old"), "deleted": self.log.unlink,
                     "truncated": lambda: os.truncate(self.log, 0)}
        for name, rotate in rotations.items():
            rotate()
            self.place(name)
            self.wait_logged(name)
            self.assertEqual(json.loads(self.log.read_text())["name"], name)
        self.place("last")
        self.berth.terminate()
        self.assertEqual(self.berth.wait(), 0)
        self.assertIn('"name":"last"', self.log.read_text())

    def test_a_full_disk_drops_records_with_one_warning_and_leaves_whole_lines(self):
        # A limit on the size of berth's files stands for the disk. Its standard error stays below it.
        self.log.write_text("\n" * 100_000)
        self.serve()
        resource.prlimit(self.berth.pid, resource.RLIMIT_FSIZE, (100_100, resource.RLIM_INFINITY))
        for count, name in enumerate(["lost-1", "lost-2", "lost-3"], 1):
            self.place(name)
            wait_until("the drop is counted", lambda: f"{DROPPED}{count}\n" in self.get("/metrics", self.plane.admin_token)[1])
        self.assertEqual(self.log.stat().st_size, 100_000)
        self.assertEqual(self.berth.log().count("Dropping records"), 1)
        self.assertEqual(len(self.served().splitlines()), 3)

        resource.prlimit(self.berth.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
        self.place("kept")
        wait_until("berth says so", lambda: "is being written again" in self.berth.log())
        self.assertEqual(json.loads(self.log.read_text())["name"], "kept")

    def test_a_log_that_cannot_be_opened_is_refused_at_the_start(self):
        berth = self.start_berth(f"--decision-log={self.folder}/missing/log")
        self.assertEqual(berth.wait(), 2)
        self.assertIn("missing/log: cannot be opened: No such file or directory", berth.log())

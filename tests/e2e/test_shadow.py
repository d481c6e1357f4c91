"""berth shadow beside the real kube-scheduler.

    BERTH_SHADOW_PODS=10000 python3 -m unittest discover -s tests/e2e -k test_shadow    # prints its figures

BERTH_SHADOW_OFF lists the plugins to turn off, and BERTH_SHADOW_QPS sets the scheduler's rate.
"""

import contextlib
import itertools
import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from harness import ROOT
from harness.api import path
from harness.case import BERTH, ClusterTest
from harness.objects import HOSTNAME, ZONE, anti_affinity, make, node, pod
from harness.verifying import profile
from harness.waiting import PATIENCE_SECONDS, wait_until

sys.path.append(str(ROOT / "tests/cli"))
from browser import Browser
from schemas import hold_to_schema, unexercised

MEASURING = "BERTH_SHADOW_PODS" in os.environ
PODS = int(os.environ.get("BERTH_SHADOW_PODS", "300"))
# A negative rate is no limit. kube-scheduler's own is 50, at which its decisions run minutes ahead of its bindings.
QPS = int(os.environ.get("BERTH_SHADOW_QPS", "-1"))
NODES = max(24, PODS // 40)
FILTERS = ("TaintToleration", "NodeAffinity", "NodeResourcesFit", "NodePorts", "InterPodAffinity", "PodTopologySpread")
TAINT = {"key": "dedicated", "effect": "NoSchedule"}


def mixed_node(name, index):
    """Half are in one zone, so that a scheduler which does not spread is found out."""
    labels = {ZONE: "aaabbc"[index % 6], "disk": "ssd" if index % 4 == 0 else "hdd"}
    made = node(name, "16", "64Gi", labels=labels, taints=[TAINT] if index % 7 == 3 else [])
    if index % 5 == 0:
        made["status"]["allocatable"] = made["status"]["capacity"] = {**made["status"]["capacity"], "example.com/card": "4"}
    return made


def mixed_pod(prefix, number, scheduler):
    """Eight sorts, in groups of ten or so."""
    sort, group = number % 8, f"{prefix}-{number // 96}"
    labels = {"app": f"{group}-{sort}"}
    made = pod(f"{prefix}-{number}", f"{50 + number % 5 * 50}m", labels=labels, schedulerName=scheduler)
    spec = made["spec"]

    def near(app):
        return {"podAffinity": anti_affinity({"app": app}, ZONE)["podAntiAffinity"]}

    if sort == 0:
        spec["affinity"] = anti_affinity(labels)
    elif sort == 1:
        spec["affinity"] = near(f"{group}-{sort if number // 96 % 2 else 0}")
    elif sort == 2:
        spec["topologySpreadConstraints"] = [
            {"maxSkew": 1, "topologyKey": key, "whenUnsatisfiable": action, "labelSelector": {"matchLabels": labels}}
            for key, action in [(ZONE, "DoNotSchedule"), (HOSTNAME, "ScheduleAnyway")]]
    elif sort == 3:
        spec["nodeSelector"] = {"disk": "ssd"}
    elif sort == 4:
        spec["containers"][0]["ports"] = [{"containerPort": 80, "hostPort": 8000 + number // 96}]
    elif sort == 5:
        spec["tolerations"] = [{"key": TAINT["key"], "operator": "Exists"}]
    elif sort == 6 and number % 32 == 6:
        spec["containers"][0]["resources"]["limits"] = {"example.com/card": "1"}
    return made


class Shadow(ClusterTest):
    def config(self, *profiles):
        file = self.folder / f"config-{len(list(self.folder.glob('config-*')))}.json"
        file.write_text(json.dumps({
            "apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration",
            "clientConnection": {"kubeconfig": str(self.scheduler_kubeconfig), "qps": QPS, "burst": 100},
            "leaderElection": {"leaderElect": False}, "podMaxBackoffSeconds": 10 if MEASURING else 1, "profiles": profiles}))
        return f"--config={file}"

    def start_shadow(self, *flags):
        """Returns once it has read the cluster."""
        command = [BERTH, "shadow", f"--kubeconfig={self.reader}", "--stock", *flags]
        process = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True))
        self.addCleanup(process.kill)
        self.assertRegex(process.stderr.readline(), r"berth: watching \d+ nodes")
        return process

    def stop(self, process, number=signal.SIGINT):
        """Its exit code and its output."""
        if MEASURING:
            status = Path(f"/proc/{process.pid}/status").read_text()
            print("\npeak memory", re.search(r"VmHWM:\s*(.*)", status)[1], file=sys.stderr)
        process.send_signal(number)
        output, notes = process.communicate(timeout=PATIENCE_SECONDS)
        if MEASURING:
            print(*(line for line in notes.splitlines() if not line.startswith("berth: ")), sep="\n", file=sys.stderr)
        return process.returncode, output

    def report(self, process):
        code, output = self.stop(process)
        found = json.loads(output)
        self.assertEqual(code, 1 if found["infeasible"] else 0)
        self.assertEqual(found["bindings"], sum(found[each] for each in ("agreed", "outscored", "infeasible", "unsure")))
        self.reports.append(found)
        if MEASURING:
            print(json.dumps({**found, "differences": len(found["differences"])}), file=sys.stderr)
        return found

    @contextlib.contextmanager
    def nodes_coming_and_going(self):
        """They are also tainted and relabelled. Their pods stay behind, as no controller runs."""
        stop = threading.Event()

        def churn():
            random, present = Random(1), []
            while not stop.wait(0.1):
                index = next(self.spot_numbers)
                present.append(f"spot-{index}")
                self.api.create(mixed_node(present[-1], index))
                self.api.patch("Node", random.choice(present), random.choice([
                    {"spec": {"taints": [TAINT]}}, {"spec": {"taints": None}}, {"metadata": {"labels": {"disk": None}}}]))
                if len(present) > 5:
                    self.api.delete("Node", present.pop(random.randrange(len(present))))

        with ThreadPoolExecutor() as pool:
            done = pool.submit(churn)
            try:
                yield
            finally:
                stop.set()
                done.result()

    def burst(self, prefix, scheduler):
        """The scheduler starts with most of them waiting. Returns once each is bound or refused."""
        def untried():
            pending = self.api.request("GET", path("Pod") + "?fieldSelector=spec.nodeName%3D")["items"]
            time.sleep(len(pending) / 1000)
            return [each for each in pending if not each["status"].get("conditions")]

        pods = [mixed_pod(prefix, number, scheduler) for number in range(PODS)]
        self.scheduler.end()
        self.api.create_all(pods[: PODS * 3 // 4])
        with self.nodes_coming_and_going():
            self.scheduler = self.start_kube_scheduler(self.its_config)
            self.api.create_all(pods[PODS * 3 // 4 :])
            wait_until("every pod has been tried", lambda: not untried(), PATIENCE_SECONDS + PODS / 20)

    def allow(self, resources, verbs):
        self.api.create(make("ClusterRole", verbs[0], rules=[{"apiGroups": ["*"], "resources": resources, "verbs": verbs}]))
        self.api.create(make("ClusterRoleBinding", verbs[0], roleRef={"kind": "ClusterRole", "name": verbs[0]},
                             subjects=[{"kind": "User", "name": "reader"}]))
        self.api.wait_allowed("reader", verbs[0], "pods")

    def test_beside_kube_scheduler(self):
        self.reader, self.reports, self.spot_numbers = self.plane.kubeconfig("reader"), [], itertools.count()
        lacking = os.environ.get("BERTH_SHADOW_OFF", ",".join(FILTERS)).split(",")
        stock = self.config(profile("default-scheduler"), profile("lax"), profile("odd"), profile("thorough"))
        picky = {"name": "NodeAffinity", "args": {"addedAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {
            "nodeSelectorTerms": [{"matchExpressions": [{"key": "disk", "operator": "In", "values": ["ssd"]}]}]}}}}
        lax = {"schedulerName": "lax", "plugins": {"multiPoint": {"disabled": [{"name": each} for each in lacking]}}}
        self.api.create_all([mixed_node(f"n{index}", index) for index in range(NODES)])
        self.its_config = self.config(profile("default-scheduler"), lax, {"schedulerName": "odd", "pluginConfig": [picky]},
                                      {"schedulerName": "thorough", "percentageOfNodesToScore": 100})
        self.scheduler = self.start_kube_scheduler(self.its_config)

        with self.subTest("it names the rights that it lacks"):
            for verb in ("list", "watch"):
                done = subprocess.run([BERTH, "shadow", f"--kubeconfig={self.reader}"], capture_output=True, text=True, timeout=PATIENCE_SECONDS)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertRegex(done.stderr, rf"this user may not {verb} .*nodes, .*pods, replicasets.apps")
                self.allow(["*"], [verb])
        self.wait_scheduler_knows_nodes()

        with self.subTest("a quiet cluster agrees, and a profile that berth does not know shows"):
            quiet, text, page = (self.start_shadow(stock, "--max-lag=1s", f"--output={each}") for each in ("json", "text", "html"))
            self.api.create(pod("picky", schedulerName="odd", nodeSelector={"disk": "hdd"}))
            self.wait_unschedulable("picky")
            for number in range(16):
                self.api.create(mixed_pod("quiet", number, "thorough"))
                self.wait_bound(f"quiet-{number}")
            fond = [{"weight": 1, "preference": {"matchExpressions": [{"key": "disk", "operator": "In", "values": ["hdd"]}]}}]
            self.api.create(pod("fond", schedulerName="odd", affinity={"nodeAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": fond}}))
            self.wait_bound("fond")
            found = self.report(quiet)
            self.assertEqual([(each["name"], each["verdict"]) for each in found["differences"]], [("picky", "leftPendingButFits"), ("fond", "outscored")])
            self.assertEqual((found["bindings"], found["agreed"]), (17, 16))
            code, shown = self.stop(text, signal.SIGTERM)
            self.assertEqual(code, 0)
            self.assertRegex(shown, r"default/fond went to n\d+, but n\d+ beats n\d+ by \d+: \+200 from NodeAffinity")
            self.assert_page_shows(self.stop(page)[1], "No broken rule was found in 17 bindings.", "default/picky", "default/fond")
        self.api.delete("Pod", "picky")

        with self.subTest("a burst breaks no rule"):
            shadow = self.start_shadow(stock, "--output=json")
            self.burst("good", "default-scheduler")
            found = self.report(shadow)
            self.assertEqual((found["brokenRules"], found["leftPendingButFits"]), ({}, 0), found["differences"][:5])
            self.assertGreater(found["bindings"], PODS * 0.9)

        with self.subTest("without its filters it breaks their rules"):
            shadow = self.start_shadow(stock, "--output=json")
            self.burst("bad", "lax")
            found = self.report(shadow)
            self.assertEqual(sorted(found["brokenRules"]), sorted(lacking))
            broken = [each for each in found["differences"] if each["verdict"] == "infeasible"]
            self.assertEqual({reason["plugin"] for each in broken for reason in each["bound"]["reasons"]}, set(lacking))
            for each in broken[:: len(broken) // 10 + 1]:
                self.assertEqual(self.node_of(each["name"]), each["node"])

        hold_to_schema("shadow", self.reports)
        self.assertEqual(unexercised("shadow", self.reports), [])

    def assert_page_shows(self, html, headline, *texts):
        with contextlib.closing(Browser()) as browser:
            browser.open(html)
            self.assertEqual((browser.problems, browser.texts("h1")), ([], [headline]))
            for text in texts:
                self.assertIn(text, browser.texts("main")[0])

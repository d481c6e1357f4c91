"""berth verify passes correct schedulers, fails broken ones, and says so when it cannot tell.

BERTH_VERIFY_RUNS=20 runs these at full size.
"""

import collections
import json
import time
import unittest
from xml.etree import ElementTree

from harness.churn import Churn
from harness.objects import node, pod
from harness.verifying import BERTH_ONLY, GATE, NODES, RUNS, VerifyTest, profile, reasons, results

DEFAULT_SCENARIOS = 16
EXTRAS = ("NodePreferAvoidPods", "NodeResourceLimits")
IN_CI = ("resource-limits", "taints", "scheduling-gates", "preferred-spread", "tolerated-taints", "limits-priority")


def figure(text):
    if RUNS > 1:
        print(f"\n{text}", flush=True)


class Verdicts(VerifyTest):
    def scenarios(self):
        """No configuration turns gangs off, so test_run_gangs.py has that one."""
        return [each for each in json.loads(self.run_verify("--list", "-o", "json").stdout)["scenarios"] if each["name"] != "gangs"]

    def start_broken(self, scenarios):
        """Returns each scenario's schedulers. A score plugin is also taken from the score point alone."""
        stock, ours, broken = [profile("default-scheduler")], [], {}
        for each in scenarios:
            name, plugin = each["name"], each["plugin"]
            scores = name.startswith(("preferred", "tolerated"))
            points = ["multiPoint", "score"] if scores else ["multiPoint"]
            on = tuple(extra for extra in EXTRAS if extra != plugin)
            mine = [profile(f"berth-{name}-{point.lower()}", on, {point: plugin}) for point in points]
            theirs = [profile(f"stock-{name}-{point.lower()}", off={point: plugin}) for point in points if each["default"]]
            stock, ours = stock + theirs, ours + mine
            broken[name] = [made["schedulerName"] for made in theirs + mine] + ([] if each["default"] else ["default-scheduler"])
        self.start_kube_scheduler(self.config(*stock))
        self.start_berth(self.config(profile("berth", EXTRAS), *ours), GATE)
        return broken

    def test_every_scenario_passes_on_both_schedulers(self):
        self.populate()
        self.start_kube_scheduler()
        with_extras = [self.config(profile("berth", EXTRAS)), GATE]
        self.start_berth(*with_extras)
        before = self.state()
        for name, flags, count in [("kube-scheduler", [], 0), ("berth", with_extras, len(BERTH_ONLY))]:
            seconds = []
            for _ in range(RUNS):
                started = time.monotonic()
                report = self.verify(*flags)
                seconds.append(time.monotonic() - started)
                self.assertEqual(list(results(report).values()), ["passed"] * (DEFAULT_SCENARIOS + count), reasons(report))
                self.assertEqual(self.state(), before)
            figure(f"{name}: {RUNS} runs passed, each in {min(seconds):.1f} to {max(seconds):.1f} s")
            for each in report["scenarios"][: DEFAULT_SCENARIOS + count]:
                self.assertTrue(all(each["evidence"][part] for part in ("nodes", "pods")), each)
            spread = next(each["evidence"] for each in report["scenarios"] if each["name"] == "preferred-spread")
            self.assertLess(spread["chance"], 0.001)
            self.assertIn("Scheduled", [event["reason"] for event in spread["events"]])
            used = [each for each in spread["nodes"] if each["side"]]
            shares = [(each["requested"]["cpu"] + each["added"]["cpu"]) / each["allocatable"]["cpu"] for each in used]
            self.assertAlmostEqual(*shares, delta=0.002)

    def test_a_scenario_fails_without_its_plugin(self):
        self.populate()
        broken = self.start_broken([each for each in self.scenarios() if RUNS > 1 or each["name"] in IN_CI])
        before = self.state()
        for name, schedulers in broken.items():
            for scheduler in schedulers:
                with self.subTest(scheduler):
                    report = self.verify(f"--scheduler-name={scheduler}", f"--only={name}")
                    self.assertEqual(results(report), {name: "failed"}, reasons(report))
        self.assertEqual(self.state(), before)
        figure(f"{len(broken)} scenarios against {sum(map(len, broken.values()))} schedulers without the plugin")

    def test_pods_and_taints_that_come_and_go_cause_no_wrong_verdict(self):
        self.populate()
        broken = self.start_broken([each for each in self.scenarios() if RUNS > 1 or each["name"] in IN_CI[:2]])
        runs = []  # each one's group, flags and right verdict
        for turn in range(max(RUNS // 4, 1)):
            runs.append(("kube-scheduler", [] if RUNS > 1 else [f"--only={','.join(IN_CI[:-1])}"], "passed"))
            if RUNS > 1:
                runs.append(("berth", [self.config(profile("berth", EXTRAS)), GATE], "passed"))
            for name, schedulers in broken.items():
                runs += [("broken", [f"--scheduler-name={each}", f"--only={name}"], "failed") for each in schedulers[turn : turn + 1]]
        before = self.state()
        tallies = collections.defaultdict(collections.Counter)
        with Churn(self.api, list(NODES), ["default-scheduler", "berth"]):
            for group, flags, verdict in runs:
                report = self.verify(*flags)
                self.assertLessEqual(set(results(report).values()), {verdict, "inconclusive"}, f"{flags}: {reasons(report)}")
                tallies[group].update(results(report).values())
                for each in report["scenarios"]:
                    if each["result"] == "inconclusive":
                        figure(f"{group}, {each['name']}: {each['reason']}")
        figure("\n".join(f"{group}: {dict(tally)}" for group, tally in tallies.items()))
        self.assertEqual(self.state(), before)
        for tally in tallies.values() if RUNS > 1 else [sum(tallies.values(), collections.Counter())]:
            self.assertLessEqual(tally["inconclusive"], 0.2 * tally.total(), tallies)

    def test_the_resource_scenario_counts_each_pod_once_and_is_not_fooled_by_a_taint(self):
        self.api.create_all([node("busy", "3910m"), node("idle", "2"), node("elsewhere", labels={"pool": "other"})])
        self.api.create_all([pod(f"p{i}", f"{20 + i}m", f"{i + 1}Mi", nodeName="busy") for i in range(42)])
        self.api.create({**pod("done", "1", nodeName="busy"), "status": {"phase": "Succeeded"}})
        self.start_kube_scheduler()
        flags = ["--only=resource-limits", "--node-selector=!pool"]
        true_sum = {"cpu": sum(range(20, 62)), "memory": sum(range(1, 43)) << 20, "pods": 42}

        [found] = self.verify(*flags)["scenarios"]
        self.assertEqual(found["result"], "passed")
        nodes = {each["name"]: each for each in found["evidence"]["nodes"]}
        self.assertEqual((sorted(nodes), nodes["busy"]["requested"]), (["busy", "idle"], true_sum))
        self.assertEqual(nodes["busy"]["added"]["cpu"], (3910 - true_sum["cpu"]) * 70 // 100)
        extra = next(each for each in found["evidence"]["pods"] if each["role"] == "extra")
        self.assertIn("2 Insufficient cpu", extra["message"])
        self.assertEqual([each["reasons"][0]["message"] for each in extra["explanation"]], ["Insufficient cpu"] * 2)
        self.assertIn("1701m + 1546m of 3910m", self.run_verify("--yes", *flags).stdout)

        for name in nodes:
            self.api.patch("Node", name, {"spec": {"taints": [{"key": "stray", "effect": "NoSchedule"}]}})
        done = self.run_verify("--yes", "-o", "junit", *flags)
        case = ElementTree.fromstring(done.stdout).find(".//testcase")
        self.assertEqual(done.returncode, 2)
        self.assertRegex(case.find("skipped").get("message"), "^inconclusive: .*busy is tainted stray:NoSchedule")
        self.assertIn("1701m of 3910m", case.find("system-out").text)
        self.what_cannot_be_tested_is_inconclusive_and_says_why()

    def what_cannot_be_tested_is_inconclusive_and_says_why(self):
        report = self.verify("--scheduler-name=absent", "--timeout=1s")
        self.assertEqual(set(results(report).values()), {"inconclusive"})
        self.assertIn("no scheduler named absent", report["scenarios"][DEFAULT_SCENARIOS - 1]["reason"])
        report = self.verify("--only=taints,preferred-spread", "--node-selector=pool")
        self.assertEqual(results(report), {"taints": "passed", "preferred-spread": "inconclusive"})
        self.assertEqual(report["scenarios"][1]["reason"], "it needs 2 nodes, and only 1 is selected")
        self.assertIn("no node matches", self.run_verify("--yes", "--node-selector=a=b").stderr)


if __name__ == "__main__":
    unittest.main()

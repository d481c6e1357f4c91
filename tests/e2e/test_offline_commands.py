"""explain and simulate as a user runs them: files in; text, JSON and an exit code out."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import ROOT
from harness.case import BERTH, ClusterTest
from harness.objects import HOSTNAME, make, node, pod

EXAMPLE = str(ROOT / "examples/cluster.yaml")


def berth(*arguments, stdin=None, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run([BERTH, *arguments], input=stdin, text=True, cwd=ROOT, timeout=60, **options)


def answer(command, objects, *flags):
    """The exit code, and the JSON's pods by name, for a cluster on standard input."""
    done = berth(command, "-c", "-", "-o", "json", *flags, stdin="\n".join(map(json.dumps, objects)))
    return done.returncode, {each["name"]: each for each in json.loads(done.stdout)["pods"]}


class Simulate(unittest.TestCase):
    def test_room_goes_to_the_highest_priority_and_then_to_the_oldest(self):
        pods = [pod(name, "2", priority=priority) for name, priority in (("young", 0), ("old", 0), ("urgent", 9))]
        for each, year in zip(pods, (2026, 2025, 2026)):
            each["metadata"]["creationTimestamp"] = f"{year}-01-01T00:00:00Z"
        code, pods = answer("simulate", [node("a"), *pods])
        self.assertEqual([(name, each["node"]) for name, each in pods.items()], [("urgent", "a"), ("old", "a"), ("young", None)])
        self.assertTrue(pods["young"]["message"].startswith("0/1 nodes are available: 1 Insufficient cpu."))
        self.assertEqual(code, 1)

    def test_a_pod_is_tried_again_once_the_pod_it_wants_to_join_is_placed(self):
        term = {"labelSelector": {"matchLabels": {"app": "db"}}, "topologyKey": HOSTNAME}
        web = pod("web", affinity={"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}})
        code, pods = answer("simulate", [node("a"), node("b"), web, pod("db", labels={"app": "db"})])
        self.assertEqual((code, list(pods)), (0, ["db", "web"]))
        self.assertEqual(pods["web"]["node"], pods["db"]["node"])

    def test_victims_are_named_with_the_budget_that_breaks_and_their_spare_room_is_used(self):
        budget = make("PodDisruptionBudget", "keep", spec={"selector": {"matchLabels": {"app": "db"}}})
        cluster = [node("a"), budget, pod("db", "4", labels={"app": "db"}, nodeName="a")]
        meek = pod("meek", "1", priority=9, preemptionPolicy="Never")
        code, pods = answer("simulate", [*cluster, meek, pod("urgent", "2", priority=5)])
        victim = {"namespace": "default", "name": "db", "priority": 0, "brokenBudgets": ["keep"]}
        self.assertEqual(pods["urgent"]["preemption"], {"node": "a", "victims": [victim]})
        self.assertEqual((code, pods["meek"]["node"]), (0, "a"))

    def test_a_budget_is_spent_by_one_preemption_and_broken_by_the_next(self):
        budget = make("PodDisruptionBudget", "keep", spec={"selector": {"matchLabels": {"app": "db"}}}, status={"disruptionsAllowed": 1})
        running = [pod(f"db-{name}", "4", labels={"app": "db"}, nodeName=name) for name in "ab"]
        _, pods = answer("simulate", [node("a"), node("b"), budget, *running, pod("one", "4", priority=5), pod("two", "4", priority=5)])
        self.assertEqual([each["preemption"]["victims"][0]["brokenBudgets"] for each in pods.values()], [[], ["keep"]])

    def test_a_new_pod_that_names_its_node_is_judged_by_the_kubelet_alone(self):
        cluster = [node("cordoned", unschedulable=True), node("full"), node("draining", taints=[{"key": "k", "effect": "NoExecute"}]),
                   pod("batch", "4", priority=-5, nodeName="full")]
        applied = [pod(name, "1", nodeName=name) for name in ("cordoned", "full", "draining")]
        for command in "simulate", "explain":
            with self.subTest(command), tempfile.NamedTemporaryFile("w") as file:
                print(*map(json.dumps, applied), file=file, flush=True)
                _, pods = answer(command, cluster, "-f", file.name)
                self.assertEqual({name: (each["node"], each.get("preemption")) for name, each in pods.items()},
                                 {"cordoned": ("cordoned", None), "full": (None, None), "draining": (None, None)})

    def test_a_misspelt_field_draws_a_warning(self):
        done = berth("simulate", "-c", EXAMPLE, "-f", "-", stdin=json.dumps(pod("web", nodeselector={"disk": "ssd"})))
        self.assertRegex(done.stderr, "warning: .*nodeselector.*nodeSelector")

    def test_a_nominated_pod_keeps_its_room_from_an_older_one(self):
        nominee = pod("nominee", "3") | {"status": {"nominatedNodeName": "a"}}
        _, pods = answer("simulate", [node("a"), pod("older", "3"), nominee])
        self.assertEqual((pods["older"]["node"], pods["nominee"]["node"]), (None, "a"))

    def test_an_object_given_twice_counts_once(self):
        running, waiting = pod("running", "2", nodeName="a"), pod("waiting", "2")
        code, pods = answer("simulate", [node("a"), running, waiting] * 2)
        self.assertEqual((code, list(pods)), (0, ["waiting"]))

    def test_a_gated_pod_is_pending_and_another_schedulers_is_not_judged(self):
        objects = [node("a"), pod("gated", schedulingGates=[{"name": "quota"}]), pod("foreign", schedulerName="other")]
        done = berth("simulate", "-c", "-", stdin="\n".join(map(json.dumps, objects)))
        self.assertIn("waiting for scheduling gates: [quota]", done.stdout)
        self.assertIn("Pod/default/foreign: its schedulerName is other", done.stdout)
        self.assertEqual(done.returncode, 1)

    def test_pods_that_an_extender_has_a_say_in_are_named_and_its_password_is_not(self):
        extender = {"urlPrefix": "http://user:secret@127.0.0.1:1/", "filterVerb": "filter", "managedResources": [{"name": "x.io/gpu"}]}
        trainer = pod("trainer")
        trainer["spec"]["containers"][0]["resources"]["limits"] = {"x.io/gpu": "1"}
        with tempfile.NamedTemporaryFile("w") as config:
            json.dump({"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration", "extenders": [extender]}, config)
            config.flush()
            done = berth("simulate", "-c", "-", "--config", config.name, "-o", "json", stdin="\n".join(map(json.dumps, [node("a"), pod("web"), trainer])))
        self.assertEqual([each["subject"] for each in json.loads(done.stdout)["notJudged"]], ["Pod/default/trainer"])
        self.assertNotIn("secret", done.stdout + done.stderr)

    def test_the_seed_alone_decides_ties(self):
        objects = [*(node(f"n{i}") for i in range(20)), *(pod(f"p{i}") for i in range(10))]
        self.assertEqual(answer("simulate", objects), answer("simulate", objects, "--seed", "0"))
        self.assertNotEqual(answer("simulate", objects), answer("simulate", objects, "--seed", "1"))


class Explain(unittest.TestCase):
    def test_each_pod_is_judged_alone(self):
        code, pods = answer("explain", [node("a"), pod("one", "3"), pod("two", "3")])
        self.assertEqual((code, [each["node"] for each in pods.values()]), (0, ["a", "a"]))

    def test_a_bound_pod_is_judged_as_if_it_were_not_there(self):
        code, pods = answer("explain", [node("a"), node("b", cpu="1"), pod("big", "4", nodeName="a")], "big")
        fits, misses = pods["big"]["nodes"]
        self.assertEqual((code, pods["big"]["verdict"], pods["big"]["boundTo"]), (0, "schedulable", "a"))
        self.assertEqual(fits["total"], sum(fits["scores"].values()))
        self.assertEqual(misses["reasons"], [{"plugin": "NodeResourcesFit", "code": "InsufficientResource",
                                              "message": "Insufficient cpu", "detail": "needs 4 cpu; b has 1 of 1 free"}])

    def test_alike_nodes_are_grouped_with_the_nearest_miss_first(self):
        nodes = [node("cordoned", cpu="9", unschedulable=True), node("small", cpu="1"), node("near", cpu="4900m")]
        text = berth("explain", "-c", "-", stdin="\n".join(map(json.dumps, [*nodes, pod("big", "5")]))).stdout
        self.assertRegex(text, r"near \(and likewise small\)\n +- needs 5 cpu; near has 4900m of 4900m free.*\n +cordoned\n")

    def test_a_name_cannot_command_the_terminal(self):
        text = berth("explain", "-c", "-", stdin=json.dumps(node("a\x1b[2J\nb")) + json.dumps(pod("web"))).stdout
        self.assertIn(r"a\x1b[2J\x0ab", text)
        self.assertNotIn("\x1b", text)


class NoAnswer(unittest.TestCase):
    def refusal(self, *arguments, **options):
        done = berth(*arguments, **options)
        self.assertEqual((done.returncode, done.stdout or ""), (2, ""))
        return done.stderr

    def test_bad_input_is_named_by_file_line_and_cause(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "node.yaml")
            path.write_text("apiVersion: v1\nkind: Node\nmetadata: {name: a}\nstatus:\n  allocatable: {memory: 512mb}\n")
            self.assertIn(f'{path}:5: Node a: status.allocatable[memory]: "512mb" is not a quantity', self.refusal("simulate", "-c", folder))

    def test_an_empty_apply_cannot_pass(self):
        self.assertIn("no objects", self.refusal("simulate", "-c", EXAMPLE, "-f", "-", stdin="# nothing\n"))

    def test_an_empty_cluster_file_cannot_pass(self):
        self.assertIn("holds no objects", self.refusal("explain", "-c", "-", stdin=""))

    def test_a_named_pod_of_another_scheduler_gets_no_answer(self):
        cluster = json.dumps(node("a")) + json.dumps(pod("web", schedulerName="other"))
        self.assertIn("its schedulerName is other", self.refusal("explain", "-c", "-", "web", stdin=cluster))

    def test_a_switch_takes_only_true_or_false(self):
        self.assertIn("--leader-elect takes true or false", self.refusal("run", "--leader-elect=maybe"))

    def test_an_extender_that_run_could_not_open_fails_the_check(self):
        extender = {"urlPrefix": "https://127.0.0.1:1", "filterVerb": "filter", "tlsConfig": {"caFile": "missing.crt"}}
        config = {"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration", "extenders": [extender]}
        self.assertIn("missing.crt", self.refusal("config", "check", "-", stdin=json.dumps(config)))

    def test_slips_get_a_suggestion(self):
        self.assertIn('did you mean "simulate"?', self.refusal("simulat"))
        self.assertIn('did you mean "--seed"?', self.refusal("simulate", "--sed=1"))
        self.assertIn('did you mean "web-3"?', self.refusal("explain", "-c", EXAMPLE, "-n", "shop", "web3"))

    def test_a_full_disk_is_no_answer(self):
        with open("/dev/full", "w") as full:
            self.assertIn("No space left", self.refusal("explain", "-c", EXAMPLE, stdout=full))


class LiveCluster(ClusterTest):
    def test_without_a_file_the_kubeconfigs_cluster_is_read_and_left_alone(self):
        for each in node("a"), pod("running", "3", nodeName="a"), pod("big", "2"), pod("small", "1"):
            self.api.create(each)
        before = self.api.items("Pod")
        done = berth("simulate", "--kubeconfig", str(self.plane.kubeconfig()), "-o", "json")
        self.assertEqual({each["name"]: each["node"] for each in json.loads(done.stdout)["pods"]}, {"big": None, "small": "a"})
        self.assertEqual(self.api.items("Pod"), before)

"""The offline commands on clusters with ResourceClaims."""

import gzip
import json
import unittest

from gpus import DRIVER, GPU_CLASS, claim_of, from_template, gpu_node, gpu_template
from offline import ROOT, answer, berth, deployment, node, pod, quota, run, with_pods

TWO_NODES = [GPU_CLASS, *gpu_node("a", 2), *gpu_node("b", 2)]
QUOTA_KEY = "gpu.deviceclass.resource.k8s.io/devices"
ATTRIBUTES = f"device.attributes['{DRIVER}']"


def trainer(replicas, template="one", name="train", **spec):
    return deployment(name, "1", replicas, **from_template(template), **spec)


def running(nodes, **spec):
    """The Deployment train, with a pod and a GPU on each node, and its template."""
    owner, *pods = with_pods(trainer(len(nodes), **spec), nodes)
    return [gpu_template("one"), owner, *pods, *(claim_of(each, nodes[:index].count(nodes[index])) for index, each in enumerate(pods))]


def summaries(workload):
    return [fix["summary"] for fix in workload["fixes"]]


class Devices(unittest.TestCase):
    def test_recorded_pods_get_kube_schedulers_nodes_and_messages(self):
        folders = sorted((ROOT / "tests/recordings").glob("devices-*"))
        self.assertTrue(folders)
        for folder in folders:
            flags = (folder / "flags").read_text().split() if (folder / "flags").exists() else []
            done = berth("explain", "--stock", "--no-fixes", "-c", f"{folder}/cluster.json.gz", "-f", f"{folder}/pods.json.gz", *flags, "-o", "json")
            answers = {each["name"]: each for each in json.loads(done.stdout)["pods"]}
            for recorded in json.loads(gzip.decompress((folder / "expected.json.gz").read_bytes()))["pods"]:
                with self.subTest(folder=folder.name, pod=recorded["name"]):
                    got = answers[recorded["name"]]
                    self.assertEqual(got["message"], recorded.get("message"))
                    if "error" not in recorded:
                        self.assertEqual([each["name"] for each in got["nodes"] if each["feasible"]], recorded["feasible"])

    def test_each_replica_gets_a_claim_of_its_own_wherever_the_template_stands(self):
        for applied in [gpu_template("one"), trainer(5)], [trainer(5), gpu_template("one")]:
            workload = answer("check", TWO_NODES, applied)["workloads"][0]
            self.assertEqual((workload["nodes"], workload["pending"]), ({"a": 2, "b": 2}, 1))
        placed = answer("simulate", TWO_NODES, [gpu_template("one"), trainer(4)])["pods"]
        self.assertEqual(len({(each["devices"][0]["pool"], each["devices"][0]["device"]) for each in placed}), 4)

    def test_a_rollout_takes_the_devices_that_old_pods_give_up(self):
        cluster, new = [*TWO_NODES, *running(["a", "a", "b", "b"])], trainer(4, image="app:2")
        self.assertEqual(answer("check", cluster, [new])["workloads"][0]["scheduled"], 4)
        new["spec"]["strategy"] = {"rollingUpdate": {"maxUnavailable": 0}}
        self.assertEqual(answer("check", cluster, [new])["exit"], 1)

    def test_a_shared_claim_keeps_its_device_through_a_rollout(self):
        shared = {"resourceClaims": [{"name": "main", "resourceClaimName": "web-abc-0-main"}]}
        owner, old = with_pods(deployment("web", "1", **shared), ["b"])
        new = deployment("web", "1", 3, image="app:2", **shared)
        new["spec"]["strategy"] = {"rollingUpdate": {"maxSurge": 1, "maxUnavailable": 0}}
        self.assertEqual(answer("check", [*TWO_NODES, owner, old, claim_of(old, 1)], [new])["workloads"][0]["nodes"], {"b": 3})

    def test_claims_are_charged_to_the_quota(self):
        cluster = [*TWO_NODES, *running(["a"]), quota({QUOTA_KEY: "3"})]
        workload = answer("check", cluster, [trainer(3, name="more")])["workloads"][0]
        self.assertEqual((workload["scheduled"], workload["pending"], workload["rejected"]), (2, 1, 0))
        self.assertIn(f"exceeded quota: budget, requested: {QUOTA_KEY}=1, used: {QUOTA_KEY}=3", workload["pendingMessage"])
        self.assertIn(f"in ResourceQuota budget, raise {QUOTA_KEY} to 4", summaries(workload))
        self.assertEqual(answer("capacity", cluster, [trainer(1, name="more")])["copies"], 2)
        self.assertEqual(answer("check", cluster, [trainer(2, image="app:2")])["workloads"][0]["scheduled"], 2)

    def test_fixes_change_the_template(self):
        def fixes(*request):
            return answer("explain", TWO_NODES, [gpu_template("t", *request), pod("p", **from_template("t"))])["pods"][0]["fixes"]

        self.assertEqual([(fix["target"]["kind"], fix["patch"]) for fix in fixes(5)],
                         [("ResourceClaimTemplate", [{"op": "replace", "path": "/spec/spec/devices/requests/0/exactly/count", "value": 2}])])
        self.assertEqual([fix["summary"] for fix in fixes(1, "true", f"{ATTRIBUTES}.index > 7")], ["in ResourceClaimTemplate t, drop selector #1 of request gpu"])
        bare = gpu_node("c", 1)
        del bare[1]["spec"]["devices"][0]["attributes"]
        workload = answer("check", [*TWO_NODES, *bare], [gpu_template("one", 1, f"{ATTRIBUTES}.index > 0"), trainer(1)])["workloads"][0]
        self.assertIn("no such key: index", workload["pendingMessage"])
        self.assertEqual(workload["fixes"][0]["patch"][0]["value"], f"has({ATTRIBUTES}.index) && ({ATTRIBUTES}.index > 0)")

    def test_the_api_server_refuses_a_changed_template_and_admin_access_without_the_label(self):
        self.assertIn("field is immutable", run("check", [*TWO_NODES, gpu_template("one")], [gpu_template("one", 2)]).stdout)
        self.assertEqual(run("check", [*TWO_NODES, gpu_template("one")], [gpu_template("one")]).returncode, 0)
        self.assertIn("admin-access", run("check", TWO_NODES, [gpu_template("one", adminAccess=True)]).stdout)

    def test_an_invalid_claim_is_refused_in_the_api_servers_words(self):
        def exactly(**fields):
            return {"name": "g", "exactly": {"deviceClassName": "gpu", **fields}}

        def first_of(*names):
            return {"name": "g", "firstAvailable": [{"name": each, "deviceClassName": "gpu"} for each in names]}

        def check(requests, **more):
            template = gpu_template("t")
            template["spec"]["spec"]["devices"] = {"requests": requests, **more}
            return [each["rejectedMessage"] for each in answer("check", TWO_NODES, [template])["rejectedObjects"]]

        for refusals, fault in [
                (check([exactly(), exactly()]), 'requests[1].name: Duplicate value: "g"'),
                (check([{**exactly(), "name": "G_1"}]), 'requests[0].name: Invalid value: "G_1": a lowercase RFC 1123 label'),
                (check([{"name": "g"}]), "requests[0]: Required value: exactly one of `exactly` or `firstAvailable` is required"),
                (check([{**exactly(), **first_of("a")}]), "requests[0]: Invalid value: null: exactly one of"),
                (check([first_of(*"abcdefghi")]), "requests[0].firstAvailable: Too many: 9: must have at most 8 items"),
                (check([exactly(deviceClassName="")]), "requests[0].exactly.deviceClassName: Required value"),
                (check([exactly(allocationMode="All", count=2)]), "requests[0].exactly.count: Invalid value: 2: must not be specified"),
                (check([exactly(selectors=[{}])]), "requests[0].exactly.selectors[0].cel: Required value"),
                (check([exactly(selectors=[{"cel": {"expression": "a(("}}])]),
                 'requests[0].exactly.selectors[0].cel.expression: Invalid value: "a((": compilation failed'),
                (check([exactly()], constraints=[{}]), "constraints[0].matchAttribute: Required value"),
                (check([exactly()], constraints=[{"matchAttribute": "numa"}]), 'constraints[0].matchAttribute: Invalid value: "numa": must include a domain'),
                (check([exactly()], constraints=[{"requests": ["g/a"], "matchAttribute": "x/y"}]),
                 'constraints[0].requests[0]: Invalid value: "g/a": must be the name of a request'),
                (check([exactly()], config=[{}]), "config[0].opaque: Required value")]:
            with self.subTest(fault=fault):
                self.assertIn("spec.spec.devices." + fault, "".join(refusals))
        self.assertEqual(check([first_of("a", "b")], constraints=[{"requests": ["g", "g/b"], "matchAttribute": "x/y"}]), [])

    def test_a_real_gate_is_not_taken_for_a_misspelling_of_another(self):
        self.assertEqual(run("simulate", TWO_NODES, None, "--feature-gates=DRADeviceTaintRules=true").returncode, 0)
        self.assertIn("berth lacks", run("simulate", TWO_NODES, None, "--feature-gates=DRAControlPlaneController=true").stderr)

    def test_a_pod_that_names_its_node_gets_no_devices(self):
        result = answer("simulate", TWO_NODES, [gpu_template("one"), pod("p", nodeName="a", **from_template("one"))])
        self.assertIn("only a scheduler allocates devices", result["pods"][0]["message"])

    def test_a_bound_pod_is_explained_as_if_its_devices_were_free(self):
        explained = answer("explain", [*TWO_NODES, *running(["a", "a", "b", "b"])], None, "train-abc-0")["pods"][0]
        self.assertEqual((explained["node"], explained["devices"][0]["device"]), ("a", "gpu-0"))

    def test_drained_pods_get_new_devices_also_on_new_nodes(self):
        cluster = [*TWO_NODES, *running(["a", "a", "b"])]
        self.assertCountEqual([each["node"] for each in answer("simulate", cluster, None, "--drain=a")["pods"]], ["b", None])
        moved = answer("simulate", cluster, None, "--drain=a", "--add-nodes=b=1")["pods"]
        self.assertEqual([each["devices"][0]["pool"] for each in moved], [each["node"] for each in moved])

    def test_a_pod_preempts_for_a_device_unless_stock(self):
        urgent = pod("urgent", priority=10, **from_template("one"))
        urgent["metadata"]["uid"] = "u"
        cluster = [*TWO_NODES, *running(["a", "a", "b", "b"]), urgent]
        self.assertEqual(len(answer("simulate", cluster, None)["pods"][0]["preemption"]["victims"]), 1)
        self.assertIsNone(answer("simulate", cluster, None, "--stock")["pods"][0]["node"])

    def test_small_pods_leave_whole_nodes_for_large_ones(self):
        cluster = [GPU_CLASS, *(each for index in range(100) for each in gpu_node(f"n{index}", 8))]
        applied = [gpu_template("one"), gpu_template("eight", 8), trainer(400), trainer(60, "eight", "large")]
        placed = answer("simulate", cluster, applied)["pods"]
        self.assertEqual(sum(each["name"].startswith("large") and bool(each["node"]) for each in placed), 50)

    def test_audit_counts_devices_and_extended_resources(self):
        plugged = node("c")
        plugged["status"]["allocatable"]["example.com/gpu"] = "4"
        cluster = [*TWO_NODES, plugged, *running(["a"])]
        total = answer("audit", cluster, None)["total"]
        self.assertEqual((total["requested"][f"{DRIVER}/devices"], total["allocatable"][f"{DRIVER}/devices"]), (1, 4))
        self.assertRegex(run("audit", cluster, None).stdout, r"(?m)example.com/gpu +gpu.example.com/devices\n^a .* - +1 of 2$")

    def test_an_input_without_devices_does_not_fail_a_pod_for_them(self):
        result = answer("check", [node("a")], [gpu_template("one"), trainer(1)])
        self.assertEqual(result["workloads"][0]["scheduled"], 1)
        self.assertIn("ResourceSlice", [each["subject"] for each in result["notJudged"]])
        self.assertEqual(answer("check", [node("a"), GPU_CLASS], [gpu_template("one"), trainer(1)])["workloads"][0]["pending"], 1)

    def test_fields_of_a_feature_that_is_off_are_listed(self):
        tainted = gpu_node("a", 1)
        tainted[1]["spec"]["devices"][0]["taints"] = [{"key": "broken", "effect": "NoSchedule"}]
        question = ("check", [GPU_CLASS, *tainted], [gpu_template("one"), trainer(1)])
        self.assertIn("DRADeviceTaints", [each["subject"] for each in answer(*question)["notJudged"]])
        self.assertEqual(answer(*question, "--feature-gates=DRADeviceTaints=true")["exit"], 1)

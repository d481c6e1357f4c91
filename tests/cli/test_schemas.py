"""Every -o json output fits its schema, and between them the outputs fill every field that it describes.

tests/e2e/test_json_schemas.py has those that need a cluster.
"""

import json
import tempfile
import unittest
from pathlib import Path

from gpus import GPU_CLASS, from_template, gpu_node, gpu_template
from offline import CASES, ROOT, berth, controlled, crowd, deployment, limit_range, make, node, pod, pod_spec, quota, run, with_pods, workload, zoned_nodes
from pools import answer_with, member, node_groups, pool, size
from schemas import hold_to_schema, undescribed, unexercised, violations
from test_gangs import gang, group, job, nodes, running
from test_what_if import budget, web

CLUSTER = ["-c", str(ROOT / "examples/cluster.yaml")]
SNAPSHOT = ["-c", str(ROOT / "examples/snapshot.json")]
PODS = ["-f", str(ROOT / "examples/pods.yaml")]
LOG = Path(__file__).with_name("decisions-v1.jsonl")
WITH_GPU = [GPU_CLASS, *gpu_node("a", 1)], [gpu_template("one"), pod("train", **from_template("one"))]
STALLED = {**deployment("web", "1"), "status": {"conditions": [{"type": "ReplicaFailure", "status": "True", "message": "denied"}]}}
# Its pool takes one of the two Pending pods.
GROWING = [member("n0"), node_groups(("general", 1, 2)), *with_pods(deployment("old", "3", 3), ["n0", None, None])]


def parsed(done):
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def of_files(*arguments):
    return parsed(berth(*arguments, "-o", "json"))


def of_objects(*arguments):
    return parsed(run(*arguments, "-o", "json"))


def of_case(name):
    return of_files("check", "-c", str(CASES / name / "cluster.yaml"), "-f", str(CASES / name / "apply.yaml"))


def claim(name, size):
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": size}}}
    return make("PersistentVolumeClaim", name, spec=spec)


class Schemas(unittest.TestCase):
    def fits(self, name, *outputs, unfilled=()):
        hold_to_schema(name, outputs)
        self.assertEqual(unexercised(name, outputs), list(unfilled))

    def test_a_further_field_is_allowed_to_users_but_not_to_these_tests(self):
        output = of_files("explain", *CLUSTER)
        output["pods"][0]["nodes"][0]["colour"] = "red"
        self.assertEqual(violations("explain", [output]), "")
        self.assertEqual(undescribed("explain", [output]), ["common.schema.json#/$defs/nodeVerdict/properties/colour"])

    def test_a_wrong_type_and_a_missing_field_are_refused(self):
        output = of_files("explain", *CLUSTER)
        output["pods"][0]["nodes"][0]["feasible"] = "yes"
        del output["notJudged"]
        self.assertRegex(violations("explain", [output]), r"(?s)'notJudged' is a required.*'yes' is not of type 'boolean'")

    def test_check(self):
        cases = ["preemption-with-pdb", "quota-exhausted-part-way", "rollout-blocked-by-anti-affinity", "unchanged-and-scaled"]
        refused = [claim("data", "2Gi"), deployment("web", replicsa=2), make("Rollout", "api", apiVersion="example.com/v1")]
        before, after = (workload("StatefulSet", "db", pod_spec(cpu)) for cpu in ("9", "1"))
        settings = self.enterContext(tempfile.NamedTemporaryFile("w"))
        print("{apiVersion: berth/v1, kind: Settings, trust: [{subject: Gadget/shop/gone}]}", file=settings, flush=True)
        operated = of_objects("check", [node("a")], [make("Alertmanager", "main", apiVersion="monitoring.coreos.com/v1")], "--settings", settings.name)
        grown = of_objects("check", GROWING[:2], [deployment("web", "3", 3)])
        ganged = of_objects("check", nodes(1), [job("train", 2), group("train", 2)])
        self.fits("check", operated, grown, ganged, *map(of_case, cases), of_objects("check", [node("a"), quota({"requests.storage": "1Gi"})], refused),
                  of_objects("check", [node("a"), *with_pods(before, [None])], [after]),
                  of_objects("check", [node("a"), STALLED, pod("low", "4", nodeName="a", priority=-1)], [deployment("web", "1")]))

    def test_explain_and_the_parts_that_others_share(self):
        outputs = [
            of_files("explain", *CLUSTER),
            of_files("explain", *CLUSTER, *PODS),
            of_objects("explain", *WITH_GPU),
            of_objects("explain", [*nodes(2), pod("old", "1", nodeName="n0"), *gang("job", [4, 4])], None),
            of_objects("explain", GROWING, [pod("fits", "3"), pod("large", "9")]),
            of_objects("explain", [node("a"), pod("web", nodeName="a")], None, "web"),
            of_objects("explain", [node("a"), limit_range(max={"cpu": "1"})], [pod("big", "2"), pod("small"), pod("theirs", schedulerName="x")]),
            of_objects("explain", [node("a"), STALLED, quota({"pods": "0"})], None),
            of_objects("explain", [node("a"), *with_pods(workload("StatefulSet", "db", pod_spec("9")), [None])], None),
            of_files("explain", *CLUSTER, f"--decision-log={LOG}", "shop/db-0", "shop/web-1"),
        ]
        self.fits("explain", *outputs)
        self.assertEqual(unexercised("explain", outputs, "common"), [])

    def test_the_decision_log(self):
        names = {json.loads(line)["name"] for line in LOG.read_text().splitlines()}
        histories = of_objects("explain", [node("a")], None, f"--decision-log={LOG}", *names)["history"]
        self.fits("decision", *(record for each in histories for record in each["decisions"]))

    def test_simulate(self):
        volume = make("PersistentVolume", "disk", spec={"local": {"path": "/disk"}, "nodeAffinity": {"required": {"nodeSelectorTerms": [
            {"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "In", "values": ["n0"]}]}]}}})
        bound = claim("data", "1Gi")
        bound["spec"]["volumeName"] = "disk"
        user = pod("db", nodeName="n0", volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}])
        train, *members = running("train", ["n0", "n1"])
        self.fits(
            "simulate",
            of_files("simulate", *CLUSTER, *PODS),
            of_objects("simulate", *WITH_GPU),
            of_objects("simulate", GROWING, None),
            of_files("simulate", *SNAPSHOT, "--roll=node-a"),
            of_objects("simulate", [*nodes(1), *web(["n0"]), budget(minAvailable=1)], None, "--roll=n0"),
            of_objects("simulate", [*nodes(2), train, *controlled(members)], None, "--roll=n0"),
            of_files("simulate", *SNAPSHOT, "--drain=node-a"),
            of_files("simulate", *SNAPSHOT, "--scale=deploy/shop/web=1", "--add-nodes=node-a=1"),
            of_objects("simulate", [*zoned_nodes(2, 2), volume, bound, user], None, "--lose=n0"),
        )

    def test_capacity(self):
        pair = [deployment("web", "1"), deployment("db", "1500m")]
        self.fits(
            "capacity",
            of_files("capacity", *SNAPSHOT, "-f", str(ROOT / "examples/web.yaml")),
            of_objects("capacity", [node("a"), node("b", cpu="3")], pair),
            of_objects("capacity", GROWING[:2], pair[:1]),
            of_objects("capacity", [node("a"), quota({"pods": "2"})], pair[:1]),
        )

    def test_audit(self):
        pile = of_objects("audit", [*(node(f"n{i}") for i in range(3)), *crowd("n0", 60), *with_pods(deployment("web"), ["n0"])], None)
        zones = of_objects("audit", [member("n0"), member("n1", zone="b"), *with_pods(deployment("web", "3", 2), ["n0", "n1"])], None)
        self.fits("audit", of_files("audit", *CLUSTER), pile, zones, of_objects("audit", GROWING, None), unfilled=["name"])  # the total has none

    def test_plan(self):
        cluster = [member("n0"), member("n1"), pod("bare", nodeName="n0")]
        applied = [deployment("small", "1", 4), deployment("large", "4"), deployment("huge", "9")]
        priced = [pool(zones=["a", "b"], types=[size(4, 2)])]
        outputs = [answer_with(priced, "plan", cluster, applied, *flags) for flags in ([], ["--survive=zone"])]
        self.fits("plan", *({key: value for key, value in each.items() if key != "exit"} for each in outputs), of_objects("plan", cluster, None))

    def test_config_show(self):
        tls = {"insecure": True, "serverName": "x", "certFile": "c", "keyFile": "k"}
        verbs = {f"{verb}Verb": verb for verb in ("filter", "prioritize", "preempt", "bind")}
        config = {
            "apiVersion": "kubescheduler.config.k8s.io/v1",
            "kind": "KubeSchedulerConfiguration",
            "clientConnection": {"kubeconfig": "admin.conf", "acceptContentTypes": "application/json", "qps": 1.5, "burst": 2},
            "delayCacheUntilActive": True,
            "extenders": [
                {"urlPrefix": "https://127.0.0.1:1", **verbs, "weight": 2, "enableHTTPS": True, "tlsConfig": tls, "nodeCacheCapable": True,
                 "ignorable": True, "managedResources": [{"name": "example.com/gpu", "ignoredByScheduler": True}]},
                {"urlPrefix": "https://127.0.0.1:2", "filterVerb": "filter", "tlsConfig": {"caFile": "a", "caData": "YQ==", "certData": "Yw=="}},
            ],
        }
        policy = {"apiVersion": "v1", "kind": "Policy", "priorities": [{"name": "LeastRequestedPriority", "weight": 2}]}
        outputs = []
        for each in config, policy:
            with tempfile.NamedTemporaryFile("w") as file:
                json.dump(each, file)
                file.flush()
                outputs.append(of_files("config", "show", file.name, "--feature-gates=ResourceLimitsPriorityFunction=true"))
        self.fits("config-show", *outputs)

    def test_snapshot(self):
        live_only = ["namespace", "readInNamespace"]
        policy = {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingAdmissionPolicy", "metadata": {"name": "owned"},
                  "spec": {"validations": [{"expression": "'owner' in namespaceObject.metadata.annotations"}]}}
        self.fits("snapshot", of_files("snapshot", *CLUSTER), of_files("snapshot", *SNAPSHOT, "--kubernetes-version=1.36"),
                  of_files("snapshot", "-c", str(ROOT / "examples/cluster-info-dump.txt")),
                  parsed(run("snapshot", [policy], None)), unfilled=live_only)

    def test_the_list_of_scenarios_and_the_version(self):
        self.fits("verify-list", of_files("verify", "--list"))
        self.fits("version", of_files("version"))

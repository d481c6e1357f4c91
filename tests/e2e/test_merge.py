"""berth merges a manifest with the stored object as the real `kubectl apply` does, over random edits."""

import copy
import json
import os
import random
import subprocess

from harness.case import BERTH, ClusterTest
from harness.objects import make, node
from harness.tools import output_of, run_tool

SEEDS = int(os.environ.get("BERTH_PROPERTY_SEEDS", "60"))
SECRET = "hunter2"


def some(rng, names):
    return rng.sample(names, rng.randint(0, len(names)))


def random_container(rng, name):
    container = {"name": name, "image": rng.choice(["app:1", "app:1", "app:2"])}
    optional = {
        "env": [{"name": key, "value": SECRET + rng.choice("aab")} for key in some(rng, ["A", "B", "C"])],
        "ports": [{"containerPort": port} for port in some(rng, [80, 443])],
        "args": some(rng, ["-v", "-q"]),
        "resources": {"requests": {key: rng.choice(["1m", "2m"] if key == "cpu" else ["1Mi"]) for key in some(rng, ["cpu", "memory"])}},
    }
    return container | {key: optional[key] for key in some(rng, list(optional))}


def random_spec(rng):
    pod = {"containers": [random_container(rng, name) for name in rng.sample(["a", "b", "c"], rng.randint(1, 3))]}
    optional = {
        "nodeSelector": {key: "x" for key in some(rng, ["disk", "zone"])},
        "tolerations": [{"key": key, "operator": "Exists"} for key in some(rng, ["gpu", "spot"])],
        "imagePullSecrets": [{"name": name} for name in some(rng, ["one", "two", "three"])],
        "volumes": [{"name": name, "configMap": {"name": rng.choice("xy")}} for name in some(rng, ["u", "v"])],
    }
    pod |= {key: optional[key] for key in some(rng, list(optional))}
    metadata = {"labels": {key: rng.choice("12") for key in some(rng, ["tier", "team"])}}
    return {"template": {"metadata": metadata, "spec": pod}} | ({"replicas": rng.randint(1, 3)} if rng.random() < 0.6 else {})


def edited(rng, old, new, chance):
    """old, with some parts of new."""
    if rng.random() < chance or type(old) is not type(new) or not isinstance(old, (dict, list)):
        return copy.deepcopy(new if rng.random() < 0.5 else old)
    if isinstance(old, list):
        named = {each.get("name"): each for each in new if isinstance(each, dict)}
        return [edited(rng, each, named[each["name"]], chance) if "image" in each and each["name"] in named else each for each in old]
    keys = [key for key in {**old, **new} if (key in old and key in new) or (key in old) != (rng.random() < chance)]
    return {key: edited(rng, old[key], new[key], chance) if key in old and key in new else {**old, **new}[key] for key in keys}


def deployment(name, spec, version):
    spec = copy.deepcopy(spec)
    spec["template"]["metadata"]["labels"]["app"] = name
    return make("Deployment", name, {f"v{version}": "given"}, spec=spec | {"selector": {"matchLabels": {"app": name}}})


def witnesses(after):
    """A ReplicaSet with the real result's template, and its pod, which counts only if berth's template is the same."""
    name, template = after["metadata"]["name"], after["spec"]["template"]
    labels = template["metadata"]["labels"] | {"pod-template-hash": "real"}
    owned = [make("ReplicaSet", f"{name}-real", labels, spec={"template": template | {"metadata": {"labels": labels}}}),
             make("Pod", f"{name}-real-0", labels, spec={"nodeName": "a", "containers": [{"name": "a", "image": "app"}]})]
    for each, kind, owner in zip(owned, ("Deployment", "ReplicaSet"), (name, f"{name}-real")):
        each["metadata"]["ownerReferences"] = [{"apiVersion": "apps/v1", "kind": kind, "name": owner, "controller": True}]
    return owned


def as_list(objects):
    return json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})


class Merge(ClusterTest):
    def check(self, flags, *source):
        done = subprocess.run([BERTH, "check", *source, "-f", self.folder / "new.json", *flags, "--no-fixes", "-o", "json"], capture_output=True, text=True)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        self.assertNotIn(SECRET, done.stdout + done.stderr)
        return json.loads(done.stdout)

    def compare(self, first, second):
        """The flags of the first apply and of the second. Between them another writer changes each object."""
        admin = self.plane.kubeconfig()
        rngs = {f"app-{seed}": random.Random(f"{first}{second}{seed}") for seed in range(SEEDS)}
        old = {name: random_spec(rng) for name, rng in rngs.items()}
        output_of("kubectl", admin, "apply", *first, "-f", "-", stdin=as_list([deployment(name, old[name], 1) for name in old]))
        for stored in self.api.items("Deployment"):
            name = stored["metadata"]["name"]
            theirs = deployment(name, edited(rngs[name], old[name], random_spec(rngs[name]), 0.15), 1)["spec"]
            self.api.request("PUT", f"/apis/apps/v1/namespaces/default/deployments/{name}?fieldManager=other", stored | {"spec": stored["spec"] | theirs})
        new = [deployment(name, edited(rng, old[name], random_spec(rng), rng.choice([0.1, 0.3])) if rng.random() < 0.8 else old[name], 2)
               for name, rng in rngs.items()]
        (self.folder / "new.json").write_text(as_list(new))

        before = self.api.items("Deployment")
        live = self.check(second, f"--kubeconfig={admin}")
        subprocess.run([BERTH, "snapshot", f"--kubeconfig={admin}", self.folder / "snapshot.json"], check=True)
        self.assertNotIn(SECRET, (self.folder / "snapshot.json").read_text())
        saved = self.check(second, "-c", self.folder / "snapshot.json")
        real = run_tool("kubectl", admin, "apply", *second, "-f", str(self.folder / "new.json"))
        after = {each["metadata"]["name"]: each for each in self.api.items("Deployment")}
        (self.folder / "cluster.json").write_text(as_list([node("a", unschedulable=True), *before, *(part for each in after.values() for part in witnesses(each))]))
        dumped = self.check(second, "-c", self.folder / "cluster.json")

        templates = {each["metadata"]["name"]: each["spec"]["template"] for each in before}
        unsure = {each["subject"].rpartition("/")[2] for each in saved["notJudged"] if "another manager" in each["reason"]}
        refused = 0
        for from_live, from_snapshot, got in zip(live["workloads"], saved["workloads"], dumped["workloads"], strict=True):
            name = got["name"]
            with self.subTest(name, given=json.dumps(new[int(name[4:])]["spec"]), stored=json.dumps(templates[name]), real=json.dumps(after[name]["spec"])):
                self.assertEqual(from_live["rejectedMessage"], got["rejectedMessage"])
                if "v2" not in after[name]["metadata"]["labels"]:
                    refused += 1
                    self.assertIn(f"{got['rejectedMessage']}\n", real.stderr)
                    self.assertTrue(from_snapshot["verdict"] == "rejected" or name in unsure)
                    continue
                self.assertEqual((got["rejectedMessage"], got["replicas"], got["scheduled"]), (None, after[name]["spec"]["replicas"], 1))
                self.assertEqual((from_snapshot["rejectedMessage"], from_snapshot["replicas"]), (None, got["replicas"]))
                rolls = after[name]["spec"]["template"] != templates[name]
                self.assertEqual(from_live["change"] == "updated", rolls)
                self.assertTrue(from_snapshot["change"] == "updated" or not rolls)
        return refused

    def test_client_side(self):
        self.assertEqual(self.compare([], []), 0)

    def test_server_side(self):
        self.assertIn(self.compare(["--server-side"], ["--server-side"]), range(1, SEEDS))

    def test_server_side_by_force(self):
        self.assertEqual(self.compare(["--server-side"], ["--server-side", "--force-conflicts"]), 0)

    def test_server_side_after_client_side(self):
        self.assertIn(self.compare([], ["--server-side"]), range(1, SEEDS))

    def test_an_object_that_exists_does_not_count_in_a_quota_again(self):
        self.api.create(make("ConfigMap", "old"))
        self.api.create(make("ResourceQuota", "budget", spec={"hard": {"configmaps": "1"}}))
        self.api.patch("ResourceQuota", "budget/status", {"status": {"hard": {"configmaps": "1"}, "used": {"configmaps": "1"}}})
        (self.folder / "new.json").write_text(as_list([make("ConfigMap", "old"), make("ConfigMap", "new")]))
        self.assertEqual([each["name"] for each in self.check([], f"--kubeconfig={self.plane.kubeconfig()}")["rejectedObjects"]], ["new"])

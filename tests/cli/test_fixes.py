"""On seeded random applies, each suggested patch makes its workload pass, and one step less does not."""

import collections
import copy
import os
import random
import re
import unittest

from offline import answer, deployment, limit_range, node, pod, quota, with_pods, workload

SEEDS = int(os.environ.get("FIX_SEEDS", "40"))
UNITS = {"m": 1, "": 1000, "k": 1000000, "Mi": 1, "Gi": 1024, "Ti": 1024 * 1024}


def steps_of(path):
    return [step.replace("~1", "/").replace("~0", "~") for step in path.split("/")[1:]]


def at(tree, steps):
    for step in steps:
        tree = tree[int(step) if isinstance(tree, list) else step]
    return tree


def patched(target, patch):
    """RFC 6902, which fails if a path that must exist does not."""
    target = copy.deepcopy(target)
    for operation in copy.deepcopy(patch):
        *way, last = steps_of(operation["path"])
        parent = at(target, way)
        if operation["op"] != "add":
            del parent[int(last) if isinstance(parent, list) else last]
        if operation["op"] == "remove":
            continue
        if isinstance(parent, list):
            parent.insert(len(parent) if last == "-" else int(last), operation["value"])
        else:
            parent[last] = operation["value"]
    return target


def one_step_nearer(path, value, original):
    if isinstance(value, int):
        return value + (1 if original > value else -1)
    if path.endswith("pods"):
        return str(int(value) - 1)
    now, before = (int(m[1]) * UNITS[m[2]] for m in (re.fullmatch(r"(\d+)(\w*)", text) for text in (value, original)))
    return f"{now + (1 if before > now else -1)}{'m' if path.endswith('cpu') else 'Mi'}"


def lesser_patches(target, fix):
    """Each replaced amount a step nearer. A request and a limit that move as one do so here too."""
    replaced = [op for op in fix["patch"] if op["op"] == "replace" and re.match(r"\d", str(op["value"]))]
    for group in [replaced] if "request and limit" in fix["summary"] else [[op] for op in replaced]:
        yield [
            {**op, "value": one_step_nearer(op["path"], op["value"], at(target, steps_of(op["path"])))} if op in group else op
            for op in fix["patch"]
        ]


def random_container(dice, name):
    resources = collections.defaultdict(dict)
    for resource, unit, most in ("cpu", "m", 2500), ("memory", "Mi", 2500):
        request = dice.randint(20, most)
        if dice.random() < 0.8:
            resources["requests"][resource] = f"{request}{unit}"
        if dice.random() < 0.5:
            resources["limits"][resource] = f"{request * dice.choice([1, 1, 2, 6])}{unit}"
    return {"name": name, "image": "app:2", "resources": dict(resources)}


def random_workload(dice, name):
    spec = {"containers": [random_container(dice, f"c{i}") for i in range(dice.choice([1, 1, 2]))]}
    own = {"topologyKey": "kubernetes.io/hostname", "labelSelector": {"matchLabels": {"app": name}}}
    if dice.random() < 0.2:
        spec["nodeSelector"] = {"disk": dice.choice(["fast", "fats", "tape"])}
    if dice.random() < 0.2:
        spec["topologySpreadConstraints"] = [{**own, "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}]
    if dice.random() < 0.15:
        spec["affinity"] = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [own]}}
    kind = "Deployment" if name == "web" else dice.choice(["Deployment", "StatefulSet", "DaemonSet", "Job", "Pod"])
    if kind == "Pod":
        return {**pod(name), "spec": spec}
    count = {} if kind == "DaemonSet" else {"parallelism" if kind == "Job" else "replicas": dice.randint(1, 5)}
    return workload(kind, name, spec, **count)


def random_apply(seed):
    dice = random.Random(seed)
    cluster = [node(f"n{i}", str(dice.randint(2, 6)), f"{dice.randint(2, 8)}Gi", {"disk": "fast"}) for i in range(2)]
    cluster.append(node("reserved", "8", taints=[{"key": "team", "value": "ml", "effect": "NoSchedule"}]))
    if dice.random() < 0.4:
        cluster += with_pods(deployment("web", "900m", 2), ["n0", "n1"])
    if dice.random() < 0.4:
        cluster.append(limit_range(min={"cpu": "100m", "memory": "150Mi"}, max={"cpu": "2", "memory": "2Gi"}, maxLimitRequestRatio={"cpu": "4"}))
    if dice.random() < 0.4:
        cluster.append(quota({dice.choice(["requests.cpu", "limits.cpu"]): str(dice.randint(2, 6)), "pods": str(dice.randint(3, 9))}))
    return cluster, [random_workload(dice, name) for name in ("web", "other")]


def verdict_with(cluster, applied, target, patch, index):
    def change(objects):
        return [patched(each, patch) if each is target else each for each in objects]

    return answer("check", change(cluster), change(applied), "--no-fixes")["workloads"][index]["verdict"]


class Fixes(unittest.TestCase):
    def test_each_patch_passes_and_one_step_nearer_the_original_fails(self):
        seen = collections.Counter()
        for seed in range(SEEDS):
            cluster, applied = random_apply(seed)
            objects = {(each["kind"], each["metadata"]["name"]): each for each in cluster + applied}
            for index, result in enumerate(answer("check", cluster, applied)["workloads"]):
                seen["failing"] += result["verdict"] != "passes"
                seen["fixed"] += bool(result["fixes"])
                for fix in result["fixes"]:
                    target = objects[fix["target"]["kind"], fix["target"]["name"]]
                    with self.subTest(seed=seed, fix=fix["summary"]):
                        self.assertEqual(verdict_with(cluster, applied, target, fix["patch"], index), "passes")
                        seen["patches"] += 1
                        for patch in lesser_patches(target, fix):
                            self.assertNotEqual(verdict_with(cluster, applied, target, patch, index), "passes")
                            seen["lesser patches"] += 1
        print(dict(seen))
        self.assertGreater(seen["lesser patches"], SEEDS)
        self.assertGreater(seen["fixed"], 0.8 * seen["failing"])

    def test_every_failing_workload_of_a_large_apply_gets_a_fix_that_passes(self):
        cluster = [node(f"n{i}", cpu="16") for i in range(60)]
        applied = [deployment(f"app-{i}", "100m", replicas=60) for i in range(40)]
        failing = {0: deployment("huge", "40", replicas=5), 20: deployment("many", "9", replicas=100),
                   39: deployment("lost", "100m", replicas=30, nodeSelector={"disk": "fast"})}
        for index, each in failing.items():
            applied[index] = each
        results = answer("check", cluster, applied)["workloads"]
        for index, target in failing.items():
            with self.subTest(target["metadata"]["name"]):
                self.assertTrue(results[index]["fixes"])
                self.assertEqual(verdict_with(cluster, applied, target, results[index]["fixes"][0]["patch"], index), "passes")

    def test_no_fix_tolerates_a_node_that_is_on_its_way_out(self):
        cost = "that puts 1 pod on nodes that are dedicated by team:NoSchedule, and takes room from that work"
        for key, fixes in [("team", [f"tolerate the taint team:NoSchedule; {cost}"]), ("karpenter.sh/disrupted", [])]:
            [result] = answer("check", [node("a", taints=[{"key": key, "effect": "NoSchedule"}])], [deployment("web")])["workloads"]
            self.assertEqual([each["summary"] for each in result["fixes"]], fixes)

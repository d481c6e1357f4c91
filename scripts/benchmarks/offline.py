"""The offline commands, from start to exit."""

import json
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

from . import commands, objects, servers, workloads
from .objects import Object


def updates() -> Iterator[Object]:
    """Fifty Deployments ask for more. One then fits no node, one runs out of nodes, and one names no node."""
    changes: list[Object] = [
        objects.pod_spec(objects.requests(40_000, 512)),
        objects.pod_spec(objects.requests(24_000, 512)),
        objects.pod_spec(objects.requests(100, 128), nodeSelector={objects.ZONE: "d"}),
    ]
    for number in range(50):
        spec = changes[number] if number < len(changes) else objects.pod_spec(objects.usual_requests(number + 1))
        yield objects.controller("Deployment", f"app-{number}", 200 if number == 1 else 30, spec, f"team-{number // 10}")


def check(berth: Path) -> Iterator[str]:
    with commands.scratch() as folder:
        snapshot = folder / "snapshot.json"
        with servers.plane_with(workloads.in_use(500, 15_000)) as plane, snapshot.open("wb") as file:
            subprocess.run([berth, "snapshot", f"--kubeconfig={plane.control.kubeconfig()}"], stdout=file, check=True)
        applied = commands.write(folder / "apply.json", updates())
        runs = [commands.run(folder, berth, "check", "-c", snapshot, "-f", applied, expect=(1,)) for _ in range(5)]
        fixed = sum(bool(each["fixes"]) for each in json.loads(runs[0].output.read_text())["workloads"])
    yield (f"50 workloads, {fixed} with fixes, on 500 nodes and 15,000 pods: "
           f"{statistics.median(run.seconds for run in runs):.2f} s")


def check_many(berth: Path) -> Iterator[str]:
    """Of each nine Deployments one fits no node, one names no node, and one is too large in two resources."""
    def applied() -> Iterator[Object]:
        failing = {0: objects.pod_spec(objects.requests(40_000, 512)),
                   3: objects.pod_spec(objects.requests(100, 128), nodeSelector={objects.ZONE: "d"}),
                   6: objects.pod_spec(objects.requests(30_000, 130_000))}
        for number in range(1000):
            spec = failing.get(number % 9) or objects.pod_spec(objects.usual_requests(number + 1))
            yield objects.controller("Deployment", f"app-{number}", 30, spec, f"team-{number // 10}")

    with commands.scratch() as folder:
        cluster = commands.write(folder / "cluster.json", workloads.in_use(5000, 150_000))
        run = commands.run(folder, berth, "check", "-c", cluster, "-f", commands.write(folder / "apply.json", applied()), expect=(1,))
        report = json.loads(run.output.read_text())["workloads"]
    yield (f"1,000 Deployments, {sum(each['scheduled'] < 30 for each in report)} failing and "
           f"{sum(bool(each['fixes']) for each in report)} with fixes, on 5,000 nodes and 150,000 pods: {run.seconds:.1f} s")


def policies(count: int) -> Iterator[Object]:
    """Each sees every Deployment, ReplicaSet and pod, and passes it."""
    version = "admissionregistration.k8s.io/v1"
    rule = {"apiGroups": ["", "apps"], "apiVersions": ["v1"], "operations": ["CREATE", "UPDATE"],
            "resources": ["deployments", "replicasets", "pods"]}
    pod = {"name": "pod", "expression": "object.kind == 'Pod' ? object.spec : object.spec.template.spec"}
    for number in range(count):
        name = f"policy-{number}"
        validations = [
            f"variables.pod.containers.all(c, !c.image.matches('^banned-{number}/.*:latest$'))",
            f"variables.pod.containers.all(c, quantity(c.resources.requests.memory).isLessThan(quantity('{64 + number}Gi')))",
            f"!object.metadata.?labels[?'legacy-{number}'].hasValue()",
        ]
        spec = {"matchConstraints": {"resourceRules": [rule]}, "variables": [pod],
                "validations": [{"expression": each} for each in validations]}
        yield objects.make(version, "ValidatingAdmissionPolicy", name, spec=spec)
        yield objects.make(version, "ValidatingAdmissionPolicyBinding", name, spec={"policyName": name, "validationActions": ["Deny"]})


def check_under_policies(berth: Path) -> Iterator[str]:
    with commands.scratch() as folder:
        cluster = commands.write(folder / "cluster.json", [*workloads.in_use(500, 15_000), *policies(100)])
        snapshot = folder / "snapshot.json"
        subprocess.run([berth, "snapshot", "-c", cluster, snapshot], check=True)
        applied = commands.write(folder / "apply.json", updates())
        runs = [commands.run(folder, berth, "check", "-c", snapshot, "-f", applied, expect=(1,)) for _ in range(5)]
        report = json.loads(runs[0].output.read_text())
    if any("Policy" in each["subject"] for each in report["notJudged"]):
        raise RuntimeError("a policy was not judged")
    fixed = sum(bool(each["fixes"]) for each in report["workloads"])
    yield (f"50 workloads, {fixed} with fixes, under 100 policies, on 500 nodes and 15,000 pods: "
           f"{statistics.median(run.seconds for run in runs):.2f} s")


def audit(berth: Path) -> Iterator[str]:
    with commands.scratch() as folder:
        cluster = commands.write(folder / "cluster.json", workloads.in_use(5000, 150_000))
        loading = commands.run(folder, berth, "simulate", "-c", cluster).timing("loadSeconds")
        run = commands.run(folder, berth, "audit", "-c", cluster, expect=(0, 1))
    yield f"5,000 nodes and 150,000 pods: {run.seconds - loading:.1f} s, after {loading:.1f} s of loading"


def large(berth: Path) -> Iterator[str]:
    for run in commands.simulations(berth, workloads.plain(50_000, 1_500_000), runs=1):
        yield (f"1,500,000 pods placed on 50,000 nodes: {run.seconds:.1f} s, {run.timing('loadSeconds'):.1f} s of it "
               f"reading; {run.peak_mebibytes:.0f} MiB")

"""What berth shows a policy, and what its mutating policies make, are the real API server's."""

import json
import subprocess

from harness.api import ApiError, path
from harness.case import BERTH, ClusterTest
from harness.objects import KINDS, claim, make, node
from harness.waiting import wait_until

CONTAINER = {
    "name": "app",
    "image": "app",
    "stdin": False,
    "args": [],
    "ports": [{"containerPort": 80}],
    "resources": {"limits": {"cpu": 0.5, "memory": "1024Mi"}},
    "env": [{"name": "A", "value": ""}, {"name": "B", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}},
            {"name": "C", "valueFrom": {"resourceFieldRef": {"resource": "limits.cpu"}}}],
    "readinessProbe": {"httpGet": {"port": 80}},
    "livenessProbe": {"grpc": {"port": 81}, "initialDelaySeconds": 0},
    "securityContext": {"privileged": False, "runAsUser": 0, "capabilities": {}},
}  # fmt: skip
VOLUMES = [{"name": "a"}, {"name": "b", "configMap": {"name": "c"}}, {"name": "c", "hostPath": {"path": "/c"}}, {"name": "d", "secret": {"secretName": "s"}}]
POD = {"containers": [CONTAINER], "volumes": VOLUMES, "hostPID": False, "serviceAccountName": "default", "automountServiceAccountToken": False}
LABELS = {"app": "x"}
PODS = {"selector": {"matchLabels": LABELS}, "template": {"metadata": {"labels": LABELS}, "spec": POD}}
JOB = {"template": {"spec": {**POD, "restartPolicy": "Never"}}}
OBJECTS = [
    make("Pod", "plain", spec=POD),
    make("Pod", "mutated", {"mutate": "yes"}, spec={**POD, "initContainers": [{"name": "own", "image": "own:1"}]}),
    make("Deployment", "x", spec=PODS),
    make("DaemonSet", "x", spec=PODS),
    make("StatefulSet", "x", spec={**PODS, "replicas": 0, "volumeClaimTemplates": [{"metadata": {"name": "data"}, "spec": claim("c")["spec"]}]}),
    make("Job", "x", spec={**JOB, **PODS, "template": {**PODS["template"], **JOB["template"]}, "manualSelector": True}),
    make("CronJob", "x", spec={"schedule": "@daily", "jobTemplate": {"spec": JOB}}),
    make("Service", "x", spec={"type": "LoadBalancer", "clusterIP": "10.96.0.9", "selector": LABELS, "ports": [{"port": 80, "nodePort": 30009}]}),
    make("NetworkPolicy", "x", spec={"podSelector": {}, "egress": [{"ports": [{"port": 53}]}]}),
    make("PodDisruptionBudget", "x", spec={"maxUnavailable": 0, "selector": {}}),
    claim("x"),
]
MUTATIONS = [
    ("ApplyConfiguration", "Object{spec: Object.spec{initContainers: [Object.spec.initContainers{name: 'mesh', image: 'mesh', restartPolicy: 'Always'}]}}"),
    ("ApplyConfiguration", "Object{spec: Object.spec{containers: object.spec.containers.map(c, Object.spec.containers{name: c.name, tty: true})}}"),
    ("JSONPatch", "[JSONPatch{op: 'add', path: '/spec/tolerations/0', value: {'key': 'a/b', 'operator': 'Exists'}}, JSONPatch{op: 'remove', path: '/spec/volumes/1'}]"),
    ("JSONPatch", "[JSONPatch{op: 'copy', from: '/metadata/labels', path: '/spec/nodeSelector'}, JSONPatch{op: 'move', from: '/spec/nodeSelector/mutate', path: '/spec/nodeSelector/' + jsonpatch.escapeKey('a/b')}]"),
]


def policy(kind, name, target, binding, **spec):
    version, resource, _ = KINDS[target["kind"]]
    rule = {"apiGroups": [version.rpartition("/")[0]], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": [resource]}
    rule["resourceNames"] = [target["metadata"]["name"]]
    return [make(kind, name, spec={"matchConstraints": {"resourceRules": [rule]}, **spec}), make(kind + "Binding", name, spec={"policyName": name, **binding})]


class Policies(ClusterTest):
    api_server_flags = ["--feature-gates=MutatingAdmissionPolicy=true", "--runtime-config=admissionregistration.k8s.io/v1beta1=true"]

    def served(self, obj):
        try:
            return self.api.request("POST", path(obj["kind"]) + "?dryRun=All", obj)
        except ApiError as error:
            if error.status != 503:  # until it has the schema for a mutation
                raise
            return {"spec": {}}

    def test_a_policy_sees_each_spec_as_the_server_has_it(self):
        self.api.create(node("a", labels={"a/b": "yes"}))
        mutations = [{"patchType": kind, "jsonPatch" if kind == "JSONPatch" else "applyConfiguration": {"expression": text}} for kind, text in MUTATIONS]
        self.api.create_all(policy("MutatingAdmissionPolicy", "mesh", OBJECTS[1], {}, reinvocationPolicy="Never", mutations=mutations))
        wait_until("the policy acts", lambda: "nodeSelector" in self.served(OBJECTS[1])["spec"])
        saved = self.folder / "cluster.json"
        subprocess.run([BERTH, "snapshot", f"--kubeconfig={self.plane.kubeconfig()}", saved], check=True)

        # Each policy refuses at its end, so one that is not run shows.
        policies = []
        for index, each in enumerate(OBJECTS):
            spec = self.served(each)["spec"]
            same = [f"object.spec.{key} == {json.dumps(value)}" for key, value in spec.items()] + [f"size(object.spec) == {len(spec)}"]
            validations = [*({"expression": text} for text in same), {"expression": "false", "message": "the same"}]
            policies += policy("ValidatingAdmissionPolicy", f"p{index}", each, {"validationActions": ["Deny"]}, validations=validations)
        (self.folder / "policies.json").write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": policies}))
        command = [BERTH, "check", "-c", saved, "-c", self.folder / "policies.json", "-f", "-", "--no-fixes", "-o", "json"]
        done = subprocess.run(command, input=json.dumps({"apiVersion": "v1", "kind": "List", "items": OBJECTS}), capture_output=True, text=True)
        report = json.loads(done.stdout)
        said = [each["rejectedMessage"].partition("denied request: ")[2] for each in report["workloads"] + report["rejectedObjects"]]
        self.assertEqual(said, ["the same"] * len(OBJECTS))

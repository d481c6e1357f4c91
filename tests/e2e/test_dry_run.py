"""`check` on a cluster with an injecting webhook and a denying one."""

import base64
import json
import ssl
import subprocess

from harness.api import ApiError, path
from harness.case import BERTH, ClusterTest
from harness.extender import Extender
from harness.objects import make, node, pod
from harness.tools import output_of
from harness.waiting import wait_until

PROXY = {"name": "proxy", "image": "proxy:1", "resources": {"requests": {"cpu": "250m"}}}
RBAC = "rbac.authorization.k8s.io"


def answer(review, **response):
    return {"apiVersion": review["apiVersion"], "kind": review["kind"], "response": {"uid": review["request"]["uid"], **response}}


def inject(review):
    patch = json.dumps([{"op": "add", "path": "/spec/containers/-", "value": PROXY}])
    return answer(review, allowed=True, patchType="JSONPatch", patch=base64.b64encode(patch.encode()).decode())


def deny(review):
    sent = review["request"]["object"]
    faults = [f"{each['image']} has no tag, and {each.get('env')}" for each in sent.get("spec", {}).get("containers", []) if ":" not in each["image"]]
    faults += ["it is forbidden"] * ("forbidden" in sent["metadata"].get("labels", {}))
    return answer(review, allowed=not faults, status={"message": ", ".join(faults)})


def workload(name, replicas, cpu="500m", image="app:1", kind="Deployment", namespace="default", pod_spec=None, **spec):
    labels = {"app": name}
    container = {"name": "app", "image": image, "resources": {"requests": {"cpu": cpu}}, "env": [{"name": "KEY", "value": "hunter2-x"}]}
    template = {"metadata": {"labels": labels}, "spec": {"containers": [container], "terminationGracePeriodSeconds": 0, **(pod_spec or {})}}
    return make(kind, name, namespace=namespace, spec={"replicas": replicas, "selector": {"matchLabels": labels}, "template": template, **spec})


def counts(report):
    return {each["name"]: (each["scheduled"], each["pending"], each["rejected"]) for each in report["workloads"]}


class DryRun(ClusterTest):
    def setUp(self):
        super().setUp()
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(*self.plane.certificate("hooks"))
        self.hooks = self.enterContext(Extender(tls, inject=inject, deny=deny))
        self.api.create(node("a", cpu="4"))
        self.register("MutatingWebhookConfiguration", "inject", "pods")
        self.register("ValidatingWebhookConfiguration", "deny", "*")
        wait_until("both webhooks are called", self.is_denied)

    def register(self, kind, verb, resource):
        client = {"url": self.hooks.settings()["urlPrefix"] + verb, "caBundle": base64.b64encode(self.plane.ca_file.read_bytes()).decode()}
        rule = {"apiGroups": ["", "apps"], "apiVersions": ["v1"], "operations": ["CREATE", "UPDATE"], "resources": [resource]}
        webhook = {"name": f"{verb}.example.com", "clientConfig": client, "sideEffects": "None", "admissionReviewVersions": ["v1"], "rules": [rule]}
        self.api.create(make(kind, verb, webhooks=[webhook]))

    def is_denied(self):
        try:
            self.api.request("POST", path("Pod") + "?dryRun=All", pod("probe"))
        except ApiError:
            return any(verb == "inject" for verb, _ in self.hooks.calls)
        return False

    def check(self, objects, *flags, user=None):
        command = [BERTH, "check", f"--kubeconfig={self.plane.kubeconfig(user)}", "-f", "-", "-o", "json", *flags]
        done = subprocess.run(command, input=json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}), capture_output=True, text=True)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        self.assertNotIn("hunter2", done.stdout + done.stderr)
        self.said = done.stderr
        return json.loads(done.stdout)

    def real_counts(self, name):
        pods = [each for each in self.api.items("Pod", "default") if each["metadata"]["labels"].get("app") == name]
        bound = sum("nodeName" in each["spec"] for each in pods)
        return bound, len(pods) - bound

    def test_it_gives_the_counts_that_follow_and_stores_nothing(self):
        applied = [workload("web", 6), workload("bad", 2, image="app"), make("Secret", "s", stringData={"key": "hunter2-x"})]
        self.hooks.calls.clear()
        report = self.check(applied)
        self.assertEqual(counts(report), {"web": (5, 1, 0), "bad": (0, 0, 2)})
        self.assertIn('admission webhook "deny.example.com" denied the request: app has no tag', report["workloads"][1]["rejectedMessage"])
        self.assertEqual(report["workloads"][0]["fixes"][0]["summary"], "lower the cpu request of container app to 416m")
        self.assertEqual((report["notJudged"], self.said), ([], ""))
        self.assertTrue(all(review["request"]["dryRun"] for _, review in self.hooks.calls))
        self.assertEqual([each for kind in ("Pod", "Deployment", "ReplicaSet", "Secret") for each in self.api.items(kind, "default")], [])

        self.hooks.calls.clear()
        unasked = self.check(applied[:1], "--no-server-dry-run")
        self.assertEqual((counts(unasked), self.hooks.calls), ({"web": (6, 0, 0)}, []))
        self.assertIn("MutatingWebhookConfiguration/inject", [each["subject"] for each in unasked["notJudged"]])

        self.start_controller_manager("deployment-controller", "replicaset-controller")
        self.start_berth()
        self.api.create_all(applied)
        wait_until("web has the pods that berth said", lambda: self.real_counts("web") == (5, 1))
        self.assertEqual(self.real_counts("bad"), (0, 0))

        # 250m is left, and only the sidecar of a new pod fits in it.
        saved = self.folder / "cluster.json"
        subprocess.run([BERTH, "snapshot", f"--kubeconfig={self.plane.kubeconfig()}", saved], check=True)
        offline = self.check([workload("api", 1, cpu="100m")], "-c", saved)
        self.assertEqual(counts(offline), {"api": (0, 1, 0)})
        self.assertRegex(offline["inferred"][0]["reason"], r"container proxy \(cpu 250m\), as inferred from the running pod default/web-")

    def test_a_healthy_chart_passes_strict_with_policies_an_injector_and_settings(self):
        rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}
        tagged = {"expression": "object.spec.containers.all(c, c.image.contains(':'))"}
        self.api.create(make("ValidatingAdmissionPolicy", "tags", spec={"matchConstraints": {"resourceRules": [rule]}, "validations": [tagged]}))
        self.api.create(make("ValidatingAdmissionPolicyBinding", "tags", spec={"policyName": "tags", "validationActions": ["Deny"]}))
        self.start_controller_manager("deployment-controller", "replicaset-controller")
        self.start_berth()
        self.api.create(workload("old", 1))
        wait_until("a pod runs", lambda: self.real_counts("old") == (1, 0))
        saved, settings, chart = (self.folder / name for name in ("cluster.json", "settings.yaml", "shop"))
        subprocess.run([BERTH, "snapshot", f"--kubeconfig={self.plane.kubeconfig()}", saved], check=True)
        settings.write_text("{apiVersion: berth/v1, kind: Settings, trust: [{subject: ValidatingWebhookConfiguration/deny, reason: reviewed}]}")
        output_of("helm", self.plane.kubeconfig(), "create", chart)
        rendered = output_of("helm", self.plane.kubeconfig(), "template", "shop", chart, "--set=replicaCount=3,ingress.enabled=true")

        def strict(*flags):
            done = subprocess.run([BERTH, "check", "--strict", "-f", "-", *flags], input=rendered, capture_output=True, text=True)
            return done.returncode, done.stdout + done.stderr

        for source in f"--kubeconfig={self.plane.kubeconfig()}", f"--cluster-file={saved}":
            code, said = strict(source, f"--settings={settings}")
            self.assertEqual(code, 0, said)
        self.assertIn("admission adds container proxy", said)
        self.assertEqual(strict(f"--cluster-file={saved}")[0], 1)

    def test_what_the_apply_brings_or_frees_causes_no_false_refusal(self):
        brought = [
            make("PriorityClass", "gold", value=5),
            make("ServiceAccount", "robot"),
            workload("db", 6, kind="StatefulSet", pod_spec={"priorityClassName": "gold", "serviceAccountName": "robot"}),
        ]
        report = self.check(brought, "--no-fixes")
        self.assertEqual((counts(report), report["notJudged"]), ({"db": (5, 1, 0)}, []))
        report = self.check([make("Namespace", "new"), workload("web", 1, namespace="new")])
        self.assertTrue(report["passed"])
        self.assertIn("the apply creates or changes the namespace new", self.said)
        report = self.check([make("ConfigMap", "c", {"forbidden": "yes"})])
        self.assertIn("it is forbidden", report["rejectedObjects"][0]["rejectedMessage"])

        # A Secret that exists is an update, whose refusal could quote what berth has never read.
        self.api.create(make("Secret", "s", stringData={"old": "hunter2-y"}))
        self.assertTrue(self.check([make("Secret", "s", stringData={"new": "x"})], "--strict")["passed"])
        report = self.check([make("Secret", "s", {"forbidden": "yes"})])
        self.assertEqual(report["rejectedObjects"][0]["rejectedMessage"], 'admission webhook "deny.example.com" denied the request: [hidden]')

        # The sidecar gets the defaults that the apply leaves, and not the server's.
        def limits(most):
            return make("LimitRange", "limits", spec={"limits": [{"type": "Container", "max": {"cpu": most}}]})

        self.api.create(limits("1"))
        self.assertEqual(counts(self.check([limits("600m"), workload("web", 2)])), {"web": (2, 0, 0)})
        self.api.delete("LimitRange", "limits")

        # The quota is full, so the server returns no pod. It does say what one would take.
        hard = {"requests.cpu": "1500m"}
        self.api.create(make("ResourceQuota", "budget", spec={"hard": hard}, status={"hard": hard, "used": hard}))
        self.assertEqual(counts(self.check([workload("web", 3)])), {"web": (0, 0, 3)})
        raised = make("ResourceQuota", "budget", spec={"hard": {"requests.cpu": "3"}})
        self.assertEqual(counts(self.check([raised, workload("web", 3)])), {"web": (2, 0, 1)})

        # A caller who may only read.
        self.api.create(make("ClusterRole", "reader", rules=[{"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]}]))
        role = {"apiGroup": RBAC, "kind": "ClusterRole", "name": "reader"}
        self.api.create(make("ClusterRoleBinding", "reader", roleRef=role, subjects=[{"kind": "User", "name": "reader"}]))
        self.api.wait_allowed("reader", "list", "pods")
        report = self.check([raised, workload("web", 1)], user="reader")
        self.assertTrue(report["passed"])
        self.assertIn("you may not create pods", self.said)
        self.assertIn("ValidatingWebhookConfiguration/deny", [each["subject"] for each in report["notJudged"]])

        # Without a patch in between, the server takes the pod just as berth writes it.
        self.api.delete("ResourceQuota", "budget")
        self.api.delete("MutatingWebhookConfiguration", "inject")
        kinds = [workload("web", 1), workload("db", 1, kind="StatefulSet"), workload("agent", None, kind="DaemonSet"), pod("bare")]
        kinds[2]["spec"].pop("replicas")
        kinds[3]["spec"]["containers"][0]["image"] = "app:1"
        wait_until("all pass", lambda: self.check(kinds, "--strict", "--no-fixes")["passed"] and not self.said)

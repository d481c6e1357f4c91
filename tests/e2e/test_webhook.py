"""`berth webhook`, registered on a real API server."""

import base64
import contextlib
import json
import os
import re
import shutil
import socket
import ssl
import subprocess
from pathlib import Path

from harness.api import https
from harness.case import BERTH, ClusterTest
from harness.objects import make, node
from harness.relay import Relay
from harness.tools import CHART, objects_in, output_of, run_tool
from harness.waiting import wait_until

from control_plane import LOOPBACK, free_port

MASTER_CONFIG = """
admissionConfig:
  pluginConfig:
    ClusterResourceOverride:
      configuration:
        apiVersion: v1
        kind: ClusterResourceOverrideConfig
        limitCPUToMemoryPercent: 200
        cpuRequestToLimitPercent: 6
        memoryRequestToLimitPercent: 60
"""
LIMITS = {"type": "Container", "min": {"cpu": "29m", "memory": "150Mi"}, "max": {"cpu": "2", "memory": "1Gi"}}


def memcached(limit, replicas=1, name="memcached", image="memcached"):
    container = {"name": "memcached", "image": image, "resources": {"limits": {"memory": limit}}}
    template = {"metadata": {"labels": {"app": name}}, "spec": {"containers": [container]}}
    spec = {"replicas": replicas, "selector": {"matchLabels": {"app": name}}, "template": template}
    return make("Deployment", name, namespace="dev", spec=spec)


def review_of(obj, **fields):
    request = {"uid": "u", "operation": "CREATE", "namespace": "dev", "object": obj, **fields}
    return json.dumps({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request})


class WebhookTest(ClusterTest):
    def setUp(self):
        super().setUp()
        self.admin = self.plane.kubeconfig()
        self.api.create(make("Namespace", "dev"))
        self.api.create(node("a", memory="1Gi"))
        self.api.create(make("LimitRange", "resource-limits", namespace="dev", spec={"limits": [LIMITS]}))
        self.port = free_port()
        self.tls = ssl.create_default_context(cafile=self.plane.ca_file)
        self.cert, self.key = self.plane.certificate("webhook")

    def kubectl(self, *arguments, stdin=""):
        return run_tool("kubectl", self.admin, *arguments, stdin=stdin)

    def apply(self, obj, *flags):
        return self.kubectl("apply", "--validate=false", "-f", "-", *flags, stdin=json.dumps(obj))

    def must(self, done):
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def get(self, target):
        try:
            return https(self.port, self.tls, "GET", target, {})[0]
        except OSError:
            return None

    def start_webhook(self, *flags, path="/validate", server=None, values=()):
        """With the role and the registration of the chart."""
        rendered = output_of("helm", self.admin, "template", "berth", CHART, "--set=image.repository=berth,scheduler.enabled=false", *values)
        chart = {each["kind"]: each for each in objects_in(self.admin, rendered)}
        self.api.create(chart["ClusterRole"])
        self.must(self.kubectl("create", "clusterrolebinding", "berth", "--clusterrole=berth-webhook", "--user=berth"))
        self.api.wait_allowed("berth", "list", "limitranges")
        config = self.folder / "master-config.yaml"
        config.write_text(MASTER_CONFIG)
        process = self.start(
            BERTH,
            "webhook",
            f"--kubeconfig={self.plane.kubeconfig('berth', server)}",
            f"--tls-cert-file={self.cert}",
            f"--tls-private-key-file={self.key}",
            f"--bind-address={LOOPBACK}",
            f"--secure-port={self.port}",
            f"--admission-config={config}",
            "--openshift-version=3.2",
            *flags,
        )
        wait_until("the webhook is ready", lambda: self.get("/readyz") == 200)
        hooks = chart["ValidatingWebhookConfiguration"]
        bundle = base64.b64encode(self.plane.ca_file.read_bytes()).decode()
        url = f"https://{LOOPBACK}:{self.port}{path}"
        # A loaded machine must not turn a slow answer into a pass.
        hooks["webhooks"][0] |= {
            "clientConfig": {"url": url, "caBundle": bundle},
            "failurePolicy": "Fail",
            "timeoutSeconds": 30,
        }
        self.api.create(hooks)
        probe = memcached("64Mi", name="probe")
        wait_until("the API server calls it", lambda: "250Mi" in self.apply(probe, "--dry-run=server").stderr)
        return process

    def ask(self, target="/validate", tls=None):
        """Of a workload that the LimitRange refuses."""
        return https(self.port, tls or self.tls, "POST", target, {}, review_of(memcached("64Mi")))


class Webhook(WebhookTest):
    def test_a_policy_on_pods_refuses_the_workload_by_its_present_parameters(self):
        rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}
        at_most = "object.spec.containers.all(c, !quantity(c.resources.limits.memory).isGreaterThan(quantity(params.data.most)))"
        terms = {"matchConstraints": {"resourceRules": [rule]}, "paramKind": {"apiVersion": "v1", "kind": "ConfigMap"}}
        binding = {"policyName": "small", "validationActions": ["Deny"], "paramRef": {"name": "limit", "parameterNotFoundAction": "Allow"}}
        self.api.create(make("ConfigMap", "limit", namespace="dev", data={"most": "300Mi"}))
        self.api.create(make("ValidatingAdmissionPolicy", "small", spec={**terms, "validations": [{"expression": at_most}]}))
        self.api.create(make("ValidatingAdmissionPolicyBinding", "small", spec=binding))
        self.start_webhook(values=['--set-json=webhook.policyParameters=[{"apiGroups":[""],"resources":["configmaps"]}]'])
        refused = self.apply(memcached("512Mi"))
        self.assertIn("ValidatingAdmissionPolicy 'small' with binding 'small' denied request", refused.stderr)
        self.assertRegex(refused.stderr, "fix: lower the memory limit .* 300Mi")
        self.api.patch("ConfigMap", "limit", {"data": {"most": "1Gi"}}, "dev")
        self.must(self.apply(memcached("512Mi")))

    def test_the_64mi_deployment_is_refused_with_its_fix_and_250mi_is_accepted(self):
        process = self.start_webhook()
        refused = self.apply(memcached("64Mi"))
        self.assertEqual(refused.returncode, 1)
        self.assertIn("memory request 38Mi = 60% of your 64Mi limit (ClusterResourceOverride)", refused.stderr)
        self.assertRegex(refused.stderr, "fix: .*memory limit.* 250Mi")
        self.assertIsNone(self.api.find("Deployment", "memcached", "dev"))
        self.assertEqual(self.apply(memcached("249Mi")).returncode, 1)
        self.assertEqual(self.must(self.apply(memcached("250Mi"))).stderr, "")

        crowded = self.must(self.apply(memcached("1Gi", replicas=2, name="large")))
        self.assertRegex(crowded.stderr, "Warning: .*1 of 2 pods would stay Pending.*Insufficient memory")

        self.api.delete("LimitRange", "resource-limits", "dev")
        wait_until("the deletion is seen", lambda: self.apply(memcached("64Mi")).returncode == 0)
        process.terminate()
        self.assertEqual(process.wait(), 0)

    def test_a_workload_that_is_there_already_can_be_scaled_labelled_and_deleted(self):
        self.must(self.apply(memcached("64Mi", replicas=3)))
        self.start_webhook()
        self.must(self.apply(memcached("64Mi", replicas=2)))
        self.must(self.kubectl("label", "-ndev", "deployment", "memcached", "team=a"))
        self.assertIn("Warning", self.must(self.apply(memcached("64Mi", replicas=4))).stderr)
        self.assertEqual(self.apply(memcached("64Mi", replicas=4, image="memcached:2")).returncode, 1)
        self.must(self.kubectl("delete", "-ndev", "deployment", "memcached"))

    def test_a_review_of_two_objects_of_the_largest_size_is_judged_and_a_larger_one_is_refused_unread(self):
        self.start_webhook()
        old, new = memcached("250Mi"), memcached("64Mi")
        for each in (old, new):
            each["metadata"]["annotations"] = {"large": "x" * (3 << 20)}
        review = review_of(new, operation="UPDATE", oldObject=old)
        self.assertIn("can never create its pods", https(self.port, self.tls, "POST", "/validate", {}, review)[1])
        refused = https(self.port, self.tls, "POST", "/validate", {"Content-Length": str((7 << 20) + 1)})
        self.assertEqual(refused, (413, "the body is larger than 7340032 bytes\n"))

    def test_in_warn_mode_nothing_is_refused_and_a_new_certificate_is_served(self):
        self.start_webhook("--mode=warn")
        self.assertRegex(self.must(self.apply(memcached("64Mi"))).stderr, "Warning: fix: .* 250Mi")
        self.assertEqual(https(self.port, self.tls, "POST", "/validate", {}, "{")[0], 400)
        self.assertEqual((self.get("/validate"), self.get("/other"), self.get("/healthz")), (405, 404, 200))

        renewed = self.plane.certificate("renewed")
        for new, old in zip(renewed, (self.cert, self.key)):
            os.replace(shutil.copy(new, self.folder / "next"), old)
        wanted = ssl.PEM_cert_to_DER_cert(renewed[0].read_text())
        wait_until(
            "the new certificate is served",
            lambda: ssl.PEM_cert_to_DER_cert(ssl.get_server_certificate((LOOPBACK, self.port))) == wanted,
        )


class Callers(WebhookTest):
    def test_without_a_token_or_a_certificate_nothing_is_told(self):
        tokens = self.folder / "tokens"
        tokens.write_text("first-token\n")
        process = self.start_webhook(f"--token-file={tokens}", f"--client-ca-file={self.plane.ca_file}", path="/validate/first-token")
        for target in ("/validate", "/validate/", "/validate/wrong-token"):
            self.assertEqual(self.ask(target), (401, "a review needs a valid token or client certificate\n"))
        for authority, status in (("ca", 200), ("front-proxy-ca", 401)):
            tls = ssl.create_default_context(cafile=self.plane.ca_file)
            tls.load_cert_chain(*self.plane.certificate("caller", ca=authority))
            self.assertEqual(self.ask(tls=tls)[0], status)
        tokens.write_text("second-token\n")
        self.assertEqual([self.ask(f"/validate/{each}-token")[0] for each in ("first", "second")], [401, 200])
        self.assertIn("Rejecting a caller", process.log())
        self.assertNotIn("-token", process.log())

        # The address is not this machine's, so nothing could listen on it.
        done = subprocess.run([BERTH, "webhook", f"--kubeconfig={self.admin}", f"--tls-cert-file={self.cert}",
                               f"--tls-private-key-file={self.key}", "--bind-address=192.0.2.1"], capture_output=True, text=True)
        self.assertEqual(done.returncode, 2)
        self.assertIn("needs --token-file or --client-ca-file", done.stderr)

    def test_half_sent_bodies_take_bounded_memory_and_hold_up_no_review(self):
        process = self.start_webhook()

        def mebibytes(field):
            return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) >> 10

        before = mebibytes("VmRSS")
        request = b"POST /validate HTTP/1.1\r\nContent-Length: 7000000\r\n\r\n" + b" " * 6_000_000
        with contextlib.ExitStack() as stack:
            for _ in range(100):
                connection = stack.enter_context(self.tls.wrap_socket(socket.create_connection((LOOPBACK, self.port)), server_hostname=LOOPBACK))
                with contextlib.suppress(OSError):
                    connection.sendall(request)
            self.assertIn("can never create its pods", self.ask("/validate?timeout=30s")[1])
        self.assertLess(mebibytes("VmHWM"), before + 64)
        wait_until("the memory is given back", lambda: mebibytes("VmRSS") < before + 16)


class Doubt(WebhookTest):
    def test_with_a_stale_cache_it_refuses_nothing_and_is_not_ready(self):
        def answer(timeout):
            return json.loads(self.ask(f"/validate?timeout={timeout}")[1])["response"]

        def wait_for_recovery():
            wait_until("it refuses again", lambda: self.get("/readyz") == 200 and not answer("30s")["allowed"])

        relay = self.enterContext(Relay(self.plane))
        self.start_webhook(server=f"https://{relay.address}")
        relay.down = True
        relay.cut()
        wait_until("it is not ready", lambda: self.get("/readyz") == 500)
        self.assertEqual(answer("30s"), {"uid": "u", "allowed": True, "warnings": ["berth has lost touch with the API server, and did not check this"]})
        self.assertEqual(self.get("/healthz"), 200)
        relay.down = False
        wait_for_recovery()

        # Nothing tells it that the connection is dead.
        relay.silence()
        silent = answer("1s")
        self.assertTrue(silent["allowed"])
        self.assertRegex(silent["warnings"][0], "the API server, and did not check this")

    def test_a_lost_right_to_watch_one_kind_makes_it_not_ready(self):
        relay = self.enterContext(Relay(self.plane))
        process = self.start_webhook(server=f"https://{relay.address}")
        rules = self.api.get("ClusterRole", "berth-webhook")["rules"]
        for rule in rules:
            rule["resources"] = [each for each in rule["resources"] if each != "limitranges"]
        self.api.patch("ClusterRole", "berth-webhook", {"rules": rules})
        wait_until("the right is gone", lambda: self.kubectl("auth", "can-i", "watch", "limitranges", "--as=berth").returncode == 1)
        relay.cut()
        wait_until("its watch is forbidden", lambda: process.log().count("limitranges is forbidden") >= 4)
        self.assertEqual(self.get("/readyz"), 500)
        self.assertTrue(json.loads(self.ask()[1])["response"]["allowed"])


class PodSecurity(WebhookTest):
    def setUp(self):
        config = self.folder / "admission.json"
        exempting = {"apiVersion": "pod-security.admission.config.k8s.io/v1", "kind": "PodSecurityConfiguration", "exemptions": {"namespaces": ["dev"]}}
        config.write_text(json.dumps({"apiVersion": "apiserver.config.k8s.io/v1", "kind": "AdmissionConfiguration",
                                      "plugins": [{"name": "PodSecurity", "configuration": exempting}]}))
        self.api_server_flags = [f"--admission-control-config-file={config}"]
        super().setUp()

    def test_a_workload_of_an_exempt_namespace_is_not_refused(self):
        self.start_webhook()
        self.api.patch("Namespace", "dev", {"metadata": {"labels": {"pod-security.kubernetes.io/enforce": "restricted"}}})
        workload = memcached("250Mi")
        warning = wait_until("the label is seen", lambda: self.must(self.apply(workload, "--dry-run=server")).stderr)
        self.assertIn("unless the API server exempts them from Pod Security", warning)
        self.api.create(make("Pod", "exempt", namespace="dev", spec=workload["spec"]["template"]["spec"]))

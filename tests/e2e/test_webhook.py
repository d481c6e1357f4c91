"""`berth webhook`, registered on a real API server."""

import base64
import json
import os
import shutil
import ssl

from harness.api import https
from harness.case import BERTH, ClusterTest
from harness.objects import make, node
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


class Webhook(ClusterTest):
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

    def start_webhook(self, *flags):
        """With the role and the registration of the chart."""
        rendered = output_of("helm", self.admin, "template", "berth", CHART, "--set=image.repository=berth,scheduler.enabled=false")
        chart = {each["kind"]: each for each in objects_in(self.admin, rendered)}
        self.api.create(chart["ClusterRole"])
        self.must(self.kubectl("create", "clusterrolebinding", "berth", "--clusterrole=berth-webhook", "--user=berth"))
        self.api.wait_allowed("berth", "list", "limitranges")
        config = self.folder / "master-config.yaml"
        config.write_text(MASTER_CONFIG)
        process = self.start(
            BERTH,
            "webhook",
            f"--kubeconfig={self.plane.kubeconfig('berth')}",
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
        url = f"https://{LOOPBACK}:{self.port}/validate"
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
        request = {"uid": "u", "operation": "UPDATE", "namespace": "dev", "object": new, "oldObject": old}
        review = json.dumps({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request})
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

"""The HTTPS endpoints, started with kubeadm's flags, with a real API server judging the callers."""

import json
import ssl

from harness import objects
from harness.api import https, path
from harness.case import ClusterTest
from harness.waiting import wait_until

from control_plane import FRONT_PROXY, free_port


class Endpoints(ClusterTest):
    def serve(self, leader_elect="true"):
        self.port = free_port()
        config = self.scheduler_kubeconfig
        self.berth = self.start_berth(
            f"--secure-port={self.port}",
            f"--authentication-kubeconfig={config}",
            f"--authorization-kubeconfig={config}",
            f"--leader-elect={leader_elect}",
        )
        wait_until("berth is ready", self.is_ready)

    def is_ready(self):
        try:
            return self.get("/readyz")[0] == 200
        except ConnectionError:
            return False

    def get(self, target, token=None, certificate=None, headers=None):
        tls = ssl.create_default_context()
        tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
        if certificate:
            tls.load_cert_chain(*certificate)
        return https(self.port, tls, "GET", target, {"Authorization": f"Bearer {token}"} if token else headers or {})

    def account_token(self, name):
        self.api.create(objects.make("ServiceAccount", name))
        return self.api.request("POST", path("ServiceAccount", f"{name}/token"), {"spec": {}})["status"]["token"]

    def test_probes_are_open_and_metrics_need_the_right_to_read_them(self):
        subject = {"kind": "ServiceAccount", "namespace": "default", "name": "prometheus"}
        role = {"kind": "ClusterRole", "name": "system:monitoring"}
        self.api.create(objects.make("ClusterRoleBinding", "prometheus", roleRef=role, subjects=[subject]))
        prometheus = self.account_token("prometheus")
        self.api.wait_allowed("system:serviceaccount:default:prometheus", "get", "/metrics")
        wait_until("the authorities are published", lambda: self.api.find("ConfigMap", "extension-apiserver-authentication", "kube-system"))
        self.serve()
        for probe in ("/healthz", "/livez", "/readyz"):
            self.assertEqual(self.get(probe), (200, "ok"))
        self.assertIn("[+]leaderElection ok\n", self.get("/readyz?verbose")[1])

        certificate = self.plane.certificate
        proxy = certificate(FRONT_PROXY, ca="front-proxy-ca")
        # Every cluster lets this group read /metrics.
        monitor = {"X-Remote-User": "ann", "X-Remote-Group": "system:monitoring"}
        for caller, proof, status in [
            ("nobody", {}, 403),
            ("an unknown token", {"token": "unknown"}, 401),
            ("an account without the right", {"token": self.account_token("other")}, 403),
            ("an account with it", {"token": prometheus}, 200),
            ("a certificate without the right", {"certificate": certificate("bob")}, 403),
            ("a certificate with it", {"certificate": certificate("cy", ["system:monitoring"])}, 200),
            ("a self-signed certificate", {"certificate": certificate("dee", ["system:masters"], ca=None)}, 401),
            ("the front proxy", {"certificate": proxy, "headers": monitor}, 200),
            ("the front proxy's headers alone", {"headers": monitor}, 403),
        ]:
            with self.subTest(caller):
                self.assertEqual(self.get("/metrics", **proof)[0], status)
        self.assertEqual(self.get("/configz", prometheus)[0], 403)
        self.assertIn("componentconfig", json.loads(self.get("/configz", self.plane.admin_token)[1]))
        self.assertNotIn(prometheus, self.berth.log())

    def test_metrics_count_what_the_scheduler_does(self):
        self.api.create(objects.node("node-a"))
        self.serve()
        self.api.create_all([objects.pod("small"), objects.pod("huge", cpu="100")])
        self.wait_bound("small")
        self.wait_unschedulable("huge")
        for line in [
            'scheduler_schedule_attempts_total{profile="default-scheduler",result="scheduled"} 1\n',
            'scheduler_schedule_attempts_total{profile="default-scheduler",result="unschedulable"} ',
            'scheduler_pending_pods{queue="unschedulable"} 1\n',
            "scheduler_pod_scheduling_attempts_count 1\n",
            'scheduler_pod_scheduling_sli_duration_seconds_count{attempts="1"} 1\n',
            'scheduler_framework_extension_point_duration_seconds_count{extension_point="Bind",',
            'scheduler_queue_incoming_pods_total{event="ScheduleAttemptFailure",queue="unschedulable"} ',
            'leader_election_master_status{name="kube-scheduler"} 1\n',
            f'rest_client_requests_total{{code="201",host="127.0.0.1:{self.plane.port}",method="POST"}} ',
            "process_resident_memory_bytes ",
        ]:
            wait_until(f"/metrics has {line}", lambda: f"\n{line}" in self.get("/metrics", self.plane.admin_token)[1])

    def test_without_the_api_server_it_stays_live_and_lets_no_token_in(self):
        self.serve(leader_elect="false")
        self.plane.api_server.end()
        self.assertEqual(self.get("/livez"), (200, "ok"))
        self.assertEqual(self.get("/metrics", self.plane.admin_token)[0], 401)

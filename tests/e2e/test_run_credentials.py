"""The ways of reaching the API server that need real TLS."""

import json
import shutil

from harness.case import ClusterTest
from harness.objects import node, pod
from harness.relay import Relay
from harness.waiting import wait_until

from control_plane import LOOPBACK


class Credentials(ClusterTest):
    def start_with(self, user, **cluster):
        config = json.loads(self.plane.kubeconfig().read_text())
        config["users"][0]["user"] = user
        config["clusters"][0]["cluster"].update(cluster)
        path = self.folder / "custom.conf"
        path.write_text(json.dumps(config))
        return self.start_berth(f"--kubeconfig={path}")

    def wait_logged(self, berth, text):
        wait_until(f"berth logs {text}", lambda: text in berth.log())

    def assert_schedules(self, berth, name):
        self.api.create(pod(name))
        self.wait_bound(name)
        berth.end()

    def test_each_kind_of_kubeconfig_reaches_the_server(self):
        self.api.create(node("a"))
        admin = {"token": self.plane.admin_token}
        certificate, key = self.plane.certificate("system:kube-scheduler")

        with self.subTest("a plugin's certificate, through a proxy"):
            relay = self.enterContext(Relay(self.plane))
            version = "client.authentication.k8s.io/v1"
            status = {"clientCertificateData": certificate.read_text(), "clientKeyData": key.read_text()}
            answer = self.folder / "answer.json"
            answer.write_text(json.dumps({"apiVersion": version, "kind": "ExecCredential", "status": status}))
            plugin = {"exec": {"apiVersion": version, "command": "cat", "args": [str(answer)], "interactiveMode": "Never"}}
            self.assert_schedules(self.start_with(plugin, **{"proxy-url": f"http://{relay.address}"}), "plugin")
            self.assertEqual(set(relay.tunnels), {f"{LOOPBACK}:{self.plane.port}"})

        with self.subTest("the certificate is checked against tls-server-name"):
            server = f"https://localhost:{self.plane.port}"
            berth = self.start_with(admin, server=server)
            self.wait_logged(berth, "subject name")
            berth.end()
            self.assert_schedules(self.start_with(admin, server=server, **{"tls-server-name": LOOPBACK}), "named")

        with self.subTest("another authority is not trusted"):
            berth = self.start_with(admin, **{"certificate-authority": str(self.folder / "front-proxy-ca.crt")})
            self.wait_logged(berth, "SSL certificate problem")
            berth.end()

        with self.subTest("impersonation"):
            berth = self.start_with({**admin, "as": "nobody"})
            self.wait_logged(berth, 'User \\"nobody\\" cannot list')
            berth.end()

        with self.subTest("a rotated token"):
            token = self.folder / "token"
            token.write_text("expired")
            berth = self.start_with({"tokenFile": "token"})
            self.wait_logged(berth, "Unauthorized")
            token.write_text(self.plane.admin_token)
            self.assert_schedules(berth, "token")

        with self.subTest("a rotated certificate"):
            files = self.plane.certificate("nobody")
            berth = self.start_with(dict(zip(("client-certificate", "client-key"), map(str, files))))
            self.wait_logged(berth, "cannot list")
            for fresh, stale in zip((certificate, key), files):
                shutil.copy(fresh, stale)
            self.assert_schedules(berth, "certificate")

"""What helm, kustomize, kubectl and oc really print, given to berth beside the cluster that it came from."""

import gzip
import http.server
import json
import os
import shutil
import ssl
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

from harness.case import BERTH, ClusterTest, skip_for, why_not_runnable
from harness.objects import make, node, pod
from harness.waiting import PATIENCE_SECONDS, wait_until

# The harness has put these within reach.
from control_plane import LOOPBACK
from kubernetes_programs import find_program

# It looks like part of the cluster, and has no last line break.
LOG = json.dumps(node("from-a-log"), indent=4).encode() + b'\n---\n\x1b[31m\xff\0{"level": "info"'


def program(name):
    skip_for(why_not_runnable((name,)))
    return find_program(name)


def run(folder, name, *arguments, env=None):
    """The program's output. It keeps its caches in folder, and sees no cluster but the one that env names."""
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "KUBECONFIG": str(folder / "none"), **(env or {})}
    done = subprocess.run([program(name), *arguments], cwd=folder, env=env, capture_output=True, timeout=5 * PATIENCE_SECONDS)
    if done.returncode:
        raise AssertionError(f"{name} {' '.join(arguments)}: {done.stderr.decode()}")
    return done.stdout


def answer(folder, *arguments, stdin=b""):
    done = subprocess.run([BERTH, *arguments, "-o", "json"], cwd=folder, input=stdin, capture_output=True)
    if done.returncode not in (0, 1):
        raise AssertionError(done.stderr.decode())
    return json.loads(done.stdout)


def deployment(name, cpu, replicas, namespace="default"):
    template = {"metadata": {"labels": {"app": name}}, "spec": pod(name, cpu)["spec"]}
    return make("Deployment", name, namespace=namespace, spec={"replicas": replicas, "selector": {"matchLabels": {"app": name}}, "template": template})


def counts(result):
    return [(each["kind"], each["namespace"], each["name"], each["scheduled"], each["rejected"]) for each in result["workloads"]]


class Renderers(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        cluster = [node("a"), make("Namespace", "shop"), make("ResourceQuota", "two", namespace="shop", spec={"hard": {"pods": "2"}})]
        (self.folder / "cluster.json").write_text("\n".join(map(json.dumps, cluster)))

    def check(self, rendered, *flags):
        return answer(self.folder, "check", "-c", "cluster.json", "-f", "-", *flags, stdin=rendered)

    def test_helm_template(self):
        run(self.folder, "helm", "create", "store")
        run(self.folder, "helm", "create", "store/charts/db")
        rendered = run(self.folder, "helm", "template", "r", "store", "-n", "shop", "--set", "replicaCount=2")
        self.assertIn(b'"helm.sh/hook": test', rendered)
        result = self.check(rendered, "-n", "shop")
        self.assertEqual(counts(result), [("Deployment", "shop", "r-db", 1, 0), ("Deployment", "shop", "r-store", 1, 1)])
        sources = [each["source"] for each in result["workloads"]]
        self.assertEqual([each["template"] for each in sources], ["store/charts/db/templates/deployment.yaml", "store/templates/deployment.yaml"])
        self.assertEqual([rendered.splitlines()[each["line"] - 1] for each in sources], [b"apiVersion: apps/v1"] * 2)
        self.assertEqual(result["warnings"], [])

    def test_a_packaged_chart_is_refused_with_a_remedy(self):
        run(self.folder, "helm", "create", "store")
        run(self.folder, "helm", "package", "store")
        with self.assertRaisesRegex(AssertionError, "store-0.1.0.tgz/store/Chart.yaml:1: .*helm template"):
            answer(self.folder, "check", "-c", "cluster.json", "-f", "store-0.1.0.tgz")

    def test_kustomize_build(self):
        kustomization = {
            "resources": ["web.json"],
            "namespace": "shop",
            "namePrefix": "live-",
            "replicas": [{"name": "web", "count": 3}],
            "configMapGenerator": [{"name": "settings", "literals": ["debug=no"]}],
            "secretGenerator": [{"name": "keys", "literals": ["key=value"]}],
        }
        (self.folder / "web.json").write_text(json.dumps(deployment("web", "1", 1)))
        (self.folder / "kustomization.yaml").write_text(json.dumps(kustomization))
        result = self.check(run(self.folder, "kustomize", "build", "."))
        self.assertEqual((counts(result), result["otherObjects"]), ([("Deployment", "shop", "live-web", 2, 1)], 2))


class Logs(http.server.BaseHTTPRequestHandler):
    """The one thing that a dump asks of a kubelet."""

    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Length", str(len(LOG)))
        self.end_headers()
        self.wfile.write(LOG)

    def log_message(self, *_):
        pass


class Dumps(ClusterTest):
    """A node of 8 cpu, with pods that take 1 in default and 2 in shop."""

    def setUp(self):
        super().setUp()
        kubelet = self.enterContext(http.server.ThreadingHTTPServer((LOOPBACK, 0), Logs))
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(*self.plane.certificate("kubelet"))
        kubelet.socket = tls.wrap_socket(kubelet.socket, server_side=True)
        threading.Thread(target=kubelet.serve_forever).start()
        self.addCleanup(kubelet.shutdown)

        home = node("a", "8")
        home["status"]["addresses"] = [{"type": "InternalIP", "address": LOOPBACK}]
        home["status"]["daemonEndpoints"] = {"kubeletEndpoint": {"Port": kubelet.server_port}}
        web = deployment("web", "1", 2, "shop")
        web["spec"]["template"]["spec"]["nodeName"] = "a"
        for each in (home, make("Namespace", "shop"), pod("alone", "1", nodeName="a"), web):
            self.api.create(each)
        self.start_controller_manager("deployment-controller", "replicaset-controller")
        wait_until("web has its pods", lambda: len(self.api.items("Pod", "shop")) == 2)
        self.kubeconfig = str(self.plane.kubeconfig())
        (self.folder / "one.json").write_text(json.dumps(pod("one", "1")))

    def ask(self, name, words):
        return run(self.folder, name, *words.split(), env={"KUBECONFIG": self.kubeconfig})

    def room(self, path="-", stdin=b""):
        """How many more pods of 1 cpu each node takes, and what was not judged."""
        result = answer(self.folder, "capacity", "-c", path, "-f", "one.json", stdin=stdin)
        return result["nodes"], "\n".join(f"{each['subject']}: {each['reason']}" for each in result["notJudged"])

    def test_every_form_gives_the_answer_of_the_cluster_itself(self):
        live = answer(self.folder, "capacity", "--kubeconfig", self.kubeconfig, "-f", "one.json")["nodes"]
        self.assertEqual(live, {"a": 5})
        for form in ("yaml", "json"):
            with self.subTest("kubectl get", form=form):
                text = self.ask("kubectl", f"get all,pods,nodes,namespaces,configmaps,events -A -o {form} --show-managed-fields")
                for content in (text, gzip.compress(text)):
                    self.assertEqual(self.room(stdin=content)[0], live)
                again = answer(self.folder, "check", "--kubeconfig", self.kubeconfig, "-f", "-", stdin=self.ask("kubectl", f"get all -n shop -o {form}"))
                self.assertEqual((again["passed"], {each["change"] for each in again["workloads"]}), (True, {"unchanged"}))

            with self.subTest("cluster-info dump", form=form):
                text = self.ask("kubectl", f"cluster-info dump -A -o {form}")
                self.assertEqual(text.count(LOG), 3)
                self.ask("kubectl", f"cluster-info dump -A -o {form} --output-directory dump-{form}")
                room, gaps = self.room(stdin=text)
                self.assertEqual(room, live)
                self.assertRegex(gaps, "cluster-info dump: it lacks these.*statefulsets.*limitranges, resourcequotas")
                self.assertNotIn("without -A", gaps)
                for path in (f"dump-{form}", shutil.make_archive(self.folder / form, "gztar", self.folder / f"dump-{form}")):
                    self.assertEqual(self.room(path)[0], live)
                    self.assertIn("cluster-info dump: it lacks these", self.room(path)[1])

            with self.subTest("cluster-info dump without -A", form=form):
                room, gaps = self.room(stdin=self.ask("kubectl", f"cluster-info dump -o {form}"))
                self.assertEqual(room, {"a": 7})
                self.assertIn("it was taken without -A, and has the pods of only 2 namespaces", gaps)

        with self.subTest("oc adm inspect"):
            self.ask("oc", "adm inspect --dest-dir gather/image ns/default ns/shop node/a")
            self.assertEqual({each.read_bytes() for each in self.folder.glob("gather/**/current.log")}, {LOG})
            archives = [shutil.make_archive(self.folder / "packed", form, self.folder, "gather") for form in ("tar", "gztar", "xztar", "zip")]
            for path in ("gather", *archives):
                room, gaps = self.room(path)
                self.assertEqual(room, live, path)
                self.assertIn("must-gather: it has the pods of only 2 namespaces", gaps)
                self.assertRegex(gaps, "must-gather: it lacks these.*limitranges, resourcequotas")

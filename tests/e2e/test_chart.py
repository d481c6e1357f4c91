"""What deploy/ holds, on a real API server. berth runs with its pods' own command lines, files and tokens."""

import base64
import json
import re
import subprocess
from itertools import product

from harness import ROOT
from harness.api import ApiError
from harness.case import ClusterTest, skip_for, why_not_runnable
from harness.containers import Container, loopback_network, token_of
from harness.objects import DRIVER, claim, device_claim, device_slice, local_volume, make, node, pod
from harness.tools import CHART, objects_in, output_of, run_tool
from harness.waiting import wait_for_none, wait_until

from control_plane import free_port
from kubernetes_programs import find_program

NAMESPACE = "scheduling"
ACCOUNTS = f"system:serviceaccount:{NAMESPACE}:"
A_RIGHT_OF_EACH_ROLE = {"scheduler": ["list nodes", "create leases"], "webhook": ["list nodes"], "shadow": ["list nodes"]}
AUDIT_POLICY = {"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": [
    {"level": "Metadata", "userGroups": [f"system:serviceaccounts:{NAMESPACE}"]}]}


def ours(name, cpu="1", **spec):
    return pod(name, cpu, schedulerName="berth", **spec)


def deployment(name, memory, namespace="default"):
    template = {"metadata": {"labels": {"app": name}}, "spec": ours(name, memory=memory)["spec"]}
    return make("Deployment", name, namespace=namespace, spec={"selector": {"matchLabels": {"app": name}}, "template": template})


def unanswered_queries(metrics):
    """Each metric of the dashboard must be served, with the labels that its query selects and groups by."""
    dashboard = json.loads((ROOT / "deploy/grafana-dashboard.json").read_text())
    queries = [target["expr"] for panel in dashboard["panels"] for target in panel["targets"]]
    queries.append(re.sub(r"label_values\((\w+), job\)", r'\1{job="$job"}', dashboard["templating"]["list"][1]["query"]))
    for query in queries:
        labels = [f'{name}="' for names in re.findall(r"by \((.*?)\)", query) for name in names.split(", ")]
        series = re.findall(r'(\w+)\{job="\$job"(.*?)\}', query)
        if not series or [name for name, _ in series] != re.findall(r"\b(?:scheduler|berth|rest|process|leader)_\w+", query):
            yield query
        for name, selected in series:
            wanted = [*labels, *re.findall(r'\w+=".*?"', selected)]
            if not any(all(each in line for each in wanted) for line in re.findall(rf"(?m)^{name}[{{ ].*", metrics)):
                yield query


class ChartTest(ClusterTest):
    def setUp(self):
        # Services get loopback addresses, so the API server reaches the webhook as the chart registers it.
        self.services, self.pods = loopback_network(), loopback_network()
        self.audit_log, policy = self.folder / "audit.log", self.folder / "audit-policy.json"
        policy.write_text(json.dumps(AUDIT_POLICY))
        self.api_server_flags = [f"--service-cluster-ip-range={self.services}.0/24",
                                 f"--audit-policy-file={policy}", f"--audit-log-path={self.audit_log}"]
        super().setUp()
        self.admin = self.plane.kubeconfig()
        self.port = free_port()
        self.api.create(make("Namespace", NAMESPACE, {"pod-security.kubernetes.io/enforce": "restricted"}))

    def helm(self, verb, *flags, release="berth"):
        values = f"--set=image.repository=berth,webhook.port={self.port}"
        return run_tool("helm", self.admin, verb, release, CHART, f"-n{NAMESPACE}", values, *flags)

    def must(self, verb, *flags):
        done = self.helm(verb, *flags)
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def get(self, kind, name):
        return self.api.get(kind, name, NAMESPACE)

    def start_pod(self, component, address):
        """The pod is stored first, so it has met the restricted level of Pod Security."""
        template = self.get("Deployment", f"berth-{component}")["spec"]["template"]
        labels = template["metadata"]["labels"]
        for selector in (self.get("Service", f"berth-{component}")["spec"]["selector"],
                         self.get("PodDisruptionBudget", f"berth-{component}")["spec"]["selector"]["matchLabels"]):
            self.assertLessEqual(selector.items(), labels.items())
        for right in A_RIGHT_OF_EACH_ROLE[component]:
            asking = ["auth", "can-i", *right.split(), f"-n{NAMESPACE}", f"--as={ACCOUNTS}berth-{component}"]
            wait_until("the new roles are in force", lambda: run_tool("kubectl", self.admin, *asking).returncode == 0)
        return Container(self, self.api.create(make("Pod", f"{component}-{address}", labels, NAMESPACE, spec=template["spec"])), address)

    def start_webhook(self):
        return self.start_pod("webhook", self.get("Service", "berth-webhook")["spec"]["clusterIP"])

    def requests_of(self, component):
        lines = self.audit_log.read_text().split("\n")[:-1]
        return [each for each in map(json.loads, lines) if each["user"]["username"] == f"{ACCOUNTS}berth-{component}" and "responseStatus" in each]

    def assert_rights_are_those_used(self, component, *roles):
        """Nothing was forbidden, and every right was used, unless its kind is not served here."""
        granted = {right for role in roles for rule in role["rules"] for right in product(rule["apiGroups"], rule["resources"], rule["verbs"])}

        def unused():
            left = set(granted)
            for request in self.requests_of(component):
                self.assertNotEqual(request["responseStatus"]["code"], 403, request["requestURI"])
                target = request.get("objectRef", {})
                resource = "/".join(filter(None, [target.get("resource"), target.get("subresource")]))
                unserved = (request["verb"], request["responseStatus"]["code"]) == ("list", 404)
                left -= {(target.get("apiGroup", ""), resource, verb) for verb in (["list", "watch"] if unserved else [request["verb"]])}
            return left

        wait_for_none("rights that were not used", unused)

    def refusal(self, workload):
        """Of a dry run. A slow answer is ignored by the API server, so wait for this."""
        try:
            self.api.request("POST", f"/apis/apps/v1/namespaces/{workload['metadata']['namespace']}/deployments?dryRun=All", workload)
        except ApiError as error:
            return json.loads(error.reply)["message"]
        return None

    def limit_memory(self, namespace):
        self.api.create(make("LimitRange", "limits", namespace=namespace, spec={"limits": [{"type": "Container", "min": {"memory": "100Mi"}}]}))

    def define(self, group, *kinds):
        """Stands in for an operator's definitions."""
        for kind in kinds:
            plural = f"{kind.lower()}s"
            version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}}
            self.api.request("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", {
                "metadata": {"name": f"{plural}.{group}"},
                "spec": {"group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": plural}, "versions": [version]}})
            wait_until(f"{kind} is served", lambda: plural in run_tool("kubectl", self.admin, "api-resources", f"--api-group={group}").stdout)

    def custom(self, group, plural):
        return {each["metadata"]["name"]: each["spec"] for each in self.api.request("GET", f"/apis/{group}/v1/{plural}")["items"]}


class Scheduler(ChartTest):
    def test_with_only_its_account_it_leads_binds_preempts_and_is_scraped(self):
        self.define("monitoring.coreos.com", "ServiceMonitor")
        self.must("install", "--set=serviceMonitor.enabled=true")
        self.assertEqual(self.get("Deployment", "berth-scheduler")["spec"]["replicas"], 2)
        self.api.create_all([node("a", "2"), make("PriorityClass", "high", value=1000), pod("foreign", "0")])
        replicas = [self.start_pod("scheduler", f"{self.pods}.{number}") for number in (1, 2)]

        self.api.create(ours("victim", "2"))
        self.assertEqual(self.wait_bound("victim"), "a")
        self.assertEqual(self.wait_event("victim", "Scheduled")["reportingController"], "berth")
        self.api.create(ours("preemptor", "2", priorityClassName="high"))
        self.assertEqual(self.wait_bound("preemptor"), "a")
        self.assertEqual(self.wait_event("victim", "Preempted")["related"]["name"], "preemptor")
        self.assertIsNone(self.api.find("Pod", "victim"))
        self.bind_with_volumes()
        self.bind_with_devices()
        self.repeat_an_event()

        self.assertIsNone(self.node_of("foreign"))
        self.assertTrue(self.get("Lease", "berth-scheduler")["spec"]["holderIdentity"])
        self.assertIsNone(self.api.find("Lease", "kube-scheduler", "kube-system"))
        scrape = self.scraper(replicas)
        leading = re.compile(r'(?m)^leader_election_master_status\{name="berth-scheduler"\} (\d)')
        wait_until("one replica leads, and one stands by", lambda: sorted(leading.findall(scrape())) == ["0", "1"])
        wait_for_none("queries of the dashboard that find nothing", lambda: list(unanswered_queries(scrape())))
        self.assert_rights_are_those_used("scheduler", self.get("ClusterRole", "berth:scheduler:berth"), self.get("Role", "berth-scheduler"))
        for each in replicas:
            self.assertNotIn("forbidden", each.process.log().lower())

    def bind_with_devices(self):
        """A claim with parameters is written otherwise than one without, and so is its second reservation."""
        config = [{"opaque": {"driver": DRIVER, "parameters": {"mode": "fast"}}}]
        self.api.create_all([make("DeviceClass", "gpu", spec={}), device_slice("a", "a", [{"name": "d0"}, {"name": "d1"}]),
                             device_claim("plain", "gpu"), device_claim("tuned", "gpu", config)])
        for index, name in enumerate(["plain", "tuned", "tuned"]):
            self.api.create(ours(f"gpu-user-{index}", "0", resourceClaims=[{"name": "main", "resourceClaimName": name}]))
            self.wait_bound(f"gpu-user-{index}")

    def bind_with_volumes(self):
        kinds = {"static": "kubernetes.io/no-provisioner", "dynamic": "csi.example"}
        for kind, provisioner in kinds.items():
            self.api.create(make("StorageClass", kind, provisioner=provisioner, volumeBindingMode="WaitForFirstConsumer"))
            self.api.create(claim(kind))
        self.api.create(local_volume("existing", "static", "a"))
        self.start_controller_manager("persistentvolume-binder-controller")
        self.api.create(ours("db", "0", volumes=[{"name": kind, "persistentVolumeClaim": {"claimName": kind}} for kind in kinds]))
        wait_until("a node is selected", lambda: self.api.get("PersistentVolumeClaim", "dynamic")["metadata"].get("annotations", {}).get("volume.kubernetes.io/selected-node") == "a")
        owner = {"namespace": "default", "name": "dynamic", "uid": self.api.get("PersistentVolumeClaim", "dynamic")["metadata"]["uid"]}
        self.api.create(local_volume("provisioned", "dynamic", "a", claimRef=owner))
        self.assertEqual(self.wait_bound("db"), "a")

    def repeat_an_event(self):
        self.api.create(ours("homeless", "0", nodeSelector={"pool": "none"}))
        self.wait_unschedulable("homeless")
        tolerations = [*self.api.get("Pod", "homeless")["spec"]["tolerations"], {"key": "retry", "operator": "Exists"}]
        self.api.patch("Pod", "homeless", {"spec": {"tolerations": tolerations}})
        wait_until("the event is counted", lambda: any("series" in each for each in self.api.items("Event") if each["regarding"]["name"] == "homeless"))

    def scraper(self, replicas):
        """As the ServiceMonitor says."""
        (monitor,) = self.custom("monitoring.coreos.com", "servicemonitors").values()
        self.assertLessEqual(monitor["selector"]["matchLabels"].items(), self.get("Service", "berth-scheduler")["metadata"]["labels"].items())
        (endpoint,) = monitor["endpoints"]
        secret = self.get("Secret", endpoint["authorization"]["credentials"]["name"])
        token = token_of(self, secret["metadata"]["annotations"]["kubernetes.io/service-account.name"], NAMESPACE)
        self.assertEqual([replicas[0].get("/metrics")[0], replicas[0].get("/debug/decisions", token)[0]], [403, 403])
        return lambda: "".join(each.get("/metrics", token, endpoint["port"])[1] for each in replicas)


class Webhook(ChartTest):
    def test_with_only_its_account_it_refuses_and_an_upgrade_keeps_its_certificate(self):
        self.must("install")
        for namespace in ("default", NAMESPACE, "kube-system"):
            self.limit_memory(namespace)
        small = deployment("small", "64Mi")
        self.assertIsNone(self.refusal(small), "a webhook that is down stops nothing")
        self.assertEqual(self.get("ValidatingWebhookConfiguration", "berth-webhook")["webhooks"][0]["failurePolicy"], "Ignore")
        self.api.create(node("a", memory="1Gi"))
        webhook = self.start_webhook()
        message = wait_until("the API server is told to refuse", lambda: self.refusal(small))
        self.assertIn('admission webhook "workloads.berth.invalid" denied the request: Deployment small can never create its pods', message)
        self.assertRegex(message, "fix: raise the memory request .* to 100Mi")
        for allowed in (deployment("enough", "100Mi"), deployment("own", "64Mi", NAMESPACE), deployment("system", "64Mi", "kube-system")):
            self.assertIsNone(self.refusal(allowed))
        large = json.dumps(deployment("large", "2Gi"))
        wait_until("it knows the chart's scheduler", lambda: "Insufficient memory" in run_tool("kubectl", self.admin, "create", "--dry-run=server", "-f-", stdin=large).stderr)
        self.assert_rights_are_those_used("webhook", self.get("ClusterRole", "berth-webhook"))
        self.assertNotIn("forbidden: User", webhook.process.log())

        def certificates():
            return self.get("Secret", "berth-webhook")["data"], self.get("ValidatingWebhookConfiguration", "berth-webhook")["webhooks"][0]["clientConfig"]

        before = certificates()
        self.must("upgrade", "--set=webhook.replicas=3")
        self.assertEqual(certificates(), before)
        self.api.delete("Secret", "berth-webhook", NAMESPACE)
        self.must("upgrade")
        data, client = certificates()
        self.assertNotEqual(data["ca.crt"], before[0]["ca.crt"])
        self.assertEqual(client["caBundle"], data["ca.crt"])

        output_of("helm", self.admin, "uninstall", "berth", f"-n{NAMESPACE}")
        self.assertEqual(self.api.items("ValidatingWebhookConfiguration"), [])

    def test_only_the_api_server_may_ask_and_a_new_token_is_known_before_it_is_used(self):
        def tokens():
            return base64.b64decode(self.get("Secret", "berth-webhook-callers")["data"]["tokens"]).decode().split()

        def path():
            return self.get("ValidatingWebhookConfiguration", "berth-webhook")["webhooks"][0]["clientConfig"]["service"]["path"]

        # As with the values of a release that had none for callers.
        self.must("install", "--set=scheduler.enabled=false,webhook.callers=null")
        self.limit_memory("default")
        webhook = self.start_webhook()
        first, second = tokens()
        self.assertEqual(path(), f"/validate/{first}")
        self.assertEqual([webhook.get(each)[0] for each in ("/validate", "/validate/guess", path())], [401, 401, 405])

        for _ in range(2):
            self.must("upgrade", "--set=scheduler.enabled=false,webhook.callers.rotation=1")
            self.assertEqual((path(), tokens()[0]), (f"/validate/{second}", second))
            self.assertNotIn(first, tokens())
        # The pod still has the old Secret.
        self.assertIn("100Mi", wait_until("the API server is told to refuse", lambda: self.refusal(deployment("small", "64Mi"))))

        own = ["a" * 32, "b" * 32]
        self.must("upgrade", f"--set=scheduler.enabled=false,webhook.callers.tokens={{{','.join(own)}}}")
        self.assertEqual((path(), tokens()), (f"/validate/{own[0]}", own))
        self.must("upgrade", "--set=scheduler.enabled=false", f"--set-file=webhook.callers.clientCA={self.plane.ca_file}")
        self.assertEqual(path(), "/validate")
        self.assertEqual(self.start_pod("webhook", f"{self.pods}.1").get("/validate")[0], 401)

    def test_a_certificate_of_ones_own_is_served_and_trusted(self):
        certificate, key = self.folder / "own.crt", self.folder / "own.key"
        subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-noenc", "-subj", "/CN=own", "-out", certificate, "-keyout", key,
                        "-addext", f"subjectAltName=DNS:berth-webhook.{NAMESPACE}.svc"], check=True, capture_output=True)
        output_of("kubectl", self.admin, "create", "secret", "tls", "own", f"-n{NAMESPACE}", f"--cert={certificate}", f"--key={key}")
        self.must("install", "--set=scheduler.enabled=false,webhook.certificate.source=secret,webhook.certificate.secretName=own",
                  f"--set-file=webhook.certificate.caBundle={certificate}")
        self.assertEqual([each["metadata"]["name"] for each in self.api.items("Deployment")], ["berth-webhook"])
        self.limit_memory("default")
        self.start_webhook()
        self.assertIn("100Mi", wait_until("the API server is told to refuse", lambda: self.refusal(deployment("small", "64Mi"))))


class Shadow(ChartTest):
    def test_with_only_list_and_watch_it_counts_a_binding_and_is_scraped(self):
        self.define("monitoring.coreos.com", "ServiceMonitor")
        self.must("install", "--set=scheduler.enabled=false,webhook.enabled=false,shadow.enabled=true,shadow.stock=true,serviceMonitor.enabled=true")
        self.assertEqual([each["metadata"]["name"] for each in self.api.items("Deployment")], ["berth-shadow"])
        role = self.get("ClusterRole", "berth-shadow")
        self.assertEqual({verb for rule in role["rules"] for verb in rule["verbs"]}, {"list", "watch"})
        self.api.create(node("a"))
        shadow = self.start_pod("shadow", f"{self.pods}.1")
        self.api.create(pod("web"))
        self.api.request("POST", "/api/v1/namespaces/default/pods/web/binding", {"metadata": {"name": "web"}, "target": {"name": "a"}})
        (endpoint,) = self.custom("monitoring.coreos.com", "servicemonitors")["berth-shadow"]["endpoints"]
        agreed = 'berth_shadow_bindings_total{verdict="agreed"} 1\n'
        wait_until("the binding is counted", lambda: agreed in shadow.get("/metrics", port=endpoint["port"])[1])
        self.assert_rights_are_those_used("shadow", role)


class Values(ChartTest):
    def test_each_option_reaches_the_cluster_and_a_mistake_is_refused(self):
        for setting, cause in [
            ("image.repository=", "set image.repository"),
            ("scheduler.replica=3", "replica"),
            ("webhook.mode=deny", "enforce"),
            ("scheduler.name=default-scheduler", "would race kube-scheduler"),
            ("scheduler.otherNames={default-scheduler}", "would race kube-scheduler"),
            ("scheduler.config.profiles[0].schedulerName=x", "scheduler.profile"),
            ("webhook.callers.tokens={short}", "32 to 253 lower-case letters and digits"),
            ("webhook.certificate.source=secret,webhook.certificate.secretName=own", "set webhook.certificate.caBundle"),
        ]:
            with self.subTest(setting):
                done = self.helm("template", f"--set={setting}")
                self.assertEqual(done.returncode, 1)
                self.assertIn(cause, done.stderr)

        placement = {"priorityClassName": "system-cluster-critical", "nodeSelector": {"pool": "system"}, "tolerations": [{"operator": "Exists"}],
                     "affinity": {"podAffinity": {}}}
        packing = {"name": "NodeResourcesFit", "args": {"scoringStrategy": {"type": "MostAllocated"}}}
        extender = {"urlPrefix": f"http://127.0.0.1:{free_port()}", "filterVerb": "filter"}
        values = self.folder / "values.json"
        values.write_text(json.dumps({
            "image": {"tag": "7", "pullSecrets": ["pull"]},
            "scheduler": {**placement, "name": "packer", "otherNames": ["volcano"], "profile": {"pluginConfig": [packing]}, "config": {"extenders": [extender]},
                          "extraArgs": ["-v=2"], "podAnnotations": {"team": "platform"}},
            "webhook": {"mode": "warn", "ignoredMutators": ["mesh"], "allowFrom": [{"ipBlock": {"cidr": "192.0.2.0/24"}}],
                        "certificate": {"source": "cert-manager"}}}))
        self.define("cert-manager.io", "Certificate", "Issuer")
        self.must("install", f"-f{values}")
        self.assertIn("berth:scheduler:packer", self.helm("install", f"-f{values}", release="second").stderr)

        scheduler, webhook = (self.get("Deployment", f"berth-{each}")["spec"]["template"] for each in ("scheduler", "webhook"))
        self.assertEqual({name: scheduler["spec"][name] for name in placement}, placement)
        self.assertEqual((scheduler["metadata"]["annotations"]["team"], scheduler["spec"]["imagePullSecrets"]), ("platform", [{"name": "pull"}]))
        self.assertEqual((scheduler["spec"]["containers"][0]["image"], scheduler["spec"]["containers"][0]["args"][-1]), ("berth:7", "-v=2"))
        self.assertEqual(webhook["spec"]["containers"][0]["args"][-2:], ["--mode=warn", "--ignore-mutator=mesh"])
        self.assertIn({"apiGroups": [""], "resources": ["nodes", "pods"], "verbs": ["get"]}, self.get("ClusterRole", "berth:scheduler:packer")["rules"])
        for groups, verbs in ((["scheduling.k8s.io", "scheduling.volcano.sh", "scheduling.x-k8s.io"], ["list", "watch"]), (["scheduling.volcano.sh"], ["patch"])):
            self.assertIn({"apiGroups": groups, "resources": ["podgroups"], "verbs": verbs}, self.get("ClusterRole", "berth:scheduler:packer")["rules"])
        self.assertEqual(self.get("NetworkPolicy", "berth-webhook")["spec"]["ingress"][0]["from"], [{"ipBlock": {"cidr": "192.0.2.0/24"}}])
        shown = self.start_pod("scheduler", f"{self.pods}.1").get("/configz", self.plane.admin_token)[1]
        for word in ("packer", "volcano", "MostAllocated", extender["urlPrefix"]):
            self.assertIn(word, shown)

        certificates, issuers = (self.custom("cert-manager.io", each) for each in ("certificates", "issuers"))
        served, authority = certificates["berth-webhook"], certificates["berth-webhook-ca"]
        self.assertEqual(served["dnsNames"], [f"berth-webhook.{NAMESPACE}.svc"])
        self.assertEqual(served["secretName"], webhook["spec"]["volumes"][1]["secret"]["secretName"])
        self.assertEqual(issuers[served["issuerRef"]["name"]], {"ca": {"secretName": authority["secretName"]}})
        self.assertEqual(issuers[authority["issuerRef"]["name"]], {"selfSigned": {}})
        registration = self.get("ValidatingWebhookConfiguration", "berth-webhook")
        self.assertEqual(registration["metadata"]["annotations"]["cert-manager.io/inject-ca-from"], f"{NAMESPACE}/berth-webhook")


class StaticPod(ClusterTest):
    def test_it_is_what_kubeadm_writes_with_the_patch_and_it_takes_kube_schedulers_place(self):
        admin = self.plane.kubeconfig()
        (manifest,) = objects_in(admin, (ROOT / "deploy/kubeadm/kube-scheduler.yaml").read_text())
        (written,) = objects_in(admin, self.kubeadms_manifest())
        self.assertEqual((manifest["metadata"], manifest["spec"]), (written["metadata"], written["spec"]))

        kubeconfig = self.folder / "scheduler.conf"
        kubeconfig.write_text(output_of("kubectl", self.scheduler_kubeconfig, "config", "view", "--flatten"))
        container = Container(self, self.api.create(manifest), f"{loopback_network()}.1", {"/etc/kubernetes/scheduler.conf": kubeconfig})
        self.api.create_all([node("a"), pod("web")])
        self.assertEqual(self.wait_event("web", "Scheduled")["reportingController"], "default-scheduler")
        self.assertTrue(self.api.get("Lease", "kube-scheduler", "kube-system")["spec"]["holderIdentity"])
        self.assertNotIn("forbidden", container.process.log().lower())

    def kubeadms_manifest(self):
        skip_for(why_not_runnable(("kubeadm",)))
        config = self.folder / "kubeadm.yaml"
        config.write_text("\n---\n".join(json.dumps({"apiVersion": "kubeadm.k8s.io/v1beta4", **each}) for each in [
            {"kind": "InitConfiguration", "localAPIEndpoint": {"advertiseAddress": "192.0.2.1"}, "patches": {"directory": str(ROOT / "deploy/kubeadm/patches")},
             "nodeRegistration": {"name": "a", "criSocket": f"unix://{self.folder}/none.sock"}},
            {"kind": "ClusterConfiguration", "kubernetesVersion": "v1.34.3"}]))
        done = subprocess.run([find_program("kubeadm"), "init", "phase", "control-plane", "scheduler", "--dry-run", f"--config={config}"],
                              env={"KUBEADM_INIT_DRYRUN_DIR": str(self.folder)}, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return next(self.folder.rglob("kube-scheduler.yaml")).read_text()

"""The settings file, and the admission plugins that it or a flag turns on."""

import json
import tempfile
import unittest
from pathlib import Path

from offline import berth, deployment, limit_range, make, node, pod, pod_spec, quota, workload
from schemas import LOADED, violations

HEAD = {"apiVersion": "berth/v1", "kind": "Settings"}
TOLERATION = "ExtendedResourceToleration"
GPU = "example.com/gpu"
GPU_NODE = node("gpu", taints=[{"key": GPU, "value": "present", "effect": "NoSchedule"}])
GPU_NODE["status"]["allocatable"][GPU] = "2"
VAULT = {
    **make("MutatingWebhookConfiguration", "vault"),
    "apiVersion": "admissionregistration.k8s.io/v1",
    "webhooks": [{"name": "vault.example.com", "rules": [{"apiGroups": [""], "operations": ["CREATE"], "resources": ["pods"]}]}],
}
COMPLETE = [make("Namespace", "default"), node("a"), GPU_NODE, pod("tenant", "1", nodeName="a"), limit_range(), quota({"pods": "100"})]
EVERY_KEY = {
    **HEAD,
    "kubernetesVersion": "1.36",
    "admissionPlugins": [TOLERATION],
    "trust": [{"subject": "MutatingWebhookConfiguration/vault", "reason": "adds only annotations"}],
    "workloadKinds": [{"group": "example.com", "kind": "Cache", "podSets": [{"name": "main", "replicas": "/spec/size", "template": "/spec/pod"}]}],
    "nodePools": [{"name": "general", "selector": {"pool": "general"}, "min": 0, "max": 20, "zones": ["a"],
                   "taints": [{"key": "k", "value": "v", "effect": "NoSchedule"}],
                   "types": [{"name": "large", "allocatable": {"cpu": "3920m", "pods": 58}, "price": 0.192, "labels": {}}]}],
}


def wanting_gpu(containers="containers"):
    spec = pod_spec()
    spec.setdefault(containers, []).append({"name": "infer", "image": "app:1", "resources": {"limits": {GPU: 1}}})
    return spec


class WithSettings(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_berth(self, *flags, settings=None, cluster=(), applied=None, command="check", output="json"):
        files = {"cluster.json": [*COMPLETE, *cluster], "apply.json": [applied or deployment("web")]}
        for name, objects in files.items():
            (self.folder / name).write_text("\n".join(map(json.dumps, objects)))
        if settings is not None:
            (self.folder / ".berth.yaml").write_text(settings if isinstance(settings, str) else json.dumps({**HEAD, **settings}))
        more = [] if command == "audit" else ["-f", "apply.json"]
        return berth(command, "-c", "cluster.json", *more, "-o", output, *flags, cwd=self.folder)

    def subjects(self, *flags, **inputs):
        return [each["subject"] for each in json.loads(self.run_berth(*flags, **inputs).stdout)["notJudged"]]


class Plugins(WithSettings):
    INFER = workload("Deployment", "infer", wanting_gpu())

    def test_a_pod_that_asks_for_a_device_tolerates_its_taint_only_under_the_plugin(self):
        for command in "check", "explain", "simulate", "capacity":
            with self.subTest(command):
                self.assertEqual(self.run_berth(applied=self.INFER, command=command).returncode, 1)
                on = self.run_berth(f"--enable-admission-plugins=NodeRestriction,{TOLERATION}", applied=self.INFER, command=command)
                self.assertEqual(on.returncode, 0)

    def test_an_init_container_counts_and_a_pod_without_the_device_gets_no_toleration(self):
        for spec, code in (wanting_gpu("initContainers"), 0), (pod_spec(nodeSelector={"kubernetes.io/hostname": "gpu"}), 1):
            self.assertEqual(self.run_berth("--enable-admission-plugins", TOLERATION, applied=make("Pod", "p", spec=spec)).returncode, code)

    def test_a_daemon_set_goes_by_its_template_and_so_leaves_out_the_tainted_node(self):
        spec = {**wanting_gpu(), "nodeSelector": {"kubernetes.io/hostname": "gpu"}}
        done = self.run_berth("--enable-admission-plugins", TOLERATION, applied=workload("DaemonSet", "agent", spec))
        self.assertEqual(json.loads(done.stdout)["workloads"][0]["replicas"], 0)

    def test_the_flag_overrules_the_settings(self):
        settings = {"admissionPlugins": [TOLERATION]}
        self.assertEqual(self.run_berth(settings=settings, applied=self.INFER).returncode, 0)
        self.assertEqual(self.run_berth("--enable-admission-plugins=NodeRestriction", settings=settings, applied=self.INFER).returncode, 1)

    def test_one_that_bears_on_pods_and_is_not_played_is_not_judged(self):
        flag = "--enable-admission-plugins=AlwaysPullImages,LimitRanger,PodTolerationRestriction"
        self.assertEqual(self.subjects(flag), ["AdmissionPlugin/PodTolerationRestriction"])

    def test_an_unknown_name_gives_no_answer(self):
        flag = "--enable-admission-plugins=ExtendedResourceTolerations"
        serving = ["--tls-cert-file=c", "--tls-private-key-file=k", "--bind-address=127.0.0.1", "--kubeconfig=absent"]
        for done in self.run_berth(flag), berth("webhook", *serving, flag, cwd=self.folder):
            self.assertEqual(done.returncode, 2)
            self.assertIn(f'did you mean "{TOLERATION}"?', done.stderr)

    def test_berth_takes_every_name_of_the_schema(self):
        names = LOADED["settings.schema.json"]["properties"]["admissionPlugins"]["items"]["enum"]
        self.assertEqual(self.run_berth(settings={"admissionPlugins": names}).returncode, 0)


class SettingsFile(WithSettings):
    def test_the_working_directory_s_is_announced_and_a_named_one_takes_its_place(self):
        self.assertEqual(self.run_berth().stderr, "")
        self.assertEqual(self.run_berth(settings={}).stderr, "berth: using the settings in .berth.yaml\n")
        (self.folder / "empty.yaml").write_text("# nothing yet\n")
        named = self.run_berth("--settings=empty.yaml", settings="spoilt: [")
        self.assertEqual((named.returncode, named.stderr), (0, ""))
        self.assertEqual(self.run_berth("--settings=absent.yaml").returncode, 2)

    def test_what_is_trusted_is_not_listed_and_passes_strict(self):
        for name, code in ("vault", 0), ("vaul", 1):
            settings = {"trust": [{"subject": f"MutatingWebhookConfiguration/{name}", "reason": "adds only annotations"}]}
            self.assertEqual(self.run_berth("--strict", settings=settings, cluster=[VAULT]).returncode, code)

    def test_every_format_shows_the_entry_that_silences_a_line_and_those_that_match_nothing(self):
        entry = "- {subject: MutatingWebhookConfiguration/vault, reason: WHY}"
        stale = "apiVersion: berth/v1\nkind: Settings\ntrust:\n- {subject: Gadget/shop/gone}\n"
        for form in "text", "json", "html", "sarif", "junit", "github":
            with self.subTest(form):
                text = self.run_berth(settings=stale, cluster=[VAULT], output=form).stdout
                self.assertIn("subject: MutatingWebhookConfiguration/vault, reason: WHY", text.replace("\\/", "/"))
                self.assertIn("Gadget/shop/gone", text.replace("\\/", "/"))
        done = self.run_berth("--strict", settings=stale + entry, cluster=[VAULT])
        self.assertEqual(done.returncode, 0)
        self.assertEqual(json.loads(done.stdout)["unusedTrust"], [{"subject": "Gadget/shop/gone", "source": {"file": ".berth.yaml", "line": 4}}])

    def test_a_kind_of_the_settings_makes_pods(self):
        cache = {"apiVersion": "example.com/v1", "kind": "Cache", "metadata": {"name": "hot"}, "spec": {"size": 2, "pod": {"spec": pod_spec()}}}
        done = self.run_berth("--strict", settings={"workloadKinds": EVERY_KEY["workloadKinds"]}, applied=cache)
        (checked,) = json.loads(done.stdout)["workloads"]
        self.assertEqual((done.returncode, checked["kind"], checked["name"], checked["scheduled"]), (0, "Cache", "hot", 2))
        self.assertEqual(violations("check", [json.loads(done.stdout)]), "")

    def test_trust_holds_for_every_command(self):
        subject = "AdmissionPlugin/ImagePolicyWebhook"
        for command in "check", "explain", "simulate", "capacity", "audit":
            with self.subTest(command):
                settings = {"admissionPlugins": ["ImagePolicyWebhook"]}
                self.assertIn(subject, self.subjects(settings=settings, command=command))
                self.assertNotIn(subject, self.subjects(settings={**settings, "trust": [{"subject": subject}]}, command=command))

    def test_every_key_is_acted_on(self):
        self.assertEqual(violations("settings", [EVERY_KEY]), "")
        self.assertEqual(self.subjects(settings=EVERY_KEY), [])
        self.assertEqual(self.subjects(settings={"kubernetesVersion": "1.34.1", "workloadKinds": [], "nodePools": None}), [])

    def test_berth_and_the_schema_refuse_the_same_faults(self):
        faults = [
            ({"admisionPlugins": []}, 'admisionPlugins: unknown field; did you mean "admissionPlugins"?'),
            ({"admissionPlugins": TOLERATION}, "expected a list"),
            ({"admissionPlugins": ["Sidecar"]}, 'no admission plugin "Sidecar"'),
            ({"trust": [{"subjet": "Node"}]}, 'did you mean "subject"?'),
            ({"workloadKinds": [{"group": "a.io", "kind": "A", "podSets": [{"template": "spec.pod"}]}]}, "must be a JSON pointer"),
            ({"workloadKinds": [{"group": "a.io", "kind": "A", "podSets": [{"replicas": "/spec/size"}]}]}, "template: is required"),
            ({"workloadKinds": [{"kind": "A"}]}, "group: must be a custom kind's"),
            ({"trust": ["Node"]}, "trust[0]: expected a map"),
            ({"kubernetesVersion": 1.3}, "put it in quotes"),
            ({"kubernetesVersion": "latest"}, "expected a release"),
            ({"nodePools": [{"name": "a", "types": [{"name": "b", "prize": 1}]}]}, "nodePools[0].types[0].prize: unknown field"),
            ({"workloadKinds": [{"kind": "Cache", "podsets": []}]}, 'did you mean "podSets"?'),
            ({"kind": "Config"}, "kind: must be Settings"),
        ]
        for settings, words in faults:
            with self.subTest(words):
                done = self.run_berth(settings=settings)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(words, done.stderr)
        refused = violations("settings", [{**HEAD, **settings} for settings, _ in faults])
        self.assertGreaterEqual(len(refused.splitlines()), len(faults))

    def test_a_fault_has_its_line(self):
        head = "apiVersion: berth/v1\nkind: Settings\ntrust: []\n"
        self.assertIn(".berth.yaml:4: trust: duplicate field", self.run_berth(settings=head + "trust: []\n").stderr)
        self.assertIn(".berth.yaml:5: the settings are one document", self.run_berth(settings=f"{head}---\n{head}").stderr)

"""berth's admission against a real API server's dry run.

BERTH_ADMISSION_PODS=2000 runs the long form, and BERTH_ADMISSION_SEED picks other pods.
"""

import collections
import json
import os
import re
import subprocess
import sys
from random import Random

from harness.api import ApiError, path
from harness.case import BERTH, ClusterTest
from harness.objects import make, node, pod
from harness.random_admission import CLASSES, namespace_objects, random_pod
from harness.waiting import wait_until

PODS = int(os.environ.get("BERTH_ADMISSION_PODS", "300"))
SEED = int(os.environ.get("BERTH_ADMISSION_SEED", "1"))
PODS_PER_NAMESPACE = 10
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
WEB = {"app": "web"}


def parts(message):
    """The API server lists faults in no fixed order."""
    return sorted(filter(None, re.split(r", |[\[\]]|(?<=is invalid:) |(?<=is forbidden:) ", message or "")))


def resources_of(spec):
    containers = spec.get("initContainers", []) + spec["containers"]
    return {
        "containers": {each["name"]: each["resources"] for each in containers},
        "pod": spec.get("resources", {}),
        "overhead": spec.get("overhead", {}),
    }


def app(**fields):
    return {"containers": [{"name": "app", "image": "app", **fields}]}


def workload(kind, pod_spec=None, name="web", labels=None, **spec):
    template = {"metadata": {"labels": labels or WEB}, "spec": {**app(), **(pod_spec or {})}}
    if kind == "CronJob":
        return make(kind, name, spec={"schedule": "@daily", "jobTemplate": {"spec": {"template": template}}})
    selector = {} if kind == "Job" else {"selector": {"matchLabels": WEB}}
    return make(kind, name, spec={**selector, "template": template, **spec})


def faulty_pods():
    spread = {"maxSkew": 1, "topologyKey": "zone", "whenUnsatisfiable": "ScheduleAnyway"}
    keyed = {"labelSelector": {"matchLabels": WEB}, "matchLabelKeys": ["app"]}
    specs = [
        app(name="App_1"),
        app(name="a.b"),
        app(image=""),
        {"initContainers": app()["containers"]},
        app(ports=[{"containerPort": 70000}, {"name": "unnumbered"}]),
        app(resources={"limits": {"gpu": 1}}),
        app(resources={"limits": {"storage": 1}}),
        {"resources": {"limits": {"ephemeral-storage": "1Gi"}}},
        {"hostNetwork": True, **app(ports=[{"containerPort": 80, "hostPort": 81}])},
        {"nodeSelector": {"a b": "c d", "/e": "f" * 64, "G/h": ""}},
        {"tolerations": [{"value": "a"}]},
        {"tolerations": [{"key": "a", "operator": "Exists", "value": "b"}]},
        {"affinity": {"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": []}}}},
        {"affinity": {"podAffinity": {REQUIRED: [{"topologyKey": "zone", "matchLabelKeys": ["app"]}]}}},
        {"affinity": {"podAntiAffinity": {REQUIRED: [{"topologyKey": "zone", **keyed}]}}},
        {"topologySpreadConstraints": [spread, spread]},
        {"topologySpreadConstraints": [{**spread, "minDomains": 2}]},
        {"topologySpreadConstraints": [{**spread, **keyed}]},
        {"nodeName": "a", "schedulingGates": [{"name": "wait"}]},
        {"preemptionPolicy": "Never"},
        {"overhead": {"cpu": 1}},
        {"runtimeClassName": "missing"},
    ]
    return [pod("Upper", labels=WEB), *(pod(f"pod-{i}", labels=WEB, **spec) for i, spec in enumerate(specs))]


def faulty_workloads():
    too_much = app(resources={"requests": {"cpu": 2}, "limits": {"cpu": 1}})
    stuck = {"rollingUpdate": {"maxSurge": 0, "maxUnavailable": 0}}
    never = {"restartPolicy": "Never"}
    made = [workload(kind, too_much) for kind in ("Deployment", "ReplicaSet", "DaemonSet", "StatefulSet")]
    made += [workload(kind, {**too_much, **never}) for kind in ("Job", "CronJob")]
    made += [workload(kind, {"activeDeadlineSeconds": 5}) for kind in ("Deployment", "DaemonSet", "StatefulSet")]
    made += [workload(kind, labels={"app": "api"}) for kind in ("Deployment", "DaemonSet", "StatefulSet")]
    made += [
        workload("Job"),
        workload("Deployment", never),
        workload("Deployment", replicas=-1),
        workload("Deployment", labels={**WEB, "version": "1.0+7"}),
        workload("Deployment", strategy=stuck),
        workload("Deployment", strategy={"rollingUpdate": {"maxUnavailable": "150%"}}),
        workload("DaemonSet", updateStrategy=stuck),
        workload("DaemonSet", updateStrategy={"rollingUpdate": {"maxSurge": 1}}),
        workload("CronJob", never, name="c" * 52),
        workload("StatefulSet", name="a.b"),
    ]
    for i, each in enumerate(made):
        each["metadata"]["name"] += f"-{i}"
    return made


class Admission(ClusterTest):
    api_server_flags = ("--allow-privileged=true",)

    def dry_run(self, obj, method="POST"):
        """The object as it would be stored, and None; or None and the refusal."""
        meta = obj["metadata"]
        target = path(obj["kind"], meta["name"] if method == "PUT" else "", meta["namespace"])
        try:
            return self.api.request(method, target + "?dryRun=All", obj), None
        except ApiError as error:
            self.assertIn(error.status, (403, 422), error)
            return None, json.loads(error.reply)["message"]

    def ask_berth(self, command, cluster, applied):
        files = []
        for flag, objects in (("-c", [node("a"), *cluster]), ("-f", applied)):
            file = self.folder / f"input{flag}.json"
            file.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}))
            files += [flag, str(file)]
        arguments = [BERTH, command, *files, "--no-fixes", "-o", "json"]
        done = subprocess.run(arguments, capture_output=True, text=True, check=False)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return {each["name"]: each for each in json.loads(done.stdout)["pods" if command == "explain" else "workloads"]}

    def wait_for_admission_caches(self):
        """Each cache takes its kind's changes in order, so one that shows a last change has all the others."""
        probe = pod("probe", namespace="last", hostPID=True, priorityClassName="usual", runtimeClassName="boxed")
        self.api.create(make("Namespace", "last"))
        hard = {"hard": {"pods": "1"}}
        self.api.create(make("ResourceQuota", "q", namespace="last", spec=hard, status={**hard, "used": {"pods": "0"}}))
        self.api.create(make("LimitRange", "l", namespace="last", spec={"limits": [{"type": "Pod"}]}))
        wait_until("the classes are known", lambda: self.dry_run(probe)[0])
        changes = [
            ("ResourceQuota", "q/status", {"status": {"used": {"pods": "1"}}}, "exceeded quota"),
            ("Namespace", "last", {"metadata": {"labels": {"pod-security.kubernetes.io/enforce": "baseline"}}}, "Sec"),
            ("LimitRange", "l", {"spec": {"limits": [{"type": "Pod", "min": {"cpu": "9"}}]}}, "minimum cpu"),
        ]
        for kind, name, change, sign in changes:
            self.api.patch(kind, name, change, "last")
            wait_until(f"the {kind} is known", lambda sign=sign: sign in (self.dry_run(probe)[1] or ""))

    def test_random_pods_get_the_same_verdicts_messages_and_resources(self):
        random = Random(SEED)
        namespaces = {f"ns-{i}": namespace_objects(random, f"ns-{i}") for i in range(-(-PODS // PODS_PER_NAMESPACE))}
        pods = [random_pod(random, f"pod-{i}", f"ns-{i // PODS_PER_NAMESPACE}") for i in range(PODS)]
        cluster = CLASSES + [each for objects in namespaces.values() for each in objects]
        for each in cluster:
            self.api.create(each)
        self.wait_for_admission_caches()

        answers = self.ask_berth("explain", cluster, pods)
        seen = collections.Counter()
        for each in pods:
            meta = each["metadata"]
            stored, refusal = self.dry_run(each)
            answer = answers[meta["name"]]
            rules = namespaces[meta["namespace"]]
            causes = ("is invalid", "PodSecurity", "exceeded quota", "failed quota", "usage per", "ratio per")
            seen[next((cause for cause in causes if cause in refusal), "class") if refusal else "admitted"] += 1
            with self.subTest(pod=json.dumps(each), rules=json.dumps(rules)):
                self.assertEqual(answer["verdict"] == "rejected", stored is None, refusal or answer.get("message"))
                # Of two LimitRanges or two quotas that refuse, the API server quotes either.
                kinds = [rule["kind"] for rule in rules]
                quoted = "ResourceQuota" if "quota" in (refusal or "") else "LimitRange"
                if stored:
                    self.assertEqual(answer["resources"], resources_of(stored["spec"]))
                elif kinds.count(quoted) < 2 or not re.search("quota| per ", refusal):
                    self.assertEqual(parts(answer["message"]), parts(refusal))
        print(f"\n{PODS} pods, seed {SEED}: {dict(seen)}", file=sys.stderr)
        self.assertEqual(len(seen), 8, "the pods should meet every outcome")

    def test_faults_in_pods_and_workloads_are_worded_alike(self):
        faulty = faulty_pods() + faulty_workloads()
        answers = self.ask_berth("check", [make("RuntimeClass", "other", handler="runc")], faulty)
        for each in faulty:
            with self.subTest(json.dumps(each)):
                refusal = self.dry_run(each)[1]
                self.assertIsNotNone(refusal)
                self.assertEqual(parts(answers[each["metadata"]["name"]].get("rejectedMessage")), parts(refusal))

    def test_updates_that_cannot_be_made_are_refused_alike(self):
        more = {"app": "web", "tier": "front"}
        stored = [self.api.create(workload(kind, name=kind.lower())) for kind in ("Deployment", "StatefulSet")]
        updates = [
            workload("Deployment", name="deployment", labels=more, selector={"matchLabels": more}),
            workload("StatefulSet", name="statefulset", serviceName="other"),
        ]
        answers = self.ask_berth("check", stored, updates)
        for each in updates:
            with self.subTest(each["kind"]):
                refusal = self.dry_run(each, "PUT")[1]
                self.assertIsNotNone(refusal)
                self.assertEqual(answers[each["metadata"]["name"]].get("rejectedMessage"), refusal)

    def test_a_job_is_unchanged_by_the_defaults_that_the_api_server_gives_its_template(self):
        field = {"fieldRef": {"fieldPath": "metadata.name"}}
        spec = app(
            env=[{"name": "A", "value": ""}, {"name": "B", "valueFrom": field}],
            ports=[{"containerPort": 80}],
            resources={"limits": {"cpu": 0.5, "memory": "1024Mi"}},
            livenessProbe={"httpGet": {"port": 80}},
            readinessProbe={"grpc": {"port": 80}},
            volumeMounts=[{"name": "a", "mountPath": "/a", "readOnly": False}],
        )
        volumes = [
            {"name": "a"},
            {"name": "b", "configMap": {"name": "b"}},
            {"name": "c", "hostPath": {"path": "/"}},
            {"name": "d", "projected": {"sources": [{"serviceAccountToken": {"path": "t"}}]}},
            {"name": "e", "downwardAPI": {"items": [{"path": "n", **field}]}},
        ]
        spec |= {"restartPolicy": "Never", "serviceAccountName": "default", "volumes": volumes}
        stored = self.api.create(workload("Job", spec))
        self.assertIsNone(self.ask_berth("check", [stored], [workload("Job", spec)])["web"].get("rejectedMessage"))
        spec["containers"][0]["env"][0]["value"] = "new"
        answer = self.ask_berth("check", [stored], [workload("Job", spec)])["web"]
        self.assertIn("field is immutable", answer["rejectedMessage"])

"""The forms in which clusters and manifests reach berth. tests/e2e/test_real_inputs.py has the real programs make them."""

import bz2
import gzip
import io
import json
import lzma
import subprocess
import tarfile
import tempfile
import unittest
import zipfile
from pathlib import Path

from offline import BERTH, ROOT, answer, berth, deployment, make, node, pod, pod_spec, quota, with_pods, workload

GATHER = "must-gather.local.1/image-sha256-0"


def placed(name, namespace, cpu="1"):
    made = pod(name, cpu, nodeName="a")
    made["metadata"]["namespace"] = namespace
    return made


def typed_list(kind, objects, version="v1"):
    """As the API server sends one: the items have no kind."""
    items = [{key: value for key, value in each.items() if key not in ("apiVersion", "kind")} for each in objects]
    return json.dumps({"kind": f"{kind}List", "apiVersion": version, "metadata": {}, "items": items or None}, indent=4) + "\n"


def log(name, text):
    return f"==== START logs for container app of pod {name} ====\n{text}==== END logs for container app of pod {name} ====\n"


def dump_stream(*namespaces):
    """Each namespace has a pod of 1 cpu on the one node of 4."""
    noise = json.dumps(node("from-a-log"), indent=4) + '\n---\n{"level": "info", "msg": "no line break'
    parts = [typed_list("Event", []) + typed_list("Pod", [placed("p", ns)]) + log(f"{ns}/p", noise) for ns in namespaces]
    return typed_list("Node", [node("a")]) + "".join(parts)


def gather():
    """Paths and their content: one node of 4 cpu, and a pod of 1 that is there twice."""
    files = {
        "audit_logs/requests.json": '{"level": "Metadata"}\n{"level"',
        "cluster-scoped-resources/core/nodes/a.yaml": json.dumps(node("a")),
        "etcd_info/member_list.json": '[{"name": "a"}]',
        "event-filter.html": "<html>",
        "namespaces/openshift-dns/core/configmaps.yaml": "data: x-REDACTED: [",
        "namespaces/openshift-dns/core/pods.yaml": typed_list("Pod", [placed("dns", "openshift-dns")]),
        "namespaces/openshift-dns/openshift-dns.yaml": json.dumps(make("Namespace", "openshift-dns")),
        "namespaces/openshift-dns/pods/dns/dns.yaml": json.dumps(placed("dns", "openshift-dns")),
        "namespaces/openshift-dns/pods/dns/app/app/logs/current.log": json.dumps(node("from-a-log")),
        "namespaces/openshift-dns/pods/dns/app/app/version.json": '{"major": "1"}',
    }
    return {f"{GATHER}/{path}": text.encode() for path, text in files.items()}


def tar(files, mode="w"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for path, content in files.items():
            entry = tarfile.TarInfo(path)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return packed.getvalue()


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write({"one.json": json.dumps(pod("one", "1"))})

    def write(self, files):
        for path, content in files.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_bytes(content.encode() if isinstance(content, str) else content)

    def berth(self, *arguments, stdin=b""):
        done = subprocess.run([BERTH, *arguments], cwd=self.folder, input=stdin, capture_output=True)
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    def room(self, *paths, stdin=b""):
        """How many more pods of 1 cpu each node takes, what was not judged, and the warnings."""
        flags = [word for path in paths for word in ("-c", path)]
        code, out, err = self.berth("capacity", *flags, "-f", "one.json", "-o", "json", stdin=stdin)
        self.assertEqual(code, 0, err)
        result = json.loads(out)
        return result["nodes"], "\n".join(f"{each['subject']}: {each['reason']}" for each in result["notJudged"]), err

    def refusal(self, path, content=None):
        if content is not None:
            self.write({path: content})
        code, out, err = self.berth("simulate", "-c", path)
        self.assertEqual((code, out), (2, ""))
        return err


class ClusterInfoDump(InFolder):
    def test_what_the_logs_hold_is_not_the_cluster(self):
        text = dump_stream("kube-system", "default")
        forms = {
            "plain": text.encode(),
            "gzip": gzip.compress(text.encode()),
            "PowerShell": text.replace("\n", "\r\n").encode("utf-16"),
            "older kubectl": (text + "Cluster info dumped to standard output\n").encode(),
            "binary log": text.encode().replace(b"no line break", b"\0\x1b\xff\xfe"),
        }
        for name, content in forms.items():
            with self.subTest(name):
                self.assertEqual(self.room("-", stdin=content)[0], {"a": 2})

    def test_it_says_that_namespaces_are_missing(self):
        _, gaps, warnings = self.room("-", stdin=dump_stream("kube-system", "default").encode())
        self.assertIn("cluster-info dump: it was taken without -A, and has the pods of only 2 namespaces", gaps)
        self.assertIn("warning: standard input: a cluster-info dump lacks much of the cluster", warnings)
        _, gaps, _ = self.room("-", stdin=dump_stream("kube-system", "default", "shop").encode())
        self.assertIn("cluster-info dump: it has the pods of 3 namespaces; if the cluster has more", gaps)

    def test_every_command_says_what_it_lacks(self):
        self.write({"dump": dump_stream("default")})
        for command in ("check -f one.json", "explain", "simulate", "simulate --drain a", "audit"):
            with self.subTest(command):
                gaps = json.loads(self.berth(*command.split(), "-c", "dump", "-o", "json")[1])["notJudged"]
                reasons = " ".join(each["reason"] for each in gaps if each["subject"] == "cluster-info dump")
                for plural in ("resourcequotas", "limitranges", "priorityclasses", "persistentvolumes", "poddisruptionbudgets", "statefulsets"):
                    self.assertIn(plural, reasons)

    def test_another_file_makes_up_for_a_kind(self):
        self.write({"dump": dump_stream("default"), "quota.json": json.dumps(quota({"pods": "2"}))})
        room, gaps, _ = self.room("dump", "quota.json")
        self.assertEqual(room, {"a": 1})
        self.assertNotIn("resourcequotas", gaps)
        self.assertIn("limitranges", gaps)

    def test_a_class_that_it_could_not_hold_is_no_refusal(self):
        classes = make("PriorityClass", "low", value=1)
        self.write({"dump": dump_stream("default"), "classes.json": json.dumps(classes), "one.json": json.dumps(pod("one", priorityClassName="high"))})
        code, out, _ = self.berth("check", "-c", "dump", "-f", "one.json")
        self.assertEqual(code, 0)
        self.assertIn("PriorityClass/high: pods name it, but the input does not list priorityclasses", out)
        self.assertEqual(self.berth("check", "-c", "dump", "-c", "classes.json", "-f", "one.json")[0], 1)

    def test_a_snapshot_of_it_still_says_what_it_lacks(self):
        self.write({"dump": dump_stream("kube-system", "default"), **gather()})
        for path in ("dump", GATHER):
            with self.subTest(path):
                self.assertEqual(self.berth("snapshot", "-c", path, "first.json.gz")[0], 0)
                self.assertEqual(self.berth("snapshot", "-c", "first.json.gz", "second.json")[0], 0)
                self.assertEqual(self.room("second.json")[:2], self.room(path)[:2])

    def test_a_snapshot_keeps_what_another_file_made_up_for(self):
        self.write({"dump.txt": dump_stream("default"), "class.json": json.dumps(make("PriorityClass", "high", value=1)),
                    "p.json": json.dumps(pod("new", priorityClassName="nope")), "blank.yaml": ""})
        self.write({"snapshot.json": self.berth("snapshot", "-c", "dump.txt", "-c", "class.json")[1]})
        for paths in ["-c", "dump.txt", "-c", "class.json"], ["-c", "snapshot.json"]:
            self.assertIn("no PriorityClass with name nope", self.berth("check", *paths, "-f", "p.json")[1])
        self.assertEqual(self.berth("snapshot", "-c", "class.json", "-c", "blank.yaml"), (2, "", "berth: blank.yaml: holds no objects\n"))

    def test_a_fault_after_a_log_has_its_own_line(self):
        text = dump_stream("default") + '{"kind": "Node", "metadata": {"name": "b"},\n"spec": {"unschedulable": 1}}'
        self.assertIn(f"dump:{len(text.splitlines())}: Node b: spec.unschedulable", self.refusal("dump", text))

    def test_a_log_that_prints_its_own_end_and_a_node_is_refused(self):
        start, end = log("default/q", "").splitlines(keepends=True)
        text = dump_stream("default") + log("default/q", end + typed_list("Node", [node("forged")]) + start)
        self.assertRegex(self.refusal("dump", text), r"^berth: dump:\d+: the log that ended on line \d+ ends here again.*--output-directory")

    def test_one_that_ends_in_a_log_is_refused(self):
        self.assertIn("the dump ends inside the log that starts here", self.refusal("dump", dump_stream("default")[:-60]))

    def test_the_internal_form_of_an_old_kubectl_is_refused_with_a_remedy(self):
        text = json.dumps({"selfLink": "/api/v1/nodes", "Items": [{"name": "a", "Spec": {}}]}, indent=4)
        self.assertRegex(self.refusal("dump", text), "dump:1: this is an old kubectl's cluster-info dump.*kubectl get")


class MustGather(InFolder):
    def test_a_directory_and_every_archive_of_it_give_one_answer(self):
        files = gather()
        backwards = dict(reversed(files.items()))
        archives = {"tar": tar(files), "tgz": tar(backwards, "w:gz"), "tbz": tar(files, "w:bz2"), "txz": tar(files, "w:xz"), "zip": zipped(files)}
        self.write({**files, **archives})
        room, gaps, warnings = self.room("must-gather.local.1")
        self.assertEqual(room, {"a": 3})
        self.assertIn("must-gather: it has the pods of only 1 namespace", gaps)
        self.assertRegex(gaps, "must-gather: it lacks these.*limitranges, resourcequotas")
        self.assertRegex(warnings, "passed over 3 files without objects, such as .*/audit_logs/requests.json:1")
        for name, content in archives.items():
            with self.subTest(name):
                self.assertEqual(self.room(name)[:2], (room, gaps))
                self.assertEqual(self.room("-", stdin=content)[:2], (room, gaps))

    def test_a_damaged_file_of_objects_is_never_passed_over(self):
        second_is_cut = json.dumps(placed("x", "shop")) + '\n{"kind": '
        for path, text in (("namespaces/shop/core/pods.yaml", "items: ["), ("cluster-scoped-resources/core/nodes/b.yaml", "a: b: c"), ("mine.json", second_is_cut)):
            with self.subTest(path):
                self.assertIn(f"berth: t/{GATHER}/{path}:", self.refusal("t", tar({**gather(), f"{GATHER}/{path}": text.encode()})))

    def test_objects_that_were_added_to_it_are_read(self):
        self.write({**gather(), f"{GATHER}/shop.json": json.dumps(placed("web", "shop"))})
        self.assertEqual(self.room(GATHER)[0], {"a": 2})

    def test_only_a_must_gather_may_hold_other_files(self):
        files = {"d/namespaces/shop/apps/web.yaml": json.dumps(node("a")).encode(), "d/notes.json": b'{"a": 1}'}
        self.write(files)
        self.assertEqual(self.refusal("d"), "berth: d/notes.json:1: the object has no kind\n")
        self.assertEqual(self.refusal("t", tar(files)), "berth: t/d/notes.json:1: the object has no kind\n")

    def test_the_few_accounts_that_it_has_do_not_prove_another_missing(self):
        files = {"namespaces/default/default.yaml": make("Namespace", "default"), "namespaces/default/core/serviceaccounts/default.yaml": make("ServiceAccount", "default")}
        self.write({**gather(), **{f"{GATHER}/{path}": json.dumps(each) for path, each in files.items()}})
        self.write({"one.json": json.dumps(pod("one", "1", serviceAccountName="web"))})
        room, gaps, _ = self.room(GATHER)
        self.assertEqual(room, {"a": 3})
        self.assertIn("ServiceAccount/default/web", gaps)


class Archives(InFolder):
    NODE = json.dumps(node("a")).encode()

    def test_a_lone_file_may_be_compressed(self):
        # A zstd frame with one block that is stored as it is.
        zstd = b"\x28\xb5\x2f\xfd\x00\x58" + (len(self.NODE) << 3 | 1).to_bytes(3, "little") + self.NODE
        for content in (gzip.compress(self.NODE), gzip.compress(gzip.compress(self.NODE)), bz2.compress(self.NODE), lzma.compress(self.NODE), zstd):
            with self.subTest(content[:4]):
                self.assertEqual(self.room("-", stdin=content)[0], {"a": 4})

    def test_entries_are_chosen_as_in_a_directory(self):
        files = {
            "./d/nœud é.YAML": self.NODE,
            "d/" + "long/" * 40 + "b.json.gz": gzip.compress(json.dumps(node("b")).encode()),
            "__MACOSX/d/._a.yaml": b"\0\5\26\7",
            "d/.git/c.json": json.dumps(node("c")).encode(),
            "d/readme.txt": b"text",
        }
        for pack in (tar, zipped):
            with self.subTest(pack.__name__):
                self.assertEqual(self.room("-", stdin=pack(files))[0], {"a": 4, "b": 4})
                self.assertIn("t/é.yaml:1: ", self.refusal("t", pack({"é.yaml": b"a: b: c"})))

    def test_nothing_is_written(self):
        self.write({"inside/t": tar({"../a.yaml": self.NODE, str(self.folder / "b.yaml"): json.dumps(node("b")).encode()})})
        self.assertEqual(self.room("inside/t")[0], {"a": 4, "b": 4})
        self.assertEqual(sorted(each.name for each in self.folder.rglob("*")), ["inside", "one.json", "t"])

    def test_one_that_is_cut_short_is_refused(self):
        files = gather()
        for name, content in {"tar": tar(files), "tgz": tar(files, "w:gz"), "tbz": tar(files, "w:bz2"), "txz": tar(files, "w:xz"), "zip": zipped(files)}.items():
            with self.subTest(name):
                self.assertRegex(self.refusal(name, content[: len(content) // 2]), f"^berth: {name}: .*cut short")

    def test_a_zip_that_stops_between_two_entries_is_refused(self):
        content = zipped(gather())
        self.assertIn("cut short", self.refusal("zip", content[: content.rindex(b"PK\3\4")]))

    def test_gzip_inside_an_archive_is_checked_too(self):
        packed = gzip.compress(json.dumps(node("a")).encode())
        for pack in tar, zipped:
            self.assertIn("all/a.json.gz: the gzip data is damaged", self.refusal("all", pack({"a.json.gz": packed[:-8] + bytes(8)})))
            self.write({"all": pack({"a.json.gz": packed, "b.json.gz": gzip.compress(b"")})})
            self.assertEqual(self.room("all")[0], {"a": 4})

    def test_a_wrong_checksum_is_refused(self):
        content = tar(gather(), "w:gz")
        self.assertIn("damaged", self.refusal("tgz", content[:-8] + bytes(4) + content[-4:]))

    def test_an_entry_past_the_limit_is_refused_before_it_is_unpacked(self):
        entry = tarfile.TarInfo("huge.log")
        entry.size = 33 << 30
        self.assertIn("the archive unpacks to more than 32 GiB", self.refusal("t", entry.tobuf(tarfile.GNU_FORMAT) + bytes(1024)))

    def test_what_cannot_be_read_comes_with_a_remedy(self):
        self.assertIn("x: berth reads no 7z, RAR or LZ4; unpack it", self.refusal("x", b"7z\xbc\xaf\x27\x1c\0\4"))
        self.assertIn("x: the archive has no .yaml, .yml or .json file", self.refusal("x", tar({"a.log": b"text"})))
        locked = bytearray(zipped({"a.json": self.NODE}))
        locked[6] |= 1
        self.assertIn("x: the archive is encrypted; unpack it", self.refusal("x", bytes(locked)))


class Rendered(InFolder):
    def setUp(self):
        super().setUp()
        self.write({"cluster.json": json.dumps(node("a"))})

    def check(self, text, *flags):
        return self.berth("check", "-c", "cluster.json", "-f", "-", *flags, stdin=text.encode())

    def test_each_document_has_its_own_template(self):
        misspelt = json.dumps(deployment("web", "9", nodeSelecter={}), indent=1)
        text = f"---\n# Source: shop/templates/web.yaml\n# Source: a remark\n{misspelt}\n---\n{json.dumps(pod('plain'))}\n---\n# Source: shop/charts/db/templates/db.yaml\n{json.dumps(pod('db'))}\n"
        result = json.loads(self.check(text, "-o", "json")[1])
        self.assertEqual([each["source"].get("template") for each in result["workloads"]], ["shop/templates/web.yaml", None, "shop/charts/db/templates/db.yaml"])
        self.assertEqual([each["source"]["template"] for each in result["warnings"]], ["shop/templates/web.yaml"])
        self.assertIn("Deployment/default/web (standard input:4, from shop/templates/web.yaml): 0/1 scheduled", self.check(text)[1])
        for form in ("html", "sarif", "junit", "github"):
            self.assertIn("from shop/templates/web.yaml", self.check(text, "-o", form)[1], form)

    def test_an_error_names_the_template(self):
        code, _, err = self.check(f"---\n# Source: shop/templates/web.yaml\n{json.dumps(pod('web', '1 core'))}")
        self.assertEqual(code, 2)
        self.assertRegex(err, r"standard input:3: Pod default/web: .* \(rendered from shop/templates/web.yaml\)")

    def test_what_is_not_rendered_yet_comes_with_a_remedy(self):
        self.write({"chart/Chart.yaml": "apiVersion: v2\nname: shop\n", "overlay/kustomization.yaml": "resources: [../base]\n"})
        self.assertIn("helm template", self.berth("check", "-c", "cluster.json", "-f", "chart")[2])
        self.assertIn("kustomize build", self.berth("check", "-c", "cluster.json", "-f", "overlay")[2])
        for text, remedy in [
            ("apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n", "kustomize build"),
            ("Pulled: registry.example/shop:1\nDigest: sha256:00\n---\n", "Helm's messages"),
            ("NAME: shop\nLAST DEPLOYED: Fri\nMANIFEST:\n---\n", "helm get manifest"),
            (json.dumps({"type": "ADDED", "object": pod("a")}), "without --watch"),
            ("apiVersion: v1\nkind: Config\nusers: []\n", "this is a kubeconfig"),
            (json.dumps({**deployment("web"), "kind": "Deploymnet"}), 'did you mean "Deployment"'),
            (json.dumps(make("template", "t", objects=[])), 'spelt "Template"'),
        ]:
            code, _, err = self.check(text)
            self.assertEqual(code, 2, text)
            self.assertRegex(err, f"standard input:1: .*{remedy}")

    def test_an_empty_pipe_fails_beside_other_files_and_an_empty_file_is_named(self):
        self.assertEqual(self.check("", "-f", "one.json"),
                         (2, "", "berth: standard input: no objects to apply; did the command that writes them fail?\n"))
        self.write({"blank.yaml": "# nothing yet\n"})
        code, _, err = self.check(json.dumps(pod("a")), "-f", "blank.yaml")
        self.assertEqual((code, err), (0, "berth: warning: blank.yaml: it holds no objects\n"))


class KubectlUsers(InFolder):
    def test_a_dump_without_all_namespaces_is_noticed_where_kubelets_run(self):
        real = node("a")
        real["status"]["nodeInfo"] = {"bootID": "1"}
        self.write({f"{name}.json": json.dumps(each) for name, each in [
            ("real", real), ("made-up", node("a")), ("shop", placed("p", "shop")), ("system", placed("p", "kube-system"))]})
        self.assertIn("kubectl get: it was taken without -A", self.room("real.json", "shop.json")[1])
        self.write({"snapshot.json": self.berth("snapshot", "-c", "real.json", "-c", "shop.json")[1]})
        self.assertEqual(self.room("snapshot.json")[1].count("kubectl get: it was taken without -A"), 1)
        for paths in ["made-up", "shop"], ["real", "shop", "system"], ["real", "system"]:
            self.assertNotIn("-A", self.room(*(f"{each}.json" for each in paths))[1])

    def test_explain_does_not_say_that_none_waits_where_it_cannot_know(self):
        self.write({"nodes.json": json.dumps(node("a"))})
        self.assertIn("has no pods, so it is not known whether any is Pending", self.berth("explain", "-c", "nodes.json")[1])
        self.assertEqual(self.berth("explain", "-c", "nodes.json", "-c", "one.json", "-n", "shpo"), (2, "", "berth: there is no namespace shpo\n"))

    def test_an_exported_pod_that_was_edited_or_renamed_is_not_judged(self):
        stored = placed("p", "default")
        stored["metadata"]["uid"] = "1"
        edited = {**stored, "spec": placed("p", "default", "64")["spec"]}
        renamed = {**edited, "metadata": {**stored["metadata"], "name": "q"}}
        for applied, change in (stored, "unchanged"), (edited, "updated"), (renamed, "created"):
            result = answer("check", [node("a"), stored], [applied])
            self.assertEqual(result["workloads"][0]["change"], change)
            self.assertEqual("taken as stored" in str(result["notJudged"]), change != "unchanged")

    def test_habits_from_kubectl_work_or_get_a_hint(self):
        self.write({"nodes.json": json.dumps(node("a")), "two.json": json.dumps(pod("two")), "c,d.json": json.dumps(pod("c"))})
        for arguments, code, said in [
            ("simulate -R -f one.json,two.json", 0, "2 pods placed"),
            ("simulate -f c,d.json", 0, "1 pod placed"),
            ("simulate --drain node/a", 0, "a"),
            ("simulate -f one.json two.json", 2, "each file needs a flag of its own"),
            ("simulate -f https://localhost/a.yaml", 2, "berth fetches no URL"),
            ("simulate -k .", 2, "pipe kustomize build"),
            ("explain -c one.json pod one", 2, "such as pod/one"),
        ]:
            done = self.berth(*arguments.split(), "-c", "nodes.json")
            self.assertEqual(done[0], code, done)
            self.assertIn(said, done[1] + done[2])
        self.assertEqual(self.berth("--version"), self.berth("version"))

    def test_a_configuration_in_a_config_map_or_with_a_comment_gets_its_remedy(self):
        self.write({"map.json": json.dumps(make("ConfigMap", "a", data={"config.yaml": "kind: KubeSchedulerConfiguration"})),
                    "policy.yaml": "// ours\nkind: Policy\n"})
        self.assertIn("save the configuration under data[config.yaml]", "".join(self.berth("config", "check", "map.json")[1:]))
        self.assertIn("remove the // comments", "".join(self.berth("config", "check", "policy.yaml")[1:]))

    def test_a_warning_fails_a_check_only_if_that_is_asked_for(self):
        for flags, code in ([], 0), (["--fail-on", "preemption"], 0), (["--fail-on", "preemption", "--fail-on", "warning"], 1):
            result = answer("check", [node("a")], [deployment("web", nodeSelecter={})], "--validate=warn", *flags)
            self.assertEqual((result["exit"], result["passed"]), (code, code == 0))


class Twice(InFolder):
    def test_a_cluster_that_is_given_twice_counts_once(self):
        self.write({"cluster.json": "\n".join(map(json.dumps, [node("a"), placed("p", "default"), quota({"pods": "3"})]))})
        self.assertEqual(self.room("cluster.json", "cluster.json")[0], {"a": 2})

    def test_an_apply_that_is_given_twice_counts_once(self):
        claim = make("PersistentVolumeClaim", "data", spec={"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}})
        applied = [deployment("web", "2", 2), claim, make("ConfigMap", "settings"), {**make("Widget", "w"), "apiVersion": "example.com/v1"}]
        result = answer("check", [node("a"), quota({"requests.storage": "1Gi"})], applied * 2)
        self.assertEqual((result["exit"], [each["scheduled"] for each in result["workloads"]], result["otherObjects"]), (0, [2], 2))
        self.assertEqual([each["subject"] for each in result["notJudged"]].count("Widget/default/w"), 1)

    def test_an_empty_list_beside_other_files_gets_a_warning(self):
        self.write({"nodes.json": json.dumps(node("a")), "none.yaml": "apiVersion: v1\nitems: []\nkind: List\n", "blank.yaml": ""})
        room, _, warnings = self.room("nodes.json", "none.yaml")
        self.assertEqual((room, warnings), ({"a": 4}, "berth: warning: none.yaml: its list is empty\n"))
        self.assertIn("none.yaml: holds no objects", self.refusal("none.yaml"))
        self.assertEqual(self.berth("simulate", "-c", "nodes.json", "-c", "blank.yaml"), (2, "", "berth: blank.yaml: holds no objects\n"))


def in_version(made, version):
    return {**made, "apiVersion": version}


class OtherReleases(unittest.TestCase):
    def test_what_kubectl_get_printed_on_kubernetes_1_9(self):
        # `get all` gave each workload twice, in two API groups.
        done = berth("simulate", "-c", str(ROOT / "tests/cli/kubernetes-1.9.yaml"), "--scale", "deployment/web=2", "-n", "shop", "-o", "json")
        pods = json.loads(done.stdout)["pods"]
        self.assertEqual(sorted((each["namespace"], each["node"]) for each in pods), [("default", "n1"), ("shop", "n1"), ("shop", "n1")])

    def test_an_older_cluster_has_the_same_workloads(self):
        kinds = [("Deployment", "extensions/v1beta1"), ("Deployment", "apps/v1beta1"), ("StatefulSet", "apps/v1beta1"), ("StatefulSet", "apps/v1beta2"), ("ReplicaSet", "extensions/v1beta1"), ("DeploymentConfig", "v1")]
        for kind, version in kinds:
            with self.subTest(kind=kind, version=version):
                old = in_version(workload(kind, "web", pod_spec("1"), replicas=0), version)
                result = answer("simulate", [node("a"), old], None, "--scale", f"{kind}/web=3")
                self.assertEqual([each["node"] for each in result["pods"]], ["a"] * 3)

    def test_older_kinds_that_make_no_pods_do_not_fail_a_read(self):
        others = [in_version(make(kind, "x"), version) for kind, version in (("Ingress", "extensions/v1beta1"), ("PodSecurityPolicy", "extensions/v1beta1"), ("Route", "v1"), ("ImageStream", "v1"), ("BuildConfig", "v1"))]
        job = in_version(workload("Job", "once", pod_spec()), "extensions/v1beta1")
        self.assertEqual(answer("simulate", [node("a"), *others, job, pod("p")], None)["pods"][0]["node"], "a")

    def test_an_old_manifest_has_its_own_defaults(self):
        running = with_pods(deployment("web", "2", 2), ["a", "a"])
        changed = deployment("web", "2", 2, image="app:2")
        del changed["spec"]["selector"]
        # A quarter of 2 pods may be unavailable, which is none; extensions/v1beta1 allowed one.
        for version, verdict in (("extensions/v1beta1", "passes"), ("apps/v1beta1", "pending")):
            result = answer("check", [node("a"), *running], [in_version(changed, version)])
            self.assertEqual(result["workloads"][0]["verdict"], verdict, version)
        for version, verdict in (("apps/v1beta1", "passes"), ("apps/v1", "rejected")):
            self.assertEqual(answer("check", [node("a")], [in_version(changed, version)])["workloads"][0]["verdict"], verdict, version)

    def test_an_old_stateful_set_leaves_its_pods_alone(self):
        running = with_pods(workload("StatefulSet", "db", pod_spec("1"), replicas=1), ["a"])
        changed = workload("StatefulSet", "db", pod_spec("1", image="app:2"), replicas=1)
        for version, left in (("apps/v1beta1", 1), ("apps/v1beta2", 0)):
            self.assertEqual(answer("check", [node("a"), *running], [in_version(changed, version)])["workloads"][0]["oldPods"], left, version)

    def test_an_old_budget_with_an_empty_selector_guards_no_pod(self):
        running = with_pods(deployment("web", "1"), ["a"])
        for version, selector, code in (("v1beta1", {}, 0), ("v1beta1", {"matchLabels": {"app": "web"}}, 1), ("v1", {}, 1)):
            budget = in_version(make("PodDisruptionBudget", "all", spec={"selector": selector, "minAvailable": 1}), f"policy/{version}")
            self.assertEqual(answer("simulate", [node("a"), node("b"), budget, *running], None, "--drain", "a")["exit"], code, (version, selector))

    def test_a_project_is_its_namespace(self):
        for version in ("v1", "project.openshift.io/v1"):
            project = in_version(make("Project", "shop"), version)
            project["metadata"]["annotations"] = {"openshift.io/node-selector": "region=east"}
            cluster = [node("big", "64"), node("east", labels={"region": "east"}), project]
            self.assertEqual(answer("check", cluster, [pod("p", "1")], "-n", "shop")["workloads"][0]["nodes"], {"east": 1}, version)

    def test_a_newer_cluster_has_fields_versions_and_kinds_that_are_passed_over(self):
        def with_news(value):
            if isinstance(value, list):
                return [with_news(each) for each in value]
            if not isinstance(value, dict) or "cpu" in value or "app" in value or "kubernetes.io/hostname" in value:
                return value
            return {**{key: with_news(each) for key, each in value.items()}, "fromTheFuture": {"a": [1, None]}}

        cluster = [node("a"), *with_pods(deployment("web", "3", 2), ["a", None])]
        news = [in_version(make("Workload", "gang"), "scheduling.k8s.io/v1alpha9"), in_version(make("PriorityClass", "high", value=1), "scheduling.k8s.io/v2")]
        plain = answer("explain", cluster, None, "--no-fixes")
        self.assertEqual(plain["pods"][0]["verdict"], "unschedulable")
        self.assertEqual(answer("explain", with_news(cluster) + news, None, "--no-fixes"), plain)

"""What a snapshot keeps, what it leaves out, and how it is written and read."""

import gzip
import json
import os
import tempfile
import unittest
from pathlib import Path

from offline import CASES, ROOT, berth, deployment, make, node, pod, run

SECRET = "hunter2"
VERSION_1 = ROOT / "tests/snapshots"


def snapshot(cluster):
    done = run("snapshot", cluster, None)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["items"]


def outcome(done):
    return done.returncode, done.stderr, {**json.loads(done.stdout or "{}"), "timing": None}


class Snapshot(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_every_recorded_cluster_gives_the_same_answers_once_it_is_cut_down(self):
        saved = str(self.folder / "saved.json")
        recordings = sorted((ROOT / "tests/recordings").glob("*-1/cluster*"))
        self.assertTrue(recordings)
        questions = [(path, "check", "-f", str(path.parent / "apply.yaml")) for path in sorted(CASES.glob("*/cluster.yaml"))]
        questions += [(path, "explain", "--no-fixes", "-f", str(next(path.parent.glob("pods*")))) for path in recordings]
        questions += [(ROOT / "examples/cluster.yaml", *words) for words in (["explain"], ["audit"], ["simulate", "--drain", "node-a"])]
        for cluster, *question in questions:
            with self.subTest(cluster.parent.name):
                self.assertEqual(berth("snapshot", "-c", str(cluster), saved).returncode, 0)
                whole, cut = (outcome(berth(*question, "-o", "json", "-c", path)) for path in (str(cluster), saved))
                self.assertIn(whole[0], (0, 1))
                self.assertEqual(whole, cut)

    def test_nothing_that_berth_does_not_read_is_kept(self):
        notes = {"kubectl.kubernetes.io/last-applied-configuration": SECRET, "note": SECRET}
        run_it = {"exec": {"command": [SECRET]}}
        web = deployment("web", "1", volumes=[{"name": "v", "csi": {"driver": "d", "volumeAttributes": {"key": SECRET}}}])
        template = web["spec"]["template"]
        template["spec"]["containers"][0].update(
            env=[{"name": "PASSWORD", "value": SECRET}],
            command=[SECRET],
            args=[SECRET],
            livenessProbe={"httpGet": {"port": 80, "httpHeaders": [{"name": "Authorization", "value": SECRET}]}},
            lifecycle={"preStop": run_it},
            securityContext={"privileged": True},
        )
        waiting = make("Pod", "waits", spec=template["spec"], status={"containerStatuses": [{"state": {"terminated": {"message": SECRET}}}]})
        cluster = [web, waiting, make("Namespace", "shop"), make("Secret", "s", data={"k": SECRET}), make("StorageClass", "fast", parameters={"k": SECRET})]
        for each in [template, *cluster]:
            each["metadata"]["annotations"] = notes
        items = snapshot(cluster)
        self.assertNotIn(SECRET, json.dumps(items))
        kept = next(each for each in items if each["kind"] == "Deployment")["spec"]["template"]
        self.assertEqual(list(kept["metadata"]["annotations"]), ["berth/template-digest"])
        self.assertEqual(kept["spec"]["containers"][0]["securityContext"], {"privileged": True})
        self.assertEqual(snapshot(items)[1:], [items[1], *items[1:]])

    def test_a_namespace_keeps_the_annotations_that_admission_or_a_quota_reads(self):
        shop = make("Namespace", "shop")
        shop["metadata"]["annotations"] = {"owner": "ann", "openshift.io/node-selector": "a=b", "note": SECRET}
        shared = {**make("ClusterResourceQuota", "ann", spec={"selector": {"annotations": {"owner": "ann"}}}), "apiVersion": "quota.openshift.io/v1"}
        self.assertEqual(list(snapshot([shop, shared])[2]["metadata"]["annotations"]), ["owner", "openshift.io/node-selector"])

    def test_a_snapshot_of_version_1_still_opens_and_tells_a_change_to_env_alone(self):
        manifest = (VERSION_1 / "web.json").read_text()
        for text, change in (manifest, "unchanged"), (manifest.replace("blue", "green"), "updated"):
            (self.folder / "web.json").write_text(text)
            done = berth("check", "--strict", "-o", "json", "-c", str(VERSION_1 / "version-1.json"), "-f", str(self.folder / "web.json"))
            self.assertEqual((done.returncode, json.loads(done.stdout)["workloads"][0]["change"]), (0, change))

    def test_the_marker_tells_none_from_forbidden_and_a_newer_format_is_refused(self):
        def check(**fields):
            marker = {"apiVersion": "berth/v1", "kind": "Snapshot", "formatVersion": 1, **fields}
            return run("check", [marker, node("a")], [pod("web")])

        self.assertNotIn("Not judged", check(read=["pods", "limitranges", "resourcequotas", "gadgets.example.com"]).stdout)
        self.assertIn("you may not list resourcequotas", check(forbidden=["resourcequotas"]).stdout)
        newer = check(formatVersion=2)
        self.assertEqual(newer.returncode, 2)
        self.assertIn("cluster.json:2: the snapshot has format version 2, and this berth reads up to 1", newer.stderr)

    def test_a_second_file_that_the_shell_expanded_is_not_overwritten(self):
        first, second = self.folder / "a.json", self.folder / "b.json"
        for path in (first, second):
            path.write_text(json.dumps(node(path.stem)))
        done = berth("snapshot", "-c", str(first), str(second))
        self.assertEqual((done.returncode, second.read_text()), (2, json.dumps(node("b"))))
        self.assertIn("b.json: it would be overwritten", done.stderr)

    def test_a_file_is_replaced_whole_or_not_at_all(self):
        good, bad, target, link = (self.folder / name for name in ("good.json", "bad.json", "out.json.gz", "link.json.gz"))
        good.write_text(json.dumps(node("a")))
        bad.write_text(json.dumps(node("b")) + json.dumps(node("c", cpu="many")))
        target.touch(0o600)
        link.symlink_to(target)
        self.assertEqual(berth("snapshot", "-c", str(good), str(link)).returncode, 0)
        for arguments in [str(target)], []:
            failed = berth("snapshot", "-c", str(bad), *arguments)
            self.assertEqual((failed.returncode, failed.stdout), (2, ""))
        self.assertEqual(json.loads(gzip.decompress(target.read_bytes()))["items"][1]["metadata"]["name"], "a")
        self.assertEqual((link.is_symlink(), target.stat().st_mode & 0o777, len(os.listdir(self.folder))), (True, 0o600, 4))
        self.assertIn("No such file", berth("snapshot", "-c", str(good), str(self.folder / "absent/out.json")).stderr)

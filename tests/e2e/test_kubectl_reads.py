"""kubectl and the API server judge how berth reads files. BERTH_READING_SEEDS sets how many random ones are tried."""

import json
import os
import re
import subprocess
import sys

from harness import ROOT
from harness.case import BERTH, ClusterTest
from harness.objects import node
from harness.random_yaml import RandomYaml
from kubernetes_programs import find_program

sys.path.append(str(ROOT / "tests/cli"))
from saved_forms import ACCEPTED, CLEAN, LOSSY, REFUSED, as_bytes  # noqa: E402

SEEDS = int(os.environ.get("BERTH_READING_SEEDS", 100))
# What kubectl says of text that it cannot read, as opposed to an object that it finds invalid.
UNREADABLE = re.compile("error parsing|cannot unmarshal|quantities must match|quantity's suffix")


class KubectlReads(ClusterTest):
    def setUp(self):
        super().setUp()
        self.admin = self.plane.kubeconfig()
        (self.folder / "node.json").write_text(json.dumps(node("a")))

    def run_on(self, content, *command):
        (self.folder / "saved.yaml").write_bytes(as_bytes(content))
        return subprocess.run([*command, "saved.yaml"], cwd=self.folder, capture_output=True, text=True, errors="replace")

    def kubectl(self, content):
        """The objects that the API server would store, or None; and what kubectl said."""
        done = self.run_on(content, find_program("kubectl"), f"--kubeconfig={self.admin}", f"--cache-dir={self.folder}",
                           "apply", "--dry-run=server", "-o", "json", "-f")
        if done.returncode != 0:
            return None, done.stderr
        stored = json.loads(done.stdout)
        return stored.get("items", [stored]), done.stderr

    def berth(self, content, *command):
        done = self.run_on(content, BERTH, *command, "-o", "json", "-c")
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return json.loads(done.stdout)

    def meaning(self, content):
        (usage,) = self.berth(content, "audit", "-c", "node.json")["nodes"]
        pods = [item for item in self.berth(content, "snapshot")["items"] if item["kind"] == "Pod"]
        return usage["requested"], texts_of(pods)

    def test_kubectl_reads_every_accepted_form_as_the_clean_one(self):
        def read(content):
            stored, said = self.kubectl(content)
            self.assertIsNotNone(stored, said)
            return self.meaning(json.dumps({"kind": "List", "items": [{**each, "spec": {**each["spec"], "nodeName": "a"}} for each in stored]}))

        clean = read(CLEAN)
        self.assertEqual((clean[0]["cpu"], clean[0]["memory"]), (1000, 2**31))
        for form, content in ACCEPTED.items():
            with self.subTest(form):
                self.assertEqual(read(content), clean)

    def test_kubectl_refuses_every_spoilt_form_and_drops_a_pod_from_each_lossy_one(self):
        for form, spoilt in REFUSED.items():
            with self.subTest(form):
                self.assertIsNone(self.kubectl(spoilt.content)[0])
        for form, spoilt in LOSSY.items():
            with self.subTest(form):
                self.assertEqual(len(self.kubectl(spoilt.content)[0]), 1)

    def test_random_files_mean_the_same_to_both_or_are_refused_by_both(self):
        read = refused = 0
        for seed in range(SEEDS):
            content = RandomYaml(seed).file()
            with self.subTest(seed=seed, content=content):
                stored, said = self.kubectl(content)
                checked = self.run_on(content, BERTH, "check", "-c", "node.json", "-f")
                if stored is not None and "kubectl drops" not in checked.stderr and "kubectl ignores" not in checked.stderr:
                    read += 1
                    self.assertIn(checked.returncode, (0, 1), checked.stderr)
                    requested, _ = self.meaning("\n".join(map(json.dumps, stored)))
                    self.assertEqual(self.meaning(content), (requested, texts_of(stored)))
                elif UNREADABLE.search(said):
                    refused += 1
                    self.assertRegex(checked.stderr, r"^berth: saved.yaml:\d+: ", said)
                    self.assertEqual(checked.returncode, 2)
        print(f"\nof {SEEDS} random files, {read} were read alike and {refused} refused by both", file=sys.stderr)
        self.assertGreater(read, SEEDS // 3)
        self.assertGreater(refused, SEEDS // 10)


def texts_of(pods):
    return {each["metadata"]["name"]: (each["metadata"].get("labels", {}), each["spec"].get("nodeSelector", {})) for each in pods}

"""Files as people save them give a clean file's answer, and spoilt ones a file, a line, a cause and a remedy."""

import gzip
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from offline import BERTH, CASES, ROOT, answer, berth, deployment, make, node, with_pods
from saved_forms import ACCEPTED, CLEAN, DB, LOSSY, REFUSED, WEB, as_bytes, as_list

# Too small, so that the answer holds what each pod asks for.
NODE = json.dumps(node("small", cpu="100m", memory="1Mi"))
RESAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "a BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16 from PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "joined gzip, padded": lambda text: gzip.compress(text[:9].encode()) + gzip.compress(text[9:].encode()) + bytes(99),
}


class SavedFiles(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.save(NODE, "node.json")

    def save(self, content, name="pods.yaml"):
        file = self.folder / name
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(as_bytes(content))
        return name

    def explain(self, flag, name):
        done = berth("explain", "--no-fixes", "-c", "node.json", flag, name, "-o", "json", cwd=self.folder)
        self.assertEqual(done.returncode, 1, done.stderr)
        # An amount is shown in the units in which it was written.
        return json.loads(done.stdout.replace('"1073741824"', '"1Gi"'))["pods"]

    def test_every_accepted_form_gives_the_clean_answer_as_manifest_and_as_cluster(self):
        for flag in "-f", "-c":
            clean = self.explain(flag, self.save(CLEAN))
            self.assertEqual(sorted(each["name"] for each in clean), ["db", "web"])
            self.assertRegex(str(clean), "500m cpu.*1Gi memory")
            for form, content in ACCEPTED.items():
                with self.subTest(form, flag=flag):
                    self.assertEqual(self.explain(flag, self.save(content)), clean)

    def test_every_spoilt_form_gets_its_file_line_cause_and_remedy(self):
        for form, (content, line, message) in {**REFUSED, **LOSSY}.items():
            with self.subTest(form):
                done = berth("check", "-c", "node.json", "-f", self.save(content), cwd=self.folder)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertRegex(done.stderr, f"^berth: pods.yaml:{line}: .*{message}")

    def test_the_marks_that_get_text_past_libyaml_leave_no_trace(self):
        for written, meant in [('"it\\\'s"', "it's"), ('"a\\\\\'b"', "a\\'b"), ("'a\\'", "a\\"), ("a\\'b", "a\\'b"),
                               ("a:, b", "a:"), ("'[::]:80'", "[::]:80")]:
            with self.subTest(written):
                text = WEB + f"  tolerations: [{{key: k, value: {written}}}]\n"
                (_, pod) = (item for item in json.loads(berth("snapshot", "-c", self.save(text), cwd=self.folder).stdout)["items"]
                            if item["kind"] != "Namespace")
                self.assertEqual(pod["spec"]["tolerations"][0]["value"], meant)

    def test_lists_appended_to_one_file_are_all_read(self):
        self.assertEqual(self.explain("-c", self.save(as_list(WEB) + as_list(DB))), self.explain("-c", self.save(CLEAN)))

    def test_an_entry_with_no_value_is_left_out_with_a_warning(self):
        text = WEB.replace("cpu: 500m\n        memory: 1Gi", "{cpu: 0,5}") + "  nodeSelector: {zone:a}\n"
        result = answer("check", [node("a")], text)
        self.assertEqual(result["exit"], 0)
        self.assertEqual([(each["code"], each["message"].partition(";")[0]) for each in result["warnings"]],
                         [("EmptyValue", "requests[5] has no value"), ("EmptyValue", "nodeSelector[zone:a] has no value")])

    def test_an_entry_with_no_value_starts_no_rollout(self):
        stored, applied = deployment("web", "3"), deployment("web", "3", nodeSelector={"zone": None})
        self.assertEqual(answer("check", [node("a"), *with_pods(stored, ["a"])], [applied])["exit"], 0)

    def test_paths_may_have_accents_spaces_and_bytes_that_are_not_utf8(self):
        clean = self.explain("-f", self.save(CLEAN))
        for name in "Mes documents/déploiement (1).yaml", "清单/e\u0301 #1.YML", os.fsdecode(b"caf\xe9/a.json"):
            with self.subTest(ascii(name)):
                self.assertEqual(self.explain("-f", self.save(CLEAN, name)), clean)
                self.assertEqual(self.explain("-f", os.path.dirname(name)), clean)
        done = berth("check", "-c", "node.json", "-f", self.save("\ta: 1", "été/a b.yaml"), cwd=self.folder)
        self.assertIn("berth: été/a b.yaml:1: ", done.stderr)

    def test_the_locale_changes_nothing(self):
        def output(command, **locale):
            done = subprocess.run(command, cwd=self.folder, capture_output=True, env={**os.environ, **locale})
            return done.returncode, done.stdout

        characters = "".join(f"<U{code:04X}> /x{code:02x}\n" for code in range(128))
        self.save(f"<code_set_name> ANSI_X3.4-1968\n<escape_char> /\nCHARMAP\n{characters}END CHARMAP\n", "charmap")
        self.save('LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n', "numbers")
        output(["localedef", "--force", "--charmap=./charmap", "--inputfile=./numbers", "./comma"])
        comma = {"LOCPATH": str(self.folder), "LC_ALL": "comma"}
        self.assertEqual(output(["locale", "decimal_point"], **comma)[1], b",\n")
        name = self.save(WEB.replace("500m", "0.05").replace("1Gi", "1.5e9"), "é.yaml")
        for form in "text", "json":
            command = [BERTH, "check", "-c", "node.json", "-f", name, "-o", form]
            plain = output(command, LC_ALL="C")
            self.assertIn(b"1500M memory", plain[1])
            for locale in comma, {"LC_ALL": "C.UTF-8"}, {"LC_ALL": "not_INSTALLED"}:
                self.assertEqual(output(command, **locale), plain)

    def test_every_kind_of_file_may_be_saved_in_every_way(self):
        cluster, case = str(ROOT / "examples/cluster.yaml"), CASES / "memcached-override"
        config = ("apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\nprofiles:\n"
                  "- plugins:\n    score:\n      disabled:\n      - name: TaintToleration\n")
        pod = {**make("Pod", "a"), "spec": {"containers": [{"name": "a", "image": "${IMAGE}"}]}}
        template = json.dumps(make("Template", "t", parameters=[{"name": "IMAGE", "value": "a"}], objects=[pod]), indent=1)
        explain = ["explain", "-c", cluster, "-f", self.save(WEB)]
        for kind, text, command in [
            ("snapshot", (ROOT / "tests/snapshots/version-1.json").read_text(), ["audit", "-c"]),
            ("configuration", config, [*explain, "--config"]),
            ("Policy", (ROOT / "tests/recordings/legacy-1/policy.json").read_text(), [*explain, "--policy-config-file"]),
            ("admission", (case / "master-config.yaml").read_text(),
             ["check", "-n", "dev", "-c", case / "cluster.yaml", "-f", case / "apply.yaml", "--admission-config"]),
            ("Template", template, ["explain", "-c", cluster, "-f"]),
            ("decision log", Path(__file__).with_name("decisions-v1.jsonl").read_text(),
             ["explain", "-c", cluster, "shop/db-0", "--decision-log"]),
        ]:
            clean = berth(*command, self.save(text, "file"), cwd=self.folder)
            self.assertIn(clean.returncode, (0, 1), clean.stderr)
            for form, resave in RESAVED.items():
                with self.subTest(kind, form=form):
                    done = berth(*command, self.save(resave(text), "file"), cwd=self.folder)
                    self.assertEqual((done.returncode, done.stdout, done.stderr), (clean.returncode, clean.stdout, clean.stderr))

    def test_lines_are_counted_alike_wherever_a_piece_of_the_file_ends(self):
        for lead in "", "#":
            text = lead + "\r\n" * 100_000 + "\ta: 1"
            self.assertIn("pods.yaml:100001: ", berth("audit", "-c", self.save(text), cwd=self.folder).stderr)

    def test_damaged_gzip_is_named(self):
        packed = gzip.compress(CLEAN.encode())
        for content, cause in (packed[:-9], "cut short"), (packed + b"---\n", "damaged"), (packed[:-8] + bytes(8), "damaged"):
            done = berth("audit", "-c", self.save(content), cwd=self.folder)
            self.assertEqual((done.returncode, done.stderr), (2, f"berth: pods.yaml: the gzip data is {cause}\n"))

    def test_a_rewritten_decision_log_is_blamed_and_not_the_pod(self):
        log = Path(__file__).with_name("decisions-v1.jsonl").read_text()
        for content, message in [
            (re.sub(r"(\d)T(\d)", r"\1 \2", log), "log:1: skipped .* its time is not of the form 2026-01-02T03:04:05Z"),
            (log.replace("}\n", ",}\n", 3), "log:1: skipped .* there is a comma before '}'"),
            (json.dumps([json.loads(line) for line in log.splitlines()]), "log:1: .* one record on each line: it is a list"),
        ]:
            done = berth("explain", "-c", "node.json", "shop/db-0", "--decision-log", self.save(content, "log"), cwd=self.folder)
            self.assertEqual(done.returncode, 2)
            self.assertRegex(done.stderr, f"^berth: {message}")

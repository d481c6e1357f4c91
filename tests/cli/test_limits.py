"""Past each limit of docs/limits.md comes a refusal, within a cap on memory and processor time."""

import bz2
import gzip
import json
import lzma
import os
import re
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

from offline import BERTH, answer, deployment, limit_range, node, pod, pod_spec, quota, run, with_pods, workload
from test_dumps import tar, zipped

MEBIBYTE = 2**20
# A sanitizer reserves terabytes of addresses, so there the cap is its own, on resident memory.
SANITIZED = re.search(rb"__[at]san_init", Path(BERTH).read_bytes()) is not None
MEMORY_MEBIBYTES, SECONDS = (4096, 300) if SANITIZED else (1024, 30)
HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\nextra: "
JSON_HEAD = '{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "extra": '


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_MEBIBYTES * MEBIBYTE,) * 2)


def as_json(*objects):
    return "\n".join(map(json.dumps, objects))


class Limits(unittest.TestCase):
    def capped(self, content, command="check"):
        with tempfile.NamedTemporaryFile("w") as cluster:
            print(as_json(node("a")), file=cluster, flush=True)
            options = f"{os.environ.get('ASAN_OPTIONS', '')}:hard_rss_limit_mb={MEMORY_MEBIBYTES}"
            lenient = ["--validate=warn"] * (command == "check")  # the bulk is in an unknown field
            done = subprocess.run([BERTH, command, "-c", cluster.name, "-f", "-", *lenient], capture_output=True, preexec_fn=cap,
                                  input=content if isinstance(content, bytes) else content.encode(),
                                  env={**os.environ, "ASAN_OPTIONS": options})
        return done.returncode, done.stderr.decode()

    def assert_refused(self, content, message, command="check"):
        code, said = self.capped(content, command)
        self.assertRegex(said, f"^berth: standard input{message}")
        self.assertEqual(code, 2)

    def assert_read(self, content):
        self.assertEqual(self.capped(content), (0, ""))

    def test_an_object_may_have_64_mebibytes(self):
        for head, tail in (HEAD + '"', '"\n'), (JSON_HEAD + '"', '"}'):
            self.assert_read(head + "x" * 63 * MEBIBYTE + tail)
            self.assert_refused(head + "x" * 65 * MEBIBYTE + tail, ":1: an object is larger than 64 MiB")

    def test_a_file_may_be_larger_than_an_object(self):
        self.assert_read(f"{HEAD}{'x' * MEBIBYTE}\n---\n" * 70)

    def test_an_object_may_have_two_million_values(self):
        self.assert_read(f"{JSON_HEAD}[{'0,' * 200_000}0]}}")
        for head, tail, line in (HEAD, "", 4), (JSON_HEAD, "}", 1):
            self.assert_refused(f"{head}[{'0,' * 30_000_000}0]{tail}", f":{line}: an object has more than 2000000 values")

    def test_nesting_may_be_256_deep(self):
        for head, tail, line in (HEAD, "", 4), (JSON_HEAD, "}", 1):
            self.assert_read(head + "[" * 255 + "]" * 255 + tail)
            for depth in 256, 1_000_000:
                self.assert_refused(head + "[" * depth + "]" * depth + tail, f":{line}: .* nested more than 256 deep")
        self.assert_refused(HEAD + "\n" + "- " * 100_000, ":5: .* nested more than 256 deep")

    def test_aliases_may_expand_to_64_mebibytes(self):
        self.assert_read(f"{HEAD}[&a {'x' * 1000}{', *a' * 10_000}]")
        for seed, step in ("x", "[*a, *a, *a, *a]"), ("{k: v}", "{<<: [*a, *a, *a, *a], k: *a}"):
            self.assert_refused(f"{HEAD}\n- &a {seed}\n" + f"- &a {step}\n" * 60, r":\d+: its YAML aliases expand to more than 64 MiB")

    def test_aliases_cannot_get_round_that_by_many_documents(self):
        document = f"{HEAD}[&a {'x' * 10_000}{', *a' * 2000}]\n---\n"
        self.assert_read(document)
        self.assert_refused(document * 1000, r":\d+: its YAML aliases expand")

    def test_anchors_and_merges_within_merges_count_as_aliases(self):
        self.assert_refused(f"{HEAD}[{''.join(f'&a{i} x, ' for i in range(900_000))}]", ":4: its YAML aliases expand")
        self.assert_refused(f"{HEAD}{'{<<: ' * 250}{{a: [{'0,' * 100_000}]}}{'}' * 250}", ":4: its YAML aliases expand")

    def test_a_document_may_have_100_tag_directives(self):
        def having(count, prefix="x"):
            return "".join(f"%TAG !a{i}! {prefix}\n" for i in range(count)) + f"---\n{HEAD}!a0!b c\n"

        self.assert_read(having(100))
        for text in having(101), having(200_000), having(1, "x" * 1025):
            self.assert_refused(text, r":\d+: a document has more than 100 %TAG directives, or one of more than 1024 bytes")

    def test_a_file_may_have_a_million_empty_documents(self):
        self.assert_read("---\n" * 1000 + HEAD)
        self.assert_refused(bz2.compress(b"---\n" * 2**18) * 28_000, r":\d+: the file has more than 1000000 empty documents")

    def test_many_appended_lists_and_oddly_indented_items_are_quick(self):
        self.assert_read("items: []\n" * 200_000 + f"kind: List\n---\n{HEAD}")
        item = '{\n "apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": "a"}, "data": [{}, {}, {}]}'
        self.assert_read('{"kind": "List", "items": [' + ",".join([item] * 100_000) + "]}")

    def test_gzip_may_grow_400_fold(self):
        member = gzip.compress(f"{HEAD}{'x' * MEBIBYTE}\n---\n".encode())
        self.assert_read(member * 8)
        self.assert_refused(member * 10_000, ": it unpacks to more than 400 times its size; .* gunzip it first")

    def test_every_other_packing_has_the_same_limit(self):
        text = f"{HEAD}{'x' * MEBIBYTE}\n---\n".encode()
        for pack in bz2.compress, lzma.compress:
            self.assert_read(pack(text) * 8)
            self.assert_refused(pack(text) * 1000, ": it unpacks to more than 400 times its size")
        member = gzip.compress(text)
        bombs = {
            "two layers": gzip.compress(member * 1000),
            "layers with nothing in the last": bz2.compress(gzip.compress(b"") * 10_000 + bytes(MEBIBYTE)) * 1000,
            "many small entries": tar({f"{i}.yaml.gz": member for i in range(1000)}, "w:gz"),
            "an entry that is skipped": zipped({"a.log": bytes(128 * MEBIBYTE)}),
        }
        for name, bomb in bombs.items():
            with self.subTest(name):
                self.assert_refused(bomb, ".*: it unpacks to more than 400 times its size")

    def test_a_workload_may_have_150000_replicas(self):
        self.assertEqual(self.capped(as_json(deployment("web", replicas=150_000)), "explain"), (0, ""))
        for command in "check", "explain", "simulate", "capacity":
            for count in 150_001, 2**31 - 1:
                self.assert_refused(as_json(deployment("web", replicas=count)),
                                    f":1: Deployment/default/web: it asks for {count} pods, and the limit is 150000", command)
        self.assert_refused(as_json(deployment("web", replicas=2**32 + 1)), ":1: .* 4294967297 does not fit in 32 bits")

    def test_a_job_counts_by_the_pods_that_run_at_once(self):
        self.assert_read(as_json(workload("Job", "a", pod_spec(), parallelism=2**31 - 1, completions=2),
                                 workload("Job", "b", pod_spec(), parallelism=2, completions=2**31 - 1)))

    def test_an_apply_may_have_500000_replicas(self):
        self.assert_refused(as_json(*(deployment(f"web-{i}", replicas=150_000) for i in range(1000))),
                            ":4: Deployment/default/web-3: .* more than 500000 pods")

    def assert_past_limit(self, done, message):
        self.assertRegex(done.stderr, message)
        self.assertEqual(done.returncode, 2)

    def test_daemon_sets_count_by_the_nodes_that_they_select(self):
        def agents(**spec):
            return [workload("DaemonSet", f"agent-{i}", pod_spec(**spec)) for i in range(501)]

        nodes = [node(f"n{i}") for i in range(1000)]
        message = "DaemonSet/default/agent-500: .* more than 500000 pods"
        self.assert_past_limit(run("check", nodes, agents()), message)
        self.assert_past_limit(run("simulate", [node("a")], nodes[1:] + agents()), message)
        self.assert_past_limit(run("simulate", [node("a")], agents(), "--add-nodes=a=999"), message)
        self.assert_past_limit(run("simulate", [node("a"), *agents()], None, "--add-nodes=a=1000"), "--add-nodes: .* more than 500000 pods")
        few = answer("simulate", nodes, agents(nodeSelector={"kubernetes.io/hostname": "n7"}), "--add-nodes=n0=2")
        self.assertEqual((len(few["pods"]), sum(each["node"] == "n7" for each in few["pods"])), (501, 110))

    def test_scaled_workloads_and_omitted_replicas_count(self):
        stored = [each for i in range(4) for each in with_pods(deployment(f"web-{i}", replicas=150_000), [])]
        message = "Deployment/default/web-3: .* more than 500000 pods"
        self.assert_past_limit(run("simulate", [node("a"), *stored], None, *(f"--scale=deploy/web-{i}=150000" for i in range(4))), message)
        self.assert_past_limit(run("check", [node("a"), *stored], [workload("Deployment", f"web-{i}", pod_spec()) for i in range(4)]), message)

    def test_an_apply_may_make_500000_claims(self):
        templates = [{"metadata": {"name": f"data-{i}"}} for i in range(501)]
        self.assert_refused(as_json(workload("StatefulSet", "db", pod_spec(), replicas=1000, volumeClaimTemplates=templates)),
                            ":1: StatefulSet/default/db: .* more than 500000 claims")

    def test_50000_nodes_may_be_added_in_all(self):
        message = "--add-nodes: the limit is 50000 new nodes in all"
        self.assert_past_limit(run("simulate", [node("a"), node("b")], None, "--add-nodes=a=50000", "--add-nodes=b=1"), message)
        wide = node("a", labels={f"k{i}": "v" for i in range(1000)})
        self.assert_past_limit(run("simulate", [wide], None, "--add-nodes=a=50000"), message)

    def test_a_pod_may_have_500_containers(self):
        def having(count):
            return as_json(pod("web", containers=[{"name": f"c{i}", "image": "a"} for i in range(count)]))

        self.assert_read(having(500))
        self.assert_refused(having(501), ":1: Pod/default/web: it has more than 500 containers")

    def test_the_search_for_fixes_gives_up_on_a_huge_pod_and_not_on_a_large_one(self):
        def parts(count):
            return [{**pod_spec("1")["containers"][0], "name": f"part-{i}"} for i in range(count)]

        nodes = [node(f"n{i}") for i in range(100)]
        for spec, searched in ({"containers": parts(20)}, True), ({"containers": parts(500)}, False), (
                {"nodeSelector": {f"key-{i}": "yes" for i in range(3000)}}, False):
            (judged,) = answer("check", nodes, [deployment("web", **spec)])["workloads"]
            self.assertEqual((judged["verdict"], judged["fixesSearched"], bool(judged["fixes"])), ("pending", searched, searched))

    def test_a_large_map_is_quick_in_any_order(self):
        large = node("b", labels={f"k{999_999 - i}": "v" for i in range(200_000)})
        self.assert_read(as_json(large))


@unittest.skipIf(SANITIZED, "a sanitizer has its own allocator, and cannot run under a cap on addresses")
class OutOfMemory(unittest.TestCase):
    def test_it_is_no_answer_and_leaves_nothing_behind(self):
        big = {**node("b"), "extra": ["x" * 20] * 1_900_000}
        many = [deployment(f"web-{i}", replicas=150_000) for i in range(3)]
        for command, objects in (["check", "-f", "-"], many), (["snapshot", "-c", "-", "out.json"], [big]):
            with self.subTest(command[0]), tempfile.TemporaryDirectory() as folder:
                Path(folder, "node.json").write_text(as_json(node("a")))
                done = subprocess.run([BERTH, *command, "-c", "node.json"], input=as_json(*objects), cwd=folder, capture_output=True, text=True,
                                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (200 * MEBIBYTE,) * 2))
                self.assertEqual((done.returncode, done.stdout, os.listdir(folder)), (2, "", ["node.json"]))
                self.assertRegex(done.stderr, "^berth: out of memory[^\n]*\n$")


def asking(*amounts, name="memory", **fields):
    containers = [{"name": f"c{i}", "image": "a", "resources": {"limits": {name: each}}} for i, each in enumerate(amounts)]
    return pod("huge", containers=containers, **fields)


class HugeQuantities(unittest.TestCase):
    # Each is small, or negative, once it has wrapped in 32, 64 or 128 bits, as it stands or in thousandths.
    HUGE = [str(2**63), str(2**64), str(2**64 + 1), 2**64, str(2**64 // 1000 + 1), str(2**128 + 1), "8Ei", "16Ei",
            "17179869184Gi", "1e30", 1e300, "1e400", f"1e{2**32}"]

    def verdict(self, cluster, applied):
        (judged,) = answer("check", cluster, [applied])["workloads"]
        return judged["verdict"]

    def test_none_fits_a_node(self):
        roomy = node("a")
        roomy["status"]["allocatable"].update({"ephemeral-storage": "1Ti", "example.com/gpu": "8"})
        for name in "cpu", "memory", "ephemeral-storage", "example.com/gpu":
            applied = [asking(amount, name=name) for amount in ["1", *self.HUGE]]
            for index, each in enumerate(applied):
                each["metadata"]["name"] = f"p{index}"
            text = "\n---\n".join(map(json.dumps, applied))
            placed = [each["name"] for each in answer("simulate", [roomy], text)["pods"] if each["node"]]
            self.assertEqual(placed, ["p0"], name)

    def test_a_sum_over_containers_does_not_wrap(self):
        for count in 2, 4, 8:
            self.assertEqual(self.verdict([node("a")], asking(*["4Ei"] * count)), "pending")

    def test_a_sum_over_a_nodes_pods_does_not_wrap(self):
        for count in 1, 4, 8, 16:
            bound = [asking("4Ei", nodeName="a") for _ in range(count)]
            for index, each in enumerate(bound):
                each["metadata"]["name"] = f"p{index}"
            self.assertEqual(self.verdict([node("a"), *bound], asking("1Mi")), "pending", count)
            self.assertEqual(answer("capacity", [node("a"), *bound], [asking("1Mi")])["copies"], 0)

    def test_a_huge_request_does_not_fit_a_smaller_huge_node(self):
        self.assertEqual(self.verdict([node("a", memory="1e30")], asking("1e31")), "pending")

    def test_none_passes_a_quota_or_a_limit_range(self):
        for amount in self.HUGE:
            for guard in quota({"limits.cpu": "10"}), limit_range(max={"cpu": "10"}):
                self.assertEqual(self.verdict([node("a"), guard], asking(amount, name="cpu")), "rejected", amount)

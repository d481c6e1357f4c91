"""explain --decision-log. berth run wrote decisions-v1.jsonl, and every release must read it as it is."""

import gzip
import json
import tempfile
import unittest
from pathlib import Path

from offline import answer, node, pod, run

V1 = Path(__file__).with_name("decisions-v1.jsonl")
LINES = V1.read_text().splitlines(keepends=True)
OLD_DB, REPORT, DB, EVICTING, NOMINATED, WEB, SEARCH, CACHE = RECORDS = [json.loads(line) for line in LINES]
NODES = [node("node-a"), node("node-b", cpu="2")]


def pod_of(record, cpu="1", meta=None, **spec):
    made = pod(record["name"], cpu, **{"nodeName": record["node"], **spec})
    made["metadata"].update({"namespace": record["namespace"], "uid": record["uid"], **(meta or {})})
    return made


def line(record, **changes):
    return json.dumps({**record, **changes}) + "\n"


class DecisionLog(unittest.TestCase):
    def log(self, content, name="log"):
        file = Path(self.enterContext(tempfile.TemporaryDirectory()), name)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return f"--decision-log={file}"

    def history(self, pods, *arguments, log=f"--decision-log={V1}"):
        return answer("explain", NODES + pods, None, log, *arguments)["history"]

    def text(self, pods, *arguments, log=f"--decision-log={V1}"):
        return " ".join(run("explain", NODES + pods, None, log, *arguments).stdout.split())

    def test_every_record_of_version_1_reads_back_as_it_was_written(self):
        histories = self.history([], *{record["name"] for record in RECORDS})
        read = [record for each in histories for record in each["decisions"] + each["namesakes"]]
        self.assertEqual(sorted(read, key=lambda record: record["time"]), RECORDS)

    def test_the_reasons_of_the_time_stand_beside_those_of_now(self):
        text = self.text([pod_of(WEB)], "web-2")
        self.assertRegex(text, "^Then, at 2026-12-25T15:40:27Z: shop/web-2 went to node-b, and fitted 2 of 4 nodes. .*"
                               "node-b beats node-a by 10: .* 1 Insufficient cpu .*"
                               "Now: shop/web-2 is on node-b. Placed anew, it goes to node-a")
        self.assertNotIn("history", answer("explain", NODES + [pod_of(WEB)], None, "web-2"))

    def test_a_pod_that_is_gone_has_its_history_and_no_verdict(self):
        result = answer("explain", NODES, None, f"--decision-log={V1}", "cache")
        self.assertEqual((result["exit"], result["pods"], result["history"][0]["exists"]), (0, [], False))
        self.assertRegex(self.text([], "shop/cache"), "node-e ties with 1 other node .* It is no longer in the cluster.$")

    def test_a_tie_among_more_nodes_than_the_record_holds_is_told_as_one(self):
        self.assertIn("ties with 39 other nodes and was drawn at random. Where",
                      self.text([], "cache", log=self.log(line(CACHE, tied=40, best=CACHE["best"][:2]))))

    def test_the_last_of_several_decisions_is_shown_in_full_and_repeats_are_one_line(self):
        self.assertRegex(self.text([pod_of(NOMINATED)], "web-1"),
                         "went to node-a, for which it was nominated. .* evict 1 pod from node-a: lab/report Now:")
        retries = "".join(line(SEARCH, time=f"2026-12-25T16:0{minute}:00Z") for minute in range(9))
        self.assertIn("Before that: - 2026-12-25T16:07:00Z, the last of 8 alike: fitted none of 4 nodes",
                      self.text([], "search", log=self.log(retries)))

    def test_a_name_that_was_used_again_is_told_apart_by_uid(self):
        for present, decisions, namesakes in [
            ([pod_of(OLD_DB)], [OLD_DB], [DB]),
            ([pod_of(DB, meta={"uid": "newer"})], [], [OLD_DB, DB]),
            ([pod_of(DB, meta={"uid": None})], [DB], [OLD_DB]),
            ([], [DB], [OLD_DB]),
        ]:
            (history,) = self.history(present, "db-0")
            self.assertEqual((history["decisions"], history["namesakes"]), (decisions, namesakes))
        self.assertIn("matched by name alone", self.text([pod_of(DB, meta={"uid": None})], "db-0"))

    def test_a_cluster_that_does_not_bear_the_last_record_out_is_remarked_on(self):
        self.assertIn("It is on node-a, but the decision", self.text([pod_of(WEB, nodeName="node-a")], "web-2"))
        self.assertIn("does not show that binding", self.text([pod_of(WEB, nodeName=None)], "web-2"))
        refused = line(WEB) + line(WEB, time="2026-12-25T16:00:00Z", outcome="error", node=None, message="denied\x1b[2J")
        self.assertIn(r"met an error. The scheduler reported: denied\x1b[2J", self.text([], "web-2", log=self.log(refused)))

    def test_names_are_found_as_they_are_in_the_cluster(self):
        log = self.log(line(WEB) + line(WEB, namespace="jobs") + line(DB, namespace="default"))
        self.assertIn("did you mean jobs/web-2 or shop/web-2?", run("explain", NODES, None, log, "web-2").stderr)
        self.assertIn("there is no pod lab/web-2", run("explain", NODES, None, log, "-n", "lab", "web-2").stderr)
        self.assertEqual(self.history([], "jobs/web-2", log=log)[0]["namespace"], "jobs")
        self.assertEqual(self.history([pod_of(DB)], "db-0", log=log)[0]["namespace"], "default")
        self.assertEqual([each["name"] for each in self.history([pod_of(WEB), pod_of(SEARCH, "16")])], ["search"])

    def test_a_pending_pod_that_cannot_be_judged_now_still_has_its_records_and_is_bad_news(self):
        result = answer("explain", NODES + [pod_of(SEARCH, schedulerName="other")], None, f"--decision-log={V1}", "search")
        self.assertEqual((result["exit"], len(result["notJudged"]), result["history"][0]["decisions"]), (1, 1, [SEARCH]))

    def test_rotated_logs_are_merged_by_time_and_a_line_in_two_counts_once(self):
        older = self.log(gzip.compress("".join(LINES[:5]).encode()), "log.1.gz")
        (history,) = self.history([], older, "web-1", log=self.log("".join(LINES[4:])))
        self.assertEqual(history["decisions"], [EVICTING, NOMINATED])

    def test_lines_that_are_no_records_are_skipped_with_a_warning(self):
        for content, warning in [
            (line(WEB) + LINES[7][:90], "log:2: skipped the last line, which is cut short"),
            (LINES[7][:90] + "\n" + line(WEB), "log:1: skipped a line that is not a whole record"),
            (line(WEB) + line(WEB, tied="two") + line(WEB, weights={}), "log:2: skipped a line that is not a whole record, and 1 more"),
        ]:
            done = run("explain", NODES, None, self.log(content), "web-2", "-o", "json")
            self.assertIn(warning, done.stderr)
            self.assertEqual(json.loads(done.stdout)["history"][0]["decisions"], [WEB])

    def test_a_newer_version_is_refused_only_where_it_could_change_the_answer(self):
        log = self.log(line(WEB, addedLater=1) + line(CACHE, version=2))
        self.assertEqual(self.history([], "web-2", log=log)[0]["decisions"], [WEB])
        done = run("explain", NODES, None, log, "cache")
        self.assertEqual(done.returncode, 2)
        self.assertIn("log:2: this record has format version 2, and this berth reads up to 1", done.stderr)

    def test_an_empty_log_has_no_decisions_and_another_kind_of_file_is_refused(self):
        self.assertIn("the log has no decision on shop/web-2", self.text([pod_of(WEB)], "web-2", log=self.log("")))
        for log, cause in [(self.log("kind: Pod\n"), "log:1: this is not a decision log"),
                           (self.log(json.dumps(NODES[0])), "log:1: this is not a decision log"),
                           ("--decision-log=missing", "missing: cannot be opened")]:
            done = run("explain", NODES + [pod_of(WEB)], None, log, "web-2")
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)

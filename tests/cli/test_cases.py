"""`berth check` agrees with what Kubernetes did."""

import json
import re
import unittest

from offline import CASES, berth


def comparable(workload, fields):
    """Less what is random in a refusal, and the stray phrases of kube-scheduler's DynamicResources plugin."""
    values = {"pendingMessage": None, **{field: workload[field] for field in fields}}
    refusal = re.sub(r'^(pods|Pod) "[^"]*"', r"\1", values["rejectedMessage"] or "")
    values["rejectedMessage"] = sorted(re.split(r", |[\[\]]", refusal))
    values["pendingMessage"] = re.sub(r" no new claims to deallocate,|(?<=\.) not found$", "", values["pendingMessage"] or "")
    return values


def expected(case):
    """A workload that the API server refused has no counts."""
    answer = json.loads((case / "expected.json").read_text())
    for each in answer["workloads"]:
        if each.pop("refused", False):
            each["verdict"] = "rejected"
    return answer


def fails(want):
    return bool(want.pop("stuck", False) or "verdict" in want or want["rejected"] or want["pending"] > want.get("alreadyPending", 0))


def check(case, *more):
    flags = (case / "flags").read_text().split() if (case / "flags").exists() else []
    return berth("check", "--stock", "-c", "cluster.yaml", "-f", "apply.yaml", *flags, *more, "-o", "json", cwd=case)


def fixes(name, *flags):
    workloads = json.loads(check(CASES / name, *flags).stdout)["workloads"]
    return {each["name"]: [fix["summary"] for fix in each["fixes"]] for each in workloads}


class Cases(unittest.TestCase):
    def test_every_case_has_its_recorded_answer(self):
        cases = sorted(path.parent for path in CASES.glob("*/expected.json"))
        self.assertTrue(cases)
        for case in cases:
            with self.subTest(case.name):
                wanted = expected(case)
                done = check(case)
                self.assertEqual(done.stderr, "")
                refused = wanted.get("rejectedObjects", [])
                failing = [fails(each) for each in wanted["workloads"]]
                self.assertEqual(done.returncode, not wanted.get("passed", not refused and not any(failing)))
                answer = json.loads(done.stdout)
                for field in "workloads", "rejectedObjects":
                    # A recording lists hooks where Helm prints them.
                    both = [sorted(each.get(field, []), key=lambda one: one["kind"]) for each in (answer, wanted)]
                    for got, want in zip(*both, strict=True):
                        if want["name"].endswith("*") and got["name"].startswith(want["name"][:-1]):
                            got["name"] = want["name"]
                        self.assertEqual(comparable(got, want), comparable(want, want))

    def test_the_memcached_limit_must_be_250Mi_under_openshift_3_2_and_150Mi_under_4(self):
        for version, limit in ("3.2", "250Mi"), ("4.16", "150Mi"):
            self.assertEqual(
                fixes("memcached-override", "--openshift-version", version)["web-bar"],
                [f"raise the memory limit of container memcached to {limit}"],
            )

    def test_the_fixes_include_the_known_cures(self):
        for case, name, cure in [
            ("rollout-blocked-by-anti-affinity", "gateway", "raise maxUnavailable to 1"),
            ("spread-counts-tainted-node", "front", "set nodeTaintsPolicy: Honor on the spread over kubernetes.io/hostname"),
            ("surge-over-quota", "web", "in ResourceQuota budget, raise requests.cpu to 1500m"),
            ("daemonset-surge-and-host-port", "exporter", "set maxSurge to 0 and maxUnavailable to 1"),
            ("statefulset-update-stops-part-way", "db", "lower the cpu request of container app to 1333m"),
            ("apply-brings-its-own-rules", "web", "lower replicas to 3"),
        ]:
            with self.subTest(case):
                self.assertIn(cure, fixes(case)[name])

    def test_label_keys_are_no_cure_while_the_old_pods_hold_the_rule_without_them(self):
        self.assertNotIn("matchLabelKeys", str(fixes("rollout-blocked-by-anti-affinity")))

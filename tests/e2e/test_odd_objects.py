"""Values that the API server stores and that mean nothing stop no command, and free no room."""

import json
import subprocess

from harness.case import BERTH, ClusterTest
from harness.objects import make, node, pod

CONTAINER = {"name": "app", "image": "app", "imageID": "", "ready": True, "restartCount": 0}
STATUSES = {
    "phase": {"phase": "Evicted"},
    "year": {"startTime": "9999-12-31T23:59:59-23:00"},
    "amount": {"containerStatuses": [{**CONTAINER, "resources": {"requests": {"cpu": "-1"}}}]},
}


class OddObjects(ClusterTest):
    def setUp(self):
        super().setUp()
        self.api.create(node("a", "4"))
        for name, status in STATUSES.items():
            self.api.create(pod(name, "1", nodeName="a"))
            self.api.patch("Pod", f"{name}/status", {"status": status})

    def berth(self, *arguments):
        done = subprocess.run([BERTH, *arguments], capture_output=True, text=True)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return done

    def test_the_commands_count_them_and_say_what_they_could_not_read(self):
        template = {"metadata": {"labels": {"app": "web"}}, "spec": pod("web", "1")["spec"]}
        self.api.create(make("Deployment", "surge", spec={"selector": {"matchLabels": {"app": "web"}}, "template": template,
                                                          "strategy": {"rollingUpdate": {"maxSurge": "99999999999%"}}}))
        self.api.create(make("LimitRange", "negative", spec={"limits": [{"type": "Pod", "min": {"cpu": "-1"}}]}))
        live, saved = f"--kubeconfig={self.plane.kubeconfig()}", self.folder / "snapshot.json"
        self.assertRegex(self.berth("snapshot", live, saved).stderr, 'Pod/default/phase: .* status.phase: unsupported value "Evicted"')
        for source in live, f"--cluster-file={saved}":
            with self.subTest(source):
                (judged,) = json.loads(self.berth("audit", source, "-o", "json").stdout)["nodes"]
                self.assertEqual((judged["pods"], judged["requested"]["cpu"]), (3, 3000))
                subjects = {each["subject"] for each in json.loads(self.berth("simulate", source, "-o", "json").stdout)["notJudged"]}
                self.assertLessEqual({"Pod/default/phase", "Pod/default/amount", "Deployment/default/surge", "LimitRange/default/negative"}, subjects)

    def test_run_counts_them_and_goes_on_using_their_node(self):
        self.api.create(pod("fits", "1"))
        self.api.patch("Pod", "fits/status", {"status": {"phase": "Queued"}})
        self.start_berth()
        self.assertEqual(self.wait_bound("fits"), "a")
        self.api.create(pod("one-too-many", "1"))
        self.assertIn("1 Insufficient cpu", self.wait_unschedulable("one-too-many")["message"])

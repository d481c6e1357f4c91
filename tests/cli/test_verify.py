"""What berth verify answers without a cluster."""

import json
import subprocess
import tempfile
import unittest

from offline import BERTH

HEADER = "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n"


def verify(*flags):
    command = [BERTH, "verify", "--kubeconfig=/dev/null", *flags]
    return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, check=False)


class Choosing(unittest.TestCase):
    def extras(self, *flags):
        """The scenarios that would run, and that are not default."""
        listed = json.loads(verify("--list", "-o", "json", *flags).stdout)["scenarios"]
        return [each["name"] for each in listed if each["runs"] and not each["default"]]

    def test_the_list_has_each_scenario_on_one_line(self):
        listed = json.loads(verify("--list", "-o", "json").stdout)["scenarios"]
        heading, *lines = verify("--list").stdout.splitlines()
        self.assertEqual(heading.split(), ["NAME", "PLUGIN", "RUNS", "EXPECTS"])
        self.assertEqual([line.split()[0] for line in lines], [each["name"] for each in listed])

    def test_a_scenario_of_a_plugin_that_stock_lacks_runs_only_if_named_or_configured(self):
        self.assertEqual(self.extras(), [])
        self.assertEqual(self.extras("--only=burst,taints", "--only=limits-priority"), ["limits-priority", "burst"])
        with tempfile.NamedTemporaryFile("w") as file:
            file.write(HEADER + "profiles:\n- schedulerName: plain\n- schedulerName: avoiding\n")
            file.write("  plugins: {score: {enabled: [{name: NodePreferAvoidPods}]}}\n")
            file.flush()
            config = f"--config={file.name}"
            self.assertEqual(self.extras(config), ["burst"])
            self.assertEqual(self.extras(config, "--scheduler-name=avoiding", "--stock"), ["prefer-avoid-pods"])
            self.assertIn("has no profile named other", verify(config, "--scheduler-name=other").stderr)

    def test_bad_flags_are_refused_before_any_cluster_is_looked_for(self):
        for flags, message in [
            (["--only=taint"], 'there is no scenario "taint"; did you mean "taints"?'),
            (["--only="], 'there is no scenario ""'),
            (["--timeout=0s"], "--timeout takes a positive duration"),
            (["--cleanup", "--only=taints"], "--cleanup goes with neither"),
            (["--list", "-o", "junit"], "print text or json"),
        ]:
            with self.subTest(flags):
                done = verify(*flags)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(message, done.stderr)


if __name__ == "__main__":
    unittest.main()

"""The pre-commit hook and the GitHub workflow, each with its own tool; and the version that deploy/ names."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import ROOT
from harness.case import BERTH, skip_for, why_not_runnable

from kubernetes_programs import find_program


class Recipes(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def call(self, *command, cwd=None):
        env = {"PATH": f"{Path(BERTH).parent}:{os.environ['PATH']}", "HOME": str(self.folder)}
        return subprocess.run(command, cwd=cwd, env=env, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def commit_all(self, repository):
        self.call("git", "init", cwd=repository)
        self.call("git", "add", ".", cwd=repository)
        return self.call("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "Change", cwd=repository)

    def test_the_hook_of_the_manual_stops_a_commit_whose_pods_would_not_fit(self):
        hooks, work = self.folder / "hooks", self.folder / "work"
        hooks.mkdir()
        (work / "manifests").mkdir(parents=True)
        shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
        self.commit_all(hooks)
        revision = self.call("git", "rev-parse", "HEAD", cwd=hooks).stdout.strip()
        config = re.search(r"```yaml\n(repos:.*?)```", (ROOT / "docs/check.md").read_text(), re.DOTALL)[1]
        (work / ".pre-commit-config.yaml").write_text(config.replace("REPOSITORY", str(hooks)).replace("COMMIT", revision))
        shutil.copy(ROOT / "examples/snapshot.json", work / "cluster.json")
        self.call("git", "init", cwd=work)
        self.call("pre-commit", "install", cwd=work)

        web = (ROOT / "examples/web.yaml").read_text()
        (work / "manifests/web.yaml").write_text(web)
        done = self.commit_all(work)
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertRegex(done.stdout, r"berth check\.+Passed")
        (work / "manifests/web.yaml").write_text(web.replace("replicas: 4", "replicas: 40"))
        done = self.commit_all(work)
        self.assertEqual(done.returncode, 1)
        self.assertIn("FAIL  Deployment/shop/web (manifests/web.yaml:1)", done.stdout)

    def test_actionlint_passes_the_workflow_and_its_arguments_annotate_a_failure(self):
        workflow = ROOT / "examples/github-workflow.yaml"
        (self.folder / "manifests").mkdir()
        (self.folder / "manifests/web.yaml").write_text((ROOT / "examples/web.yaml").read_text().replace("500m", "500"))
        arguments = re.search(r"(?m)^ +(check .*)", workflow.read_text())[1].split()
        done = self.call(BERTH, *arguments, "-c", ROOT / "examples/snapshot.json", cwd=self.folder)
        self.assertEqual(done.returncode, 1)
        self.assertIn("::error file=manifests/web.yaml,line=1", done.stdout)
        skip_for(why_not_runnable(("actionlint",)))
        done = self.call(find_program("actionlint"), workflow, cwd=self.folder)
        self.assertEqual((done.returncode, done.stdout), (0, ""))

    def test_every_tag_and_the_chart_name_the_programs_version(self):
        version = re.search(r"\d[\d.]+", self.call(BERTH, "version").stdout)[0]
        files = [ROOT / "Dockerfile", *ROOT.glob("deploy/**/*.yaml"), *ROOT.glob("docs/*.md")]
        named = {each for file in files for each in re.findall(r"(?:berth:|appVersion: )(\d[\d.]*\d)", file.read_text())}
        self.assertEqual(named, {version})

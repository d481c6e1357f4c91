"""kubectl and helm, kept from the user's own settings."""

import json
import subprocess
from pathlib import Path

from kubernetes_programs import find_program

from . import ROOT
from .case import skip_for, why_not_runnable
from .objects import Object

CHART = str(ROOT / "deploy/chart")


def run_tool(name: str, kubeconfig: Path, *arguments: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
    skip_for(why_not_runnable((name,)))
    env = {"KUBECONFIG": str(kubeconfig), "HOME": str(kubeconfig.parent)}
    return subprocess.run([find_program(name), *arguments], input=stdin, env=env, capture_output=True, text=True, check=False)


def output_of(name: str, kubeconfig: Path, *arguments: str, stdin: str = "") -> str:
    """It must succeed."""
    done = run_tool(name, kubeconfig, *arguments, stdin=stdin)
    if done.returncode:
        raise AssertionError(f"{name} {' '.join(arguments)}: {done.stderr}")
    return done.stdout


def objects_in(kubeconfig: Path, manifests: str) -> list[Object]:
    """As kubectl reads them."""
    lines = output_of("kubectl", kubeconfig, "create", "--dry-run=client", "-ojsonpath={@}{'\\n'}", "-f-", stdin=manifests)
    return [json.loads(line) for line in lines.splitlines()]

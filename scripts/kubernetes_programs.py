"""Finds etcd, the Kubernetes programs and their tools: in $K8S_BIN, on PATH, or from conda-forge through micromamba."""

import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

from user_cache import USER_CACHE

VERSION = "1.34.3"
PREFIX = USER_CACHE / f"kubernetes-{VERSION}"
PACKAGES = (f"kubernetes-server={VERSION}", f"kubernetes-client={VERSION}", "etcd")
TOOL_PREFIX = USER_CACHE / "kubernetes-tools"
TOOL_PACKAGES = {"helm": "kubernetes-helm", "kustomize": "kustomize", "oc": "openshift-cli", "actionlint": "actionlint"}


class MissingProgram(Exception):
    pass


@functools.cache
def install(prefix: Path, packages: tuple[str, ...]) -> None:
    """Tries once."""
    if not shutil.which("micromamba"):
        return
    print(f"installing {' '.join(packages)} from conda-forge into {prefix}", file=sys.stderr)
    shutil.rmtree(prefix, ignore_errors=True)
    command = ["micromamba", "create", "--yes", "--prefix", str(prefix), "--channel", "conda-forge", *packages]
    # Not --quiet, which also hides why it failed.
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        print(f"micromamba failed:\n{done.stderr or done.stdout}", file=sys.stderr)
        shutil.rmtree(prefix, ignore_errors=True)


def find_program(name: str) -> str:
    prefix, packages = (TOOL_PREFIX, tuple(TOOL_PACKAGES.values())) if name in TOOL_PACKAGES else (PREFIX, PACKAGES)
    folders = [os.environ.get("K8S_BIN"), os.environ.get("PATH"), str(prefix / "bin")]
    path = os.pathsep.join(filter(None, folders))
    if not shutil.which(name, path=path):
        install(prefix, packages)
    if found := shutil.which(name, path=path):
        return os.path.abspath(found)
    raise MissingProgram(
        f"there is no {name}: set K8S_BIN to a folder with {', '.join(packages)}, "
        "put them on PATH, or install micromamba, which fetches them from conda-forge"
    )

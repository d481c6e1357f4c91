"""Finds etcd, the Kubernetes programs and their tools: in $K8S_BIN, on PATH, or from conda-forge through micromamba."""

import fcntl
import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

from user_cache import USER_CACHE

RELEASE = "1.34"
VERSION = f"{RELEASE}.3"
PREFIX = USER_CACHE / f"kubernetes-{VERSION}"
PACKAGES = (f"kubernetes-server={VERSION}", f"kubernetes-client={VERSION}", "etcd")
TOOL_PREFIX = USER_CACHE / "kubernetes-tools"
TOOL_PACKAGES = {"helm": "kubernetes-helm", "kustomize": "kustomize", "oc": "openshift-cli", "actionlint": "actionlint"}
VERSION_ARGUMENTS = {"kubectl": ("version", "--client"), "kubeadm": ("version",)}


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


@functools.cache
def is_of_release(program: str) -> bool:
    arguments = VERSION_ARGUMENTS.get(os.path.basename(program), ("--version",))
    # Some vendors' kubectl asks the user's cluster which release to be.
    env = {**os.environ, "KUBECONFIG": os.devnull}
    done = subprocess.run([program, *arguments], env=env, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    return f"v{RELEASE}.".encode() in done.stdout


def find_on_path(name: str) -> str | None:
    """Passes over Kubernetes programs of other releases: they behave differently, and berth is held to this one."""
    found = filter(None, (shutil.which(name, path=folder) for folder in os.get_exec_path()))
    return next((program for program in found if not name.startswith("kube") or is_of_release(program)), None)


def find_program(name: str) -> str:
    """What is in $K8S_BIN is taken whatever its release."""
    prefix, packages = (TOOL_PREFIX, tuple(TOOL_PACKAGES.values())) if name in TOOL_PACKAGES else (PREFIX, PACKAGES)
    installed = str(prefix / "bin" / name)
    found = shutil.which(name, path=os.environ.get("K8S_BIN", "")) or find_on_path(name)
    if not found:
        USER_CACHE.mkdir(parents=True, exist_ok=True)
        # Tests run side by side, and only one of them may install.
        with (USER_CACHE / "install.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not shutil.which(installed):
                install(prefix, packages)
            found = shutil.which(installed)
    if found:
        return os.path.abspath(found)
    wanted = f"{name} {RELEASE}" if name.startswith("kube") else name
    raise MissingProgram(
        f"there is no {wanted}: set K8S_BIN to a folder with {', '.join(packages)}, "
        "put them on PATH, or install micromamba, which fetches them from conda-forge"
    )

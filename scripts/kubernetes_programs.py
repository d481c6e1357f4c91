"""Finds etcd and the Kubernetes programs: in $K8S_BIN, on PATH, or from conda-forge through micromamba."""

import functools
import os
import shutil
import subprocess
import sys

from user_cache import USER_CACHE

VERSION = "1.34.3"
PREFIX = USER_CACHE / f"kubernetes-{VERSION}"
PACKAGES = [f"kubernetes-server={VERSION}", f"kubernetes-client={VERSION}", "etcd"]


class MissingProgram(Exception):
    pass


@functools.cache
def install() -> None:
    """Tries once."""
    if not shutil.which("micromamba"):
        return
    print(f"installing {' '.join(PACKAGES)} from conda-forge into {PREFIX}", file=sys.stderr)
    shutil.rmtree(PREFIX, ignore_errors=True)
    command = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(PREFIX), "--channel", "conda-forge"]
    if subprocess.run([*command, *PACKAGES], stdin=subprocess.DEVNULL, stdout=sys.stderr, check=False).returncode:
        shutil.rmtree(PREFIX, ignore_errors=True)


def find_program(name: str) -> str:
    folders = [os.environ.get("K8S_BIN"), os.environ.get("PATH"), str(PREFIX / "bin")]
    path = os.pathsep.join(filter(None, folders))
    if not shutil.which(name, path=path):
        install()
    if found := shutil.which(name, path=path):
        return os.path.abspath(found)
    raise MissingProgram(
        f"there is no {name}: set K8S_BIN to a folder with etcd and the programs of Kubernetes {VERSION}, "
        "put them on PATH, or install micromamba, which fetches them from conda-forge"
    )

"""Runs berth against a real etcd and kube-apiserver. Start with `case.ClusterTest`.

    scripts/test e2e
    python3 -m unittest discover -s tests/e2e -k NAME
"""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
sys.path.insert(0, str(ROOT / "scripts"))

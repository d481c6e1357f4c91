"""The folder in which berth's scripts keep what outlives a checkout."""

import os
from pathlib import Path

USER_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "berth"

"""Tell whether this process runs under test/isolate.sh."""

import os
from pathlib import Path


def is_isolated():
    if os.environ.get("MAJORDOMUS_TEST_ISOLATED") != "1":
        return False
    # Anyone can export the variable, so also check that no route leads out.
    _heading, *routes = Path("/proc/net/route").read_text().splitlines() or [""]
    return not routes

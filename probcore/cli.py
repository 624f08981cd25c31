"""The `probcore` command."""

import os
import sys

from probcore.locations import DASHBOARD


def main() -> None:
    command = [sys.executable, "-m", "streamlit", "run", str(DASHBOARD / "app.py"), *sys.argv[1:]]
    os.execv(sys.executable, command)

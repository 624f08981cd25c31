"""Where the dashboard and its examples lie: inside the package once installed, else beside it."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
DASHBOARD = _PACKAGE / "dashboard" if (_PACKAGE / "dashboard").is_dir() else _PACKAGE.parent
DATA = DASHBOARD / "data"

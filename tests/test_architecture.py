"""Imports point one way: from pages down to the dataset."""

import ast
import subprocess
import sys

import pytest

from tests.support import ROOT

LAYERS = [
    "dataset",
    "tables",
    "dependence",
    "classify",
    "networks",
    "distributions",
    "sequences",
    "density",
    "synthesis",
    "plots",
    "sharing",
]
SOURCES = sorted((ROOT / "probcore").rglob("*.py"))


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def height(name):
    return LAYERS.index(name) if name in LAYERS else -1


def test_every_folder_has_its_place_in_the_order():
    assert {path.parent.name for path in (ROOT / "probcore").glob("*/__init__.py")} == set(LAYERS)


def test_the_package_imports_only_downwards_and_never_streamlit():
    wrong = []
    for path in SOURCES:
        area = path.relative_to(ROOT / "probcore").parts[0]
        for name in imported_by(path):
            top, _, rest = name.partition(".")
            upwards = top == "probcore" and height(rest.partition(".")[0]) > height(area)
            # `import probcore` reaches every layer, and plotly belongs with the figures.
            too_early = name == "probcore" or top == "plotly"
            if (
                top in ("streamlit", "pages")
                or upwards
                or (too_early and area not in ("plots", "sharing", "cli.py"))
            ):
                wrong.append(f"{path.relative_to(ROOT)} imports {name}")
    assert not wrong


def test_pages_do_no_arithmetic_of_their_own():
    pages = (ROOT / "pages").rglob("*.py")
    numerical = ("numpy", "scipy", "sklearn", "networkx")
    assert not [
        (path.name, name) for path in pages for name in imported_by(path) if name.startswith(numerical)
    ]


@pytest.mark.parametrize("page", ["data", "tables"])
def test_the_first_screens_load_no_heavy_library(page):
    program = f"import sys; from tests.support import open_page; open_page({page!r}); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, check=True
    )
    heavy = {"scipy.stats", "sklearn", "networkx", "autograd", "probcore.sequences", "probcore.density"}
    assert not heavy & set(loaded.stdout.split())

"""Installed outside the checkout, the `probcore` command starts the dashboard with its examples."""

import shutil
import subprocess
import sys

import pytest

from tests.browser.driver import serve
from tests.support import ROOT


def run(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a repository of its own."""
    folder = tmp_path_factory.mktemp("repository")
    shutil.copytree(
        ROOT, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".git", ".venv", "*cache*")
    )
    run("git", "init", "--quiet", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run(
        "git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
        "commit",
        "-qm",
        "test",
        cwd=folder,
    )
    return folder


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_installed_command_serves_the_dashboard(origin, repository, tmp_path, new_visitor):
    source = f"git+{repository.as_uri()}"
    if origin == "wheel":
        run(sys.executable, "-m", "build", "--outdir", str(tmp_path), str(repository))
        [source] = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    run(sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", str(site), str(source))
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {"bin", "probcore"}
    [metadata] = site.glob("*.dist-info/METADATA")
    assert metadata.read_text().count("Requires-Dist") == len((ROOT / "requirements.txt").read_text().split())

    with serve([str(site / "bin" / "probcore")], cwd=tmp_path, env={"PYTHONPATH": str(site)}) as server:
        visitor = new_visitor(server.url).open("tables").sees("339 of 466")
        assert not visitor.page.get_by_text("Deploy").count(), "the packaged configuration was not read"
        assert b"<h2>Findings</h2>" in visitor.go("Report").download("Report (HTML)")

"""A local server under a memory cap: many visitors, a large upload, and what is left afterwards."""

import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import Browser

from benchmarks import uploads
from benchmarks.harness import Row
from probcore.memory import MB
from tests.browser.driver import Visitor, chromium, serve

_SWEPT_SECONDS = 25
REFUSED = re.compile(r"MB of memory|or smaller")


class ServerKilledError(Exception):
    pass


def resident(server: subprocess.Popen) -> float:
    return psutil.Process(server.pid).memory_info().rss / MB


def peak(server: subprocess.Popen) -> float:
    """The kernel's own high-water mark, which no sampling can miss."""
    return int(Path(f"/proc/{server.pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / MB


@contextmanager
def capped(megabytes: int) -> Iterator[subprocess.Popen]:
    """A server that is told its cap and, as on a host, is killed if it goes over."""
    settings = {"PROBCORE_MEMORY_MB": str(megabytes), "STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "20"}
    with serve(env=settings) as server:

        def enforce() -> None:
            with suppress(psutil.NoSuchProcess):
                while server.poll() is None and resident(server) < megabytes:
                    time.sleep(0.02)
            server.kill()

        threading.Thread(target=enforce, daemon=True).start()
        try:
            yield server
        except Exception as error:
            if server.poll() is not None:
                raise ServerKilledError(f"killed for passing {megabytes:,} MB") from error
            raise


def refusals(visitor: Visitor) -> list[str]:
    """Go through every page, and name those that were refused for want of memory."""
    return [title for title in visitor.titles() if REFUSED.search(visitor.go(title).main.inner_text())]


def was_read(visitor: Visitor, name: str) -> bool:
    """Wait until an upload is either the current table or refused."""
    done = visitor.page.get_by_test_id("stSidebar").get_by_text(name)
    done.or_(visitor.page.get_by_text(REFUSED)).first.wait_for(state="attached")
    return bool(done.count())


def ten_visitors(browser: Browser, folder: Path) -> Iterator[Row]:
    files = [folder / str(number) / "data.csv" for number in range(10)]
    for number, file in enumerate(files):
        file.parent.mkdir()
        uploads.of_size(20, number, regions=(f"only{number}a", f"only{number}b")).write_csv(file)
    with capped(1_000) as server:
        visitors = [Visitor(browser, server.url).open() for _ in files]
        for visitor, file in zip(visitors, files, strict=True):
            visitor.main.locator("input[type=file]").first.set_input_files(file)
        unread = [visitor for visitor in visitors if not was_read(visitor, "data.csv")]
        seen = [set(re.findall(r"only(\d)", visitor.go("Tables").main.inner_text())) for visitor in visitors]
        refused = unread + [
            v
            for v in visitors
            for title in ("Findings", "Naive Bayes")
            if REFUSED.search(v.go(title).main.inner_text())
        ]
        apart, held = seen == [{str(number)} for number in range(10)], resident(server)
        outcome = f"peak {peak(server):.0f} MB; {len(refused)} refusals; each saw only their own: {apart}"
        job = "ten visitors at once with 20 MB files, through Tables, Findings and Naive Bayes"
        yield Row(job, outcome, "", "under 1 GB", apart and not refused and peak(server) < 1_000)
        for visitor in visitors:
            visitor.page.context.close()
        time.sleep(_SWEPT_SECONDS)
        yield Row("after they leave", f"{held:.0f} MB falls to {resident(server):.0f} MB")


def large_upload(browser: Browser, file: Path, shape: str) -> Iterator[Row]:
    with capped(1_000) as server:
        visitor = Visitor(browser, server.url).open().upload(file)
        loaded = file.name in visitor.page.get_by_test_id("stSidebar").inner_text()
        refused = refusals(visitor)
        outcome = f"peak {peak(server):.0f} MB; refused pages: {', '.join(refused) or 'none'}"
        yield Row(f"200 MB of {shape} through every page", outcome, "", "under 1 GB", loaded and not refused)
        time.sleep(12)
        yield Row(
            "once it has settled", f"{resident(server):.0f} MB", "", "under 600 MB", resident(server) < 600
        )
        visitor.page.context.close()
        time.sleep(_SWEPT_SECONDS)
        yield Row("after the visitor leaves", f"{resident(server):.0f} MB")


def small_host(browser: Browser, file: Path, megabytes: int) -> Iterator[Row]:
    with capped(690) as server:
        visitor = Visitor(browser, server.url).open()
        visitor.main.locator("input[type=file]").first.set_input_files(file)
        upload = "read" if was_read(visitor, file.name) else "refused"
        refused = refusals(visitor.settle())
        outcome = (
            f"upload {upload}; refused pages: {', '.join(refused) or 'none'}; peak {peak(server):.0f} MB"
        )
        visitor.page.context.close()
        yield Row(
            f"{megabytes} MB upload, 690 MB host", outcome, "", "the server lives", server.poll() is None
        )


def unless_killed(job: str, results: Iterator[Row]) -> Iterator[Row]:
    try:
        yield from results
    except ServerKilledError as death:
        yield Row(job, str(death), "", "the server lives", False)


def rows() -> Iterator[Row]:
    with chromium() as browser, tempfile.TemporaryDirectory() as name:
        yield from unless_killed("ten visitors", ten_visitors(browser, Path(name)))
        uploads.amounts(2_900_000, decimals=2, typical=10).write_csv(file := Path(name, "large.csv"))
        yield from unless_killed("200 MB of prices", large_upload(browser, file, "prices"))
        uploads.of_size(200).write_csv(file)
        yield from unless_killed("200 MB of orders", large_upload(browser, file, "orders"))
        yield from unless_killed("200 MB upload, 690 MB host", small_host(browser, file, 200))
        uploads.of_size(80).write_csv(file)
        yield from unless_killed("80 MB upload, 690 MB host", small_host(browser, file, 80))

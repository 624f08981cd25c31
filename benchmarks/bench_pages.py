"""Every page's default view through Chromium, from the click to the finished page, on a cold server."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import uploads
from benchmarks.bench_load import REFUSED, was_read
from benchmarks.harness import Row, duration
from tests.browser.driver import Visitor, chromium, serve

TABLES = {
    "1,000 rows": lambda: uploads.orders(1_000),
    "100,000 rows": lambda: uploads.orders(100_000),
    "2M rows": lambda: uploads.orders(2_000_000),
    "2M rows of prices": lambda: uploads.amounts(2_000_000, decimals=2, typical=10),
    "500 columns": uploads.wide,
    "50,000 levels": uploads.many_levels,
    "Chinese labels": uploads.chinese,
}
_MOST_SECONDS = 5


def time_pages(visitor: Visitor, file: Path) -> dict[str, float]:
    visitor.open().upload(file)
    times = {"upload and Data": visitor.last_wait}
    assert was_read(visitor, file.name), "the upload was refused"
    for title in visitor.titles()[1:]:
        times[title] = visitor.go(title).last_wait
        assert not REFUSED.search(visitor.main.inner_text()), f"{title} was refused"
    return times


def rows() -> Iterator[Row]:
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        for name, make in TABLES.items():
            make().write_csv(file := Path(folder, "table.csv"))
            with serve() as server:
                visitor = Visitor(browser, server.url)
                times = time_pages(visitor, file)
                visitor.page.context.close()
            each = ", ".join(f"{page} {seconds:.1f}" for page, seconds in times.items())
            slowest = max(times.values())
            yield Row(
                f"{name}: {each}", f"slowest {duration(slowest)}", "", "under 5 s", slowest < _MOST_SECONDS
            )

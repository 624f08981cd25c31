"""What a shared server owes its visitors."""

import time

import psutil

from tests.browser.driver import serve
from tests.support import CASES


def table(level, rows):
    return b"kind,size\n" + b"%s,small\n%s,large\nshared,small\n" % (level, level) * rows


def test_visitors_with_files_of_one_name_see_only_their_own(new_visitor):
    first, second = (new_visitor().open("data") for _ in range(2))
    first.upload(("data.csv", table(b"apple", 5)))
    second.upload(("data.csv", table(b"berry", 5)))
    for visitor, own, other in [(first, "apple", "berry"), (second, "berry", "apple")]:
        download = visitor.go("Tables").download("CSV").decode()
        assert own in download and other not in download + visitor.main.inner_text()
    third = new_visitor().open("tables").sees("339 of 466")
    assert "data.csv" not in third.page.content()


def test_an_edited_file_of_the_same_name_and_size_gets_new_answers(visitor):
    for first_value, expected in [(b"a", b"a,60000,60000"), (b"b", b"b,1,60000")]:
        visitor.open("data") if first_value == b"a" else visitor.go("Data")
        visitor.upload(("same.csv", b"value\n" + first_value + b"\n" + b"a\n" * 59_999))
        assert expected in visitor.go("Tables").download("CSV")


def test_the_table_and_choices_survive_a_tour_of_every_page(visitor):
    visitor.open("data").upload(CASES / "mail.csv").go("Tables").choose("Given", "kind")
    before = visitor.download("CSV")
    assert before.decode("utf-8-sig").startswith("link,kind,sender,count")
    for title in visitor.titles():
        visitor.go(title)
    assert visitor.go("Tables").download("CSV") == before


def test_an_upload_touches_no_disk_and_is_erased_when_its_visitor_leaves(new_visitor):
    with serve(
        env={"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "14", "PYTHONDONTWRITEBYTECODE": "1"}
    ) as server:
        process, visitor, requests = psutil.Process(server.pid), new_visitor(server.url), []
        visitor.page.on("request", lambda request: requests.append(request.url))
        visitor.open("data")
        written = process.io_counters().write_chars
        lines = b"".join(b"%d.5,%x\n" % (row, row * 7919**5) for row in range(1_000_000))
        visitor.upload(("large.csv", b"amount,code\n" + lines)).sees("1,000,000")
        assert process.io_counters().write_chars - written < len(lines) / 20
        assert all(url.startswith((server.url, "blob:", "data:")) for url in requests)

        visitor.page.wait_for_timeout(6_000)
        held, deadline = process.memory_info().rss, time.monotonic() + 90
        visitor.page.goto("about:blank")
        while process.memory_info().rss > held - len(lines):
            assert time.monotonic() < deadline, "the memory did not come back"
            time.sleep(0.5)

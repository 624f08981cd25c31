import threading
import time

import pytest

import probcore as pc
from probcore import memory
from probcore.memory import MB


@pytest.mark.parametrize(
    "files",
    [
        {
            "memory.max": "690000000",
            "memory.current": "500000000",
            "memory.stat": "anon 1\ninactive_file 50000000",
        },
        {
            "memory/memory.limit_in_bytes": "690000000",
            "memory/memory.usage_in_bytes": "500000000",
            "memory/memory.stat": "inactive_file 1\ntotal_inactive_file 50000000",
        },
    ],
)
def test_a_containers_limit_counts_rather_than_the_machines_memory(files, tmp_path, monkeypatch):
    (tmp_path / "memory").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(memory, "_CGROUPS", tmp_path)
    with pytest.raises(
        pc.ProbcoreError, match=r"This job needs about 300 MB of memory, and 200 MB is free. Less."
    ):
        memory.require_memory(300 * MB, "This job", "Less.")


def test_the_host_can_state_its_limit(monkeypatch):
    monkeypatch.setenv("PROBCORE_MEMORY_MB", "10")
    assert memory.available_memory() == 0


def test_jobs_that_fit_only_one_at_a_time_take_turns(monkeypatch):
    monkeypatch.setattr(memory, "available_memory", lambda: 100 * MB)
    monkeypatch.setattr(memory, "_promises", {})
    events = []

    def job():
        memory.require_memory(70 * MB, "This job", "")
        events.append("start")
        time.sleep(0.3)
        events.append("end")

    threads = [threading.Thread(target=job) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert events == ["start", "end", "start", "end"]

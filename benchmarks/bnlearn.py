"""R's bnlearn as a rival, where `Rscript` on the PATH has it."""

import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import pandas as pd


@cache
def has_bnlearn() -> bool:
    check = ["Rscript", "-e", "library(bnlearn)"]
    return bool(shutil.which("Rscript")) and subprocess.run(check, capture_output=True).returncode == 0


def time_bnlearn(
    work: str, frame: pd.DataFrame | None = None, setup: str = "", answer: str = "0"
) -> tuple[float, list[float]]:
    """The median seconds of the R code `work`, and the numbers that `answer` takes from its `result`.

    `frame` is `d`, with every column a factor; `setup` runs first and is not timed.
    """
    with tempfile.TemporaryDirectory() as folder:
        reading = ""
        if frame is not None:
            frame.to_csv(Path(folder, "d.csv"), index=False)
            reading = 'd <- read.csv("d.csv", colClasses = "factor", na.strings = "")'
        script = f"""suppressMessages(library(bnlearn)); {reading}
            {setup}
            work <- function() {{ {work} }}
            result <- work()
            once <- function() {{ t <- Sys.time(); work(); as.double(Sys.time() - t, units = "secs") }}
            cat(median(replicate(5, once())), format({answer}, digits = 15))"""
        Path(folder, "job.R").write_text(script)
        output = subprocess.run(["Rscript", "job.R"], cwd=folder, capture_output=True, text=True, check=True)
    time, *numbers = map(float, output.stdout.split())
    return time, numbers

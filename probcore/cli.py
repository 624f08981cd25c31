"""The `probcore` command: the dashboard, or a report without a browser."""

import argparse
import os
import sys
from pathlib import Path

import probcore as pc
from probcore.locations import DASHBOARD

_USAGE = """usage: probcore [STREAMLIT OPTIONS]   start the dashboard, as in: probcore --server.port 8600
       probcore report FILE           write the Findings report; see: probcore report --help"""


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] == ["report"]:
        try:
            print(f"Wrote {_write_report(_report_options().parse_args(arguments[1:]))}")
        except (pc.ProbcoreError, OSError) as refusal:
            sys.exit(f"probcore: {refusal}")
    elif arguments and (arguments[0] in ("-h", "--help") or not arguments[0].startswith("-")):
        print(_USAGE)
        sys.exit(0 if arguments[0].startswith("-") else 2)
    else:
        # Run as a program, so that the package itself never imports Streamlit.
        command = [sys.executable, "-m", "streamlit", "run", str(DASHBOARD / "app.py"), *arguments]
        os.execv(sys.executable, command)


def _report_options() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "probcore report", description="Write a table's Findings as one HTML file."
    )
    parser.add_argument("file", type=Path, help="the table")
    parser.add_argument("-o", "--output", type=Path, help="where to write (default: NAME-report.html, here)")
    parser.add_argument("--counts", metavar="COLUMN", help="the column that says how many cases a row is")
    parser.add_argument(
        "--workspace", type=Path, help="a saved workspace, whose choices and pins are applied"
    )
    return parser


def _write_report(options: argparse.Namespace) -> Path:
    output = options.output or Path(f"{options.file.stem}-report.html")
    if output.exists() and any(
        given and output.samefile(given) for given in (options.file, options.workspace)
    ):
        raise pc.ProbcoreError(f"The report would overwrite {output}. Name another file with --output.")
    saved = options.workspace and pc.sharing.Workspace.from_json(options.workspace.read_bytes())
    data = pc.read_csv(options.file, options.counts, settings=saved.source.settings if saved else None)
    sections = pc.sharing.ask_again(saved.pins if saved else (), data)
    sections.append(pc.sharing.findings_section(pc.sharing.Answers(data)))
    output.write_text(pc.sharing.report_html(data, sections), encoding="utf-8")
    return output

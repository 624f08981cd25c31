"""The report, the script that reproduces it, and the workspace that asks it again."""

import html
import json
import re
import subprocess
import sys

import pandas as pd
import pytest

import probcore as pc
from probcore import sharing
from tests.support import ROOT

SEX, FATE, AGE = "s'e\"x\\", "<script>alert(1)</script>", '=SUM(A1) """{x}'
SETTINGS = pc.Settings(bins={AGE: {"edges": [18, 40]}}, filter="passenger_class != 2nd")


@pytest.fixture
def file(tmp_path):
    frame = pd.read_csv(ROOT / "data" / "titanic.csv").rename(
        columns={"sex": SEX, "survived": FATE, "age": AGE}
    )
    frame.to_csv(path := tmp_path / "it's.csv", index=False, sep=";", decimal=",")
    return path


def pinned(data):
    answers = sharing.Answers(data)
    model = answers.describe(pc.NaiveBayes.fit, data, FATE)
    network = answers.describe(pc.learn_network, data)
    calls = [
        answers.describe(pc.conditional, data, FATE, given=[SEX, AGE]),
        answers.describe(pc.independence, data, FATE, AGE, given=[SEX]),
        answers.describe(pc.NaiveBayes.explain, model, {SEX: "female"}),
        answers.describe(pc.BayesNet.posteriors, network, {SEX: "male"}),
        answers.describe(pc.networks.example("asia").posteriors),
    ]
    return [sharing.Pin(f"{FATE} {n}\n'''", call, sharing.Source.of(data)) for n, call in enumerate(calls)]


def run(*command, cwd):
    return subprocess.run(
        [sys.executable, *command], cwd=cwd, env={"PYTHONPATH": str(ROOT)}, capture_output=True, text=True
    )


def test_the_script_prints_every_sentence_and_figure_of_the_report(file):
    data = pc.read_csv(file, settings=SETTINGS)
    sections = [sharing.findings_section(sharing.Answers(data)), *sharing.ask_again(pinned(data), data)]
    assert [section.summary for section in sections if not section.answered] == []
    page = sharing.report_html(data, sections)
    (file.parent / "again.py").write_text(sharing.script([section.pin for section in sections]))
    again = run("again.py", cwd=file.parent)
    assert again.returncode == 0, again.stderr

    printed = " ".join(again.stdout.split())
    rows = [" ".join(re.findall(r"<td>(.*?)</td>", row)) for row in re.findall(r"<tr><td>.*</tr>", page)]
    sentences = re.findall(r'<p class="answer">(.*)</p>', page)
    assert len(sentences) == 6 and len(rows) > 30
    assert [text for text in rows + sentences if " ".join(html.unescape(text).split()) not in printed] == []
    # The filter and the bins took part: girls outside second class, counted by pandas.
    frame = pd.read_csv(ROOT / "data" / "titanic.csv").query(
        "passenger_class != '2nd' and sex == 'female' and age < 18"
    )
    assert f"female under 18 yes {(frame.survived == 'yes').sum()} {len(frame)} " in printed
    assert FATE not in page


def test_an_example_needs_no_file(tmp_path):
    answers = sharing.Answers(pc.dataset.read_example("storms"))
    pin = sharing.Pin(
        "", answers.describe(pc.marginal, answers.data, "storm"), sharing.Source.of(answers.data)
    )
    assert "65.0% (650 of 1,000)" in run("-c", sharing.snippet(pin), cwd=tmp_path).stdout


def test_a_workspace_asks_its_questions_of_next_months_file(file):
    data = pc.read_csv(file, settings=SETTINGS)
    saved = sharing.Workspace(
        sharing.Source.of(data), tuple(pinned(data)), networks=(pc.networks.example("asia"),)
    )
    opened = sharing.Workspace.from_json(saved.to_json())
    assert opened.to_json() == saved.to_json()
    later = pc.read_csv(b"".join(file.read_bytes().splitlines(keepends=True)[:801]))
    expected = pc.conditional(later.with_settings(SETTINGS), FATE, [SEX, AGE])
    assert expected.n < pc.conditional(data, FATE, [SEX, AGE]).n
    assert sharing.ask_again(opened.pins, later)[0].summary == expected.summary


def test_a_pin_that_does_not_fit_is_kept_with_the_reason(file):
    pins = pinned(pc.read_csv(file))
    sections = sharing.ask_again(pins, pc.dataset.read_example("penguins"))
    assert [section.answered for section in sections] == [False] * 4 + [True]
    assert sections[0].pin is pins[0] and "There is no column" in sections[0].summary


def test_a_version_1_workspace_opens_whole():
    saved = sharing.Workspace.from_json((ROOT / "tests" / "sharing" / "workspace_v1.json").read_bytes())
    sections = sharing.ask_again(saved.pins, pc.dataset.read_example("titanic"))
    assert [section.summary for section in sections if not section.answered] == []
    assert saved.source.settings.filter == "passenger_class != 2nd"
    assert "(245 of 360) when sex = female" in sections[0].summary
    assert saved.networks[0].nodes == pc.networks.example("sprinkler").nodes


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "format version 2"),
        ({"version": "1"}, "damaged"),
        ({"format": "other"}, "not a probcore workspace"),
        ({"pins": [1]}, "damaged"),
        ({"view": None}, "damaged"),
        ({"source": {"name": "", "digest": "", "settings": {"bins": 3}}}, "“bins” must be"),
    ],
)
def test_a_bad_workspace_is_refused(change, message):
    good = json.loads(sharing.Workspace(sharing.Source("a.csv", None, pc.Settings())).to_json())
    with pytest.raises(pc.ProbcoreError, match=message):
        sharing.Workspace.from_json(json.dumps(good | change))


def test_a_workspace_that_was_cut_short_is_refused_with_the_place():
    with pytest.raises(pc.ProbcoreError, match="line 2, column 11"):
        sharing.Workspace.from_json('{\n"format": ')


@pytest.mark.parametrize(
    "call", [sharing.Call("read_csv", ("x",)), sharing.Call("joint", (1, 2, 3)), sharing.TABLE]
)
def test_a_damaged_question_is_not_answered(call):
    data = pc.dataset.read_example("storms")
    [section] = sharing.ask_again([sharing.Pin("", call, sharing.Source.of(data))], data)
    assert not section.answered


@pytest.mark.parametrize(
    "chart",
    [
        sharing.Call("plots.figure"),  # public, but not marked repeatable
        sharing.Call("plots.tables.go.Figure"),
        sharing.Call("plots.sequences.transition_graph"),
        sharing.Call("plots.tables.heat_map", (), {"colour": "red"}),
        sharing.Call("joint", ("storm",)),
    ],
)
def test_a_chart_that_cannot_be_drawn_gives_way_to_the_default(chart):
    data = pc.dataset.read_example("storms")
    pin = sharing.Pin("", sharing.Call("marginal", (sharing.TABLE, "storm")), sharing.Source.of(data), chart)
    [section] = sharing.ask_again([pin], data)
    assert section.answered and section.figure.data[0].type == "bar" and section.pin.chart is chart
    assert "pinned chart cannot be drawn" in sharing.report_html(data, [section])


def test_a_pinned_window_stays_inside_a_shorter_file():
    data = pc.dataset.read_example("old_faithful")
    states = sharing.Call("sequences.hidden_states", (sharing.TABLE, data.columns[0]), {"states": 2})
    window = sharing.Call("plots.sequences.decoded", (), {"end": 10**9})
    [section] = sharing.ask_again([sharing.Pin("", states, sharing.Source.of(data), window)], data)
    assert not section.chart_note and len(section.figure.data[1].x) == data.n_rows


def test_the_command_writes_findings_without_a_browser(tmp_path):
    done = run("-m", "probcore", "report", str(ROOT / "data" / "berkeley_admissions.csv"), cwd=tmp_path)
    assert done.stdout == "Wrote berkeley_admissions-report.html\n", done.stderr
    findings = pc.findings(pc.dataset.read_example("berkeley_admissions"))
    page = html.unescape((tmp_path / "berkeley_admissions-report.html").read_text())
    assert findings and all(finding.text in page for finding in findings)


@pytest.mark.parametrize(
    ("arguments", "message"), [(["gone.csv"], "gone.csv"), (["a.csv", "-o", "a.csv"], "overwrite")]
)
def test_the_command_refuses_plainly(arguments, message, tmp_path):
    (tmp_path / "a.csv").write_text("a\n1\n")
    done = run("-m", "probcore", "report", *arguments, cwd=tmp_path)
    assert done.returncode == 1 and message in done.stderr and "Traceback" not in done.stderr
    assert (tmp_path / "a.csv").read_text() == "a\n1\n"

"""One HTML file that opens offline and fetches nothing."""

import json
from collections.abc import Sequence

import plotly.graph_objects as go
from jinja2 import Environment, PackageLoader
from plotly.offline import get_plotlyjs

from probcore.dataset import Dataset
from probcore.sharing.code import snippet
from probcore.sharing.sections import Section

_TEMPLATES = Environment(loader=PackageLoader("probcore.sharing", "."), autoescape=True, trim_blocks=True)


def report_html(data: Dataset, sections: Sequence[Section]) -> str:
    template = _TEMPLATES.get_template("report.html")
    return template.render(data=data, sections=sections, snippet=snippet, chart=_chart, plotly=get_plotlyjs())


def _chart(figure: go.Figure) -> dict:
    # The dashboard's template holds stand-in colours that only Streamlit can resolve.
    return json.loads(go.Figure(figure).update_layout(template="plotly_white").to_json())

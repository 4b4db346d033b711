"""Turns a chart into a Vega-Lite spec, by filling in a template."""

import json
import re
from typing import Any

from mrviz.views import palette
from mrviz.views.chart_templates import TEMPLATES
from mrviz.views.charts import BarChart, Chart, ScalingChart, TradeOffChart

Spec = dict[str, Any]
_BAR_HEIGHT, _THIN_BAR_HEIGHT, _AXIS_HEIGHT = 28, 18, 76  # pixels
_MOST_THICK_BARS = 16


def spec_of(chart: Chart) -> Spec:
    """The Vega-Lite spec that draws the chart, with its data in it."""
    if isinstance(chart, BarChart):
        return _bar_spec(chart)
    if isinstance(chart, TradeOffChart):
        return _trade_off_spec(chart)
    assert isinstance(chart, ScalingChart)
    return _scaling_spec(chart)


def _bar_spec(chart: BarChart) -> Spec:
    rows = [
        {"label": label, "amount": amount, "colour": palette.colour(partition)}
        for label, amount, partition in chart.bars
    ]
    longest = max([1, *(amount for _, amount, _ in chart.bars)])
    bar_height = _BAR_HEIGHT if len(rows) <= _MOST_THICK_BARS else _THIN_BAR_HEIGHT
    return _filled("bars", unit=chart.unit) | {
        "datasets": {"rows": rows},
        "height": len(rows) * bar_height + _AXIS_HEIGHT,
        "params": [{"name": "longest", "value": longest}],
    }


def _scaling_spec(chart: ScalingChart) -> Spec:
    rows = [
        {"count": count, "amount": amount, "line": name, "now": count == chart.current and n == 0}
        for n, (name, amounts) in enumerate(chart.lines.items())
        for count, amount in amounts.items()
    ]
    real, ideal = chart.lines
    template = _filled(
        "scaling", count_title=chart.count_title, unit=chart.unit, real=real, ideal=ideal
    )
    return template | {"datasets": {"rows": rows}, "height": 240}


def _trade_off_spec(chart: TradeOffChart) -> Spec:
    rows = [
        {"label": label, "size": size, "rate": rate, "now": label == chart.current}
        for label, (size, rate) in chart.points.items()
    ]
    return _filled("trade-off") | {"datasets": {"rows": rows}, "height": 260}


def _filled(kind: str, **texts: str) -> Spec:
    """Return a template with each blank replaced by the text of that name."""
    filled = re.sub(r'"@(\w+)"', lambda blank: json.dumps(texts[blank[1]]), TEMPLATES[kind])
    return dict(json.loads(filled))

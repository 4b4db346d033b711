"""The Vega-Lite spec of each kind of chart, as JSON. This is the only module that imports Altair.

A text that starts with @ is a blank for chart_specs.py to fill. The site has no Altair, so its
builder stores TEMPLATES in place of this module.
"""

import json

import altair as alt

from mrviz.views import palette

_ROWS = alt.NamedData("rows")


def _bars() -> str:
    base = alt.Chart(_ROWS).encode(
        x=alt.X("amount:Q")
        .title("@unit")
        .scale(domainMax=alt.ExprRef("longest"))
        .axis(tickMinStep=1, tickCount=5, format=",d"),
        y=alt.Y("label:N")
        .title(None)
        .sort(None)
        .axis(labelExpr="split(datum.label, ' · ')", labelLimit=220, labelOverlap=False),
    )
    filled = base.mark_bar(cornerRadiusEnd=3).encode(color=alt.Color("colour:N").scale(None))
    amounts = base.mark_text(align="left", dx=5, fontSize=13).encode(
        text=alt.Text("amount:Q").format(",d")
    )
    return json.dumps((filled + amounts).properties(padding={"right": 24, "top": 4}).to_dict())


def _scaling() -> str:
    base = alt.Chart(_ROWS).encode(
        x=alt.X("count:O").title("@count_title").axis(labelAngle=0),
        y=alt.Y("amount:Q").title("@unit").axis(tickMinStep=1, tickCount=4, format=",d"),
    )
    dashes = alt.Scale(domain=["@real", "@ideal"], range=[[1, 0], [4, 4]])
    lines = base.mark_line(color=palette.NEUTRAL, strokeWidth=2.5).encode(
        strokeDash=alt.StrokeDash("line:N").scale(dashes).legend(title=None, orient="top")
    )
    now = base.mark_point(color=palette.NEUTRAL, filled=True, size=140, opacity=1)
    marked = now.transform_filter("datum.now")
    return json.dumps((lines + marked).to_dict())


def _trade_off() -> str:
    axis = alt.Axis(tickMinStep=1, tickCount=4, format=",d", labelFontSize=14, titleFontSize=14)
    base = alt.Chart(_ROWS).encode(
        x=alt.X("size:Q", axis=axis).title("Reducer size").scale(zero=True),
        y=alt.Y("rate:Q", axis=axis).title("Replication rate").scale(zero=True),
    )
    line = base.mark_line(color=palette.NEUTRAL, strokeWidth=1.5, strokeDash=[4, 4])
    points = base.mark_point(color=palette.NEUTRAL, filled=True, opacity=1).encode(
        size=alt.when("datum.now").then(alt.value(260)).otherwise(alt.value(50))
    )
    labels = base.mark_text(
        align="left", dx=4, dy=-15, fontSize=14, fontWeight=alt.ExprRef("datum.now ? 700 : 400")
    ).encode(text="label:N")
    padding = {"left": 4, "right": 8, "top": 4}
    return json.dumps((line + points + labels).properties(padding=padding).to_dict())


TEMPLATES = {"bars": _bars(), "scaling": _scaling(), "trade-off": _trade_off()}

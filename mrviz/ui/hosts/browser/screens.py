"""Turns a session's answer into plain data, which web/renderer.js draws."""

from dataclasses import asdict
from typing import Any

from mrviz.ui.nodes import Box, Component, Download, Html, Node
from mrviz.ui.session import Screen
from mrviz.views.chart_specs import spec_of
from mrviz.views.charts import Chart


def as_data(screen: Screen) -> dict[str, Any]:
    return {"tree": _node(screen.tree), "ack": asdict(screen.ack), "isWhole": not screen.deferred}


def _node(node: Node) -> dict[str, Any]:
    match node:
        case Box(key, children):
            return {"kind": "box", "key": key, "children": list(map(_node, children))}
        case Html(key, html):
            return {"kind": "html", "key": key, "html": html}
        case Component(key, module, data, css):
            return {"kind": "component", "key": key, "module": module, "data": data, "css": css}
        case Download(key, label, _, request, about):
            fields = {"label": label, "about": about, "isReady": request is not None}
            return {"kind": "download", "key": key, **fields}
        case Chart(title):
            return {"kind": "chart", "key": "chart", "title": title, "spec": spec_of(node)}

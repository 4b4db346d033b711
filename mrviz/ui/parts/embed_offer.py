"""The text that puts the present figure into slides or a course page."""

from dataclasses import replace
from html import escape
from urllib.parse import urlsplit

from mrviz.jobs import catalog
from mrviz.ui.parts import controls
from mrviz.ui.parts.controls import element, notice, say
from mrviz.ui.state.addresses import EMBED, address, params_of
from mrviz.ui.state.run_state import RunState
from mrviz.views.words import listed

_ABOUT = "Paste this into a course page or slides. The figure fits any frame from 640 by 400 up."
_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")
_ONLY_HERE = "This address works only on this computer. For a class, copy it from your site."


def embed_offer(state: RunState, shows_cluster: bool) -> str:
    view, tab = state.view, state.tab
    cluster, time = (view.cluster, view.time) if shows_cluster else (None, None)
    shown = replace(view, pinned=None, show=None, stage=None, cluster=cluster, time=time)
    params, left_out = params_of(shown)
    if left_out:
        text = f"A frame's address is too short to carry your {listed(left_out)}. Use Export, and "
        return notice(text + "put the page that it saves in a frame.", "warning")
    url = address(tab.url_of(""), params | EMBED)
    title = f"{catalog.title_of(view.program)}, step by step"
    frame = (
        f'<iframe src="{escape(url)}" title="{escape(title)}" width="100%" height="540" '
        'style="border: 0" loading="lazy" allow="fullscreen"></iframe>'
    )
    warning = _ONLY_HERE if urlsplit(url).hostname in _THIS_COMPUTER else ""
    boxes = _to_copy("The frame's HTML", "frame", frame), _to_copy("Its address alone", "url", url)
    return controls.row(*boxes, say(f"{_ABOUT} {warning}", "mv-note"), css="mv-row mv-embed-offer")


def _to_copy(label: str, name: str, text: str) -> str:
    box_id = f"mv-embed-{name}"
    caption = element("label", escape(label), css="mv-label", **{"for": box_id})
    box = element("input", type="text", id=box_id, value=text, readonly="")
    button = element(
        "button", "Copy", type="button", css="mv-button", data_copy=box_id, aria_describedby=box_id
    )
    return controls.row(caption, box, css="mv-field") + button

"""Addresses within the app, and a view as the parameters of one.

An address is a link that works in this browser. Where an input or a job is too large for a link,
the address names the copy that the browser has stored.
"""

from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

from mrviz import links
from mrviz.model.limits import LINK_CHARACTERS
from mrviz.ui.state.saved_state import SavedState, digest
from mrviz.ui.state.tab import Tab
from mrviz.views.view import View

Params = dict[str, str]
POSITION_PARAMS = ("step", "call", "lines", "round", "time", "watch", "stage")
EMBED = {"embed": "1"}
_NOT_HELD = (
    "This link's {} was too large to travel with it, and this browser does not hold it. "
    "The {} is shown in its place."
)


def address(path: str, params: Mapping[str, str]) -> str:
    return f"{path}?{urlencode(params)}" if params else path


def params_in(query: str) -> Params:
    pairs = parse_qsl(query, keep_blank_values=True)
    constants = [text for name, text in pairs if name == "set"]  # this one may be repeated
    return dict(pairs) | ({"set": ",".join(constants)} if constants else {})


def is_embedded(params: Params) -> bool:
    """Whether an address asks for the figure alone. browser/embedding.js reads it the same way."""
    return params.get("embed", "").lower() in ("1", "true")


def whole_number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) < 9 else None


def params_of(view: View) -> tuple[Params, list[str]]:
    """A view's parameters, and the names of its parts that only this browser can open."""
    params, left_out = links.to_params(view)
    if left_out:
        params = _with_references(replace(view, pinned=None))
        if view.pinned:
            whole = params | {"pin": urlencode(_with_references(view.pinned))}
            params = whole if len(urlencode(whole)) <= LINK_CHARACTERS else params
    return params, left_out


def _with_references(view: View) -> Params:
    params, left_out = links.to_params(view)
    if "input" in left_out and view.uploads[0].input_id:
        params["input"] = view.uploads[0].input_id
    if "side files" in left_out and view.side and view.side[0].input_id:
        params["side-input"] = view.side[0].input_id
    if "job" in left_out and view.code is not None:
        params["draft"] = digest(view.code)
    return params


def save_long_job(view: View, saved: SavedState) -> None:
    """Store a job that is too long for a link, so that its address can name it."""
    for one in (view.pinned, view):
        if one and one.code is not None and "job" in links.to_params(replace(one, pinned=None))[1]:
            saved.entries[SavedState.LONG_JOB] = one.code


def view_at(params: Params, tab: Tab) -> tuple[View, list[str]]:
    """The view at an address, and messages about it. This may raise InputNeeded."""
    view, faults = links.from_params(params)
    problems = [f"Part of this link was ignored. {fault}" for fault in faults]
    view = _resolved(view, params, tab, problems)
    if view.pinned:
        view = replace(view, pinned=_resolved(view.pinned, params_in(params["pin"]), tab, problems))
    return view, list(dict.fromkeys(problems))


def _resolved(view: View, params: Params, tab: Tab, problems: list[str]) -> View:
    """Add the stored input, side files and job that the parameters name."""
    if view.uploads:
        view = replace(view, uploads=tab.with_input_id(view.uploads))
    elif "input" in params:
        view = replace(view, uploads=tab.stored_input(params["input"]))
        if not view.uploads:
            problems.append(_NOT_HELD.format("input", "sample"))
    if view.side:
        view = replace(view, side=tab.with_input_id(view.side))
    elif "side-input" in params:
        view = replace(view, side=tab.stored_input(params["side-input"]) or None)
        if not view.side:
            problems.append(_NOT_HELD.format("side file", "sample's"))
    if "draft" in params and view.code is None:
        code = tab.saved.entries.get(SavedState.LONG_JOB)
        if digest(code) == params["draft"]:
            return replace(view, code=code)
        problems.append(_NOT_HELD.format("job", "built-in job"))
        # The link's constants were for the missing job, and may be out of the built-in job's range.
        return view.with_constants(())
    return view

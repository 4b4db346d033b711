"""The moving figure, as a component. player/player.js describes its options."""

from collections.abc import Collection

from mrviz import player
from mrviz.model.call_id import CallId
from mrviz.model.limits import Refusal
from mrviz.ui.compute import functions
from mrviz.ui.compute.requests import Derive
from mrviz.ui.compute.run import Run
from mrviz.ui.nodes import Component, Html, html
from mrviz.ui.parts.controls import notice
from mrviz.ui.state.run_state import RunState
from mrviz.views import markup
from mrviz.views.listings import listings
from mrviz.views.steps import STEPS

_PLAYER_SHOWS = {"cluster": "cluster", "code": "code", "tables": "steps"}


def figure(
    state: RunState,
    run: Run | None,
    note: str = "",
    shows: str = "figure",
    *,
    stop: str | None = None,
    stop_round: int | None = None,
    stop_time: float | None = None,
    allowed_faults: Collection[str] = (),
    welcome: str = "",
    shows_settings: bool = False,
    can_assign_keys: bool = False,
    offers_listings: bool = False,
    guided: bool = False,
    alone: bool = False,
) -> Component:
    """The figure of a run. With no run, `note` stands in its place.

    The browser is sent nothing after the step `stop` of `stop_round`, or after `stop_time` on the
    timeline. `allowed_faults` may hold "kill" and "slow", for a click on a machine. With
    `shows_settings`, Present has controls for the reducers and the combiner. `guided` is for a
    lesson or a question, where a clicker goes on to the page's next button. A figure that is
    `alone` fits its frame, and always has those controls. With `offers_listings`, the code can
    stand beside the same job in another system.
    """
    view, get = state.view, state.tab.results.get
    if can_assign_keys and run and run.summary.partitioner == "manual" and not note:
        note = "Click a pair in the figure to send its key to another reducer."
    scene = timeline = lines = "null"
    call = CallId.parse(view.lines)
    if call and (call.step != view.step or view.round not in (None, call.round)):
        call = None  # the page has moved the figure elsewhere
    try:
        if run and view.cluster and shows == "cluster":
            timeline = get(Derive(functions.timeline_json, run, view.cluster, stop_time))
        if run:
            scene = get(Derive(functions.scene_json, run, view.find, stop, stop_round, call))
        if run and call:
            lines = get(Derive(functions.lines_json, run, call, view.find, stop, stop_round))
    except Refusal as refusal:
        note = str(refusal)
    can_combine = bool(run and run.summary.combiner_when_on != "none")
    settings = {"reducers": view.settings.reducers, "combiner": can_combine}
    data = {
        "scene": scene,
        "timeline": timeline,
        "lines": lines,
        "breaks": list(allowed_faults),
        "order": list(STEPS),
        "place": {
            "step": view.step,
            "call": view.call,
            "lines": call and str(call),
            "round": view.round,
            "time": view.time,
            "watch": view.watch,
        },
        "jump": state.jump,
        "play": state.play_to,
        "welcome": welcome,
        "notice": note,
        "shows": _PLAYER_SHOWS.get(shows, "figure"),
        "listings": listings(view.job, view.beside)
        if offers_listings and shows == "code"
        else None,
        "sends": can_assign_keys,
        "guided": guided,
        "alone": alone,
        "settings": settings if shows_settings else None,
    }
    return Component("figure", "player/streamlit.js", data, player.styles())


def cut_bytes(state: RunState, run: Run | None, is_answered: bool = True) -> Html:
    """The input's bytes with the cuts between its splits. It stands above the figure."""
    try:
        cut = run and state.tab.results.get(Derive(markup.cut_bytes, run, is_answered))
    except Refusal as refusal:
        return html("bytes", notice(str(refusal), "bad"))
    return html("bytes", markup.heading("", cut.note) + cut.html if cut else "")

"""The moving figure, as a component."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from mrviz import options, player
from mrviz.limits import Refusal
from mrviz.ui.runs import Run, run_of
from mrviz.ui.state import Desk
from mrviz.ui.turns import is_busy, let_the_next_go
from mrviz.views.export import combiner_when_on
from mrviz.views.steps import STEPS, WELCOME

_MOST_AHEAD = 150_000  # pairs; a larger run would hold up the next click
_LARGE = 10_000  # pairs
_HEAD_START = 0.15  # seconds


def show(desk: Desk, run: Run, key: str, reserved: int, stop: str | None = None) -> None:
    """`reserved` is how many pixels of the window's height the rest of the page needs.

    The figure shows nothing after the step `stop`.
    """

    def moved() -> None:
        place = st.session_state[key].get("moved") or {}
        call = place.get("call")
        if place.get("step") in STEPS:
            # Not `change`: a message about the link or a setting should outlast a step.
            call = call if type(call) is int and call >= 0 else None
            desk.view = replace(desk.view, step=place["step"], call=call, stage=None)
            desk.touched, desk.play = True, None

    def changed() -> None:
        change: dict[str, Any] = dict(st.session_state[key].get("change") or {})
        if "combiner" in change:
            change["combiner"] = combiner_when_on(run.trace) if change["combiner"] else "none"
        if "assign" in change:
            assigned = dict([*desk.view.settings.assign, change["assign"]])
            change["assign"] = options.BY_NAME["assign"].show(assigned.items())
        desk.apply(change)

    view = desk.view
    nearby = {} if stop else _nearby(run, view.find)
    about = {
        "nearby": list(nearby),
        "order": list(STEPS),
        "place": {"step": view.step, "call": view.call},
        "jump": desk.jump,
        "play": desk.play,
        "welcome": WELCOME if desk.page == "explore" else "",
        "reserved": reserved,
        "settings": {"combiner": bool(run.trace.defined & {"combiner", "reducer"})},
    }
    # One line of JSON each. Given a dict, Streamlit would escape the scenes twice in every rerun.
    data = "\n".join([json.dumps(about), run.scene(view.find, stop), *nearby.values()]).encode()
    mount = st.components.v2.component(
        "mrviz_player", js=player.script("streamlit.js"), css=player.styles()
    )
    mount(key=key, data=data, on_moved_change=moved, on_change_change=changed)


def _nearby(run: Run, find: str) -> dict[str, str]:
    """The scenes for one reducer fewer and one more, if they are cheap and the server has time."""
    now = run.trace.scenario.settings.reducers
    counts = (now - 1, now + 1) if run.is_light and not is_busy() else ()
    return {str(n): scene for n in counts if (scene := _scene_with(run, n, find))}


def _scene_with(run: Run, reducers: int, find: str) -> str | None:
    scenario = run.trace.scenario
    with suppress(Refusal):
        settings = replace(scenario.settings, reducers=reducers)
        return run_of(replace(scenario, settings=settings)).scene(find)
    return None


def give_head_start(desk: Desk, run: Run) -> None:
    """Let the browser draw a large run's new figure before the tables compete with it."""
    before, desk.last_drawn = desk.last_drawn, hash(run.trace.scenario)
    if before != desk.last_drawn and len(run.trace.pairs.keys) > _LARGE:
        let_the_next_go()
        time.sleep(_HEAD_START)


def prepare_next(desk: Desk, run: Run) -> None:
    """Someone who has just added a reducer will probably add another."""
    scenario = run.trace.scenario
    now = scenario.settings.reducers
    turn, desk.last_reducers = now - desk.last_reducers, now
    cheap = not scenario.job.sandboxed and len(run.trace.pairs.keys) < _MOST_AHEAD
    if abs(turn) == 1 and cheap and not run.is_light and not is_busy():
        # Python runs one thread at a time, so wait until this page has been sent and drawn.
        timer = threading.Timer(0.3, _scene_with, (run, now + turn, desk.view.find))
        timer.daemon = True
        timer.start()

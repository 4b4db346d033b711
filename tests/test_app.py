"""The app's Python side. tests/browser drives the rest."""

import threading
from dataclasses import replace
from types import SimpleNamespace

import pytest
from mrviz.ui.state import Desk
from streamlit.testing.v1 import AppTest
from support import JOBS

from mrviz import catalog
from mrviz.engine.scenario import InputFile
from mrviz.ui import figure, runs, turns
from mrviz.views.stages import STAGES


def opened(page=None, **params):
    app = AppTest.from_file(catalog.HOME / "app.py", default_timeout=60)
    if page:
        app = AppTest.from_string(f"from mrviz.ui import {page}\n{page}.page()", default_timeout=60)
    app.query_params.update({name.replace("_", "-"): text for name, text in params.items()})
    return app.run()


def page_text(app):
    assert not app.exception
    return "".join(element.proto.body for element in app.get("html"))


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize(
    "params",
    [{"reducers": "0"}, {"reducers": "64"}, {"combiner": "reducer", "spill_every": "1"}],
    ids=str,
)
def test_every_stage_renders_at_the_extremes(job, params):
    app = opened(job=job, **params)
    for stage in STAGES:
        app.segmented_control(key="stage").set_value(stage).run()
        assert 'class="mv-lead"' in page_text(app)


@pytest.mark.parametrize(
    "params",
    [
        {"job": "<b>nope"},
        {"sample": "nope"},
        {"reducers": "-1"},
        {"reducers": "9" * 5000},
        {"split_size": "0"},
        {"partitioner": "**x**"},
        {"assign": "A"},
        {"step": "nope"},
        {"call": "²"},
    ],
    ids=lambda params: next(iter(params)),
)
def test_nonsense_in_a_link_is_named_and_the_rest_is_kept(params):
    app = opened(combiner="job", **params)
    assert "Part of this link was ignored" in page_text(app) and "<b>" not in page_text(app)
    assert app.selectbox(key="combiner").value == "job"


def test_a_change_goes_into_the_url():
    app = opened()
    app.number_input(key="reducers").set_value(5).run()
    app.selectbox(key="splits").set_value("file").run()
    assert dict(app.query_params) == {"job": "letter-count", "reducers": "5", "splits": "file"}
    assert "5 part files" in page_text(app)


def test_settings_that_cannot_run_get_a_message_and_keep_their_widgets():
    app = opened(cut_points="B,C")
    assert "one cut point fewer" in page_text(app)
    app.number_input(key="reducers").set_value(3).run()
    assert "3 part files" in page_text(app)


def test_a_widgets_default_is_its_value():
    app = opened(job="max-rainfall", reducers="5", combiner="none")
    assert app.number_input(key="reducers").proto.default == 5
    assert app.selectbox(key="combiner").proto.default == 2


def test_reruns_take_turns_but_a_slow_one_holds_nobody_up(monkeypatch):
    order = []

    def rerun():
        with turns.turn():
            order.append("second")

    for longest, expected in ((60, ["first", "second"]), (0.01, ["second", "first"])):
        monkeypatch.setattr(turns, "LONGEST_TURN", longest)
        order.clear()
        with turns.turn():
            (second := threading.Thread(target=rerun)).start()
            second.join(0.1 if longest == 60 else None)
            order.append("first")
        second.join()
        assert order == expected


def test_a_rerun_that_waits_long_for_the_sandbox_lets_the_next_one_go(monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_TURN", 60)
    turns._began.clear()
    scenario = catalog.built_in("word-count").scenario()
    own = replace(scenario.job, source=f"{scenario.job.source}# not cached", sandboxed=True)
    went = threading.Event()

    def rerun():
        with turns.turn():
            went.set()

    with turns.turn():
        assert not turns.is_busy()
        threading.Thread(target=rerun).start()
        runs.run_of(scenario)
        while not turns.is_busy() and not went.wait(0.01):
            pass
        assert not went.is_set()
        monkeypatch.setattr(runs, "_QUICK_SANDBOX", 60)
        runs.run_of(replace(scenario, job=own))
        assert not went.wait(0.1)
        monkeypatch.setattr(runs, "_QUICK_SANDBOX", 0)
        runs.run_of(replace(scenario, job=replace(own, source=f"{own.source} either")))
        assert went.wait(30)


def test_a_part_of_a_page_does_not_queue_behind_its_own_rerun():
    turns._began.clear()
    with turns.turn(), turns.turn():
        assert len(turns._began) == 1
    with turns.turn():
        assert len(turns._began) == 2


@pytest.mark.parametrize(("apart", "busy"), [(0.05, True), (0.3, False)])
def test_a_class_makes_the_server_busy_but_one_quick_person_does_not(monkeypatch, apart, busy):
    now = 0.0
    monkeypatch.setattr(turns, "time", SimpleNamespace(monotonic=lambda: now))
    turns._began.clear()
    for _ in range(50):
        now += apart
        with turns.turn():
            pass
    assert turns.is_busy() == busy
    now += 2
    assert not turns.is_busy()


@pytest.mark.parametrize(("busy", "ahead"), [(False, {"2", "4"}), (True, set())])
def test_a_busy_server_does_no_work_ahead(monkeypatch, busy, ahead):
    monkeypatch.setattr(figure, "is_busy", lambda: busy)
    scenario = catalog.built_in("word-count").scenario()
    run = runs.run_of(replace(scenario, settings=replace(scenario.settings, reducers=3)))
    assert set(figure._nearby(run, "")) == ahead


def test_only_a_new_figure_of_a_large_run_holds_back_the_tables(monkeypatch):
    small = catalog.built_in("word-count").scenario()
    large = replace(small, files=(InputFile("a.txt", b"rain " * 20_000),))
    other = replace(large, settings=replace(large.settings, reducers=7))
    desk, paused = Desk(), []
    for run in map(runs.run_of, (small, large, large, other, small)):
        pauses = []
        monkeypatch.setattr(figure.time, "sleep", pauses.append)
        figure.give_head_start(desk, run)
        paused.append(bool(pauses))
    assert paused == [False, True, False, True, False]

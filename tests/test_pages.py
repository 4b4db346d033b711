"""The pages as trees of nodes: what each shows, and that showing it changes nothing."""

import copy
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from support import WORDS
from tabs import ack, drawn, in_this_process, message, new_session, node, screen, text_of
from test_inputs import workbook

from mrviz import links
from mrviz.inputs.upload import Upload
from mrviz.teach.course import built_in_lessons
from mrviz.ui.compute.cache import ResultCache
from mrviz.ui.compute.results import ResultNeeded
from mrviz.ui.session import UnknownAction
from mrviz.views.view import start_view

EVERY_PAGE = """
import sys
BLOCKED = "streamlit", "pandas", "numpy", "altair", "networkx", "psutil", "wasmtime"
sys.modules.update(dict.fromkeys(BLOCKED))

from tabs import node, screen
from mrviz.jobs import catalog
from mrviz.teach.course import built_in_lessons
from mrviz.teach.exercise_file import exercises
from mrviz.teach.practice import TOPICS
from mrviz.ui.nodes import walk
from mrviz.views.steps import STEPS

def show(address, key, *actions):
    page = screen(("open.link", address), *actions)
    keys = [one.key for one in walk([page.tree]) if hasattr(one, "key")]
    assert key in keys and len(set(keys)) == len(keys), (address, keys)
    print(address)
    return page

show("course", "course-units")
for job in catalog.built_ins():
    for step in STEPS:
        page = show(f"?job={job}&show=both&step={step}", "tables")
        assert node(page, "figure").data["scene"] != "null"
    show(f"?job={job}&show=cluster", "tables")
    show(f"?job={job}&show=tables", "compared", ("pin", "on"), ("reducers", "3"))
    for pane, key in (("job", "editor"), ("input", "own-input"), ("side", "own-input")):
        show(f"edit?job={job}&pane={pane}", key)
for lesson in built_in_lessons():
    for n in range(len(lesson.parts)):
        address = f"course?lesson={lesson.name}&part={n + 1}"
        show(address, "ask")
        actions = ("answer", "1"), ("try", ""), ("solve", ""), ("show", "both")
        key = "compared" if hasattr(lesson.parts[n], "view") else "scale"
        solved = show(address, key, *actions)
        assert solved.ack.finished == [f"{lesson.name}/{n}"], address
for topic in TOPICS:
    for n in range(1, 8):
        show(f"practice?topic={topic}&seed=1&question={n}", "figure", ("reveal", ""))
for name in exercises():
    show(f"exercises?exercise={name}", "editor")
"""


def test_every_page_and_lesson_renders_with_no_heavy_package():
    here = Path(__file__).parent
    start = f"import sys; sys.path[:0] = {[str(here), str(here.parent)]!r}\n"
    done = subprocess.run(
        [sys.executable, "-c", start + EVERY_PAGE], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert all(f"lesson={lesson.name}&" in done.stdout for lesson in built_in_lessons())


@pytest.mark.parametrize(
    ("address", "actions"),
    [
        ("?show=both", [("pin", "on")]),
        ("course", []),
        ("course?lesson=which-reducer", [("answer", "1"), ("try", ""), ("solve", "")]),
        ("practice?seed=1", [("reveal", "")]),
        ("exercises", []),
    ],
)
def test_rendering_changes_nothing(address, actions):
    def state():
        tab, run = session.tab, getattr(session.page, "state", None)
        own = {name: value for name, value in vars(session.page).items() if name != "state"}
        return copy.deepcopy((tab.saved.entries, tab.finished)), own, run and dict(vars(run))

    sent = message(("open.link", address), *actions)
    session = new_session(sent)
    tree = session.answer(sent, in_this_process).tree
    session.tab.finished.clear()
    before = state()
    assert len(session.page.render()) == len(tree.children) - 1 and state() == before


def test_a_session_asks_for_its_results_and_never_waits():
    sent, asked = message(("open.link", "?show=both")), []
    session = new_session(sent, ResultCache())
    for _ in range(3):
        with pytest.raises(ResultNeeded) as needed:
            session.try_to_answer(sent)
        request = needed.value.request
        asked.append(getattr(request, "function", type(request)).__name__)
        session.tab.results.fill(request, in_this_process)
    assert asked == ["RunJob", "scene_json", "stage_page"]
    assert session.try_to_answer(sent).ack.done == 1


def test_an_unknown_action_is_an_error_and_one_for_another_page_is_not():
    with pytest.raises(UnknownAction, match="reducer"):
        ack(("open.link", ""), ("reducer", "3"))
    assert ack(("open.link", "course"), ("reducers", "3")).address == "course"


def test_every_control_on_a_page_has_a_handler_there():
    for address in ("?show=cluster", "?job=join&show=both", "edit", "edit?pane=side", "practice"):
        sent = message(("open.link", address))
        session = new_session(sent)
        page = text_of(session.answer(sent, in_this_process))
        kinds = {part.split("'")[0].split(".")[0] for part in page.split("data-do='")[1:]}
        assert kinds and kinds <= set(session.page.actions)


CLUSTER_THEN_FIGURE = (
    ("open.link", "?show=cluster"),
    ("show", "figure"),
    ("position", "step=shuffle"),
)


def test_after_the_cluster_pin_and_export_keep_the_figure():
    pinned = node(screen(*CLUSTER_THEN_FIGURE, ("pin", "on")), "figure").data
    assert (pinned["shows"], pinned["place"]["step"]) == ("figure", "shuffle")
    exported = node(screen(*CLUSTER_THEN_FIGURE), "export").request.arguments[-1]
    assert (exported.cluster, exported.step) == (None, "shuffle")
    assert node(screen(CLUSTER_THEN_FIGURE[0]), "export").request.arguments[-1].cluster


def test_the_cluster_can_be_removed():
    assert "data-do='no-cluster'" in drawn("?show=cluster")
    assert ack(("open.link", "?show=cluster"), ("no-cluster", "")).address == "?job=letter-count"


def test_back_undoes_a_setting_and_leaves_the_step():
    actions = ("open.link", "?step=map"), ("reducers", "3"), ("position", "step=reduce")
    back = ack(*actions, ("open.return", "?job=letter-count&step=map"))
    assert back.address == "?job=letter-count&step=reduce"
    assert ack(("open.return", "?job=letter-count&step=map")).address.endswith("step=map")


def test_a_machine_that_is_removed_with_its_death_is_named():
    address = "?machines=4&kill=D@5"
    assert "no longer has D" in drawn(address, ("machines", "3"))
    assert "no longer has" not in drawn("?machines=4&kill=A@5", ("machines", "3"))


def test_a_new_jobs_combiner_runs_though_the_sample_had_none():
    job = f"{WORDS}def combiner(word, counts):\n    yield word, sum(counts)\n"
    assert "combiner=job" in ack(("open.link", "edit"), ("run", job)).address
    again = ack(("open.link", "edit"), ("run", job), ("combiner", "none"), ("run", f"{job}#"))
    assert "combiner=" not in again.address


def test_after_a_workbook_there_is_a_way_back_to_typing():
    sent = message(("open.link", "edit?job=max-rainfall&pane=input"), ("input", "x"))
    session, book = new_session(sent), workbook([["Date", "Rain"], ["1/1", 2]])
    session.tab.receive_input("x", (Upload("a.xlsx", book, "x"),), {"x": "a.xlsx"})
    page = text_of(session.answer(sent, in_this_process))
    assert "<textarea" not in page and "value='figure'>Type a text instead" in page
    typing = message(("sample", "figure"), first=3)
    assert "<textarea" in text_of(session.answer(typing, in_this_process))


def test_the_input_that_would_be_lost_is_named_first():
    inputs = [[f"id{n}", f"{n}.txt"] for n in range(5)]
    assert "takes the place of 4.txt" in drawn("edit?pane=input", inputs=inputs)
    assert "takes the place" not in drawn("edit?pane=input", inputs=inputs[:4])


def test_a_links_input_stays_on_offer_after_a_sample():
    view = replace(start_view("word-count"), uploads=(Upload("poem.txt", b"rose rose"),))
    opening = ("open.link", f"?{links.query(view)}"), ("sample", "river")
    assert "value='link'>poem.txt" in text_of(screen(*opening))
    assert ack(*opening, ("sample", "link")).address == f"?{links.query(view)}"


def test_a_link_from_an_answer_key_opens_the_figure():
    for number in range(1, 8):
        page = screen(("open.link", f"practice?seed=1&question={number}&reveal=1"))
        assert node(page, "figure").data["scene"] != "null" and "The answer: " in text_of(page)


def test_a_teachers_lessons_do_not_hold_up_the_course(tmp_path, monkeypatch):
    stored = Path(__file__).parent / "stored" / "lesson-format-1.toml"
    (tmp_path / "01-mine.toml").write_bytes(stored.read_bytes())
    monkeypatch.setenv("MRVIZ_LESSONS", str(tmp_path))
    sent = message(("open.link", "course"))
    first = new_session(sent, ResultCache()).try_to_answer(sent)
    assert first.deferred and "lesson=whole-flow" in text_of(first)
    assert "lesson=mine" not in text_of(first) and "lesson=mine" in drawn("course")

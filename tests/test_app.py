"""The server's side of the app. tests/browser drives the rest."""

import re

import pytest
from support import JOBS
from tabs import ack, drawn, in_this_process, message, new_session

from mrviz.inputs.upload import Upload
from mrviz.teach.course import built_in_lessons
from mrviz.views.steps import STAGES


def answer(session, sent):
    return session.answer(sent, in_this_process).ack


def test_a_message_that_comes_twice_or_late_changes_nothing():
    actions = ("open.link", ""), ("reducers-by", "1"), ("reducers-by", "1")
    session = new_session(message())
    for sent in (message(*actions), message(*actions), message(*actions[:2])):
        assert answer(session, sent).address == "?job=letter-count&reducers=4"


@pytest.mark.parametrize(
    ("address", "actions"),
    [
        (
            "",
            [
                ("job", "word-count"),
                ("position", "step=map&call=3"),
                ("pin", "on"),
                ("reducers-by", "1"),
            ],
        ),
        ("edit", [("run", "def mapper(o, l, c): pass"), ("show", "tables"), ("find", "A")]),
        (
            "course?lesson=two-traps",
            [("answer", "1"), ("try", ""), ("solve", ""), ("position", "step=map")],
        ),
        ("practice?seed=1", [("answer", "4"), ("position", "step=sort"), ("seed", "x")]),
        ("exercises", [("run", "def mapper(o, l, c): pass"), ("position", "step=map&call=1")]),
    ],
)
def test_a_new_session_goes_on_from_any_acknowledgement_to_the_same_end(address, actions):
    actions = [("open.click", f"{address}"), *actions]
    end = ack(*actions)
    for n in range(1, len(actions) + 1):
        last = ack(*actions[:n])
        kept = {"done": last.done, "address": last.address, "saved": last.saved}
        assert ack(*actions[n:], first=n + 1, **kept).address == end.address


def test_an_action_waits_for_its_input_and_so_do_those_after_it():
    sent = message(("open.link", "?job=word-count"), ("input", "x1"), ("reducers", "5"))
    session = new_session(sent)
    waiting = answer(session, sent)
    assert (waiting.needs, waiting.done) == ("x1", 1)
    session.tab.receive_input("x1", (Upload("a.txt", b"w" * 40_000, "x1"),), {"x1": "a.txt"})
    assert answer(session, sent).address == "?job=word-count&reducers=5&input=x1"


def test_an_action_that_raises_is_not_tried_again(monkeypatch):
    sent = message(("open.link", ""), ("pin", "on"), ("reducers", "5"))
    session = new_session(sent)
    monkeypatch.setattr("mrviz.views.view.View.as_pinned", lambda view: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        answer(session, sent)
    assert answer(session, sent).address == "?job=letter-count&reducers=5"


def test_only_a_change_of_step_keeps_the_history_entry():
    opening = ("open.link", "")
    entries = [
        ack(opening, *more).entry
        for more in ([], [("position", "step=map&call=2")], [("reducers", "3")])
    ]
    assert entries == ["?job=letter-count", "?job=letter-count", "?job=letter-count&reducers=3"]


def test_a_lesson_lets_only_its_goals_controls_change_its_run():
    opening = ("open.link", "course?lesson=which-reducer")
    turns = ("reducers", "4"), ("combiner", "job"), ("send", "A:1")
    assert ack(opening, *turns).address == "course?lesson=which-reducer"
    trying = ack(opening, ("answer", "1"), ("try", ""), *turns).address
    assert trying == "course?lesson=which-reducer&answer=1&trying=1&reducers=4&step=partition"


@pytest.mark.parametrize("page", ["", "edit", "course", "practice", "exercises"])
@pytest.mark.parametrize("junk", [[1], "%zz=&&job=nope&pin=%", 7])
def test_damaged_storage_does_not_stop_a_page(page, junk):
    names = "last-view", "own-job", "practice", "answers", "exercise", "approved", "lesson/skew"
    for saved in (junk, dict.fromkeys(names, junk)):
        opened = ack(("open.click", f"{page}"), ("job", "own"), saved=saved, finished=junk)
        assert opened.done == 2 and opened.address.startswith(page)


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("params", ["reducers=0", "reducers=64", "combiner=reducer&spill_every=1"])
def test_every_stage_is_drawn_at_the_extremes(job, params):
    for n, stage in enumerate(STAGES):
        show = ("tables", "both")[n % 2]
        assert f"data-stage='{stage}'" in drawn(f"?job={job}&{params}&stage={stage}&show={show}")


@pytest.mark.parametrize(
    "param",
    [
        "job=<b>nope",
        "sample=nope",
        "reducers=-1",
        "reducers=" + "9" * 5000,
        "split_size=0",
        "partitioner=**x**",
        "assign=A",
        "step=nope",
        "call=²",
        "show=all",
    ],
    ids=lambda param: param[:20],
)
def test_nonsense_in_a_link_is_named_and_the_rest_is_kept(param):
    page = drawn(f"?combiner=reducer&{param}")
    assert "Part of this link was ignored" in page and "<b>nope" not in page
    assert re.search("value='reducer' selected", page)


def test_a_lesson_sends_nothing_of_its_answer_before_it_is_given():
    lesson = next(one for one in built_in_lessons() if one.name == "mean-of-means")
    before, after = (
        drawn("course?lesson=mean-of-means", *more) for more in ([], [("answer", "1")])
    )
    for giveaway in (lesson.parts[0].question.explain[:30], "Each reducer writes one"):
        assert giveaway not in before and giveaway in after

"""Why a driver's loop stopped, and the round that a figure opens on."""

import json

import pytest
from support import trace
from tabs import Visit, node

from mrviz.engine.pipeline import run
from mrviz.jobs import catalog
from mrviz.views.figure.story import build_story
from mrviz.views.loops import loop_end

# Each round halves the one number, and counts what is left: 8, 4, 2, 1, 0.
HALVING = """
SMALL = 3

def read(offset, line):
    yield "n", int(line)

def halve(key, n, context):
    context.count("left", n // 2)
    yield key, n // 2

def driver(context):
    last = context.run(mapper=read)
    left = 99
"""
STEP = "last = context.run(last, mapper=halve)"
LEFT = 'last.counters["left"]'


@pytest.mark.parametrize(
    ("loop", "why"),
    [
        (
            ["while True:", STEP, f"if not {LEFT}: break"],
            "round 6, because the counter “left” was 0",
        ),
        (
            ["while True:", STEP, f"if {LEFT} < SMALL: return"],
            "round 4, because the counter “left” was 2, which is below 3",
        ),
        (
            ["while left > 1:", STEP, f"left = {LEFT}"],
            "round 5, because the counter “left” was 1",
        ),
        (
            ["for _ in range(SMALL):", STEP, f"if not {LEFT}: break"],
            "round 4, because the driver runs it only 3 times",
        ),
        (
            ["for _ in range(50):", STEP, f"if {LEFT} == 4: break"],
            "round 3, because the counter “left” was 4",
        ),
        (  # this tests the pass before, so the last counter is not the reason
            ["while True:", STEP, "if left < 5: break", f"left = {LEFT}"],
            "round 4, having run 3 times",
        ),
        (["while last.pairs[0][1] > 9:", STEP], "round 2, having run once"),
        (
            ["while True:", STEP, f"if not {LEFT}: break", f"if {LEFT} > 9**999: break"],
            "round 6, because the counter “left” was 0",
        ),
    ],
)
def test_why_a_loop_stopped(loop, why):
    made = trace(HALVING + "    " + "\n        ".join(loop), "16")
    assert loop_end(made).why == f"The loop stopped after {why}."


def sample(job):
    return run(catalog.built_in(job).scenario())


def last_caption(story, index=-1):
    return story["rounds"][index]["scene"]["steps"][-1]["caption"]


def test_the_last_caption_says_why_and_what_was_written():
    story = build_story(sample("shortest-paths"))
    why = "The loop stopped after round 6, because the counter “improved” was 0. This round wrote"
    assert last_caption(story).startswith(why) and last_caption(story, 5).startswith(why)
    assert "loop" not in last_caption(story, 4) + last_caption(build_story(sample("tf-idf")))


def test_a_question_is_not_told_how_the_loop_ends():
    assert "loop stopped" not in json.dumps(build_story(sample("k-means"), "", "map", 4))


def test_pagerank_shows_its_change_as_a_fraction():
    made = sample("pagerank")
    story = build_story(made)
    # From 0.25 each, A, B and D fall to 0.196875 and C rises to 0.409375.
    assert story["rounds"][1]["counters"] == [("change", 0.319), ("stuck", 0.197)]
    assert "“change” was 0.0000" in last_caption(story)
    assert "which is below 0.0001." in last_caption(story)


def open_round(visit):
    """The number of the round on screen, and how many there are."""
    data = node(visit.screen, "figure").data
    count, index = len(json.loads(data["scene"])["rounds"]), data["place"]["round"]
    return count if index is None else index + 1, count


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("job=pagerank", (15, 16)),
        ("job=pagerank&embed=1", (15, 16)),
        ("job=shortest-paths", (6, 7)),
        ("job=k-means", (5, 5)),
        ("job=tf-idf", (3, 3)),
        ("job=pagerank&round=3", (3, 16)),
        ("job=pagerank&step=map&call=2", (16, 16)),  # as a stored link to that place was written
    ],
)
def test_the_round_that_a_link_opens(query, expected):
    visit = Visit(f"?{query}")
    assert open_round(visit) == open_round(visit.reload()) == expected


def test_the_opening_round_follows_the_loop_until_the_user_picks_one():
    visit = Visit("").do("job", "pagerank")
    assert open_round(visit) == (15, 16)
    assert open_round(visit.reload().do("set.FOLLOW", "0")) == (2, 3)
    assert node(visit.screen, "figure").data["jump"] == visit.screen.ack.done
    visit.do("position", "step=output&round=last")
    assert open_round(visit.do("set.FOLLOW", "0.85")) == open_round(visit.reload()) == (16, 16)
    visit.do("position", "step=output&round=2")
    assert open_round(visit.do("set.FOLLOW", "0.5"))[0] == 2


def test_back_undoes_a_constant_and_stays_at_the_end_of_the_loop():
    visit = Visit("?job=pagerank")
    first = visit.address
    assert open_round(visit.do("set.FOLLOW", "0").do("open.return", first)) == (15, 16)

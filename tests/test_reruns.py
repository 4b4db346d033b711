"""A mapper that is not deterministic, and runs twice on a cluster."""

import random
from dataclasses import replace

import pytest

from mrviz import runners
from mrviz.analysis.check import check
from mrviz.analysis.reruns import reruns
from mrviz.model.cluster import Cluster
from mrviz.model.scenario import InputFile, Job, Scenario, Settings
from mrviz.teach.facts import fact
from mrviz.views.cluster.facts import timeline_of
from mrviz.views.cluster.tables import tables

NAMES = ["Ann", "Bo", "Cy", "Di"]
TEAMS = """
import random

def mapper(offset, name, context):
    context.write(random.choice(["red", "blue"]), name)

def reducer(team, names, context):
    context.write(team, " ".join(sorted(names)))
"""
A_DIES = Cluster(3, kill=(("A", 13),), slow_start=1, speculation=False)


def run(code=TEAMS, seed=23, sandboxed=False, **settings):
    files = (InputFile("input.txt", "\n".join(NAMES).encode()),)
    given = Settings(**{"reducers": 2, "seed": seed, **settings})
    return runners.run(Scenario(Job("teams", code, sandboxed), files, given))


def team(colour, seed, earlier):
    """Work out with Python's own generator whom an attempt at map 0 puts into a team."""
    coin = random.Random(f"{seed}/0/map 0/{earlier}")
    return [name for name in NAMES if coin.choice(["red", "blue"]) == colour]


def table_of(trace, cluster=A_DIES, stop=None):
    found = (t for t in tables(trace, timeline_of(trace, cluster), stop) if t["name"] == "pairs")
    return next((table["rounds"][0] for table in found), None)


@pytest.mark.parametrize("sandboxed", [False, True])
def test_by_pencil_two_reducers_fetch_from_two_attempts(sandboxed):
    """Map 0 ends on A at 10 s. Reducer 0, for red, starts on A, and reducer 1, for blue, on B.

    Both have fetched when A dies at 13 s, and reducer 1 goes on to finish. At 18 s, map 0 starts
    again on B, and reducer 0 on C. So blue is from the first attempt, and red from the second.
    """
    assert (team("blue", 23, 0), team("red", 23, 1)) == (["Ann", "Di"], ["Bo", "Di"])
    trace = run(sandboxed=sandboxed)
    asked = "output", "cluster-output", "lost-lines", "doubled-lines", "varied"
    assert [fact(trace, name, A_DIES) for name in asked] == [
        *("red Bo Cy, blue Ann Di", "red Bo Di, blue Ann Di", "Cy", "Di", "map 0")
    ]
    assert [list(row[-1].cells) for row in table_of(trace)["rows"]] == [
        ["map 0, attempt 1", "red: Bo, Cy", "blue: Ann, Di"],
        ["map 0, attempt 2", "red: Bo, Di", "blue: Ann, Cy"],
        ["fetched from", "attempt 2", "attempt 1"],
        ["output", "red: Bo Di", "blue: Ann Di"],
    ]


def test_the_lost_and_doubled_lines_are_those_of_the_part_files():
    seen = set()
    for seed in range(30):
        trace = run(seed=seed)
        if found := reruns(trace, timeline_of(trace, A_DIES)):
            words = " ".join(line for one in found.reducers for line in one.lines).split()
            lost, twice = ([name for name in NAMES if words.count(name) == n] for n in (0, 2))
            assert found.records() == (lost, twice)
            seen.add((bool(lost), bool(twice)))
    assert seen == {(True, False), (False, True), (True, True)}


def test_a_lesson_does_not_show_the_output_before_the_answer():
    table = table_of(run(), stop=29)
    assert list(table["rows"][-1][-1].cells) == ["output", "", "blue: Ann Di"]
    assert "twice" not in str(table["notes"])


def test_one_reducer_cannot_disagree():
    note = table_of(run(reducers=1))["notes"][-1]
    assert "all reducers fetched from the same" in note.text


def test_a_job_is_run_again_only_if_it_uses_random_and_a_map_finished_twice(monkeypatch):
    plain = run(TEAMS.replace("import random", "").replace("random.choice", "max"))
    tossing = run(seed=999)
    monkeypatch.delattr(runners, "run")
    assert table_of(plain) is None
    assert table_of(tossing, A_DIES.undisturbed()) is None


def test_a_mapper_that_seeds_itself_shows_nothing_new():
    assert table_of(run(TEAMS.replace("import random", "import random; random.seed(1)"))) is None


def test_a_mapper_that_no_seed_fixes_is_not_followed():
    """Map 1 is not run again, so a difference in its pairs must not be blamed on an attempt."""
    code = TEAMS.replace("), name)", "), name + str(random.SystemRandom().random()))")
    seeded = TEAMS.replace("), name)", "), name + str(random.random()))")
    assert table_of(run(seeded, split_lines=2)) is not None
    assert table_of(run(code, split_lines=2)) is None


@pytest.mark.parametrize("imports", ["import random", "from random import random as draw"])
def test_a_seed_repeats_a_run_and_leaves_pythons_generator_alone(imports):
    draw = "draw" if "draw" in imports else "random.random"
    code = f"{imports}\ndef mapper(offset, name, context):\n    context.write(name, {draw}())"
    before = random.getstate()
    first, again, other = (run(code, seed, split_lines=1).pairs.values[:4] for seed in (1, 1, 2))
    assert random.getstate() == before
    assert first == again != other and len(set(first)) == 4
    assert run(code, 0).outputs != run(code, 0).outputs


def test_the_check_still_sees_chance_in_a_job_with_a_seed():
    scenario = run(TEAMS.replace("), name)", "), str(random.random()))")).scenario
    report = check(replace(scenario, settings=Settings(seed=5)))
    assert "rerun" in [fault.cause.kind for fault in report.faults]

"""The master: its table, heartbeats, commit and its own death, with scenarios worked by pencil."""

import json
from dataclasses import replace
from random import Random

import pytest
from support import trace
from tabs import Visit
from test_cluster import REDUCER, pencil, random_case

from mrviz import links
from mrviz.cli import main
from mrviz.cluster.workload import Reducing
from mrviz.model.cluster import Cluster
from mrviz.teach.cluster_questions import new_master, timeout
from mrviz.views.cluster.drawing import drawing
from mrviz.views.cluster.facts import timeline_of
from mrviz.views.cluster.tables import TABLES, tables


def rows_at(timeline, name, time, reducers=1):
    """A table's rows as the player shows them at a time."""
    run = trace("word-count", "a\n", reducers=reducers)  # only for the names of its part files
    made = TABLES[name].contents(run, timeline, 0)
    known = ([change for change in row if change.time <= time] for row in made.rows)
    latest = [sorted(row, key=lambda change: change.time)[-1] for row in known if row]
    return [" | ".join(text(cell, time) for cell in change.cells if cell) for change in latest]


def text(cell, time):
    if isinstance(cell, str):
        return cell
    return f"{(time - cell['since']) % (cell['every'] or 1e9):g} s"


def story(run):
    names = run.cluster.names
    return [
        f"{one.task.kind[0]}{one.task.number} {names[one.machine]} {one.start}-{one.end}"
        for one in run.attempts
    ]


def test_the_table_lags_behind_a_death():
    # B finishes map 1, starts map 3 and dies at 12. That is noticed at 17, and A is busy until 20.
    run = pencil(4, REDUCER, kill=(("B", 12),), slow_start=1)
    assert rows_at(run, "tasks", 16) == [
        "map 0 | done | A | 1 | A's disk",
        "map 1 | done | B | 1 | B's disk",
        "map 2 | running | A | 1",
        "map 3 | running | B | 1",
        "reducer 0 | idle",
    ]
    assert rows_at(run, "tasks", 17)[1::2] == ["map 1 | idle", "map 3 | idle"]
    assert rows_at(run, "tasks", 50)[1::3] == [
        "map 1 | done | A | 2 | A's disk",
        "reducer 0 | done | A | 1 | HDFS",
    ]


def test_the_table_names_both_attempts_of_a_straggler():
    run = pencil(2, slow=(("B", 4),), speculation=True)
    assert rows_at(run, "tasks", 19)[1] == "map 1 | running | B, A | 1, 2"
    assert rows_at(run, "tasks", 20)[1] == "map 1 | done | A | 2 | HDFS"


@pytest.mark.parametrize(("timeout", "again"), [(1, 10), (6, 10), (7, 11), (600, 604)])
def test_a_death_costs_the_timeout(timeout, again):
    run = pencil(2, kill=(("B", 4),), timeout=timeout)
    assert story(run) == ["m0 A 0-10", f"m1 B 0-{4 + timeout}", f"m1 A {again}-{again + 10}"]


def test_a_slow_machine_is_given_up_only_if_its_heartbeat_comes_after_the_timeout():
    # B's heartbeats are 3 s apart. It can do one of the four maps while A does three.
    patient, hasty = (pencil(4, slow=(("B", 3),), timeout=timeout) for timeout in (3, 2))
    assert (patient.seconds, patient.wasted) == (30, 0)
    assert story(hasty) == ["m0 A 0-10", "m1 B 0-2", "m1 A 10-20", "m2 A 20-30", "m3 A 30-40"]
    assert rows_at(hasty, "heartbeats", 4) == ["A | 0 s | alive", "B | 1 s | dead, wrongly"]
    assert pencil(2, slow=(("B", 100),)).wasted == 0  # never with the usual timeout


def test_a_dead_machine_counts_as_alive_until_the_timeout():
    run = pencil(2, kill=(("B", 4),), timeout=12)
    said = [rows_at(run, "heartbeats", time)[1] for time in (3, 15, 16)]
    assert said == ["B | 0 s | alive", "B | 11 s | alive", "B | 12 s | dead"]


def test_only_the_first_attempt_to_finish_is_renamed():
    run = pencil(2, slow=(("B", 4),), speculation=True)
    assert rows_at(run, "files", 19, reducers=0)[1:] == [
        "m1-attempt-1 | B | being written",
        "m1-attempt-2 | A | being written",
    ]
    assert rows_at(run, "files", 20, reducers=0) == [
        "m0-attempt-1 | A | renamed part-m-00000",
        "m1-attempt-1 | B | deleted",
        "m1-attempt-2 | A | renamed part-m-00001",
    ]


def test_a_reducers_half_written_file_is_never_renamed():
    # The reducer merges on A from 10 to 12, and writes until A dies. B then does the map again.
    run = pencil(1, [Reducing(0, 2, 10)], kill=(("A", 15),))
    assert [rows_at(run, "files", time) for time in (11, 12, 15, 42)] == [
        [],
        ["r0-attempt-1 | A | being written"],
        ["r0-attempt-1 | A | left half written"],
        ["r0-attempt-1 | A | deleted", "r0-attempt-2 | B | renamed part-r-00000"],
    ]


def test_a_new_master_keeps_the_finished_tasks_only_with_recovery():
    # Maps 2 and 3 would end at 20, but there is no master from 18 to 23.
    on, off = (pencil(4, REDUCER, master_dies=18, recovery=r, slow_start=1) for r in (True, False))
    before = ["m0 A 0-10", "m1 B 0-10", "m2 A 10-23", "m3 B 10-23"]
    assert story(on) == [*before, "m2 A 23-33", "m3 B 23-33", "r0 A 33-43"]
    again = ["m0 A 23-33", "m1 B 23-33", "m2 A 33-43", "m3 B 33-43", "r0 A 43-53"]
    assert story(off) == before + again
    assert (on.wasted, off.wasted, off.counters["DATA_LOCAL_MAPS"]) == (26, 46, 8)
    assert [rows_at(on, "tasks", time)[0] for time in (22, 23)] == [
        "map 0 | unknown",
        "map 0 | done | A | 1 | A's disk",
    ]


def test_a_machine_that_falls_silent_with_no_master_is_missed_by_the_next():
    run = pencil(2, kill=(("B", 2),), master_dies=4)  # B would have been missed at 7
    assert story(run) == ["m0 A 0-9", "m1 B 0-9", "m0 A 9-19", "m1 A 19-29"]


def test_a_death_of_the_master_repeats_only_its_own_round():
    run = trace("top-words")
    second = timeline_of(run, Cluster(2)).starts[1]
    broken = timeline_of(run, Cluster(2, master_dies=second + 0.5, recovery=False))
    assert {one.round for one in broken.attempts if one.again} == {1}
    assert pencil(2, master_dies=10).outage is None  # the job was done at that moment


def test_the_rules_hold_on_random_clusters():
    for seed in range(150):
        (run, cluster), random = random_case(seed), Random(seed)
        cluster = replace(
            cluster,
            timeout=random.choice([1, 2, 5, 40]),
            master_dies=random.choice([None, 0, 12.5, random.randint(1, 90)]),
            recovery=random.random() < 0.5,
        )
        timeline = timeline_of(run, cluster)
        json.dumps(drawing(run, cluster), allow_nan=False)
        start, end = timeline.outage or (-1, -1)
        for one in timeline.attempts:
            assert not start <= one.start < end and one.end <= timeline.seconds < 1e5, seed
            assert not (one.finished and one.start < end and start < one.end), seed
        if not timeline.failure:
            renamed = [(one.round, one.task) for one in timeline.writers if not one.cause]
            wanted = sum(r or len(b) for r, b in zip(timeline.reducers, timeline.blocks))
            assert len(renamed) == len(set(renamed)) == wanted, seed


@pytest.mark.parametrize(
    "later",
    [{"kill": (("B", 14),)}, {"master_dies": 12}, {"master_dies": 13, "recovery": False}],
)
def test_a_stopped_timeline_tells_nothing_of_what_comes_later(later):
    run, cluster = trace("word-count", "a b\n" * 6, split_lines=1), Cluster(3, slow_start=1)
    assert drawing(run, replace(cluster, **later), 12) == drawing(run, cluster, 12)
    assert drawing(run, replace(cluster, **later)) != drawing(run, cluster)


def test_a_long_table_says_that_it_is_cut():
    run = trace("word-count", "a\n" * 70, split_lines=1)
    (tasks,) = tables(run, timeline_of(run, Cluster(3)))[0]["rounds"]
    assert (len(tasks["rows"]), tasks["more"]) == (60, True)


def test_a_link_keeps_the_settings_and_the_open_table():
    params = {"job": "word-count", "machines": "3", "timeout": "2", "master-dies": "12.5"}
    params |= {"recovery": "off", "watch": "files"}
    view, problems = links.from_params(params)
    assert (links.to_params(view)[0], problems) == (params, [])
    assert "watch takes tasks, heartbeats" in links.from_params({"watch": "x"})[1][0]


def test_an_empty_box_lets_the_master_live():
    tab = Visit("?machines=3&master-dies=9")
    assert "Recovery" in tab.text and "master-dies=9" in tab.address
    tab.do("master-dies", "")
    assert "Recovery" not in tab.text and "master-dies" not in tab.address


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [
        ("--timeout 0", 2, "timeout must be from 1 to 600"),
        ("--master-dies -3", 2, "master-dies takes SECONDS"),
        ("--timeout 1 --slow A:2 --slow B:2", 1, "Every machine had been given up for dead"),
        ("--master-dies 5 --recovery off", 0, "Undisturbed, it takes"),
    ],
)
def test_the_command_takes_the_masters_flags(capsys, flags, status, said):
    assert main(["run", "word-count", "--machines", "2", *flags.split()]) == status
    assert said in capsys.readouterr().err


@pytest.mark.parametrize("seed", range(10))
def test_the_practice_answers_agree_with_arithmetic(seed):
    asked = timeout.make(Random(seed))
    cluster = asked.view.cluster
    assert int(asked.answer) == max(10, cluster.kill[0][1] + cluster.timeout) + 10
    asked = new_master.make(Random(seed))
    cluster = asked.view.cluster
    waves = 1 if cluster.recovery else 1 + cluster.master_dies // 10
    assert int(asked.answer) == waves * cluster.machines

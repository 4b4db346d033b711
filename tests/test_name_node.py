"""The name node: scenarios worked by pencil, its rules on random clusters, and its table."""

import re
from itertools import pairwise
from random import Random

import pytest

from mrviz.cluster.blocks import input_blocks
from mrviz.cluster.name_node import NameNode
from mrviz.cluster.simulate import simulate
from mrviz.cluster.workload import Workload
from mrviz.model.cluster import Cluster
from mrviz.teach.cluster_questions import equal_maps, new_replicas
from mrviz.teach.question import run
from mrviz.views.cluster.block_labels import block_labels
from mrviz.views.cluster.drawing import drawing
from mrviz.views.cluster.facts import timeline_of, why_it_failed
from mrviz.views.cluster.tables import tables

A, B, C, D, E, F = range(6)


def cluster(machines, replicas, new_replicas=True, racks=1, **deaths):
    given = {"replicas": replicas, "new_replicas": new_replicas, "speculation": False}
    return Cluster(machines, racks=racks, kill=tuple(deaths.items()), **given)


def copies(node):
    return sorted(tuple(copy) for each in node.copies.values() for copy in each)


def test_by_pencil_a_new_replica_saves_the_job():
    """The only block is on A and B, and its map takes 10 s. A dies at 2 s, and B at 12 s.

    At 7 s, the map starts again on B, and B starts a copy to C, which is there at 11 s. At 17 s the
    map starts on C. With no new replica, it fails there at 18, 19, 20 and 21 s.
    """
    on, off = (
        simulate([Workload([10])], cluster(3, 2, is_on, A=2, B=12), [(A, B)])
        for is_on in (True, False)
    )
    assert [(one.machine, one.start, one.locality) for one in on.attempts] == [
        (A, 0, "local"),
        (B, 7, "local"),
        (C, 17, "local"),
    ]
    assert (on.failure, on.seconds, off.failure, off.seconds) == (None, 27, "no-replica", 21)


def test_by_pencil_a_death_during_the_copy_loses_the_block():
    node = NameNode(cluster(3, 2, A=2, B=10), [(A, B)])
    assert copies(node) == [(0, B, C, 7, 11, False)]
    assert (node.holders(0, 11), node.listed(0, 11), node.listed(0, 15)) == ([], [B], [])


def test_by_pencil_a_copy_whose_target_dies_is_made_again():
    node = NameNode(cluster(4, 2, A=0, C=6), [(A, B)])
    assert copies(node) == [(0, B, C, 5, 9, False), (0, B, D, 9, 13, True)]


def test_by_pencil_the_block_with_the_fewest_replicas_goes_first():
    """Block 1 is left only on C, so C sends that, and D sends block 0. Block 1 then needs more."""
    node = NameNode(cluster(5, 3, A=0, B=0), [(A, C, D), (A, B, C)])
    assert copies(node) == [(0, D, E, 5, 9, True), (1, C, D, 9, 13, True), (1, C, E, 5, 9, True)]


def test_a_block_that_is_left_in_one_rack_is_copied_to_another():
    in_one = NameNode(cluster(6, 3, racks=2, A=0), [(A, D, E)] * 4)
    assert {copy[2] for copy in copies(in_one)} == {B, C}
    in_two = NameNode(cluster(6, 3, racks=2, E=0), [(A, D, E)])
    assert [copy[1:3] for copy in copies(in_two)] == [(A, B)]


def test_a_failure_names_the_new_replica_too():
    ran = simulate([Workload([30])], cluster(4, 2, A=0, B=10, C=11), [(A, B)])
    assert "only on A, B and C, which died" in why_it_failed(ran)


@pytest.mark.parametrize("seed", range(4))
def test_the_rules_hold_on_random_clusters(seed):
    random = Random(seed)
    for _ in range(50):
        machines, replicas = random.randint(2, 8), random.randint(1, 4)
        dying = random.sample("ABCDEFGH"[:machines], random.randint(1, machines - 1))
        deaths = {name: random.randint(0, 40) for name in dying}
        made = cluster(machines, replicas, racks=random.randint(1, machines), **deaths)
        node = NameNode(made, input_blocks(made, 12))
        for block, source, target, start, _, _ in copies(node):
            assert source in node.holders(block, start)
            assert target not in node.ever_held(block, start)
        for machine in range(machines):
            sent = sorted(copy[3:5] for copy in copies(node) if copy[1] == machine)
            assert all(one[1] <= following[0] for one, following in pairwise(sent))
        counts = {len(node.holders(block, 9999)) for block in range(12)}
        assert counts <= {0, min(replicas, machines - len(dying))}


def rows_at(time, trace, timeline, round=0):
    [table] = [one for one in tables(trace, timeline) if one["name"] == "blocks"]
    known = ([one for one in row if one.time <= time] for row in table["rounds"][round]["rows"])
    return [(*row[-1].cells, row[-1].tone) for row in known if row]


def one_block(made):
    trace = run("word-count", {"input.txt": ["a"]}, "output")[1]
    return trace, timeline_of(trace, made)


def test_the_table_follows_a_death_a_copy_and_a_write():
    shown = one_block(cluster(3, 2, A=2))
    assert rows_at(1, *shown) == [("block 0", "A B", "A reads its own", "busy")]
    assert rows_at(6, *shown) == [("block 0", "A B", "A stopped reading", "")]
    assert rows_at(8, *shown)[0][1::2] == ("B", "bad")
    assert rows_at(999, *shown) == [
        ("block 0", "B C", "B read its own", ""),
        ("part-r-00000", "B C", "written B → C", ""),
    ]
    captions = dict(drawing(shown[0], shown[1].cluster)["moments"])
    assert "has B copy block 0 to C" in captions[7]
    assert captions[11] == "C now holds a new replica of block 0."


def test_a_machines_label_gains_a_new_replica():
    timeline = one_block(cluster(3, 2, A=2))[1]
    assert block_labels(timeline, None)[C] == [(0, "no block"), (11, "block 0")]
    assert block_labels(timeline, 10)[C] == [(0, "no block")]


def test_no_replica_is_made_unless_that_is_asked_for():
    _, timeline = equal_maps(Random(0), 4, 1, 4, replicas=2, kill=(("A", 2),))
    assert copies(NameNode(timeline.cluster, timeline.blocks[0])) == []


def test_a_reader_takes_the_nearest_living_replica():
    node = NameNode(cluster(4, 3, False, racks=2, D=5), [(A, B, D)])
    assert [node.nearest(0, *read) for read in ((B, 0), (C, 0), (C, 5))] == [B, D, A]


def test_the_practice_question_agrees_with_its_own_text():
    answers = set()
    for seed in range(30):
        asked = new_replicas.make(Random(seed))
        dead = set(re.search(r"(\w) and (\w) die", asked.text).groups())
        blocks = [set(re.findall("[A-F]", line)) for line in asked.given]
        assert int(asked.answer) == sum(len(homes & dead) for homes in blocks if homes - dead)
        answers.add(asked.answer)
    assert len(answers) > 3

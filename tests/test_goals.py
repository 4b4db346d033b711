"""A goal's closing text must be true however the goal was reached."""

from importlib import import_module
from pathlib import Path

import pytest
from goals import reached
from support import answer, lines

from mrviz.model.failure import Task
from mrviz.teach.course import built_in_lessons
from mrviz.teach.facts import fact
from mrviz.teach.lesson import Goal


def combiner_calls(run):
    """For each call of the combiner, the pairs that it read and the pairs that it wrote."""

    def pairs(numbers):
        return list(zip(run.pairs.keys_of(numbers), run.pairs.values_of(numbers)))

    calls = [call for _, _, made in run.combiner_calls() for call in made]
    assert calls
    return [(pairs(call.inputs), pairs(call.outputs)) for call in calls]


def keys_by_file(run):
    return [[line.split("\t")[0] for line in text.splitlines()] for text in run.outputs.values()]


def partitions_of(run, keys):
    return [fact(run, f"partition {key}") for key in keys]


def last_of(timeline, task):
    return [one for one in timeline.attempts if one.task == task][-1]


# What each closing text claims, beyond the facts that are filled into it.
CLAIMS = {
    "why/2": lambda run: answer(run) == ["blue\t1", "boat\t1", "fish\t3", "old\t1", "red\t2"],
    "whole-flow/0": lambda run: len(run.splits) == 1 and len(run.mapped[0].outputs) == 15,
    "whole-flow/1": lambda run: max(map(len, keys_by_file(run))) == 1,
    "splits/0": lambda run: all(
        s.start < at <= s.start + s.length or at == s.start == 0
        for s in run.splits
        for at in s.offsets
    ),
    "which-reducer/0": lambda run: (
        99 % len(run.reduced) == 4 and sum(map(str.__ne__, partitions_of(run, "ABCD"), "0120")) > 2
    ),
    "tasks-and-calls/0": lambda run: fact(run, "calls") == "4" and "" in run.outputs.values(),
    "text-order/0": lambda run: {type(key) for key in run.pairs.keys} == {int},
    "sorted-overall/0": lambda run: max(keys_by_file(run)[0]) < min(keys_by_file(run)[1]),
    "skew/0": lambda run: len(run.reduced) != 2 or run.partitioner != "hash",
    "skew/1": lambda run: fact(run, "values the") == "4, 4",
    "combiner-savings/0": lambda run: run.combiner and fact(run, "shuffled") == "2",
    "combiner-savings/1": lambda run: len(lines(run)) == 10 and run.combiner,
    "mean-of-means/0": lambda run: all(
        tuple(total) == tuple(map(sum, zip(*(value for _, value in read))))
        for read, [(_, total)] in combiner_calls(run)
    ),
    "combiner-runs/0": lambda run: all(
        total == sum(count for _, count in read) for read, [(_, total)] in combiner_calls(run)
    ),
    "no-order/0": lambda run: answer(run) == ["rain\t2"] and fact(run, "values rain") != "1, 2, 1",
    "secondary-sort/0": lambda run: run.comparators.sort is None,
    "secondary-sort/1": lambda run: fact(run, "calls") == "1",
    "secondary-sort/2": lambda run: len(set(partitions_of(run, ["(rain, 1)", "(rain, 2)"]))) == 1,
    # The word's hash is -2**31, which is 0 without its sign bit.
    "two-traps/0": lambda run: fact(run, "partition (polygenelubricants, 1)") == "0",
    "two-traps/1": lambda run: all(
        key == ("rain", site) for _, written in combiner_calls(run) for key, site in written
    ),
    "inverted-index/0": lambda run: fact(run, "values rain") == "mon.txt, wed.txt",
    "in-the-mapper/0": lambda run: sum(bool(split.lines) for split in run.splits) == 1,
    "pairs-and-stripes/0": lambda run: run.value_type == "dict" and fact(run, "shuffled") == "3",
    "top-n/0": lambda run: len(run.rounds[1].reduced) == 1,
    "order-inversion/0": lambda run: fact(run, "values (a, *)") == "3",
    "order-inversion/1": lambda run: (
        len(set(partitions_of(run, ["(a, *)", "(a, b)", "(a, c)"]))) == 1
    ),
    "two-joins/0": lambda run: "mapper_setup" in run.defined and not run.reduced,
    "matrix-product/0": lambda run: sum(map(bool, run.rounds[0].outputs.values())) == 1,
    "tf-idf/0": lambda run: (
        0 < float(fact(run, "result (red, hen.txt)")) < float(fact(run, "result (hen, hen.txt)"))
    ),
    "shortest-paths/0": lambda run: run.rounds[-2].job_counters == {"improved": 0},
    "pagerank/0": lambda run: run.rounds[-2].job_counters["change, in billionths"] < 100_000,
    "pagerank/1": lambda run: (
        run.rounds[1].round.side["stuck"] > 0 and fact(run, "round 2 sum") == "1"
    ),
    "k-means/0": lambda run: run.rounds[1].combiner == "combiner" and fact(run, "all-read") == "35",
    "locality/0": lambda run: {one.locality for one in run.attempts} == {"local"},
    "early-reducers/0": lambda run: run.seconds > 59 and run.attempts[-1].start == 20,
    "a-machine-dies/0": lambda run: all(
        one.finished <= (one is last_of(run, one.task) or one.task.kind == "map")
        for one in run.attempts
    ),
    "straggler/0": lambda run: run.wasted == 0 and run.seconds == 2 * 20,
    "skew-and-copies/0": lambda run: run.seconds <= 25,
    "how-many-may-die/0": lambda run: last_of(run, Task("reduce", 0)).outcome == "succeeded",
    "twice-the-machines/0": lambda run: (
        run.cluster.machines > 1 and run.counters["TOTAL_LAUNCHED_REDUCES"] > 1
    ),
    "streaming/0": lambda run: lines(run) == ["fog\t1", "rain\t3", "sun\t2"],
    "join/0": lambda run: run.comparators.sort is None,
}
for path in sorted(Path(__file__).parent.glob("claims/*.py")):  # those of the later units
    CLAIMS |= import_module(f"claims.{path.stem}").CLAIMS
PARTS = {
    f"{one.name}/{n}": part
    for one in built_in_lessons()
    for n, part in enumerate(one.parts)
    if isinstance(part.goal, Goal)
}


@pytest.mark.parametrize("name", PARTS)
def test_the_closing_text_holds_for_every_way_to_the_goal(name):
    ways = list(reached(PARTS[name]))
    assert ways and [way for way, run, _ in ways if not CLAIMS[name](run)] == []


def test_a_text_does_not_claim_ranges_for_a_hash():
    said = {way.get("partitioner"): done for way, _, done in reached(PARTS["sorted-overall/0"])}
    assert "A hash can do it only by luck" in said["murmur"]


def test_only_the_combiner_cures_the_skew():
    assert "none" not in {way["combiner"] for way, _, _ in reached(PARTS["skew-and-copies/0"])}

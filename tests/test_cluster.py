"""The simulated cluster: scenarios worked by pencil, and its rules on random clusters."""

import json
import math
import re
from collections import defaultdict
from itertools import pairwise
from random import Random

import pytest
from support import trace, zipf

import mrviz
from mrviz import links
from mrviz.cli import main
from mrviz.cluster.blocks import input_blocks
from mrviz.cluster.simulate import simulate
from mrviz.cluster.workload import Reducing, Workload
from mrviz.model.cluster import Cluster
from mrviz.teach import practice
from mrviz.views.cluster.drawing import drawing
from mrviz.views.cluster.facts import timeline_of

REDUCER = [Reducing(0, 0, 10)]


def pencil(maps, reducers=(), machines=2, blocks=None, **given):
    """Every machine holds every block, transfers are instant, and a task takes 10 s."""
    lengths = [10] * maps if isinstance(maps, int) else maps
    cluster = Cluster(machines, **{"speculation": False, **given})
    return simulate([Workload(lengths, reducers, reading={})], cluster, blocks)


def counts(run):
    """The maps launched, killed and failed, and the end."""
    names = "TOTAL_LAUNCHED_MAPS", "NUM_KILLED_MAPS", "NUM_FAILED_MAPS"
    return (*(run.counters[name] for name in names), run.seconds)


def reducers_of(run):
    return [one for one in run.attempts if one.task.kind == "reduce"]


def test_1_locality():
    counted = pencil(3, machines=3, racks=2, blocks=[(0,)] * 3).counters
    assert [counted[f"{kind}_LOCAL_MAPS"] for kind in ("DATA", "RACK", "OTHER")] == [1, 1, 1]


def test_2_slow_start():
    (reducer,) = reducers_of(run := pencil(3, REDUCER))
    assert (reducer.start, reducer.reducing, run.seconds) == (10, 20, 30)


def test_3_a_death_in_a_map_only_job():
    assert (counts(pencil(5, kill=(("B", 15),))), pencil(5).seconds) == ((6, 1, 0, 40), 30)


def test_4_lost_output():
    assert counts(pencil(5, REDUCER, kill=(("B", 15),), slow_start=1)) == (7, 2, 0, 60)
    assert pencil(5, REDUCER, slow_start=1).seconds == 40


def test_5_output_that_was_already_fetched():
    run = pencil(3, REDUCER, machines=3, kill=(("C", 12),))
    assert counts(run) == (4, 2, 0, 20) and (run.attempts[-1].start, run.attempts[-1].end) == (
        17,
        20,
    )
    run = pencil(2, REDUCER, kill=(("B", 12),))
    first = reducers_of(run)[0]
    assert (first.cause, first.end, run.seconds) == ("preempted", 17, 37)


def test_6_a_straggler():
    run = pencil(2, slow=(("B", 4),), speculation=True)
    copy = run.attempts[-1]
    assert counts(run) == (3, 1, 0, 20)
    assert (copy.speculative, copy.machine, copy.start, copy.outcome) == (True, 0, 10, "succeeded")
    assert counts(pencil(2, slow=(("B", 2),), speculation=True)) == (2, 0, 0, 20)


def test_7_skew():
    run = pencil([10, 40], speculation=True)
    assert counts(run) == (3, 1, 0, 40)
    assert (run.attempts[-1].start, run.attempts[-1].outcome) == (10, "killed")


def test_8_a_lost_block():
    run = pencil(2, blocks=[(0,), (1,)], kill=(("B", 5),))
    assert counts(run)[:3] == (6, 1, 4) and run.failure == "no-replica"


def preempted(run):
    return [(one.task.number, one.end) for one in run.attempts if one.cause == "preempted"]


def reruns(run):
    """When each map that runs again starts."""
    return [one.start for one in run.attempts if one.task.kind == "map" and one.again]


def slow_fetchers(count, maps):
    """Reducers that need 5 s for each map's output, so that a death finds them fetching."""
    return [Reducing(5 * maps, 0, 10, dict.fromkeys(range(maps), 1 / maps))] * count


def test_9_preemption_frees_a_slot_for_each_waiting_map():
    """At 10 s the maps end, and reducers take all 12 slots. A's death is noticed at 16 s.

    Its 4 maps wait, and half of the 8 slots that are left is 4. So they all run again at once.
    """
    run = pencil(12, slow_fetchers(12, 12), machines=3, slots=4, kill=(("A", 11),))
    assert [end for _, end in preempted(run)] == [16] * 4 and reruns(run) == [16] * 4


def test_10_preemption_frees_at_most_half_of_the_slots():
    """A's 3 maps wait, and B has 3 slots. Half of 3 rounds up to 2, so one map waits its turn.

    B's reducers have come equally far, so those that started first are killed.
    """
    run = pencil(6, slow_fetchers(6, 6), slots=3, kill=(("A", 11),))
    assert preempted(run) == [(1, 16), (3, 16)] and reruns(run) == [16, 16, 26]


def test_11_preemption_frees_no_more_slots_than_maps_wait():
    """Only A's one map waits, though half of the 4 slots that are left would be 2."""
    run = pencil(5, slow_fetchers(5, 5), machines=5, kill=(("A", 11),))
    assert (len(preempted(run)), reruns(run)) == (1, [16])


def test_12_nothing_is_preempted_for_a_death_that_is_not_yet_known():
    """From 10 s the reducer has A, and map 2 has B. It seems to run until 17 s."""
    run = pencil(4, REDUCER, kill=(("B", 12),))
    assert preempted(run) == [(0, 17)]


@pytest.mark.parametrize(
    ("homes", "slots", "machine", "locality"),
    [
        ((3, 1), 1, "B", "local"),  # A is idle too, and comes first in the alphabet
        ((3,), 1, "C", "rack"),
        ((3,), 2, "D", "local"),  # Hadoop does not avoid the slow machine
        ((3, 2), 2, "C", "local"),
    ],
)
def test_13_a_copy_starts_as_near_to_its_block_as_it_can(homes, slots, machine, locality):
    """A and B are one rack, and C and D the other. At 10 s only D's map still runs."""
    cluster = Cluster(4, slots=slots, racks=2, slow=(("D", 4),))
    run = simulate([Workload([10] * 4)], cluster, [(0,), (1,), (2,), homes])
    copy = run.attempts[-1]
    assert (copy.speculative, copy.start) == (True, 10)
    assert (cluster.names[copy.machine], copy.locality) == (machine, locality)


def test_14_among_equally_near_machines_a_copy_avoids_the_slow_one():
    """Both machines hold every block, and at 4 s each has one free slot. A's map 0 lags most."""
    run = pencil([10, 4, 1, 30], slots=2, slow=(("A", 4),), speculation=True)
    copy = next(one for one in run.attempts if one.speculative)
    assert (copy.task.number, copy.start, run.cluster.names[copy.machine]) == (0, 4, "B")


def test_15_a_replica_on_a_dead_machine_is_not_near():
    """Each block is on A and C. A shares a rack with B, but is dead, so B reads from afar."""
    run = pencil(3, machines=4, racks=2, blocks=[(0, 2)] * 3, kill=(("A", 0),))
    read = {run.cluster.names[one.machine]: one.locality for one in run.attempts}
    assert read == {"B": "remote", "C": "local", "D": "rack"}


def test_replicas_span_two_racks_and_no_machine_holds_two():
    cluster = Cluster(9, racks=3)
    for first, second, third in input_blocks(cluster, 100):
        assert cluster.rack_of(first) != cluster.rack_of(second) == cluster.rack_of(third)
        assert second != third


def random_case(seed):
    random = Random(seed)
    machines = random.randint(1, 7)

    def some(most):
        return random.sample("ABCDEFG"[:machines], random.randint(0, min(most, machines)))

    cluster = Cluster(
        machines,
        slots=random.randint(1, 3),
        racks=random.randint(1, machines),
        replicas=random.randint(1, 4),
        slow=tuple((name, random.choice([1.5, 2, 7])) for name in some(2)),
        kill=tuple((name, random.choice([random.randint(0, 90), 12.5])) for name in some(3)),
        speculation=random.random() < 0.6,
        slow_start=random.choice([0, 0.05, 0.5, 1]),
    )
    job = random.choice(["word-count", "word-count", "top-words"])
    reducers = random.randint(job == "top-words", 5)
    return trace(job, zipf(random.randint(1, 150)), split_lines=1, reducers=reducers), cluster


@pytest.mark.parametrize("first", range(0, 400, 100))
def test_the_rules_hold_on_random_clusters(first):
    for seed in range(first, first + 100):
        run, cluster = random_case(seed)
        timeline = timeline_of(run, cluster)
        assert drawing(run, cluster) == drawing(run, cluster), seed
        dies = [dict(cluster.kill).get(name, 1e9) for name in cluster.names]
        by_slot, by_task = defaultdict(list), defaultdict(list)
        for one in timeline.attempts:
            by_slot[one.machine, one.slot].append(one)
            by_task[one.round, one.task].append(one)
            assert one.start < dies[one.machine] and one.start <= one.end <= timeline.seconds, seed
            assert one.slot < cluster.slots and (cluster.speculation or not one.speculative), seed
            assert not one.finished or one.end <= dies[one.machine], seed
        for tries in by_slot.values():
            assert all(one.end <= after.start for one, after in pairwise(tries)), seed
        for (round, task), tries in by_task.items():
            outcomes = [one.outcome for one in tries]
            assert outcomes.count("succeeded") <= 1 and outcomes.count("failed") <= 4, seed
            assert all(sum(t.start <= one.start < t.end for t in tries) <= 2 for one in tries), seed
            assert timeline.failure or any(one.finished for one in tries), seed
            for one in tries if task.kind == "reduce" else ():
                maps = [t for (r, k), t in by_task.items() if r == round and k.kind == "map"]
                assert one.finished <= (one.outcome == "succeeded"), seed
                assert one.reducing is None or all(
                    any(t.finished and t.end <= one.reducing for t in each) for each in maps
                ), seed
        if len(cluster.kill) < min(cluster.replicas, cluster.machines):
            assert timeline.failure is None, seed


def test_a_tasks_length_follows_its_work():
    def lengths(text, kind, **settings):
        run = timeline_of(trace("word-count", text, split_lines=1, **settings), Cluster(1))
        return [one.end - one.start for one in run.attempts if one.task.kind == kind]

    # 1 + 1 and 1 + 5 units of work, with a mean of 10 s.
    assert sorted(lengths("a\na a a a a\n", "map")) == [5, 15]
    plain, combined = (lengths("a " * 40, "reduce", combiner=c)[0] for c in ("none", "job"))
    assert plain > 5 * combined


def test_a_cluster_changes_neither_the_output_nor_the_counters():
    plain = mrviz.run("word-count")
    broken = mrviz.run("word-count", machines=3, kill=["B@15"], slow="A:4")
    assert (broken.outputs, broken.counters) == (plain.outputs, plain.counters)
    table = broken.tables()["attempts"]
    assert list(table["task"]) == [one["task"] for one in broken.cluster["attempts"]]
    assert "attempts" not in plain.tables() and plain.cluster is None


def test_the_command_prints_the_attempts_and_a_summary(capsys):
    flags = ["run", "letter-count", "--machines", "3", "--kill", "b@12", "--slow-start", "1"]
    assert main([*flags, "--json"]) == 0
    lost = {"task": "map 1", "machine": "B", "start": 0, "end": 10, "outcome": "killed"}
    lost |= {"finished": True, "speculative": False, "locality": "local"}
    assert json.loads(capsys.readouterr().out)["cluster"]["attempts"][1] == lost
    assert main(flags) == 0
    told = capsys.readouterr().err
    assert "Undisturbed, it takes" in told and "simulated" in told and "NUM_KILLED_MAPS" in told


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [
        ("--machines 2 --kill C@5", 2, "There is no machine C. The machines are A to B."),
        ("--machines 27", 2, "machines must be from 1 to 26"),
        ("--machines 2 --racks 3", 2, "racks must be from 1 to 2"),
        ("--machines 2 --kill B", 2, "MACHINE@SECONDS"),
        ("--machines 2 --slow A:0", 2, "from 1 to 100 times slower"),
        ("--machines 2 --slow-start 2", 2, "from 0 to 1"),
        ("--kill A@5", 2, "give its number of machines too"),
        ("--machines 2 --kill A@0 --kill B@5", 1, "Every machine had died"),
        ("--machines 3 --replicas 1 --kill B@5", 1, "The block for map 1 was only on B"),
    ],
)
def test_a_wrong_or_dead_cluster_is_explained(capsys, flags, status, said):
    assert main(["run", "letter-count", *flags.split()]) == status
    out, told = capsys.readouterr()
    assert said in told and not out


def test_a_link_holds_the_cluster_and_the_time():
    given = {"job": "word-count", "machines": "4", "racks": "2", "slow": "A:2.5", "time": "7"}
    given |= {"kill": "B@15,C@20", "speculation": "off", "slow-start": "1", "show": "cluster"}
    view, problems = links.from_params(given)
    assert not problems and links.to_params(view)[0] == given


def test_a_caption_says_why_a_finished_map_runs_again():
    drawn = drawing(trace("letter-count"), Cluster(3, kill=(("B", 12),)))
    said = "Map 1 had finished, but its output was on B's own disk, so it runs again."
    assert said in dict(drawn["moments"])[17]


def test_a_timeline_that_stops_gives_nothing_away():
    drawn = drawing(trace("letter-count"), Cluster(3, kill=(("B", 12), ("C", 19))), stop=14)
    assert {bar["fate"] for bar in drawn["bars"]} == {"succeeded"} and drawn["result"] is None
    assert max(bar["end"] for bar in drawn["bars"]) == 14 and drawn["machines"][2]["dies"] is None


def test_a_crowded_timeline_folds():
    run = trace("word-count", "a b\n" * 2000, split_lines=1, reducers=4)
    drawn = drawing(run, Cluster(26, kill=(("B", 300),)))
    assert len(drawn["bars"]) < 200 and len(drawn["moments"]) <= 200


def test_the_cluster_questions_agree_with_their_own_arithmetic():
    """Each answer is worked out again from the numbers in the question's words."""
    for number in range(1, 201):
        asked = practice.question("7", number, "cluster")
        numbers = list(map(int, re.findall(r"\d+", asked.text)))
        if "can no longer" in asked.text:
            dead = set(re.findall(r"\b[A-E]\b", asked.text))
            expected = sum(set(re.findall(r"[A-E]", line)) <= dead for line in asked.given)
        elif "run again" in asked.text:
            expected = 1 + numbers[-1] // 10 * ("no reducers" not in asked.text)
        elif "Slow start" in asked.text:
            maps, _, machines, percent = numbers
            expected = 10 * math.ceil(math.ceil(maps * percent / 100) / machines)
        elif "Speculation" in asked.text:
            maps, _, machines, times = numbers
            expected = 10 * min(times, (maps - 1) // (machines - 1) + 1)
        else:
            maps, _, machines, slots = numbers
            expected = 10 * math.ceil(maps / (machines * slots))
        assert asked.is_right(f"{expected} s"), asked.text


def test_a_reducer_begins_nothing_at_the_moment_of_its_death():
    first = reducers_of(pencil(1, [Reducing(0, 3, 10)], kill=(("A", 13),)))[0]
    assert (first.machine, first.merging, first.reducing) == (0, 10, None)

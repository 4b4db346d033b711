"""What the recorded cases do not cover: the job format, the other settings, and failures."""

import pytest
from lineage import Lineage
from support import WORDS, answer, lines, trace

from mrviz.analysis.what_if import busiest_loads
from mrviz.engine.writables import as_text
from mrviz.model.limits import Refusal
from mrviz.views.failures import describe_failure

SUM = """
def reducer(key, values, context):
    context.write(key, sum(values))
"""


@pytest.mark.parametrize(
    ("job", "settings", "expected"),
    [
        ("letter-count", {}, ["A\t4", "C\t5", "B\t3", "D\t3"]),
        ("max-rainfall", {}, ["05/06/2018\t420", "06/06/2018\t430"]),
        ("mean-rainfall", {"combiner": "reducer"}, ["05/06/2018\t400.0", "06/06/2018\t407.5"]),
        ("distinct-domains", {}, ["rain\t3", "sun\t2", "snow\t1"]),
    ],
)
def test_the_samples_give_the_texts_answers(job, settings, expected):
    assert lines(trace(job, **settings)) == expected


@pytest.mark.parametrize(
    ("job", "expected"),
    [
        ("join", "Bay Hotel: rice|Bay Hotel: tea|Elm School: jam|Oak Cafe: eggs|Oak Cafe: milk"),
        (
            "inverted-index",
            "and: mon.txt,tue.txt|rain: mon.txt,wed.txt|sun: tue.txt|wind: mon.txt,tue.txt",
        ),
        ("word-count", "and: 3|fell: 1|rain: 2|ran: 4|river: 2|sea: 1|the: 5|took: 1"),
    ],
)
def test_the_other_samples_give_what_pencil_and_paper_give(job, expected):
    assert "|".join(answer(trace(job))).replace("\t", ": ") == expected


@pytest.mark.parametrize(
    "broken", [{"partitioner": "hash"}, {"grouping": False}, {"secondary_sort": False}]
)
def test_the_domains_sample_needs_each_piece_of_the_recipe(broken):
    assert answer(trace("distinct-domains", **broken)) != answer(trace("distinct-domains"))


def test_whole_and_decimal_readings_mix():
    assert lines(trace("max-rainfall", "a,0,1.5\na,1,2\nb,0,0.25\n")) == ["a\t2", "b\t0.25"]


@pytest.mark.parametrize(
    ("number", "text"),
    [(0.001, "0.001"), (1e-4, "1.0E-4"), (-1.25e22, "-1.25E22"), (float("inf"), "Infinity")],
)
def test_doubles_print_as_in_java(number, text):
    assert as_text(number) == text


def test_each_task_has_its_own_module_state():
    job = """
seen = []
def mapper(offset, line, context):
    seen.append(line)
    context.write(context.file, len(seen))
    context.count("lines")
"""
    run = trace(job, "a\nb\n", "c\n")
    assert lines(run) == ["0.txt\t1", "0.txt\t2", "1.txt\t1"]
    assert run.job_counters == {"lines": 3}


def test_values_can_be_read_once():
    job = WORDS + "def reducer(k, values, context):\n    context.write(sum(values), sum(values))"
    assert lines(trace(job, "a a")) == ["2\t0"]


def test_a_sort_key_orders_the_sort_and_the_ranges():
    job = WORDS + "def sort_key(key):\n    return -ord(key)"
    run = trace(job, "a b c d", reducers=2, partitioner="range", cut_points=("b",))
    assert list(run.outputs.values()) == ["d\t1\nc\t1\n", "b\t1\na\t1\n"]


def test_a_combiners_output_is_not_sorted_again():
    job = (
        WORDS
        + "def combiner(key, values, context):\n    context.write({'a': 'z'}.get(key, key), 1)"
    )
    assert lines(trace(job, "a b", "c")) == ["c\t1", "z\t1", "b\t1"]


def test_sampled_ranges_sort_the_output_overall_and_share_it():
    run = trace("word-count", "h g f e d c b a", reducers=4, partitioner="range")
    assert run.cut_points == ["c", "e", "g"]
    assert lines(run) == answer(run)


def test_keys_by_hand_and_by_murmur():
    by_hand = trace("letter-count", partitioner="manual", assign=(("A", 1),))
    assert by_hand.outputs["part-r-00000"] == "C\t5\n"
    assert trace("word-count", "foo", reducers=2, partitioner="murmur").hashes == {
        "foo": -156908512
    }


@pytest.mark.parametrize(("ties", "order"), [("arrival", "123"), ("reversed", "321")])
def test_the_order_of_ties(ties, order):
    job = "def mapper(offset, line, context):\n    context.write(None, line)"
    assert "".join(lines(trace(job, "1\n2\n", "3\n", ties=ties))) == order


def test_a_result_is_traced_through_two_runs_of_the_combiner():
    run = trace("word-count", "a b\nb\nb a\nc\n", spill_every=2)
    lineage = Lineage(run)
    a, b, _ = run.reduced[0].outputs
    assert lineage.records([a]) == [(0, 0), (0, 2)]
    assert lineage.results(run.mapped[0][1].outputs) == [b]


@pytest.mark.parametrize(
    ("extra", "settings", "loads"),
    [
        ("", {}, {1: 7, 2: 4, 3: 5}),  # the hashes of a, b, c and d are 128 to 131
        ("", {"partitioner": "range"}, {1: 7, 2: 4, 3: 3}),
        ("", {"partitioner": "range", "cut_points": ("d",)}, {1: 7, 2: 5}),
        ("def partitioner(key, reducers): return 2 * (key == 'a')", {"reducers": 3}, {1: 7, 3: 4}),
    ],
)
def test_the_busiest_load_under_other_counts_of_reducers(extra, settings, loads):
    made = trace(WORDS + extra, "a a a b c d d", **{"reducers": 2} | settings)
    assert busiest_loads(made, [1, 2, 3]) == loads


@pytest.mark.parametrize(
    ("extra", "task", "record", "line", "message"),
    [
        ("        1 / (word != 'b')", "map 1", "'b' at byte 2 of 1.txt", 5, "ZeroDivisionError"),
        ("        context.write(word, [])", "map 0", "'a a a'", 5, "whose type is list"),
        ("        context.write(len(word), 1)", "map 0", "'a a a'", 5, "key type is text"),
        ("value_type = 'text'", "map 0", "'a a a'", 4, "value type is text"),
        ("def partitioner(k, r):\n    return 2 * (k == 'b')", "map 1", "'b'", 5, "for b (2)"),
        ("def partitioner(k, r):\n    return 0.0", "map 0", "'a a a'", 5, "Illegal partition"),
        (
            "def combiner(k, v, c):\n    c.write(k, 0.5)",
            "the combiner of map 0",
            "key 'a'",
            6,
            "same types",
        ),
        ("def reducer(k, v, c):\n    len(v)", "reducer 0", "key 'a'", 6, "v = list(v)"),
        ("def reducer(k, v, c):\n    c.write(k, {1})", "reducer 0", "key 'a'", 6, "part file"),
        ("def reducer(k, v, c):\n    return k, 1", "reducer 0", "key 'a'", 6, "context.write"),
        (
            "def reducer(k, v):\n    pass",
            "reducer 0",
            "key 'a'",
            5,
            "reducer(key, values, context)",
        ),
        ("sort_key = lambda: 0", "map 0", "key 'a'", 5, "It is called as sort_key(key)"),
        ("def reducer(k, v, c):\n    raise SystemExit", "reducer 0", "key 'a'", 6, "SystemExit"),
        ("def sort_key(k):\n    return {}", "map 0", "", 5, "put in order"),
        ("def group_key(k):\n    return k[9]", "reducer 0", "key 'a'", 6, "IndexError"),
        ("def (", "", "", 5, "SyntaxError"),
        ("key_type = 'str'", "", "", 5, "key_type is 'str'"),
        ("del mapper", "", "", None, "no mapper"),
    ],
)
def test_a_failure_names_the_task_the_record_and_the_line(extra, task, record, line, message):
    run = trace(WORDS + extra, "a a a\n", "c\nb\n", reducers=2)
    said = describe_failure(run.failure)
    assert said.startswith(f"The job failed in {task}" if task else "The job could not start.")
    assert record in said and message in said and run.failure.line == line
    assert run.outputs == {}


def test_a_failure_keeps_the_trace_up_to_there():
    run = trace(WORDS + SUM + "    assert key != 'c'", "a b c d")
    assert [run.pairs.keys_of(call.outputs) for call in run.reduced[0]] == [["a"], ["b"]]
    assert run.pairs.keys_of(run.failure.pairs) == ["c"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"reducers": 65}, "from 0 to 64"),
        ({"split_size": 0}, "1 or more"),
        ({"split_size": 1}, "more than 10,000 splits"),
        ({"reducers": 3, "partitioner": "range", "cut_points": ("a",)}, "one cut point fewer"),
        ({"reducers": 3, "partitioner": "range", "cut_points": ("b", "a")}, "in the order"),
    ],
)
def test_settings_that_cannot_run_are_refused(settings, message):
    with pytest.raises(Refusal, match=message):
        trace("word-count", "a " * 6000, **settings)


def test_a_mapper_that_writes_without_end_is_stopped():
    run = trace("def mapper(o, l, context):\n    while True:\n        context.write(1, 1)", "a")
    assert (run.failure.kind, run.failure.line, len(run.pairs)) == ("too-many-pairs", 3, 0)

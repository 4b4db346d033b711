"""The engine's rules at their edges. Expected values are from Java's rules or from paper."""

import gc
import random
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from support import WORDS, lines, scenario, trace

from mrviz.engine.pipeline import run
from mrviz.engine.source import parse
from mrviz.engine.writables import as_text, hash_code, infer
from mrviz.model.limits import Limits, Refusal
from mrviz.model.scenario import InputFile
from mrviz.views.failures import describe_failure


def writes(*pairs):
    return "def mapper(o, l, c):\n" + "".join(f"    c.write({pair})\n" for pair in pairs)


def test_the_mapper_gets_each_lines_offset_and_the_trace_each_calls_line():
    made = trace("def mapper(offset, line, c): c.write(offset, line)", "ab\né\nc")
    assert lines(made) == ["0\tab", "3\té", "6\tc"]
    assert [list(call.inputs) for call in made.mapped[0]] == [[0], [1], [2]]


def test_a_gz_file_is_never_cut_and_a_bad_byte_becomes_a_sign():
    chosen = replace(scenario(WORDS, "", split_size=2), files=(InputFile("a.gz", b"a b \xff\n"),))
    made = run(chosen)
    assert len(made.splits) == 1 and lines(made) == ["a\t1", "b\t1", "\ufffd\t1"]


@pytest.mark.parametrize(
    ("column", "kind"),
    [
        ([2**31 - 1, -(2**31)], "int"),
        ([2**31], "long"),
        ([-(2**31) - 1], "long"),
        ([2**63 - 1, -(2**63)], "long"),
        ([2**63], None),
        ([2**63, 0.5], None),
        ([1, 1e300], "double"),
        ([("a", 1), ("b", 0.5)], ("text", "double")),
        ([("a", (1,))], None),
        ([()], None),
    ],
)
def test_the_narrowest_type_that_holds_a_column(column, kind):
    assert infer(column) == kind


@pytest.mark.parametrize(
    ("key", "kind", "code"),
    [
        (1.0, "double", 0),  # DoubleWritable keeps the low half of 0x3FF0000000000000
        (0.1, "double", 0x9999999A - 2**32),
        (("a", 5), ("text", "int"), 31 * 97 + 5),
        (("a", None), ("text", "null"), 31 * 97),
        ((1.0,), ("double",), 0x3FF00000),  # Double.hashCode folds the two halves together
        ((2**32 + 2,), ("long",), 3),
    ],
)
def test_a_keys_hash_is_javas(key, kind, code):
    assert hash_code(key, kind) == code


def test_values_print_as_in_java():
    odd = [True, float("nan"), float("-inf"), [1, "a"], (None, 1e7)]
    assert list(map(as_text, odd)) == ["true", "NaN", "-Infinity", "[1, a]", "((null), 1.0E7)"]
    job = writes("'k', None", "None, 'v'", "None, None")
    assert lines(trace(job, "a", reducers=0)) == ["k", "v"]


@pytest.mark.parametrize(
    ("job", "expected"),
    [
        (writes("1, 1", "1.0, 2.5"), ["1.0\t1", "1.0\t2.5"]),
        (writes("1, 1") + "value_type = 'double'", ["1\t1.0"]),
        (writes("1.5, 1") + "def combiner(k, v, c): c.write(2, 2**31)", ["2.0\t2147483648"]),
        (writes("1, (1, 'a')") + "def combiner(k, v, c): c.write(k, (2**31, 'b'))",
         ["1\t(2147483648, b)"]),
        (writes("1, 0.5") + "value_type = 'double'\ndef combiner(k, v, c): c.write(k, 2)",
         ["1\t2.0"]),
    ],
)  # fmt: skip
def test_whole_numbers_widen_where_the_type_needs_it(job, expected):
    assert lines(trace(job, "a")) == expected


@pytest.mark.parametrize(
    ("job", "settings", "stage", "sentence"),
    [
        (writes("float('nan'), 1"), {}, "map", "The mapper wrote NaN in a key."),
        (writes("('a', float('nan')), 1"), {}, "map", "The mapper wrote NaN in a key."),
        (writes("1, 1", "1, 'x'"), {}, "map",
         "value 'x', whose type is text. The job's value type is int, and all"),
        (writes("{}, 1"), {}, "map", "key {}, which cannot be sent to a reducer. Use"),
        (writes("(1, 2), 1") + "key_type = ('int',)", {}, "map", "key type is (int), and"),
        (writes("1, 1", "2, 1") + "def combiner(k, v, c): c.write(k, 1 if k == 1 else 'x')", {},
         "combine", "on the key 2. The combiner wrote the value 'x', whose type is text. The "
         "mapper's value type is int,"),
        (writes("1, {2}"), {"reducers": 0}, "map",
         "map 0, on the line 'a' at byte 0 of 0.txt. The pair 1, {2} cannot be sent"),
        (writes("1, 1") + "def partitioner(k, r): return r", {"reducers": 3}, "partition",
         "for 1 (3). With 3 reducers, a partition is a whole number from 0 to 2. See line 3"),
        (writes("1, 1") + "def partitioner(k, r): return k[0]", {"reducers": 2}, "partition",
         "map 0, on the line 'a' at byte 0 of 0.txt. TypeError: 'int' object is not subscriptable"),
        (writes("1, 1") + "def group_key(k): return k[0]", {}, "group", "reducer 0, on the key 1."),
        (writes("1, 1", "2, 1") + "def sort_key(k): return [1, 'a'][k - 1]", {}, "sort",
         "map 0. sort_key must return values that can be put in order"),
        ("def mapper(o, l, c): return l, 1", {}, "map", "returns is ignored. To write a pair"),
        ("def mapper(line): pass", {}, "map", "It is called as mapper(offset, line, context)."),
        ("def mapper(o, l, c): 'x' * 10**30", {}, "map", "The job ran out of memory."),
        ("def mapper(o, l, c): 2.0**9999", {}, "map", "OverflowError"),
        ("1 / 0", {}, "load", "The job could not start. ZeroDivisionError: division by zero. See"),
    ],
)  # fmt: skip
def test_a_failure_has_its_step_and_its_sentence(job, settings, stage, sentence):
    failure = trace(job, "a", **settings).failure
    assert failure.stage == stage and sentence in describe_failure(failure)


def test_a_failing_reducer_points_at_its_whole_group_and_names_its_task():
    made = trace(WORDS + "def reducer(k, v, c): assert k != 'b'", "a b b d", reducers=2)
    assert (made.failure.task, list(made.failure.pairs)) == (("reduce", 1), [1, 2])


@pytest.mark.parametrize("function", ["combiner", "reducer"])
def test_every_task_counts_its_own_calls(function):
    job = f"{WORDS}n = []\ndef {function}(k, v, c):\n    n.append(k)\n    c.write(k, len(n))"
    assert lines(trace(job, "a", "b", reducers=2)) == ["a\t1", "b\t1"]


def test_every_map_task_has_its_own_partitioner_and_tells_its_combiner_its_file():
    job = "n = []\ndef partitioner(k, r):\n    n.append(k)\n    return len(n) - 1\n"
    job += "def combiner(k, v, c): c.write(c.file, 1)"
    assert trace(WORDS + job, "a", "b", reducers=2).outputs == {
        "part-r-00000": "0.txt\t1\n1.txt\t1\n",
        "part-r-00001": "",
    }


@pytest.mark.parametrize(
    ("words", "fails"),
    [
        ("a" * 4, False),
        ("a" * 5, True),
        ("aaa\naaa", False),
        ("aaaa\naaa", True),
    ],
)
def test_the_limits_on_pairs_are_exact(words, fails):
    """A call on a line of 2 characters may write 2 + 2 pairs, and the stage 6."""
    job = f"def mapper(o, l, c):\n    for letter in {words.split()}[int(l)]: c.write(letter, 1)"
    text = "".join(f"0{n}\n" for n in range(len(words.split())))
    failure = run(scenario(job, text), Limits(99, 1, pairs=6, pairs_per_call=2)).failure
    assert bool(failure) == fails
    assert not fails or "is 6 for a stage, and about 2 for one call" in describe_failure(failure)


def test_prints_are_kept_up_to_their_limit_and_labels_are_kept():
    job = "def mapper(o, l, c):\n    print(l * 15_000, 1, sep='-')\n    c.label(7, l)"
    made = trace(job, "a\nb")
    assert (made.printed, made.labels) == ("a" * 15_000 + "-1\n" + "b" * 4997, {7: "b"})


def test_text_in_a_composite_key_sorts_by_utf_16_and_plain_text_by_utf_8():
    high, astral = "\uff21", "\U0001f600"
    plain = trace(writes(f"{astral!r}, None", f"{high!r}, None") + "sort_key = list", "a")
    composite = trace(writes(f"({high!r},), None", f"({astral!r},), None"), "a")
    assert lines(plain) == [high, astral] and lines(composite) == [f"({astral})", f"({high})"]


def test_ties_follow_the_seed_and_a_merge_keeps_the_order_that_they_give():
    job = "def mapper(o, l, c): c.write('k', l)"
    mixed = trace(job, "\n".join("abcdefgh"), ties="shuffled", seed=5)
    assert [line[-1] for line in lines(mixed)] == random.Random(5).sample("abcdefgh", 8)
    assert lines(trace(job, "a", "b", ties="reversed")) == ["k\tb", "k\ta"]


@pytest.mark.parametrize(
    ("keys", "settings", "dealt"),
    [
        (["('b', 0)", "('a', 9)"], {"cut_points": ("b",)}, [1, 0]),
        (["(10, 'x')", "(9, 'x')"], {"cut_points": ("10",)}, [1, 0]),
        (["0.5", "0.25"], {"cut_points": ("0.3",)}, [1, 0]),
        (["None", "None"], {}, [0, 0]),
        (["('a', 1)", "('b', 1)", "('b', 2)"],
         {"partitioner": "manual", "assign": (("a", 1), ("b", 1), ("(b, 2)", 0))}, [1, 1, 0]),
    ],
)  # fmt: skip
def test_cut_points_and_choices_by_hand_suit_the_keys_type(keys, settings, dealt):
    job = writes(*(f"{key}, 1" for key in keys))
    assert trace(job, "a", **{"reducers": 2, "partitioner": "range"} | settings).partitions == [
        dealt
    ]


def test_a_cut_point_of_another_type_is_refused():
    with pytest.raises(Refusal, match=r"keys are int, but the cut point '1\.5' is not"):
        trace(writes("1, 1"), "a", reducers=2, partitioner="range", cut_points=("1.5",))


def test_jobs_can_be_parsed_in_several_threads_at_once():
    """Python 3.11.7 raises SystemError if a collection switches threads while it builds a tree."""

    def at_depth(depth, n):
        return at_depth(depth - 1, n) if depth else parse(f"x = [{n}, [1, [2, [3]]]]\n" * 200)

    def switch_threads(*_):
        time.sleep(0)

    thresholds = gc.get_threshold()
    gc.set_threshold(50, 10_000, 10_000)
    gc.callbacks.append(switch_threads)
    try:
        with ThreadPoolExecutor(4) as threads:
            trees = list(threads.map(at_depth, [0, 5, 10, 15] * 5, range(20)))
    finally:
        gc.callbacks.remove(switch_threads)
        gc.set_threshold(*thresholds)
    assert [len(tree.body) for tree in trees] == [200] * 20

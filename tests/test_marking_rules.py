"""Wrong work fails and sound work passes. The check has tests of its own, so it is left out."""

import gzip
from dataclasses import replace
from types import SimpleNamespace

import pytest

from mrviz.analysis.answers import changed_lines
from mrviz.inputs.upload import Upload
from mrviz.jobs import catalog
from mrviz.model.streaming import joined_scripts
from mrviz.teach import marking, marking_rules
from mrviz.teach.exercise import Exercise
from mrviz.teach.exercise import Test as Input
from mrviz.teach.exercise_file import exercises


@pytest.fixture(autouse=True)
def without_the_check(monkeypatch):
    monkeypatch.setattr(marking_rules, "check", lambda *_, **__: SimpleNamespace(passed=True))


def own(solution, example="a\n", **more):
    return Exercise("own", "Title", "Task", example, "", solution, **more)


def verdict(exercise, code):
    return marking.mark(exercise, code).verdict


def changed(code, *old_and_new):
    for old, new in zip(old_and_new[::2], old_and_new[1::2]):
        assert old in code
        code = code.replace(old, new)
    return code


def built_in(name):
    return catalog.built_in(name).job.source


def writing(pair):
    return f"def mapper(offset, line):\n    yield {pair}\n"


def printing(line):
    return joined_scripts({"mapper": f"for _ in open(0): print({line!r})"})


# How answers are compared.


@pytest.mark.parametrize(
    ("right", "written", "places", "passes"),
    [
        ("'k', '007'", "'k', 7.0", None, False),
        ("'k', '7'", "'k', 7.0", 2, False),
        ("'7', 1", "7.0, 1", None, False),
        ("'k', '2020-01-02'", "'k', '2020-1-2'", None, False),
        ("'k', '12345678901234567890'", "'k', '12345678901234567891'", None, False),
        ("'k', 1234567890123456789", "'k', 1234567890123456788", None, False),
        ("'k', '1.10'", "'k', 1.1", None, False),
        ("'k', ('1.10', 0.5)", "'k', ('1.1', 0.5)", 2, False),
        ("'k', '10.0.0.1'", "'k', '10.00.0.1'", 2, False),
        ("'k', 7", "'k', 7.001", 2, False),
        ("'k', 1700000001.5", "'k', 1700000000.5", None, False),
        ("'k', 1700000000.002", "'k', 1700000000.001", None, False),
        ("'k', 1e-11", "'k', 9e-11", 12, False),
        ("'k', 1 / 3", "'k', 0.34", 2, False),
        ("'k', 7", "'k', '7'", None, True),
        ("'k', 10**10", "'k', 1e10", None, True),
        ("'k', 7.0", "'k', 7", None, True),
        ("'k', 2.675", "'k', 2.68", 2, True),
        ("2 / 3, 1", "0.67, 1", 2, True),
        ("('a1', 2 / 3), {'x': [1, 1 / 3]}", "('a1', 0.67), {'x': [1, 0.33]}", 2, True),
        ("'k', 1e9 + 0.1 + 0.1 + 0.1", "'k', 0.1 + 0.1 + 0.1 + 1e9", None, True),
        ("'k', f'3 {0.1 + 0.2}'", "'k', '3 0.3'", None, True),
        ("'k', f'3 {1 / 3}'", "'k', '3 0.33'", 2, True),
    ],
)
def test_text_is_text_and_only_a_decimal_may_be_rounded(right, written, places, passes):
    said = verdict(own(writing(right), places=places), writing(written))
    assert said.startswith("Passed" if passes else "Not yet, on the example")


@pytest.mark.parametrize(
    ("right", "written", "passes"),
    [
        ("k\t007", "k\t7", False),
        ("k\t2020-01-02", "k\t2020-1-2", False),
        ("k\t12345678901234567890", "k\t12345678901234567891", False),
        ("1.10\t1", "1.1\t1", False),
        ("k\t37.50", "k\t37.5", True),
        ("0.6666666666666666\t7", "0.67\t7.0", True),
    ],
)
def test_what_scripts_print_is_compared_by_its_look(right, written, passes):
    said = verdict(own(printing(right), places=2), printing(written))
    assert said.startswith("Passed" if passes else "Not yet, on the example")


def test_each_rounded_line_is_matched_with_one_right_line():
    exercise = own(writing("float(line[:5]), float(line[5:])"), "1.004 2\n1.001 3\n0.996 2\n")
    differences = replace(exercise, places=2).right_answer().differences
    assert differences(["1.0\t3", "1.0\t2", "1.00\t2"]) == ([], [])
    assert differences(["1.0\t3", "1.0\t2", "1.0\t3"]) == (["1.004\t2.0"], ["1.0\t3"])


def test_the_check_tells_two_timestamps_apart():
    one, other = ["k\t1.7000000005E9"], ["k\t1.7000000015E9"]
    assert changed_lines(one, other) == (one, other)
    assert changed_lines(one, ["k\t1.7000000005000002E9"]) == ([], [])


# Answers that are typed in.

COUNT = """
def mapper(offset, line):
    for word in line.split():
        yield word, 1

def reducer(word, counts):
    yield word, sum(counts)
"""
SALES = """
def mapper(offset, line):
    if offset:
        shop, price = line.split(",")
        yield "total", int(price)

def reducer(key, prices):
    yield key, sum(prices)
"""
ONCE = "def mapper(offset, line):\n    if offset == 0:\n        yield from {}"
RAIN = "rain sun rain\nfog rain\n"
FOLDER = (Upload("a.txt", b"rain sun\n"), Upload("b.txt.gz", gzip.compress(b"rain\n")))


@pytest.mark.parametrize(
    ("exercise", "code"),
    [
        (own(COUNT, RAIN), ONCE.format([("rain", 3), ("sun", 1), ("fog", 1)])),
        (own(COUNT, RAIN), changed(COUNT, "sum(counts)", "3 if word == 'rain' else 1")),
        (
            own(COUNT, RAIN, tests=(Input("Idle", ""),)),
            changed(COUNT, "sum(counts)", "1 + 2 * (word == 'rain')"),
        ),
        (own(COUNT, "rain"), printing("rain\t1")),
        (own(COUNT, FOLDER), changed(COUNT, "sum(counts)", "{'rain': 2, 'sun': 1}[word]")),
        (own(SALES, "shop,price\na,3\nb,4\n"), ONCE.format([("total", 7)])),
        (
            own(writing("line, eval(line)"), "2*3\n4*5\n"),
            writing("line, {'2*3': 6, '4*5': 20}[line]"),
        ),
    ],
    ids=["once", "by key", "idle hidden", "script", "folder", "titles", "by line"],
)
def test_a_typed_in_answer_fails_with_only_an_example(exercise, code):
    said = verdict(exercise, code)
    assert "made from the example's lines" in said and "not typed into the job" in said


JOIN = """
def mapper(offset, line, context):
    key, text = line.split(",")
    yield key, (context.file, text)

def reducer(key, rows):
    rows = list(rows)
    for name in [text for file, text in rows if file == "people"]:
        yield from ((name, text) for file, text in rows if file == "orders")
"""
PEOPLE = (Upload("people", b"c1,Oak\nc2,Elm\n"), Upload("orders", b"c1,tea\nc2,jam\nc1,rice\n"))
BEST = changed(COUNT, "yield word, 1", "yield 'best', word", "word, sum(counts)", "word, {}")
COMMONEST = "max(sorted(seen := list(counts), reverse={}), key=seen.count)"
DEGREES = changed(COUNT, "for word in line.split():", "for word in line.split()[:1]:")
NO_REPEATS = changed(DEGREES, "word, 1", "word, line", "sum(counts)", "len(set(counts))")


@pytest.mark.parametrize(
    ("exercise", "code"),
    [
        (own(SALES, "shop,price\na,3\nb,4\n"), changed(SALES, "offset:", "line != 'shop,price':")),
        (own(JOIN, PEOPLE), changed(JOIN, '== "people"]:', '== "people"][0],:')),
        (own(BEST.format(COMMONEST.format(True)), "a b a\n"), BEST.format(COMMONEST.format(False))),
        (own(DEGREES, "A B\nA C\nB C\n"), NO_REPEATS),
        (own(changed(COUNT, "word, 1", "word, {'a': 1, 'b': 1}[word]"), "a\nb\n"), COUNT),
        (own(changed(COUNT, "word, 1", f"word, {RAIN!r}.index(line) * 0 + 1"), RAIN), COUNT),
    ],
    ids=["titles", "lost customer", "ties", "repeated edge", "unknown key", "fussy solution"],
)
def test_a_right_job_may_differ_from_the_solution_where_the_task_is_silent(exercise, code):
    for seed in "abc":
        assert marking.mark(exercise, code, seed).passed


@pytest.mark.parametrize("side", ["the and", "the", "the\nand\nof\n"])
def test_a_side_file_must_be_read(side):
    reading = changed(COUNT, "line):", "line, context):", "word, 1", "word, int(word in STOP)")
    solution = changed(reading, "STOP", "context.side['stop.txt'].split()")
    exercise = own(solution, "the rain\nthe sun\n", side={"stop.txt": side})
    assert verdict(exercise, solution).startswith("Passed")
    assert "must read stop.txt" in verdict(exercise, changed(reading, "STOP", repr(side.split())))


# Drivers.

DRIVEN = """
from collections import Counter
import json

def copy(offset, line):
    yield offset, line

def words(offset, line):
    for word in line.split():
        yield word, 1

def by_line(offset, line):
    yield line, 1

def one_key(offset, line):
    yield "all", line

def add(key, numbers):
    yield key, sum(numbers)

def gather(key, lines):
    yield key, " ".join(lines)

def tell(offset, line, context):
    if offset == 0:
        told = context.side["answer"]
        yield from (json.loads(told) if isinstance(told, str) else told).items()

def look_up(word, counts, context):
    yield word, context.side["answer"][word]

def halve(offset, line, context):
    if offset == 0:
        yield from ((word, twice // 2) for word, twice in context.side["twice"].items())

def count_all(offset, line, context):
    if offset == 0:
        yield from Counter(" ".join(context.side["lines"]).split()).items()

def share(word, count, context):
    yield word, count / context.side["total"]

def in_top(word, count, context):
    if word in context.side["top"]:
        yield word, count

def driver(context):
"""
OF_LINES = "Counter(w for _, line in context.run({}).pairs for w in line.split())"
TOLD = "context.run(mapper=tell, side={'answer': dict(answer)})"


def driver(*lines):
    return DRIVEN + "".join(f"    {line}\n" for line in lines)


@pytest.mark.parametrize(
    "lines",
    [
        [f"answer = {OF_LINES.format('mapper=copy, reducers=0')}", TOLD],
        [f"answer = {OF_LINES.format('')}", changed(TOLD, "dict(answer)", "json.dumps(answer)")],
        [f"answer = {OF_LINES.format('mapper=one_key, reducer=gather')}", TOLD],
        [
            "answer = Counter(word for word, _ in context.run(mapper=words).pairs)",
            "context.run(mapper=words, reducer=look_up, side={'answer': dict(answer)})",
        ],
        [
            "lines = context.run(mapper=by_line, reducer=add).pairs",
            "answer = Counter(word for line, n in lines for word in line.split() * n)",
            TOLD,
        ],
        [
            "lines = [line for _, line in context.run(reducers=0).pairs]",
            "context.run(mapper=count_all, side={'lines': lines})",
        ],
        [
            f"answer = {OF_LINES.format('')}",
            "context.run(mapper=halve, side={'twice': answer + answer})",
        ],
        ["context.run(mapper=by_line, reducer=add)", f"answer = {OF_LINES.format('')}", TOLD],
    ],
    ids=range(8),
)
def test_a_driver_that_does_the_work_fails(lines):
    exercise = own(COUNT, RAIN)
    assert "does the work itself" in verdict(exercise, driver(*lines))


COUNTED = "counts = context.run(mapper=words, reducer=add)"
TOP = "answer = dict(sorted(counts.pairs, key=lambda pair: (-pair[1], pair[0]))[:3])"
SHARES = "context.run(counts, mapper=share, side={'total': total})"
K_MEANS = """
def nearest(offset, line, context):
    centres = context.side["centres"]
    yield min(range(2), key=lambda n: abs(centres[n] - float(line))), float(line)

def sum_and_count(cluster, points):
    yield cluster, (sum(points := list(points)), len(points))

def tell(offset, line, context):
    yield from enumerate(context.side["centres"] if offset == 0 else [])

def driver(context):
    points = [float(line) for _, line in context.run(reducers=0).pairs]
    side = {"centres": [min(points), max(points)]}
    for _ in range(2):
        moved = context.run(mapper=nearest, reducer=sum_and_count, side=side)
        side = {"centres": [total / count for _, (total, count) in sorted(moved.pairs)]}
    context.run(mapper=tell, side=side)
"""


@pytest.mark.parametrize(
    ("solution", "example", "code"),
    [
        (built_in("top-words"), "a b c d\nb c d\nd\n", driver(COUNTED, TOP, TOLD)),
        (built_in("top-words"), "a\nb\nc\nd\n", driver(COUNTED, TOP, TOLD)),
        (
            built_in("top-words"),
            RAIN,
            driver(COUNTED, TOP, "context.run(counts, mapper=in_top, side={'top': answer})"),
        ),
        (
            driver(COUNTED, "total = sum(n for _, n in counts.pairs)", SHARES),
            RAIN,
            driver("total = len(context.run(mapper=words).pairs)", COUNTED, SHARES),
        ),
        (
            changed(K_MEANS, "    context.run(mapper=tell, side=side)", "")
            + "    context.run(mapper=nearest, reducer=mean, side=side)\n"
            + "def mean(n, points): yield n, sum(points := list(points)) / len(points)",
            "1\n2\n8\n11\n",
            K_MEANS,
        ),
        (
            changed(COUNT, "yield word, 1", "yield 'words', 1"),
            RAIN,
            driver(
                "answer = {'words': context.run(mapper=words).counters['MAP_OUTPUT_RECORDS']}", TOLD
            ),
        ),
        (driver(f"answer = {OF_LINES.format('')}", TOLD), RAIN, None),
    ],
    ids=["top told", "one word a line", "top kept", "total", "k-means", "counter", "solution"],
)
def test_a_driver_may_read_pairs_and_pass_things_on(solution, example, code):
    assert verdict(own(solution, example), code or solution).startswith("Passed")


# The built-in exercises.


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("word-lengths", "line.split()", "line.split()[:3]"),
        ("word-lengths", "line.split()", "set(line.split())"),
        (
            "shop-totals",
            "    context.write(shop, int",
            "    int(price) and context.write(shop, int",
        ),
        ("shop-totals", "int(price)", "int(price[:2])"),
        ("anagrams", "line.split()", "line.split()[:2]"),
        ("anagrams", "sorted(word)", "sorted(set(word))"),
        ("mean-speed", "    context.write(road, (", "    int(speed) and context.write(road, ("),
        ("visits-in-order", "int(time)", "time.zfill(3)"),
        ("visits-in-order", "int(time)", "time.zfill(6)"),
        ("longest-call", "    longest[phone] =", "    if int(seconds): longest[phone] ="),
        ("price-list", 'context.side["prices.txt"]', "'tea 3\\njam 4\\nrice 12\\nbag 0'"),
        ("price-list", "item in prices", "prices.get(item)"),
        ("counts-of-counts", "line.split()", "line.split()[:3]"),
    ],
)
def test_a_built_in_exercise_fails_what_only_fits_its_example(name, old, new):
    exercise = exercises()[name]
    said = verdict(exercise, changed(exercise.solution, old, new))
    assert said.startswith("Not yet, on a ")


SUMS_IN_THE_MAPPER = """
totals = {}

def mapper(offset, line, context):
    shop, item, price = line.split(",")
    totals[shop] = totals.get(shop, 0) + int(price)

def mapper_cleanup():
    yield from totals.items()

def reducer(shop, prices):
    yield shop, sum(prices)
"""
TWO_ROUNDS = """
def driver(context):
    first = context.run(mapper=mapper, mapper_cleanup=mapper_cleanup, reducer=reducer)
    context.run(first, reducer=reducer, reducers=1)
"""
VISITS = exercises()["visits-in-order"].solution
FROM_THE_CLEANUP = changed(VISITS, "context.write((visitor, int(time)), page)", "seen.append(PAIR)")
FROM_THE_CLEANUP += "seen = []\ndef mapper_cleanup(): yield from seen\n"
SORTING = '" ".join(pages)', "' '.join(page for _, page in sorted(pages))"
PARSED_FIRST = """
def driver(context):
    parsed = context.run(mapper=mapper, reducers=0)
    context.run(parsed, reducer=reducer, partitioner=partitioner, group_key=group_key)
"""
CALLS = exercises()["longest-call"]


@pytest.mark.parametrize(
    ("name", "code", "said"),
    [
        ("shop-totals", SUMS_IN_THE_MAPPER + "combiner = reducer", "Passed"),
        ("shop-totals", SUMS_IN_THE_MAPPER, "has no combiner"),
        (
            "shop-totals",
            changed(exercises()["shop-totals"].solution, "combiner = reducer", "")
            + "def combiner(shop, prices): yield from ((shop, one) for one in prices)",
            "saves nothing",
        ),
        ("longest-call", CALLS.solution + TWO_ROUNDS, "Passed"),
        ("longest-call", CALLS.starter + TWO_ROUNDS, "would do"),
        (
            "visits-in-order",
            changed(FROM_THE_CLEANUP, "PAIR", "((visitor, int(time)), page)"),
            "Passed",
        ),
        (
            "visits-in-order",
            changed(FROM_THE_CLEANUP, "PAIR", "((visitor, 0), (int(time), page))", *SORTING),
            "do not reach the reducer in order",
        ),
        ("visits-in-order", VISITS + PARSED_FIRST, "Passed"),
        (
            "visits-in-order",
            changed(VISITS, "int(time)", "-int(time)", "(pages)", "(list(pages)[::-1])"),
            "Passed",
        ),
    ],
    ids=range(9),
)
def test_a_need_is_met_by_any_sound_design(name, code, said):
    assert said in verdict(exercises()[name], code)


def test_a_solution_for_secondary_sort_may_have_a_combiner_and_equal_keys():
    solution = VISITS + "def combiner(key, pages): yield from ((key, page) for page in pages)"
    exercise = replace(exercises()["visits-in-order"], solution=solution, line="")
    exercise = replace(exercise, example=exercise.example + "v1 30 cart\n")
    assert verdict(exercise, solution).startswith("Passed")
    unsorted = changed(VISITS, "int(time)), page", "0), (int(time), page)", *SORTING)
    assert "do not reach the reducer in order" in verdict(exercise, unsorted)

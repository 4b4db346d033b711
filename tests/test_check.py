import pytest
from support import SAMPLES, WORDS, scenario, zipf

from mrviz.analysis.answers import same_answer
from mrviz.analysis.check import check
from mrviz.cli import main
from mrviz.jobs import catalog
from mrviz.views.findings import verdict

PAIRS = """
def mapper(offset, line, context):
    word, n = line.split()
    context.write(word, int(n))
"""
COMPOSITE = (
    PAIRS.replace("write(word,", "write((word, int(n)),") + "def group_key(k): return k[0]\n"
)
RUNS = """
def reducer(key, values, context):
    values = list(values)
    context.write(str(key[0]), 1 + sum([a != b for a, b in zip(values, values[1:])]))
"""
SUM = "def reducer(key, values, context): context.write(key, sum(values))\n"
MEAN = """
def reducer(key, values, context):
    values = list(values)
    context.write(key, sum(values) / len(values))
"""
BY_WORD = "from mrviz.helpers import *\ndef partitioner(k, r): return string_hash(k[0]) % r\n"
COPIED_KEY = """
combiner_group_key = group_key
def combiner(key, values, context):
    for value in sorted(set(values)):
        context.write(key, value)
"""
JAVA_ABS = """
from mrviz.helpers import int32, string_hash
def partitioner(key, reducers):
    code = int32(abs(string_hash(key)))
    return code % reducers if code >= 0 else -(-code % reducers)
"""
RAIN = "rain 1\nrain 2\nrain 1\n"
FAULTY = [
    ("order", PAIRS + RUNS, [RAIN]),
    ("order", PAIRS + "def reducer(k, v, c): c.write(k, next(v))", [RAIN + "rain 3\n"]),
    ("combiner", WORDS + SUM + "def combiner(k, v, c): c.write(k, len(list(v)))", ["a a a a a a"]),
    (
        "combiner",
        PAIRS + MEAN + "value_type = 'double'\ncombiner = reducer",
        ["d 0\n" * 3, "d 8\n"],
    ),
    ("combiner", WORDS + "def combiner(k, v, c): c.write(k, sum(v))", ["a b a"]),
    ("combiner-types", PAIRS + MEAN + "combiner = reducer", ["d 0\nd 8\n"]),
    ("scattered-group", COMPOSITE + RUNS, [RAIN]),
    ("moving-key", COMPOSITE + RUNS + BY_WORD + COPIED_KEY, ["rain 1\nrain 2\n"] * 2),
    ("partition-range", WORDS + SUM + JAVA_ABS, ["polygenelubricants"]),
    ("partition-range", WORDS + SUM + JAVA_ABS, ["only ordinary words"]),
    ("partition-range", WORDS + SUM + "def partitioner(k, r): return len(k)", ["a bcd"]),
    (
        "scattered-key",
        WORDS + SUM + "n = []\ndef partitioner(k, r):\n    n.append(1)\n    return len(n) % r",
        ["a a"],
    ),
    (
        "mapper-state",
        "n = []\ndef mapper(o, line, c):\n    n.append(1)\n    c.write(len(n), line)",
        ["a\nb\n"],
    ),
    (
        "reducer-state",
        WORDS + "n = []\ndef reducer(k, v, c):\n    n.append(k)\n    c.write(k, len(n))",
        ["a b"],
    ),
    ("rerun", "import random\ndef mapper(o, l, c): c.write(l, random.random())", ["a"]),
]


@pytest.mark.parametrize(("kind", "job", "texts"), FAULTY, ids=[kind for kind, _, _ in FAULTY])
def test_it_names_the_fault_and_shows_it_on_a_small_input(kind, job, texts):
    (fault,) = check(scenario(job, *texts)).faults
    assert fault.kind == kind
    assert not same_answer(fault.plain, fault.other)
    assert fault.plain.scenario.files == fault.other.scenario.files
    assert fault.plain.counters["MAP_OUTPUT_RECORDS"] <= 5


@pytest.mark.parametrize(("job", "sample"), SAMPLES)
def test_no_alarm_for_a_built_in_job(job, sample):
    report = check(catalog.built_in(job).scenario(sample))
    assert report.passed and "not a proof" in verdict(report) and report.runs > 30


@pytest.mark.parametrize("written", ["total", "round(total, 2)", "f'{total:.2f} mm'"])
def test_rounding_is_no_fault(written):
    job = PAIRS.replace("int(n)", "float(n)") + (
        "def reducer(k, v, c):\n    total = 0\n    for x in v: total += x\n"
        f"    c.write(k, {written})"
    )
    assert check(scenario(job, "a 0.1\na 0.2\na 0.3\na 0.005\nb 0.1\nb 0.2\nb -0.3\n")).faults == []


def test_two_faults_are_both_found():
    job = PAIRS + RUNS + "def partitioner(k, r): return r"
    assert [f.kind for f in check(scenario(job, RAIN)).faults] == ["order", "partition-range"]


def test_a_fault_deep_in_a_large_input_is_found_and_shrunk():
    job = WORDS + SUM + "def partitioner(k, r): return -(k == 'rare')"
    (fault,) = check(scenario(job, zipf(6000) + "a rare word\n" + zipf(4000))).faults
    assert fault.plain.scenario.files[0].data == b"rare\n"


def test_the_command_is_seeded_and_exits_with_1_on_a_fault(capsys):
    call = ["check", "mean-rainfall", "--combiner", "reducer"]
    assert main(call) == 1
    first = capsys.readouterr().out
    assert main(call) == 1 and capsys.readouterr().out == first
    assert "how often its combiner runs" in first and "--combiner reducer" in first
    assert main(["check", "mean-rainfall-sum-count"]) == 0

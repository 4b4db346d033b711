from dataclasses import replace

import check_jobs
import pytest
from support import SAMPLES, WORDS, scenario, zipf

from mrviz.analysis.answers import same_answer
from mrviz.analysis.check import check
from mrviz.cli import main
from mrviz.jobs import catalog
from mrviz.model.option_style import OptionStyle
from mrviz.views.advice import advice
from mrviz.views.findings import as_text, verdict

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
        "carried-over",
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
    assert (
        report.passed
        and "not a proof" in verdict(report)
        and report.runs > (9 if job in ("map-join", "grep", "random-sample") else 30)
    )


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


@pytest.mark.parametrize("given", check_jobs.INPUTS)
@pytest.mark.parametrize("name", check_jobs.FAULTY)
def test_a_faulty_job_gets_its_true_cause_and_no_other(name, given):
    cause, job = check_jobs.FAULTY[name]
    report = check(scenario(job, *check_jobs.INPUTS[given]))
    assert [fault.kind for fault in report.faults] == [cause]
    assert "Fix:" in as_text(report)


@pytest.mark.parametrize("given", check_jobs.INPUTS)
@pytest.mark.parametrize("name", check_jobs.SOUND)
def test_a_sound_job_passes_however_it_looks(name, given):
    report = check(scenario(check_jobs.SOUND[name], *check_jobs.INPUTS[given]))
    assert report.passed, as_text(report)


@pytest.mark.parametrize(
    "name",
    [
        "sum, then length",
        "hash in the partitioner",
        "a set in braces",
        "the fields the wrong way round",
        "two passes in the combiner",
    ],
)
def test_the_sandbox_gives_the_same_cause(name):
    cause, job = check_jobs.FAULTY[name]
    made = scenario(job, *check_jobs.INPUTS["two-files"])
    report = check(replace(made, job=replace(made.job, sandboxed=True)))
    assert [fault.kind for fault in report.faults] == [cause]


def test_a_mean_of_means_shows_even_if_each_key_has_one_value():
    job = check_jobs.FAULTY["mean of means"][1]
    assert [fault.kind for fault in check(scenario(job, "ann 50\nbob 70\n")).faults] == ["combiner"]


def test_the_users_own_settings_are_tried():
    job = WORDS + SUM + "def partitioner(k, r): return r if r == 11 else 0"
    assert check(scenario(job, "a b")).passed
    assert [f.kind for f in check(scenario(job, "a b", reducers=11)).faults] == ["partition-range"]


def test_a_job_that_only_maps_is_checked_as_one():
    assert check(
        scenario("def mapper(o, l, c): c.write(l, {1: 2}.get(l) or o > 0)", "a\nb\n", reducers=0)
    ).passed


@pytest.mark.parametrize(
    ("job", "text", "hint"),
    [
        (check_jobs.COMPOSITE + check_jobs.LIST, "rain 1\nrain 2\n", "gets just one value"),
        (check_jobs.COMPOSITE + check_jobs.LIST, RAIN, "writes rain in several calls"),
        (WORDS + SUM, "9 10 100 2", "sort as text: 100 comes before 2"),
        (
            check_jobs.mapping("(name, str(n)), n")
            + check_jobs.BY_NAME
            + check_jobs.GROUP
            + check_jobs.LIST,
            "a 9\na 10",
            "10 comes before 9",
        ),
        (WORDS + "def reduce(k, v, c): pass", "a", "Did you mean reducer"),
        (WORDS + "def reducer(k, v, c): pass", "a", "wrote nothing"),
        (WORDS + SUM, "09 10 a", None),
        (check_jobs.SECONDARY + check_jobs.LIST, "rain 1\nrain 2\n", None),
    ],
)
def test_a_hint_is_no_fault(tmp_path, capsys, job, text, hint):
    (tmp_path / "job.py").write_text(job)
    (tmp_path / "in.txt").write_text(text)
    assert main(["check", str(tmp_path / "job.py"), str(tmp_path / "in.txt")]) == 0
    hints = [line for line in capsys.readouterr().out.splitlines() if line.startswith("Hint: ")]
    assert [hint in line for line in hints] == ([True] if hint else [])


@pytest.mark.parametrize(
    ("job", "settings", "flag", "box"),
    [
        ("mean-rainfall-sum-count", {"combiner": "reducer"}, "--combiner job", "Combiner"),
        ("distinct-domains", {"partitioner": "hash"}, "--partitioner job", "Partitioner"),
        ("distinct-domains", {"secondary_sort": False}, "--secondary-sort on", "Secondary sort"),
    ],
)
def test_a_fault_that_a_setting_causes_is_blamed_on_it(job, settings, flag, box):
    report = check(scenario(job, **settings))
    assert "not in the code" in as_text(report) and f"Fix: Use {flag}." in as_text(report)
    assert all(f"the box “{box}”" in advice(fault, OptionStyle.BOXES)[2] for fault in report.faults)


COUNTED = "def mapper(offset, line, context):\n    {}\n    context.write(line, 1)\n"
SHOWN = "def reducer(key, values, context):\n    context.write(key, {})\n"
BOX = "class Box:\n    n = 0\n    def bump(self): self.n += 1\nbox = Box()\n"


@pytest.mark.parametrize("sandboxed", [False, True])
@pytest.mark.parametrize(
    ("start", "change", "use"),
    [
        ("total = 0\n", "global total; total += 1", "f'{sum(values)} of {total}'"),
        ("total = 0\n", "global total; total += 1", "sum(values) / total"),
        ("", "global total; total = 1", "total"),
        (
            "import collections\nseen = collections.defaultdict(int)\n",
            "seen[line] += 1",
            "seen[key]",
        ),
        ("seen = []\ndef size(): return len(seen)\n", "seen.append(line)", "size()"),
        (BOX, "box.bump()", "box.n"),
        ("seen = []\nsize = lambda: len(seen)\n", "seen.append(line)", "size()"),
        ("", "mapper.n = 1", "mapper.n"),
    ],
)
def test_a_global_that_only_the_mapper_changes_is_a_fault(start, change, use, sandboxed):
    made = scenario(start + COUNTED.format(change) + SHOWN.format(use), "a\nb\na\n")
    report = check(replace(made, job=replace(made.job, sandboxed=sandboxed)))
    assert [fault.kind for fault in report.faults] == ["shared-global"] and not report.failure
    assert "tasks share nothing" in as_text(report) and "through side" in as_text(report)


def test_a_global_that_a_driver_sets_does_not_reach_its_tasks():
    job = (
        "least = 0\ndef keep(offset, line): yield line, least\n"
        "def driver(context):\n    global least\n    least = 5\n    context.run(mapper=keep)"
    )
    assert "the driver changes least" in as_text(check(scenario(job, "a\n")))


@pytest.mark.parametrize(
    ("start", "change", "use"),
    [
        ("known = {}\n", "known[line] = len(line)", "known.get(key, len(key))"),
        ("seen = []\n", "seen.append(line)", "seen.append(key) or seen.count(key)"),
        (
            "seen = []\ndef add(to, x): to.append(x)\n",
            "add(seen, line)",
            "add(seen, key) or seen.count(key)",
        ),
        ("total = 1\n", "total = 5", "total"),
    ],
)
def test_a_global_that_each_task_uses_for_itself_is_no_fault(start, change, use):
    assert check(scenario(start + COUNTED.format(change) + SHOWN.format(use), "a\nb\na\n")).passed


def test_a_title_that_a_function_skips_by_its_place_is_named():
    job = "seen = []\n" + COUNTED.format("if not seen: return seen.append(1)") + SUM
    assert [f.kind for f in check(scenario(job, "name\na\nb\n")).faults] == ["skipped-title"]


@pytest.mark.parametrize(("text", "key"), [("a 1\nb 2\nc 3\n", "'c'"), ("oak 1\noak 2\n", "'oak'")])
def test_a_function_that_loses_its_last_key_is_told_which(text, key):
    report = check(scenario(PAIRS + check_jobs.ON_CHANGE, text))
    assert f"nothing is written for {key}." in as_text(report)


@pytest.mark.parametrize(
    "row", ["New York\tlate May\t{}", "New York,late May,{}", "York in May {}", "a b: c d: {}"]
)
def test_an_example_keeps_rows_whole(row):
    job = "def mapper(o, line, c): c.write(line[0], line[-1])\n" + SHOWN.format("next(values)")
    rows = [row.format(n) for n in range(5)]
    (fault,) = check(scenario(job, "\n".join(rows))).faults
    example = fault.plain.splits[0].lines
    assert len(example) == 2 and set(example) <= set(rows)

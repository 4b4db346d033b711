"""mrjob classes run unchanged, and give what the real mrjob gives."""

import json
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from mrjob_jobs import ADD, HEAD, JOBS, SALES, WORDS, case
from support import answer, lines, scenario, trace

from mrviz.analysis.answers import comparable_lines
from mrviz.analysis.check import check
from mrviz.analysis.probe import run_and_probe
from mrviz.loading import load_scenario
from mrviz.model.option_style import OptionStyle
from mrviz.player.export import export_page
from mrviz.views import tables
from mrviz.views.advice import advice
from mrviz.views.code import snippet
from mrviz.views.failures import describe_failure
from mrviz.views.figure.calls import group_call
from mrviz.views.figure.story import build_story
from mrviz.views.remarks import notes_on


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    made = {name: tmp_path_factory.mktemp("job") for name in JOBS}
    for name, (code, inputs, arguments, files) in JOBS.items():
        words = json.dumps([*shlex.split(arguments), *inputs])
        for file, text in {"job.py": code, "arguments.json": words, **inputs, **files}.items():
            (made[name] / file).write_bytes(text.encode())
    return made


@pytest.fixture(scope="module")
def on_mrjob(folders):
    command = [sys.executable, Path(__file__).with_name("run_on_mrjob.py"), *folders.values()]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return dict(zip(folders, json.loads(done.stdout)))


def on_mrviz(folder, job, **options):
    side = [folder / name for name in job.files if not name.endswith(".py")]
    options |= {"side": side, "job-args": job.arguments}
    loaded, _ = load_scenario(folder / "job.py", [folder / name for name in job.inputs], options)
    return run_and_probe(loaded)


@pytest.mark.parametrize(
    "options", [{}, {"sandbox": True, "reducers": 3, "split-lines": 2}], ids=["plain", "sandbox"]
)
@pytest.mark.parametrize("name", JOBS)
def test_lines_and_counters_are_those_of_mrjobs_inline_runner(
    folders, on_mrjob, monkeypatch, name, options
):
    monkeypatch.setitem(sys.modules, "mrjob", None)  # so that importing it is an error
    ours, theirs = on_mrviz(folders[name], JOBS[name], **options), on_mrjob[name]
    assert answer(ours) == sorted(theirs["output"].split("\n")[:-1]) != []
    assert [dict(one.job_counters) for one in ours.rounds] == [
        {f"{group},{counter}": n for group in step for counter, n in step[group].items()}
        for step in theirs["counters"]
    ]


@pytest.mark.parametrize("name", ["word count", "keys of mixed types", "sorted values"])
def test_one_reducer_gives_mrjobs_order(folders, on_mrjob, name):
    assert on_mrviz(folders[name], JOBS[name]).outputs == {"part-00000": on_mrjob[name]["output"]}


@pytest.mark.parametrize("name", JOBS)
def test_each_sound_job_passes_the_check_and_has_a_figure_and_tables(folders, name):
    ran = on_mrviz(folders[name], JOBS[name], reducers=2)
    assert check(ran.scenario).passed
    assert notes_on(ran, OptionStyle.FLAGS) == []
    assert len(build_story(ran)["rounds"]) == len(ran.rounds)
    assert all(make(one).name for one in ran.rounds for make in tables.ALL)


def test_the_figure_shows_each_steps_own_methods():
    ran = trace(JOBS["two steps, with None as a key"].code, "a b a\n")
    assert [one.round.name for one in ran.rounds] == ["gather", "commonest"]
    assert snippet(ran.rounds[0], "combiner").text.split() == (
        ["def", "add(self,", "word,", "counts):", "yield", "word,", "sum(counts)"]
    )
    assert build_story(ran, find="b")["rounds"][0]["scene"]["found"]
    assert len(tables.reducer_calls(ran.rounds[0]).find("b")) == 1
    assert export_page(ran).startswith("<!")


def test_the_figure_shows_a_sorted_value_as_the_reducer_gets_it():
    (ran,) = trace(JOBS["sorted values"].code, "bo,tea,9\nann,tea,3\n").rounds
    given = group_call(ran, "Reducer 0", "reducer", ran.reduced[0][0])["given"]
    assert given == [("key", ['"tea"']), ("values", ['[3.0, "ann"]', '[9.0, "bo"]'])]


BY_PRICE = """
    def mapper(self, _, line):
        who, what, price = line.split(",")
        yield what, float(price)
    def reducer(self, what, prices):
        yield what, list(prices)
    SORT_VALUES = True
    JOBCONF = {
        "mapred.reduce.tasks": 2,
        "mapreduce.job.output.key.comparator.class":
            "org.apache.hadoop.mapred.lib.KeyFieldBasedComparator",
        "mapreduce.partition.keycomparator.options": "-k1,1 -k2,2nr",
    }
"""


def test_jobconf_sets_the_reducers_and_the_key_fields():
    ran = trace(case(BY_PRICE).code, SALES, reducers=5)
    assert list(ran.outputs) == ["part-00000", "part-00001"]
    assert answer(ran) == ['"jam"\t[4.0, 2.5]', '"oil"\t[7.0]', '"tea"\t[100.0, 10.0, 9.0, 3.0]']


def test_a_key_is_hashed_with_its_quotes_as_on_hadoop():
    # Text's hash of "a" in quotes is ((31 + 34) * 31 + 97) * 31 + 34 = 65506, so 1 modulo 3.
    assert trace(case(WORDS + ADD).code, "a\n", reducers=3).outputs["part-00001"] == '"a"\t1\n'


def test_a_file_option_with_no_value_takes_the_side_file(folders):
    job = JOBS["a file option"]
    found = answer(on_mrviz(folders["a file option"], job._replace(arguments="")))
    assert '"rain"\t4' in found and not any('"the"' in line for line in found)


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("word count", "café\t1"),
        ("only a mapper", "{line=the rain fell, long=false}"),
        ("counters", "0"),
        ("JSON in and raw values out", '"é",4'),
        ("JSON pairs in and JSON values out", "{from=[a, b], node=c}"),
    ],
)
def test_marking_sees_the_values_without_jsons_quotes(folders, name, line):
    assert line in comparable_lines(on_mrviz(folders[name], JOBS[name], sandbox=True))


@pytest.mark.parametrize("sandboxed", [False, True])
@pytest.mark.parametrize(
    ("above", "body", "said", "at"),
    [
        ("from mrjob.protocol import PickleProtocol", WORDS, "mrjob.protocol.PickleP", "Pickle"),
        ("from mrjob.step import SparkStep", WORDS, "mrjob.step.SparkStep, a part", "Spark"),
        ("import mrjob.emr", WORDS, "uses mrjob.emr", "emr"),
        ("", "\n def mapper_raw(self, path, uri): pass", "uses mapper_raw", "mapper_raw"),
        ("", "\n def steps(self): return [MRStep(mapper_cmd='cat')]", "uses mapper_cmd", "cat"),
        ("", f"\n    HADOOP_INPUT_FORMAT = 'x'{WORDS}", "uses HADOOP_INPUT_FORMAT", "'x'"),
        ("def main(): Job().make_runner()", WORDS, "uses make_runner", "main()"),
        ("", f"\n    JOBCONF = {{'stream.map.input': 1}}{WORDS}", "stream.map.input could", ""),
        ("# mrjob options: --top 3", WORDS, "unrecognized arguments: --top", ""),
        ("", " pass", "no mapper, reducer or steps", ""),
        ("", "\n def steps(self): return MRStep(mapper=print)", "must return a list", ""),
        ("", "\n def mapper(self, line): pass", "as mapper(self, key, value)", "mapper("),
        ("", "\n def mapper(self, _, line):\n  yield 1, {2}", "cannot write the pair", "{2}"),
        ("", "\n def mapper(self, _, line):\n  yield line", "is not a pair", "yield"),
        ("", "\n def reducer(self, _, all):\n  yield 1, len(all)", "read only once", "len"),
        ("", f"{WORDS}    def combiner_final(self): 1 / 0", "the combiner of map 0", "1 / 0"),
        ("", "\n def mapper_init(self): open('no.txt')", "no file 'no.txt'", "open"),
        (
            "from mrjob.protocol import JSONValueProtocol as J",
            f"\n    INPUT_PROTOCOL = J{WORDS}",
            "JSONValueProtocol cannot read the line 'a b'",
            "mapper(",
        ),
    ],
)
def test_a_failure_names_its_cause_and_its_line(above, body, said, at, sandboxed):
    given = scenario(code := case(body, above=above).code, "a b\n")
    failure = run_and_probe(replace(given, job=replace(given.job, sandboxed=sandboxed))).failure
    assert said in describe_failure(failure)
    assert at in code.split("\n")[failure.line - 1] if at else failure.line is None


def test_the_class_to_run_is_the_one_that_the_file_starts():
    two = f"{HEAD}class One(MRJob):{WORDS}\nclass Two(MRJob):{WORDS}{ADD}\n"
    assert "this job has: One, Two" in describe_failure(trace(two, "a a\n").failure)
    assert lines(trace(f"{two}One.run()", "a a\n")) == ['"a"\t1'] * 2
    assert lines(trace(two.replace("Two(MRJob)", "Two(One)"), "a a\n")) == ['"a"\t2']


PRICES = """
    def mapper(self, _, line):
        yield line.split(",")[1], float(line.split(",")[2])
"""
MEAN = """
    def reducer(self, key, values):
        values = list(values)
        yield key, sum(values) / len(values)
"""


@pytest.mark.parametrize(
    ("body", "kind", "fix"),
    [
        (f"{PRICES}{MEAN}    combiner = reducer", "combiner", "partial results"),
        (f"{PRICES}    def reducer(self, k, v): yield k, list(v)", "order", "SORT_VALUES"),
        (
            f"{PRICES}    def reducer(s, k, v):\n     a = sum(v)\n     yield k, sum(1 for _ in v)",
            "second-pass",
            "list",
        ),
        (
            "\n    seen = []\n    def mapper(self, _, line): yield self.seen.append(line), 1"
            "\n    def reducer(self, key, values): yield key, len(self.seen)",
            "shared-global",
            "inline runner",
        ),
        (
            f"{PRICES}    def reducer_init(self): self.n = 0"
            "\n    def reducer(self, key, values): self.n += 1"
            "\n    def reducer_final(self): yield from [('keys', self.n)] * bool(self.n)",
            "reducer-state",
            "mapreduce.job.reduces",
        ),
    ],
    ids=["combiner", "order", "second pass", "class attribute", "one reducer"],
)
def test_the_check_finds_faults_and_gives_fixes_in_mrjobs_words(body, kind, fix):
    (fault,) = check(scenario(case(body).code, SALES)).faults
    assert fault.kind == kind and fix in advice(fault, OptionStyle.FLAGS)[2]


@pytest.mark.parametrize(
    ("body", "note"),
    [
        (WORDS + ADD.replace("reducer", "reduce"), "Nothing uses reduce. Did you mean reducer?"),
        (f"{WORDS}{ADD}    def steps(self): return [MRStep(mapper=self.mapper)]", "No step is"),
    ],
    ids=["misnamed", "left out"],
)
def test_a_method_that_never_runs_gets_a_note(body, note):
    (found,) = notes_on(trace(case(body).code, "a\n"), OptionStyle.FLAGS)
    assert found.startswith(note)

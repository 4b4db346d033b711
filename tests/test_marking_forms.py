"""An exercise is marked fairly, whatever form the solution and the submission have."""

import csv
import io
from types import SimpleNamespace

import pytest
from mrjob_jobs import ADD, WORDS, case
from test_job_files import CLASS, COUNT, MAP, MAPPER, REDUCE, REDUCER, notebook
from test_several_files import CUT, HELPED, PIPELINE, only_job

from mrviz.cli import main
from mrviz.teach import marking_rules
from mrviz.teach.exercise import Exercise
from mrviz.teach.exercise_file import exercises
from mrviz.teach.marking import mark

TEXT = "pear fig ox\nfig café cafz fig\nkiwi apple\nplum pear yak\n"  # both reducers get words


@pytest.fixture(autouse=True)
def without_the_check(monkeypatch):
    """The check is slow in the sandbox. The workers of `mrviz mark` still run it."""
    monkeypatch.setattr(marking_rules, "check", lambda *_, **__: SimpleNamespace(passed=True))


def own(solution, example=TEXT, **more):
    return Exercise("own", "Title", "Task", example, "", solution, **more)


def mrjob(body):
    return case(body).code


IN_ORDER = """
    SORT_VALUES = True
    def mapper(self, _, line):
        visitor, time, page = line.split()
        yield visitor, [time.zfill(9), page]
    def reducer(self, visitor, visits):
        yield visitor, " ".join(page for _, page in visits)
"""
MEAN = """
    def mapper(self, _, line):
        yield line.split()[0], (float(line.split()[1]), 1)
    def combiner(self, road, parts):
        yield road, [sum(column) for column in zip(*parts)]
    def reducer(self, road, parts):
        total, count = map(sum, zip(*parts))
        yield road, round(total / count, 2)
"""
PRICES = """
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--list", required=True)
    def mapper_init(self):
        self.prices = dict(line.split() for line in open(self.options.list))
    def mapper(self, _, line):
        item, count = line.split()
        if item in self.prices:
            yield item, int(self.prices[item]) * int(count)
"""
SORTING_BY_HAND = IN_ORDER.replace("True", "False").replace("in visits", "in sorted(visits)")


@pytest.mark.parametrize(
    ("name", "body", "said"),
    [
        ("visits-in-order", IN_ORDER, "Passed"),
        ("visits-in-order", SORTING_BY_HAND, "do not reach the reducer in order"),
        ("mean-speed", MEAN, "Passed"),
        ("mean-speed", MEAN.replace("combiner", "unused"), "has no combiner"),
        ("price-list", PRICES, "Passed"),
    ],
    ids=["sorted values", "sorted by hand", "combiner", "no combiner", "side file"],
)
def test_an_mrjob_class_meets_an_exercises_needs(name, body, said):
    assert said in mark(exercises()[name], mrjob(body)).verdict


def test_tuples_and_jsons_lists_are_alike_both_ways_round():
    pair = "(word, len(word)), 1"
    functions, a_class = COUNT.replace("word, 1", pair), CLASS.replace("word, 1", pair)
    assert mark(own(functions), a_class).passed and mark(own(a_class), functions).passed
    wrong = mark(own(functions), a_class.replace("sum(", "2 * sum(")).verdict
    assert "key “(apple, 5)” has the value “2”, and should have “1”" in wrong
    assert not mark(
        own(functions), functions.replace("yield word, sum", "yield [*word], sum")
    ).passed


BACKWARDS = """
    def reducer_init(self):
        self.all = []
    def reducer(self, word, counts):
        self.all.insert(0, (word, sum(counts)))
    def reducer_final(self):
        return self.all
"""


@pytest.mark.parametrize(
    "settings",
    [
        {"reducers": 1},
        {"reducers": 2},
        {"reducers": 2, "partitioner": "range", "cut-points": "g"},
    ],
    ids=["one", "hashed", "ranges"],
)
def test_exact_parts_ask_of_mrjob_only_what_it_can_give(settings):
    exercise = own(COUNT, exact="parts", settings=settings)
    assert mark(exercise, CLASS).passed
    assert "The lines are right, but" in mark(exercise, mrjob(WORDS + BACKWARDS)).verdict


def test_a_pipeline_ends_in_one_reducer_if_the_solution_does():
    solution = f"""{COUNT}
def driver(context):
    counts = context.run(mapper=mapper, reducer=reducer)
    context.run(counts, mapper=one_key, reducer=reducer, reducers=1)
def one_key(word, count):
    yield "different", 1
"""
    counting = "print('different', sum(1 for _ in open(0)), sep='\\t')"
    code = only_job({"map0.py": MAPPER, "reduce0.py": REDUCER, "reduce1.py": counting})
    assert mark(own(solution), code).passed
    assert not mark(own(solution.replace(", reducers=1", "")), code).passed


def test_mrviz_mark_takes_every_form(tmp_path, capsys):
    passing_on = "import sys\nsys.stdout.writelines(sys.stdin)"
    files = {
        "1/job.py": CLASS,
        "2/job.py": HELPED,
        "2/words.py": CUT,
        **{f"3/{name}": code for name, code in (PIPELINE | {"map1.py": passing_on}).items()},
        "4/hw.ipynb": notebook("import numpy", f"%%writefile job.py\n{CLASS}", "!python job.py"),
        "5/mapper.py": MAP,
        "5/reducer.py": REDUCE,
        "6/job.py": mrjob(WORDS + ADD.replace("sum", "max")),
        "7/job.py": f"from mrjob.protocol import PickleProtocol\n{CLASS}",
    }
    for name, text in files.items():
        (path := tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    exercise = f"title = 't'\ntask = 't'\nexample = '''{TEXT}'''\nsolution = '''{COUNT}'''"
    (tmp_path / "hw.toml").write_text(exercise, "utf-8")
    assert main(["mark", str(tmp_path / "hw.toml"), str(tmp_path / "class")]) == 0
    rows = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert [row["result"] for row in rows] == ["pass"] * 5 + ["fail", "review"]

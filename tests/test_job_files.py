"""Which jobs are found among one student's files."""

import json

import pytest

from mrviz.job_files import jobs_among
from mrviz.jobs import catalog

MAPPER, REDUCER = (
    (catalog.HOME / "sample_data" / "streaming" / name).read_text()
    for name in ("mapper.py", "reducer.py")
)
MAP = "def mapper(offset, line):\n    for word in line.split():\n        yield word, 1\n"
REDUCE = "def reducer(word, counts):\n    yield word, sum(counts)\n"
COUNT = f"{MAP}\n{REDUCE}"
CLASS = """from mrjob.job import MRJob
class Count(MRJob):
    def mapper(self, _, line):
        for word in line.split():
            yield word, 1
    def reducer(self, word, counts):
        yield word, sum(counts)
"""
TRIED_BY_HAND = (
    'if __name__ == "__main__":\n    import sys\n    print(list(mapper(0, sys.stdin.read())))\n'
)
BY_INPUT = "def mapper(word): print(word, 1, sep='\\t')\nlist(map(mapper, input().split()))"


def notebook(*cells):
    made = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "%%mrviz\nno"}, *made]})


def found(files):
    return [" ".join(job.files) for job in jobs_among(files)]


@pytest.mark.parametrize(
    ("names", "jobs"),
    [
        ("reducer.py mapper.py combiner.py", ["mapper.py combiner.py reducer.py"]),
        ("wc_mapper.py WC-Reducer(1).py test_mapper.py", ["wc_mapper.py WC-Reducer(1).py"]),
        ("mapper-1.py reducer.py", ["mapper-1.py reducer.py"]),
        ("mapper-2.py reducer-1.py", ["mapper-2.py reducer-1.py"]),
        ("mapper.py reducer2.py", ["mapper.py reducer2.py"]),
        ("wordmapper.py sumreducer.py", ["wordmapper.py sumreducer.py"]),
        ("mapreduce_map.py mapreduce_reduce.py", ["mapreduce_map.py mapreduce_reduce.py"]),
        ("mapper.py reducer.py old_mapper.py", ["mapper.py reducer.py"]),
        ("mapper.py mapper-1.py reducer.py", ["mapper.py reducer.py", "mapper-1.py reducer.py"]),
        (
            "q1_map.py q1_reduce.py q2_map.py q2_reduce.py",
            ["q1_map.py q1_reduce.py", "q2_map.py q2_reduce.py"],
        ),
        (
            "a/map.py a/reduce.py b/map.py b/reduce.py",
            ["a/map.py a/reduce.py", "b/map.py b/reduce.py"],
        ),
        ("map10.py map2.py reduce10.py reduce2.py", ["map2.py reduce2.py map10.py reduce10.py"]),
        (
            "mapper2.py mapper.py reducer.py reducer2.py",
            ["mapper.py reducer.py mapper2.py reducer2.py"],
        ),
        ("map0-1.py reduce0.py reduce1.py", ["map0-1.py reduce0.py reduce1.py"]),
        (
            "map-1.py map-2.py reduce-1.py reduce-2.py",
            ["map-1.py reduce-1.py map-2.py reduce-2.py"],
        ),
        (
            "step1/map.py step1/reduce.py step2/map.py",
            ["step1/map.py step1/reduce.py step2/map.py"],
        ),
        ("mapper.py", ["mapper.py"]),
        ("reducer.py", []),
        ("one.py two.py", []),
    ],
)
def test_scripts_are_grouped_by_their_names(names, jobs):
    assert found({name: f"{MAPPER}# {name}" for name in names.split()}) == jobs


@pytest.mark.parametrize(
    ("files", "jobs"),
    [
        ({"job.py": COUNT, "test_job.py": f"{COUNT}# a copy", "notes.py": "x = 1"}, ["job.py"]),
        ({"dee_test.py": COUNT}, ["dee_test.py"]),
        ({"one.py": COUNT, "two.py": CLASS}, ["one.py", "two.py"]),
        ({"one.py": COUNT, "copy/one.py": COUNT.replace("\n", "\r\n")}, ["copy/one.py"]),
        ({"mapper.py": COUNT + TRIED_BY_HAND}, ["mapper.py"]),
        ({"mapper.py": BY_INPUT, "reducer.py": REDUCER}, ["mapper.py reducer.py"]),
        ({"mapper-1.py": MAP, "reducer-1.py": REDUCE}, ["mapper-1.py reducer-1.py"]),
        ({"job.py": "def mapper(offset, line)\n  pass", "plot.py": "import os"}, ["job.py"]),
        ({"job.py": "def map(offset, line): pass", "plot.py": "import os"}, ["job.py"]),
        ({"job.py": COUNT, "main.py": "from job import mapper, reducer"}, ["job.py"]),
        ({"m.py": MAP, "job.py": f"from m import mapper\n{REDUCE}"}, ["job.py m.py"]),
        (
            {"job.py": f"import a\n{COUNT}", "a-1.py": "import b, job", "b.py": "", "c.py": ""},
            ["job.py a-1.py b.py"],
        ),
        (
            {
                "hw/job.py": f"from lib import a\n{COUNT}",
                "hw/lib/a.py": "from . import b",
                "hw/lib/b.py": "",
            },
            ["hw/job.py hw/lib/a.py hw/lib/b.py"],
        ),
        (
            {"base.py": CLASS, "job.py": "from base import Count\nclass Mine(Count): pass"},
            ["job.py base.py"],
        ),
        ({"job.py": CLASS, "run.py": "from job import Count\nCount().make_runner()"}, ["job.py"]),
        ({"map.py": f"import map_tools\n{MAPPER}", "map_tools.py": ""}, ["map.py map_tools.py"]),
        ({"empty.py": "", "hello.py": "print('hello')"}, []),
        (
            {"hw.ipynb": notebook("1 / 0", f"%%mrviz a.txt\nimport a\n{COUNT}"), "a.py": ""},
            ["hw.ipynb a.py"],
        ),
        ({"hw.ipynb": notebook(f"%%writefile job.py\n{CLASS}"), "job.py": CLASS}, ["job.py"]),
        ({"hw.ipynb": notebook(COUNT), "a.ipynb": "{", "b.ipynb": '{"cells": [1]}'}, []),
    ],
)
def test_jobs_are_told_from_the_files_around_them(files, jobs):
    assert found(files) == jobs


def test_a_notebook_gives_its_files_as_they_are_after_its_last_cell():
    cells = "%%writefile job.py\nold", f"\n%%file /content/job.py\n{MAP}", "!rm job.py"
    text = notebook(*cells, f"%%writefile -a job.py\n{REDUCE}", "%%writefile in.txt\ndef mapper")
    assert jobs_among({"hw.ipynb": text}) == [(MAP + REDUCE, ("hw.ipynb",))]
